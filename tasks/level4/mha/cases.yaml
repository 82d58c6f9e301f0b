# Generated from rules.yaml by `cairn tasks cases --write`. Checksum cce3770d
cases:
- operator: "MHA"
  case_id: 1
  input_shape: [[10, 3, 5, 128], [10, 96, 5, 128], [10, 96, 5, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-10.2, 10.2], [-1, 1], [-2, -0.125]]
  note: small, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 2
  input_shape: [[1, 1, 12, 128], [1, 449, 12, 128], [1, 449, 12, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.08839, is_causal: false}
  value_range: [[-5.1, 5.1], [-2, 2], [0.25, 4]]
  note: small, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 3
  input_shape: [[4, 1217, 2, 64], [4, 1594, 2, 64], [4, 1594, 2, 64]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.177, is_causal: true}
  value_range: [[-7.2, 7.2], [-1, 1], [0.0625, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 4
  input_shape: [[2, 217, 9, 256], [2, 217, 9, 256], [2, 217, 9, 256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0, is_causal: false}
  value_range: [[-4.38, 4.38], [-2, 2], [-0.002, 0.002]]
  note: small, small values, aligned rows
- operator: "MHA"
  case_id: 5
  input_shape: [[2, 544, 9, 64], [2, 544, 9, 64], [2, 544, 9, 64]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-6.87, 6.87], [-10, 10], [-30, -1.875]]
  note: small, wide values, unaligned rows
- operator: "MHA"
  case_id: 6
  input_shape: [[9, 1, 2, 96], [9, 645, 2, 96], [9, 645, 2, 96]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-22.2, 22.2], [-4, 4], [62.5, 1000]]
  note: small, wide values, unaligned rows
- operator: "MHA"
  case_id: 7
  input_shape: [[2, 448, 9, 128], [2, 448, 9, 128], [2, 448, 9, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-24.6, 24.6], [-4, 4], [-1000, -62.5]]
  note: small, wide values, unaligned rows
- operator: "MHA"
  case_id: 8
  input_shape: [[1, 222, 18, 192], [1, 140, 18, 192], [1, 140, 18, 192]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-2.25, 6.75], [-3.0, 1.0], [0.25, 4]]
  note: small, asymmetric values, unaligned rows
- operator: "MHA"
  case_id: 9
  input_shape: [[1, 951, 3, 256], [1, 1227, 3, 256], [1, 1227, 3, 256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0, is_causal: false}
  value_range: [[-4.2, 12.600000000000001], [-1.5, 0.5], [-1, -0.0625]]
  note: small, asymmetric values, aligned rows
- operator: "MHA"
  case_id: 10
  input_shape: [[2, 320, 18, 80], [2, 32, 18, 80], [2, 32, 18, 80]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0706, is_causal: true}
  value_range: [[-7.44, 7.44], [-2, 2], [-65504, -4094.0]]
  note: small, boundary values, unaligned rows
- operator: "MHA"
  case_id: 11
  input_shape: [[3, 4, 5, 192], [3, 274, 5, 192], [3, 274, 5, 192]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[0, 0], [-1, 1], [0, 0]]
  note: small, zero values, unaligned rows
- operator: "MHA"
  case_id: 12
  input_shape: [[2, 640, 17, 64], [2, 640, 17, 64], [2, 640, 17, 64]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.125, is_causal: false}
  value_range: [[-8.88, 8.88], [-1, 1], [0.125, 2]]
  note: medium, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 13
  input_shape: [[1, 1280, 9, 128], [1, 1280, 9, 128], [1, 1280, 9, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-4.5, 4.5], [-2, 2], [-1, -0.0625]]
  note: medium, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 14
  input_shape: [[2, 2, 38, 64], [2, 657, 38, 64], [2, 657, 38, 64]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-4.81, 4.81], [-2, 2], [0.0625, 1]]
  note: medium, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 15
  input_shape: [[12, 1, 9, 80], [12, 438, 9, 80], [12, 438, 9, 80]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-9.36, 9.36], [-1, 1], [-0.002, 0.002]]
  note: medium, small values, unaligned rows
- operator: "MHA"
  case_id: 16
  input_shape: [[1, 1792, 18, 96], [1, 1792, 18, 96], [1, 1792, 18, 96]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.1021, is_causal: true}
  value_range: [[-6.54, 6.54], [-1, 1], [0.25, 4]]
  note: medium, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 17
  input_shape: [[17, 1, 25, 128], [17, 137, 25, 128], [17, 137, 25, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0232, is_causal: false}
  value_range: [[-13.8, 13.8], [-2, 2], [-1, -0.0625]]
  note: medium, ordinary values, unaligned rows
- operator: "MHA"
  case_id: 18
  input_shape: [[4, 889, 7, 256], [4, 889, 7, 256], [4, 889, 7, 256]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0, is_causal: true}
  value_range: [[-7.38, 7.38], [-1, 1], [0.125, 2]]
  note: medium, ordinary values, aligned rows
- operator: "MHA"
  case_id: 19
  input_shape: [[4, 3, 4, 128], [4, 5963, 4, 128], [4, 5963, 4, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.08839, is_causal: false}
  value_range: [[-1.535, 4.6049999999999995], [-3.0, 1.0], [-4, -0.25]]
  note: large, asymmetric values, unaligned rows
- operator: "MHA"
  case_id: 20
  input_shape: [[4, 478, 64, 128], [4, 478, 64, 128], [4, 478, 64, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-6.09, 6.09], [-1, 1], [-2, -0.125]]
  note: large, ordinary values, unaligned rows
