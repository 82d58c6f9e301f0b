# Generated from rules.yaml by `cairn tasks cases --write`. Checksum b9adea2f
cases:
- operator: "MoeReRouting"
  case_id: 1
  input_shape: [[9730, 170], [16, 4], null]
  dtype: [float16, int64, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-3.0, 3.0], [0, 15], null]
  note: small, ordinary values, unaligned rows
- operator: "MoeReRouting"
  case_id: 2
  input_shape: [[18020, 123], [2, 16], [18020]]
  dtype: [int8, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-100, 100], [0, 15], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MoeReRouting"
  case_id: 3
  input_shape: [[6555, 409], [32, 32], [6555]]
  dtype: [bfloat16, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-1.0, 1.0], [0, 15], [0.001, 0.1]]
  note: small, ordinary values, prime rows
- operator: "MoeReRouting"
  case_id: 4
  input_shape: [[1070, 3072], [8, 5], [1070]]
  dtype: [int8, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-100, 100], [0, 15], [-1000, 1000]]
  note: medium, ordinary values, aligned rows
- operator: "MoeReRouting"
  case_id: 5
  input_shape: [[1494, 1280], [64, 16], [1494]]
  dtype: [float16, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-0.01, 0.01], [0, 15], [0.001, 0.1]]
  note: small, small values, aligned rows
- operator: "MoeReRouting"
  case_id: 6
  input_shape: [[1846, 1276], [4, 64], null]
  dtype: [bfloat16, int32, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-30.0, 30.0], [0, 15], null]
  note: small, wide values, unaligned rows
- operator: "MoeReRouting"
  case_id: 7
  input_shape: [[4565, 401], [16, 8], [4565]]
  dtype: [float16, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[0.25, 4.0], [0, 15], [-1, 1]]
  note: small, asymmetric values, prime rows
- operator: "MoeReRouting"
  case_id: 8
  input_shape: [[841, 1319], [8, 2], [841]]
  dtype: [int8, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-128, 127], [0, 15], [-1000, 1000]]
  note: small, boundary values, prime rows
- operator: "MoeReRouting"
  case_id: 9
  input_shape: [[4695, 256], [7, 8], null]
  dtype: [bfloat16, int32, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-.inf, .inf], [0, 15], null]
  note: small, infinite values, aligned rows
- operator: "MoeReRouting"
  case_id: 10
  input_shape: [[3688, 349], [64, 2], [3688]]
  dtype: [bfloat16, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[.nan, .nan], [0, 15], [0.001, 0.1]]
  note: small, nan values, prime rows
- operator: "MoeReRouting"
  case_id: 11
  input_shape: [[1257, 1171], [32, 16], [1257]]
  dtype: [int8, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[0, 0], [0, 15], [0, 0]]
  note: small, zero values, prime rows
- operator: "MoeReRouting"
  case_id: 12
  input_shape: [[3090, 1280], [2, 8], null]
  dtype: [float16, int32, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-3.0, 3.0], [0, 15], null]
  note: medium, ordinary values, aligned rows
- operator: "MoeReRouting"
  case_id: 13
  input_shape: [[2231, 2048], [4, 8], [2231]]
  dtype: [float16, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-1000.0, 1000.0], [0, 15], [-1, 1]]
  note: medium, wide values, aligned rows
- operator: "MoeReRouting"
  case_id: 14
  input_shape: [[10714, 512], [8, 16], null]
  dtype: [int8, int64, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-100, 100], [0, 15], null]
  note: medium, ordinary values, aligned rows
- operator: "MoeReRouting"
  case_id: 15
  input_shape: [[2682, 2879], [8, 1], [2682]]
  dtype: [bfloat16, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-10.0, 10.0], [0, 15], [-1000, 1000]]
  note: medium, wide values, prime rows
- operator: "MoeReRouting"
  case_id: 16
  input_shape: [[17513, 462], [16, 32], [17513]]
  dtype: [bfloat16, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-1.0, 1.0], [0, 15], [-1000, 1000]]
  note: medium, ordinary values, unaligned rows
- operator: "MoeReRouting"
  case_id: 17
  input_shape: [[72175, 166], [16, 4], null]
  dtype: [int8, int32, null]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-20, 127], [0, 15], null]
  note: medium, asymmetric values, unaligned rows
- operator: "MoeReRouting"
  case_id: 18
  input_shape: [[74422, 199], [7, 64], [74422]]
  dtype: [float16, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-0.01, 0.01], [0, 15], [0.001, 0.1]]
  note: medium, small values, prime rows
- operator: "MoeReRouting"
  case_id: 19
  input_shape: [[1943, 8191], [8, 5], [1943]]
  dtype: [int8, int64, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-20, 127], [0, 15], [-1, 1]]
  note: large, asymmetric values, prime rows
- operator: "MoeReRouting"
  case_id: 20
  input_shape: [[8835, 8191], [64, 8], [8835]]
  dtype: [bfloat16, int32, float32]
  attrs: {expert_token_num_type: 1, idx_type: 0}
  value_range: [[-3.0, 3.0], [0, 15], [-1000, 1000]]
  note: large, ordinary values, prime rows
