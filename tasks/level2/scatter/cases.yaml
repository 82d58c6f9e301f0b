# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 31720518
cases:
- operator: "Scatter"
  case_id: 1
  input_shape: [[761, 1327], [761, 664], [761, 664]]
  dtype: [int64, int32, int64]
  attrs: {dim: 1, reduce: "amin"}
  value_range: [[-100, 100], [0, 1326], [-100, 100]]
  note: small, ordinary values, prime rows
- operator: "Scatter"
  case_id: 2
  input_shape: [[24, 11, 2, 3, 277], [24, 11, 4, 3, 277], [24, 11, 4, 3, 277]]
  dtype: [float32, int64, float32]
  attrs: {dim: -3, reduce: "add"}
  value_range: [[-1.0, 1.0], [0, 1], [-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Scatter"
  case_id: 3
  input_shape: [[32, 159, 162], [32, 159, 162], [32, 159, 162]]
  dtype: [bfloat16, int32, bfloat16]
  attrs: {dim: 1, reduce: "add"}
  value_range: [[-2.0, 2.0], [0, 158], [-2.0, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "Scatter"
  case_id: 4
  input_shape: [[893, 1024], [893, 1024], [893, 1024]]
  dtype: [bfloat16, int64, bfloat16]
  attrs: {dim: -2, reduce: "amax"}
  value_range: [[-3.0, 3.0], [0, 892], [-3.0, 3.0]]
  note: small, ordinary values, aligned rows
- operator: "Scatter"
  case_id: 5
  input_shape: [[1252403], [626202], [626202]]
  dtype: [float32, int64, float32]
  attrs: {dim: 0, reduce: "add"}
  value_range: [[-0.1, 0.1], [0, 1252402], [-0.1, 0.1]]
  note: small, small values, prime rows
- operator: "Scatter"
  case_id: 6
  input_shape: [[3, 402, 256], [6, 402, 256], [6, 402, 256]]
  dtype: [float16, int32, float16]
  attrs: {dim: 0, reduce: "multiply"}
  value_range: [[-1000.0, 1000.0], [0, 2], [-2, 2]]
  note: small, wide values, aligned rows
- operator: "Scatter"
  case_id: 7
  input_shape: [[45, 3, 35, 128], [45, 3, 35, 128], [45, 3, 35, 128]]
  dtype: [int32, int32, int32]
  attrs: {dim: 1, reduce: null}
  value_range: [[-30000, 30000], [0, 2], [-30000, 30000]]
  note: small, wide values, aligned rows
- operator: "Scatter"
  case_id: 8
  input_shape: [[92, 6089], [46, 6089], [46, 6089]]
  dtype: [float16, int64, float16]
  attrs: {dim: 0, reduce: null}
  value_range: [[-65504.0, 65504.0], [0, 91], [-65504.0, 65504.0]]
  note: small, boundary values, prime rows
- operator: "Scatter"
  case_id: 9
  input_shape: [[10, 10, 3, 6, 256], [10, 10, 3, 6, 256], [10, 10, 3, 6, 256]]
  dtype: [bfloat16, int64, bfloat16]
  attrs: {dim: -5, reduce: null}
  value_range: [[-.inf, .inf], [0, 9], [-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "Scatter"
  case_id: 10
  input_shape: [[2, 6, 2, 205, 139], [2, 6, 1, 205, 139], [2, 6, 1, 205, 139]]
  dtype: [float16, int32, float16]
  attrs: {dim: 2, reduce: "update"}
  value_range: [[.nan, .nan], [0, 1], [.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Scatter"
  case_id: 11
  input_shape: [[6, 323, 37, 16], [1, 323, 37, 16], [1, 323, 37, 16]]
  dtype: [int32, int32, int32]
  attrs: {dim: 0, reduce: "update"}
  value_range: [[0, 0], [0, 5], [0, 0]]
  note: small, zero values, unaligned rows
- operator: "Scatter"
  case_id: 12
  input_shape: [[1972, 967], [1972, 484], [1972, 484]]
  dtype: [bfloat16, int64, bfloat16]
  attrs: {dim: 1, reduce: null}
  value_range: [[-3.0, 3.0], [0, 966], [-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Scatter"
  case_id: 13
  input_shape: [[321, 439, 6], [642, 439, 6], [642, 439, 6]]
  dtype: [float32, int64, float32]
  attrs: {dim: -3, reduce: "multiply"}
  value_range: [[-0.01, 0.01], [0, 320], [-2, 2]]
  note: medium, small values, unaligned rows
- operator: "Scatter"
  case_id: 14
  input_shape: [[2873911], [1436956], [1436956]]
  dtype: [int64, int32, int64]
  attrs: {dim: 0, reduce: "update"}
  value_range: [[-20, 1000], [0, 2873910], [-20, 1000]]
  note: medium, asymmetric values, prime rows
- operator: "Scatter"
  case_id: 15
  input_shape: [[8, 4, 72337], [8, 4, 72337], [8, 4, 72337]]
  dtype: [float16, int64, float16]
  attrs: {dim: -3, reduce: "amin"}
  value_range: [[-1.0, 8.0], [0, 7], [-1.0, 8.0]]
  note: medium, asymmetric values, prime rows
- operator: "Scatter"
  case_id: 16
  input_shape: [[3289, 1280], [3289, 640], [3289, 640]]
  dtype: [float16, int32, float16]
  attrs: {dim: 1, reduce: "add"}
  value_range: [[-3.0, 3.0], [0, 1279], [-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "Scatter"
  case_id: 17
  input_shape: [[498, 2, 3968], [498, 2, 3968], [498, 2, 3968]]
  dtype: [float32, int32, float32]
  attrs: {dim: 1, reduce: "amax"}
  value_range: [[0.25, 4.0], [0, 1], [0.25, 4.0]]
  note: medium, asymmetric values, aligned rows
- operator: "Scatter"
  case_id: 18
  input_shape: [[1642, 3947], [1642, 1974], [1642, 1974]]
  dtype: [bfloat16, int64, bfloat16]
  attrs: {dim: -1, reduce: "add"}
  value_range: [[-1.0, 1.0], [0, 3946], [-1.0, 1.0]]
  note: medium, ordinary values, prime rows
- operator: "Scatter"
  case_id: 19
  input_shape: [[12512113], [12512113], [12512113]]
  dtype: [bfloat16, int32, bfloat16]
  attrs: {dim: 0, reduce: null}
  value_range: [[-30.0, 30.0], [0, 12512112], [-30.0, 30.0]]
  note: large, wide values, prime rows
- operator: "Scatter"
  case_id: 20
  input_shape: [[3, 474, 8329], [3, 474, 16658], [3, 474, 16658]]
  dtype: [float32, int64, float32]
  attrs: {dim: 2, reduce: "add"}
  value_range: [[-2.0, 2.0], [0, 8328], [-2.0, 2.0]]
  note: large, ordinary values, prime rows
