# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 2b65cc1b
cases:
- operator: "TopK"
  case_id: 1
  input_shape: [[317, 37, 131]]
  dtype: [int64]
  attrs: {k: 65, dim: 2, largest: true}
  value_range: [[-1000000, 1000000]]
  note: small, ordinary values, prime rows
- operator: "TopK"
  case_id: 2
  input_shape: [[38, 90, 512]]
  dtype: [int8]
  attrs: {k: 8, dim: 1, largest: true}
  value_range: [[-100, 100]]
  note: small, ordinary values, aligned rows
- operator: "TopK"
  case_id: 3
  input_shape: [[18, 8, 33, 15, 23]]
  dtype: [float32]
  attrs: {k: 11, dim: -1, largest: false}
  value_range: [[-0.001, 0.001]]
  note: small, small values, prime rows
- operator: "TopK"
  case_id: 4
  input_shape: [[2337024]]
  dtype: [float32]
  attrs: {k: 256, dim: 0, largest: true}
  value_range: [[-100.0, 100.0]]
  note: small, wide values, aligned rows
- operator: "TopK"
  case_id: 5
  input_shape: [[2354, 1024]]
  dtype: [bfloat16]
  attrs: {k: 1, dim: -1, largest: false}
  value_range: [[-1000.0, 1000.0]]
  note: small, wide values, aligned rows
- operator: "TopK"
  case_id: 6
  input_shape: [[3, 4, 525, 298]]
  dtype: [uint8]
  attrs: {k: 298, dim: 3, largest: true}
  value_range: [[0, 255]]
  note: small, asymmetric values, unaligned rows
- operator: "TopK"
  case_id: 7
  input_shape: [[8883, 233]]
  dtype: [bfloat16]
  attrs: {k: 64, dim: -1, largest: true}
  value_range: [[0.25, 4.0]]
  note: small, asymmetric values, prime rows
- operator: "TopK"
  case_id: 8
  input_shape: [[330, 3163]]
  dtype: [int32]
  attrs: {k: 64, dim: 1, largest: true}
  value_range: [[-2147483648, 2147483647]]
  note: small, boundary values, prime rows
- operator: "TopK"
  case_id: 9
  input_shape: [[96, 29, 440]]
  dtype: [float16]
  attrs: {k: 2, dim: -2, largest: false}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "TopK"
  case_id: 10
  input_shape: [[46, 25, 5, 10, 23]]
  dtype: [float16]
  attrs: {k: 8, dim: 4, largest: true}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "TopK"
  case_id: 11
  input_shape: [[618, 199, 11]]
  dtype: [float16]
  attrs: {k: 5, dim: 2, largest: true}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "TopK"
  case_id: 12
  input_shape: [[32, 15, 249, 23]]
  dtype: [int8]
  attrs: {k: 2, dim: -4, largest: true}
  value_range: [[-128, 127]]
  note: medium, wide values, prime rows
- operator: "TopK"
  case_id: 13
  input_shape: [[15, 310, 70, 11]]
  dtype: [float32]
  attrs: {k: 5, dim: -1, largest: false}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, prime rows
- operator: "TopK"
  case_id: 14
  input_shape: [[567, 6902]]
  dtype: [int32]
  attrs: {k: 1024, dim: 1, largest: true}
  value_range: [[-1000000, 1000000]]
  note: medium, ordinary values, unaligned rows
- operator: "TopK"
  case_id: 15
  input_shape: [[37, 128256]]
  dtype: [float32]
  attrs: {k: 64, dim: -1, largest: true}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "TopK"
  case_id: 16
  input_shape: [[12, 3, 86, 13, 139]]
  dtype: [int32]
  attrs: {k: 139, dim: -1, largest: true}
  value_range: [[-1000000, 1000000]]
  note: medium, ordinary values, prime rows
- operator: "TopK"
  case_id: 17
  input_shape: [[20059, 389]]
  dtype: [uint8]
  attrs: {k: 256, dim: 1, largest: true}
  value_range: [[0, 255]]
  note: medium, asymmetric values, prime rows
- operator: "TopK"
  case_id: 18
  input_shape: [[19, 34, 4, 57, 64]]
  dtype: [int64]
  attrs: {k: 19, dim: 0, largest: false}
  value_range: [[-1000000, 1000000]]
  note: medium, ordinary values, aligned rows
- operator: "TopK"
  case_id: 19
  input_shape: [[1426, 69, 167]]
  dtype: [float16]
  attrs: {k: 8, dim: 1, largest: true}
  value_range: [[-0.001, 0.001]]
  note: large, small values, prime rows
- operator: "TopK"
  case_id: 20
  input_shape: [[46, 2219, 256]]
  dtype: [float16]
  attrs: {k: 2, dim: -1, largest: true}
  value_range: [[-2.0, 2.0]]
  note: large, ordinary values, aligned rows
