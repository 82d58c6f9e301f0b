# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 9827383b
cases:
- operator: "ApplyRotaryPosEmb"
  case_id: 1
  input_shape: [[16, 78, 9, 80], [16, 78, 9, 80], [16, 78, 40], [16, 78, 40]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-3.0, 3.0], [-1.0, 1.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 2
  input_shape: [[129, 9, 42, 22], [129, 9, 42, 22], [42, 11], [42, 11]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[-1.0, 1.0], [-2.0, 2.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 3
  input_shape: [[49, 3, 61, 128], [49, 3, 61, 128], [61, 64], [61, 64]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 1, rotaryMode: "interleaved"}
  value_range: [[-2.0, 2.0], [-3.0, 3.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 4
  input_shape: [[27, 16, 47, 64], [27, 16, 47, 64], [16, 32], [16, 32]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 0, rotaryMode: "half"}
  value_range: [[-2.0, 2.0], [-2.0, 2.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 5
  input_shape: [[3, 443, 11, 96], [3, 443, 11, 96], [443, 48], [443, 48]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-1.0, 1.0], [-3.0, 3.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 6
  input_shape: [[17, 8, 86, 128], [17, 8, 86, 128], [17, 86, 64], [17, 86, 64]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[-3.0, 3.0], [-1.0, 1.0], [-1, 1], [-1, 1]]
  note: small, ordinary values, aligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 7
  input_shape: [[5, 6, 112, 256], [5, 6, 112, 256], [112, 128], [112, 128]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[-100.0, 100.0], [-10.0, 10.0], [-1, 1], [-1, 1]]
  note: small, wide values, aligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 8
  input_shape: [[3, 1927, 2, 38], [3, 1927, 2, 38], [3, 1927, 19], [3, 1927, 19]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38], [-3.3895313892515355e+38, 3.3895313892515355e+38], [-1, 1], [-1, 1]]
  note: small, boundary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 9
  input_shape: [[26, 12, 56, 34], [26, 12, 56, 34], [12, 17], [12, 17]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-.inf, .inf], [-3, 3], [-1, 1], [-1, 1]]
  note: small, infinite values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 10
  input_shape: [[21, 9, 56, 64], [21, 9, 56, 64], [21, 56, 32], [21, 56, 32]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[.nan, .nan], [-3, 3], [-1, 1], [-1, 1]]
  note: small, nan values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 11
  input_shape: [[3, 463, 2, 256], [3, 463, 2, 256], [463, 128], [463, 128]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 0, rotaryMode: "half"}
  value_range: [[0, 0], [-3, 3], [-1, 1], [-1, 1]]
  note: small, zero values, aligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 12
  input_shape: [[5, 64, 169, 34], [5, 64, 169, 34], [169, 17], [169, 17]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 1, rotaryMode: "interleaved"}
  value_range: [[-1000.0, 1000.0], [-100.0, 100.0], [-1, 1], [-1, 1]]
  note: medium, wide values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 13
  input_shape: [[17, 4, 410, 96], [17, 4, 410, 96], [410, 48], [410, 48]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[-5.0, 2.0], [-3.0, -0.5], [-1, 1], [-1, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 14
  input_shape: [[5, 1947, 11, 28], [5, 1947, 11, 28], [1947, 14], [1947, 14]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-1.0, 8.0], [-5.0, 2.0], [-1, 1], [-1, 1]]
  note: medium, asymmetric values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 15
  input_shape: [[66, 10, 71, 80], [66, 10, 71, 80], [66, 71, 40], [66, 71, 40]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[-0.001, 0.001], [-0.001, 0.001], [-1, 1], [-1, 1]]
  note: medium, small values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 16
  input_shape: [[256, 71, 7, 42], [256, 71, 7, 42], [71, 21], [71, 21]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-1.0, 1.0], [-2.0, 2.0], [-1, 1], [-1, 1]]
  note: medium, ordinary values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 17
  input_shape: [[13, 653, 12, 64], [13, 653, 12, 64], [653, 32], [653, 32]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 0, rotaryMode: "half"}
  value_range: [[-0.01, 0.01], [-0.1, 0.1], [-1, 1], [-1, 1]]
  note: medium, small values, unaligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 18
  input_shape: [[3, 25, 432, 256], [3, 25, 432, 256], [3, 432, 128], [3, 432, 128]]
  dtype: [bfloat16, bfloat16, bfloat16, bfloat16]
  attrs: {layout: 1, rotaryMode: "interleaved"}
  value_range: [[-3.0, 3.0], [-2.0, 2.0], [-1, 1], [-1, 1]]
  note: medium, ordinary values, aligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 19
  input_shape: [[5, 133, 64, 256], [5, 133, 64, 256], [5, 133, 128], [5, 133, 128]]
  dtype: [float16, float16, float16, float16]
  attrs: {layout: 0, rotaryMode: "interleaved"}
  value_range: [[-30.0, 30.0], [-100.0, 100.0], [-1, 1], [-1, 1]]
  note: large, wide values, aligned rows
- operator: "ApplyRotaryPosEmb"
  case_id: 20
  input_shape: [[77, 4, 713, 128], [77, 4, 713, 128], [713, 64], [713, 64]]
  dtype: [float32, float32, float32, float32]
  attrs: {layout: 1, rotaryMode: "half"}
  value_range: [[0.25, 4.0], [-1.0, 8.0], [-1, 1], [-1, 1]]
  note: large, asymmetric values, aligned rows
