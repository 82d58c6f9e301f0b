# Generated from rules.yaml by `cairn tasks cases --write`. Checksum e1593a75
cases:
- operator: "GQA"
  case_id: 1
  input_shape: [[1, 355, 24, 128], [1, 247, 3, 128], [1, 247, 3, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0544, is_causal: true}
  value_range: [[-15.6, 15.6], [-1, 1], [-1, -0.0625]]
  note: small, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 2
  input_shape: [[4, 199, 6, 128], [4, 263, 3, 128], [4, 263, 3, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-4.47, 4.47], [-2, 2], [0.25, 4]]
  note: small, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 3
  input_shape: [[2, 2, 16, 256], [2, 1664, 1, 256], [2, 1664, 1, 256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0, is_causal: true}
  value_range: [[-3.74, 3.74], [-2, 2], [0.125, 2]]
  note: small, ordinary values, aligned rows
- operator: "GQA"
  case_id: 4
  input_shape: [[14, 1, 5, 96], [14, 139, 5, 96], [14, 139, 5, 96]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.1021, is_causal: false}
  value_range: [[-10.4, 10.4], [-1, 1], [-4, -0.25]]
  note: small, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 5
  input_shape: [[2, 352, 44, 64], [2, 352, 11, 64], [2, 352, 11, 64]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-10.4, 10.4], [-1, 1], [0.125, 2]]
  note: small, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 6
  input_shape: [[3, 1, 72, 128], [3, 662, 6, 128], [3, 662, 6, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-3.24, 3.24], [-2, 2], [-0.002, 0.002]]
  note: small, small values, unaligned rows
- operator: "GQA"
  case_id: 7
  input_shape: [[3, 160, 14, 256], [3, 160, 2, 256], [3, 160, 2, 256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0625, is_causal: false}
  value_range: [[-25.0, 25.0], [-4, 4], [-30, -1.875]]
  note: small, wide values, aligned rows
- operator: "GQA"
  case_id: 8
  input_shape: [[4, 304, 20, 64], [4, 304, 5, 64], [4, 304, 5, 64]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0, is_causal: true}
  value_range: [[-11.4, 11.4], [-10, 10], [-1000, -62.5]]
  note: small, wide values, unaligned rows
- operator: "GQA"
  case_id: 9
  input_shape: [[2, 234, 32, 128], [2, 234, 4, 128], [2, 234, 4, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.168, is_causal: true}
  value_range: [[-1.95, 5.85], [-1.5, 0.5], [0.0625, 1]]
  note: small, asymmetric values, unaligned rows
- operator: "GQA"
  case_id: 10
  input_shape: [[2, 3, 49, 128], [2, 289, 7, 128], [2, 289, 7, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-4.09, 4.09], [-2, 2], [-65504, -4094.0]]
  note: small, boundary values, unaligned rows
- operator: "GQA"
  case_id: 11
  input_shape: [[2, 481, 8, 96], [2, 481, 4, 96], [2, 481, 4, 96]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[0, 0], [-1, 1], [0, 0]]
  note: small, zero values, unaligned rows
- operator: "GQA"
  case_id: 12
  input_shape: [[2, 448, 32, 128], [2, 224, 2, 128], [2, 224, 2, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-4.32, 4.32], [-2, 2], [0.125, 2]]
  note: medium, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 13
  input_shape: [[4, 4, 132, 64], [4, 854, 11, 64], [4, 854, 11, 64]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0373, is_causal: true}
  value_range: [[-17.2, 17.2], [-2, 2], [-1, -0.0625]]
  note: medium, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 14
  input_shape: [[13, 1, 16, 256], [13, 192, 4, 256], [13, 192, 4, 256]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0625, is_causal: false}
  value_range: [[-4.2, 12.600000000000001], [-1.5, 0.5], [0.25, 4]]
  note: medium, asymmetric values, aligned rows
- operator: "GQA"
  case_id: 15
  input_shape: [[2, 3068, 3, 128], [2, 3182, 3, 128], [2, 3182, 3, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: -1.0, is_causal: true}
  value_range: [[-5.25, 15.75], [-1.5, 0.5], [-2, -0.125]]
  note: medium, asymmetric values, unaligned rows
- operator: "GQA"
  case_id: 16
  input_shape: [[2, 850, 36, 128], [2, 850, 9, 128], [2, 850, 9, 128]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-3.94, 3.94], [-2, 2], [0.125, 2]]
  note: medium, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 17
  input_shape: [[7, 1, 14, 128], [7, 3771, 2, 128], [7, 3771, 2, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.0, is_causal: true}
  value_range: [[-7.86, 7.86], [-10, 10], [1.875, 30]]
  note: medium, wide values, unaligned rows
- operator: "GQA"
  case_id: 18
  input_shape: [[4, 416, 80, 96], [4, 416, 5, 96], [4, 416, 5, 96]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: -1.0, is_causal: false}
  value_range: [[-5.24, 5.24], [-2, 2], [-0.002, 0.002]]
  note: medium, small values, unaligned rows
- operator: "GQA"
  case_id: 19
  input_shape: [[4, 147, 64, 128], [4, 1557, 16, 128], [4, 1557, 16, 128]]
  dtype: [float16, float16, float16]
  attrs: {scaleValue: 0.08839, is_causal: true}
  value_range: [[-6.39, 6.39], [-1, 1], [-1, -0.0625]]
  note: large, ordinary values, unaligned rows
- operator: "GQA"
  case_id: 20
  input_shape: [[3, 902, 24, 96], [3, 902, 2, 96], [3, 902, 2, 96]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scaleValue: 0.0737, is_causal: false}
  value_range: [[-6.02, 6.02], [-2, 2], [0.25, 4]]
  note: medium, ordinary values, unaligned rows
