# Generated from rules.yaml by `cairn tasks cases --write`. Checksum bda5b7ae
cases:
- operator: "Transpose"
  case_id: 1
  input_shape: [[41792, 41]]
  dtype: [float16]
  attrs: {perm: [1, 0]}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, prime rows
- operator: "Transpose"
  case_id: 2
  input_shape: [[14, 64, 14, 151]]
  dtype: [int16]
  attrs: {perm: [0, 2, 3, 1]}
  value_range: [[-100, 100]]
  note: small, ordinary values, prime rows
- operator: "Transpose"
  case_id: 3
  input_shape: [[79, 4, 26, 32, 11]]
  dtype: [int32]
  attrs: {perm: [2, 1, 4, 3, 0]}
  value_range: [[-100, 100]]
  note: small, ordinary values, prime rows
- operator: "Transpose"
  case_id: 4
  input_shape: [[2, 1273, 32, 40]]
  dtype: [int64]
  attrs: {perm: [0, 2, 3, 1]}
  value_range: [[-100, 100]]
  note: small, ordinary values, unaligned rows
- operator: "Transpose"
  case_id: 5
  input_shape: [[1029, 1924]]
  dtype: [float16]
  attrs: {perm: [1, 0]}
  value_range: [[-0.1, 0.1]]
  note: small, small values, unaligned rows
- operator: "Transpose"
  case_id: 6
  input_shape: [[52, 13, 3761]]
  dtype: [float32]
  attrs: {perm: [1, 0, 2]}
  value_range: [[-10.0, 10.0]]
  note: small, wide values, prime rows
- operator: "Transpose"
  case_id: 7
  input_shape: [[58, 7, 22, 256]]
  dtype: [bfloat16]
  attrs: {perm: [3, 1, 2, 0]}
  value_range: [[-5.0, 2.0]]
  note: small, asymmetric values, aligned rows
- operator: "Transpose"
  case_id: 8
  input_shape: [[66, 3, 11, 512]]
  dtype: [int8]
  attrs: {perm: [0, 2, 3, 1]}
  value_range: [[-128, 127]]
  note: small, boundary values, aligned rows
- operator: "Transpose"
  case_id: 9
  input_shape: [[11, 23, 6, 768]]
  dtype: [bfloat16]
  attrs: {perm: [3, 2, 1, 0]}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "Transpose"
  case_id: 10
  input_shape: [[14, 105, 12, 80]]
  dtype: [float32]
  attrs: {perm: [0, 2, 1, 3]}
  value_range: [[.nan, .nan]]
  note: small, nan values, unaligned rows
- operator: "Transpose"
  case_id: 11
  input_shape: [[32, 49727]]
  dtype: [bfloat16]
  attrs: {perm: [1, 0]}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "Transpose"
  case_id: 12
  input_shape: [[4676, 22, 33]]
  dtype: [float32]
  attrs: {perm: [1, 2, 0]}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, unaligned rows
- operator: "Transpose"
  case_id: 13
  input_shape: [[19287, 256]]
  dtype: [int32]
  attrs: {perm: [1, 0]}
  value_range: [[-20, 1000]]
  note: medium, asymmetric values, aligned rows
- operator: "Transpose"
  case_id: 14
  input_shape: [[3, 20, 292, 2, 199]]
  dtype: [int16]
  attrs: {perm: [1, 3, 0, 2, 4]}
  value_range: [[-30000, 30000]]
  note: medium, wide values, prime rows
- operator: "Transpose"
  case_id: 15
  input_shape: [[2722, 3282]]
  dtype: [int8]
  attrs: {perm: [1, 0]}
  value_range: [[-3, 3]]
  note: medium, small values, unaligned rows
- operator: "Transpose"
  case_id: 16
  input_shape: [[24, 134, 15, 223]]
  dtype: [int64]
  attrs: {perm: [1, 2, 0, 3]}
  value_range: [[-20, 1000]]
  note: medium, asymmetric values, prime rows
- operator: "Transpose"
  case_id: 17
  input_shape: [[7699, 1792]]
  dtype: [bfloat16]
  attrs: {perm: [1, 0]}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "Transpose"
  case_id: 18
  input_shape: [[16, 140, 9, 23, 37]]
  dtype: [float16]
  attrs: {perm: [1, 2, 4, 0, 3]}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "Transpose"
  case_id: 19
  input_shape: [[64, 1367, 8, 64]]
  dtype: [float16]
  attrs: {perm: [0, 2, 3, 1]}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, unaligned rows
- operator: "Transpose"
  case_id: 20
  input_shape: [[128, 16, 76, 461]]
  dtype: [float32]
  attrs: {perm: [0, 2, 3, 1]}
  value_range: [[-1.0, 1.0]]
  note: large, ordinary values, prime rows
