# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 9a9e93d7
cases:
- operator: "SwiGlu"
  case_id: 1
  input_shape: [[16, 33, 510, 7]]
  dtype: [float16]
  attrs: {dim: 2}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "SwiGlu"
  case_id: 2
  input_shape: [[82, 997, 28]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "SwiGlu"
  case_id: 3
  input_shape: [[39, 68858]]
  dtype: [bfloat16]
  attrs: {dim: 1}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, unaligned rows
- operator: "SwiGlu"
  case_id: 4
  input_shape: [[6, 4, 10, 88, 128]]
  dtype: [float32]
  attrs: {dim: -3}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, aligned rows
- operator: "SwiGlu"
  case_id: 5
  input_shape: [[3678944]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "SwiGlu"
  case_id: 6
  input_shape: [[6572, 512]]
  dtype: [float16]
  attrs: {dim: 1}
  value_range: [[-30.0, 30.0]]
  note: small, wide values, aligned rows
- operator: "SwiGlu"
  case_id: 7
  input_shape: [[124, 15, 1118]]
  dtype: [bfloat16]
  attrs: {dim: 2}
  value_range: [[-1.0, 8.0]]
  note: small, asymmetric values, unaligned rows
- operator: "SwiGlu"
  case_id: 8
  input_shape: [[4, 190, 46, 31]]
  dtype: [float16]
  attrs: {dim: -3}
  value_range: [[-280.0, 280.0]]
  note: small, boundary values, prime rows
- operator: "SwiGlu"
  case_id: 9
  input_shape: [[1244740]]
  dtype: [float32]
  attrs: {dim: 0}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "SwiGlu"
  case_id: 10
  input_shape: [[2, 52, 4, 24, 140]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[.nan, .nan]]
  note: small, nan values, unaligned rows
- operator: "SwiGlu"
  case_id: 11
  input_shape: [[9, 1113, 158]]
  dtype: [float32]
  attrs: {dim: 2}
  value_range: [[0, 0]]
  note: small, zero values, unaligned rows
- operator: "SwiGlu"
  case_id: 12
  input_shape: [[5, 14, 119, 512]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, aligned rows
- operator: "SwiGlu"
  case_id: 13
  input_shape: [[1766934, 4]]
  dtype: [float16]
  attrs: {dim: 1}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, unaligned rows
- operator: "SwiGlu"
  case_id: 14
  input_shape: [[7068416]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, aligned rows
- operator: "SwiGlu"
  case_id: 15
  input_shape: [[40, 26, 19, 18, 34]]
  dtype: [bfloat16]
  attrs: {dim: -5}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, unaligned rows
- operator: "SwiGlu"
  case_id: 16
  input_shape: [[16513024]]
  dtype: [float16]
  attrs: {dim: 0}
  value_range: [[-0.001, 0.001]]
  note: medium, small values, aligned rows
- operator: "SwiGlu"
  case_id: 17
  input_shape: [[1262, 42, 11, 31]]
  dtype: [float32]
  attrs: {dim: -4}
  value_range: [[-0.1, 0.1]]
  note: medium, small values, prime rows
- operator: "SwiGlu"
  case_id: 18
  input_shape: [[87, 27, 2, 16, 320]]
  dtype: [bfloat16]
  attrs: {dim: 4}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "SwiGlu"
  case_id: 19
  input_shape: [[340, 275677]]
  dtype: [bfloat16]
  attrs: {dim: -2}
  value_range: [[-30.0, 30.0]]
  note: large, wide values, prime rows
- operator: "SwiGlu"
  case_id: 20
  input_shape: [[1344, 432, 512]]
  dtype: [float16]
  attrs: {dim: 2}
  value_range: [[-2.0, 2.0]]
  note: large, ordinary values, aligned rows
