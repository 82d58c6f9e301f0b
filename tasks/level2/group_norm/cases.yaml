# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 1afb62a2
cases:
- operator: "GroupNorm"
  case_id: 1
  input_shape: [[3, 32, 191, 109], [32], [32]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 32, epsilon: 1.0e-05}
  value_range: [[-1.0, 1.0], [-1.5, -0.5], [-1.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "GroupNorm"
  case_id: 2
  input_shape: [[3, 256, 5, 4, 139], [256], [256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 16, epsilon: 1.0e-05}
  value_range: [[-3.0, 3.0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "GroupNorm"
  case_id: 3
  input_shape: [[10, 256, 7, 139], [256], [256]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 32, epsilon: 1.0e-08}
  value_range: [[-2.0, 2.0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, ordinary values, prime rows
- operator: "GroupNorm"
  case_id: 4
  input_shape: [[4, 136, 3249], [136], [136]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 8, epsilon: 3.0e-05}
  value_range: [[-0.01, 0.01], [-1.5, -0.5], [-1.5, 1.5]]
  note: small, small values, unaligned rows
- operator: "GroupNorm"
  case_id: 5
  input_shape: [[11, 728, 12, 29], [728], [728]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 2, epsilon: 0.0001}
  value_range: [[-10.0, 10.0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, wide values, prime rows
- operator: "GroupNorm"
  case_id: 6
  input_shape: [[10513, 159], [159], [159]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 3, epsilon: 1.0e-06}
  value_range: [[0.25, 4.0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, asymmetric values, unaligned rows
- operator: "GroupNorm"
  case_id: 7
  input_shape: [[7, 32, 19, 13, 41], [32], [32]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 1, epsilon: 0.001}
  value_range: [[-3.0, -0.5], [-1.5, -0.5], [-1.5, 1.5]]
  note: small, asymmetric values, prime rows
- operator: "GroupNorm"
  case_id: 8
  input_shape: [[3, 210, 22, 79], [210], [210]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 1, epsilon: 1.0e-05}
  value_range: [[-65504.0, 65504.0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, boundary values, prime rows
- operator: "GroupNorm"
  case_id: 9
  input_shape: [[5, 60, 31, 128], [60], [60]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 3, epsilon: 1.0e-05}
  value_range: [[-.inf, .inf], [0.5, 1.5], [-1.5, 1.5]]
  note: small, infinite values, aligned rows
- operator: "GroupNorm"
  case_id: 10
  input_shape: [[4, 96, 3328], [96], [96]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 32, epsilon: 0.001}
  value_range: [[-2, 2], [-1.5, -0.5], [.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "GroupNorm"
  case_id: 11
  input_shape: [[18, 98, 12, 68], [98], [98]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 2, epsilon: 1.0e-06}
  value_range: [[0, 0], [0.5, 1.5], [-1.5, 1.5]]
  note: small, zero values, unaligned rows
- operator: "GroupNorm"
  case_id: 12
  input_shape: [[988, 3408], [3408], [3408]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 16, epsilon: 1.0e-08}
  value_range: [[-3.0, 3.0], [0.5, 1.5], [-1.5, 1.5]]
  note: medium, ordinary values, unaligned rows
- operator: "GroupNorm"
  case_id: 13
  input_shape: [[8, 24, 436, 53], [24], [24]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 8, epsilon: 0.0001}
  value_range: [[-1.0, 1.0], [-1.5, -0.5], [-1.5, 1.5]]
  note: medium, ordinary values, prime rows
- operator: "GroupNorm"
  case_id: 14
  input_shape: [[29, 800, 256], [800], [800]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 32, epsilon: 1.0e-05}
  value_range: [[-2.0, 2.0], [0.5, 1.5], [-1.5, 1.5]]
  note: medium, ordinary values, aligned rows
- operator: "GroupNorm"
  case_id: 15
  input_shape: [[623, 11279], [11279], [11279]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 1, epsilon: 1.0e-08}
  value_range: [[-30.0, 30.0], [0.5, 1.5], [-1.5, 1.5]]
  note: medium, wide values, prime rows
- operator: "GroupNorm"
  case_id: 16
  input_shape: [[64, 56, 10, 256], [56], [56]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 8, epsilon: 1.0e-06}
  value_range: [[-30.0, 30.0], [0.5, 1.5], [-1.5, 1.5]]
  note: medium, wide values, aligned rows
- operator: "GroupNorm"
  case_id: 17
  input_shape: [[7, 12, 6, 88, 257], [12], [12]]
  dtype: [float16, float16, float16]
  attrs: {num_groups: 2, epsilon: 3.0e-07}
  value_range: [[-0.001, 0.001], [-1.5, -0.5], [-1.5, 1.5]]
  note: medium, small values, prime rows
- operator: "GroupNorm"
  case_id: 18
  input_shape: [[8, 69, 103, 256], [69], [69]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {num_groups: 3, epsilon: 0.0001}
  value_range: [[-1.0, 1.0], [0.5, 1.5], [-1.5, 1.5]]
  note: medium, ordinary values, aligned rows
- operator: "GroupNorm"
  case_id: 19
  input_shape: [[16, 32, 65536], [32], [32]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 32, epsilon: 1.0e-05}
  value_range: [[-2.0, 2.0], [0.5, 1.5], [-1.5, 1.5]]
  note: large, ordinary values, aligned rows
- operator: "GroupNorm"
  case_id: 20
  input_shape: [[5, 1280, 15, 1021], [1280], [1280]]
  dtype: [float32, float32, float32]
  attrs: {num_groups: 16, epsilon: 0.001}
  value_range: [[-1.0, 8.0], [-1.5, -0.5], [-1.5, 1.5]]
  note: large, asymmetric values, prime rows
