# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 55aa0f8c
cases:
- operator: "Gcd"
  case_id: 1
  input_shape: [[88, 13217], [88, 1]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-10000, 10000], [-10000, 10000]]
  note: small, ordinary values, prime rows
- operator: "Gcd"
  case_id: 2
  input_shape: [[1271551], [1271551]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-1000, 1000], [-1000, 1000]]
  note: small, ordinary values, prime rows
- operator: "Gcd"
  case_id: 3
  input_shape: [[13, 24, 35, 128], [13, 24, 35, 128]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-100, 100], [-100, 100]]
  note: small, ordinary values, aligned rows
- operator: "Gcd"
  case_id: 4
  input_shape: [[13, 65, 3, 2, 409], [13, 65, 3, 2, 409]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-10000, 10000], [-10000, 10000]]
  note: small, ordinary values, prime rows
- operator: "Gcd"
  case_id: 5
  input_shape: [[8, 13, 3, 7680], [7680]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-1000, 1000], [-1000, 1000]]
  note: small, ordinary values, aligned rows
- operator: "Gcd"
  case_id: 6
  input_shape: [[4, 45, 47, 5, 53], [1, 1, 1, 5, 1]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-100, 100], [-100, 100]]
  note: small, ordinary values, prime rows
- operator: "Gcd"
  case_id: 7
  input_shape: [[1, 702, 256], [9, 702, 1]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-68719476736, 68719476736], [-68719476736, 68719476736]]
  note: small, wide values, aligned rows
- operator: "Gcd"
  case_id: 8
  input_shape: [[829], [2078, 829]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-30000, 30000], [-30000, 30000]]
  note: small, wide values, prime rows
- operator: "Gcd"
  case_id: 9
  input_shape: [[13, 51, 2711], [1]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-20, 1000], [-5040, -5040]]
  note: small, asymmetric values, prime rows
- operator: "Gcd"
  case_id: 10
  input_shape: [[3267, 337], [3267, 337]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-32768, 32767], [-32768, 32767]]
  note: small, boundary values, prime rows
- operator: "Gcd"
  case_id: 11
  input_shape: [[10941, 128], [1]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-2147483647, 2147483647], [0, 0]]
  note: small, zero values, aligned rows
- operator: "Gcd"
  case_id: 12
  input_shape: [[66, 10, 26, 139], [139]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-20, 1000], [-20, 1000]]
  note: small, asymmetric values, prime rows
- operator: "Gcd"
  case_id: 13
  input_shape: [[6, 48, 21, 4, 128], [1, 1, 1, 1, 128]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-100, 100], [-100, 100]]
  note: medium, ordinary values, aligned rows
- operator: "Gcd"
  case_id: 14
  input_shape: [[1, 110, 173], [209, 110, 1]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-1000, 1000], [-1000, 1000]]
  note: medium, ordinary values, prime rows
- operator: "Gcd"
  case_id: 15
  input_shape: [[104464, 41], [104464, 1]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-10000, 10000], [-10000, 10000]]
  note: medium, ordinary values, prime rows
- operator: "Gcd"
  case_id: 16
  input_shape: [[1092, 383], [14, 1092, 383]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-3, 3], [-3, 3]]
  note: medium, small values, prime rows
- operator: "Gcd"
  case_id: 17
  input_shape: [[12, 28, 27, 19, 37], [12, 28, 27, 19, 37]]
  dtype: [int32, int32]
  attrs: {}
  value_range: [[-3, 3], [-3, 3]]
  note: medium, small values, prime rows
- operator: "Gcd"
  case_id: 18
  input_shape: [[8376384], [8376384]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-68719476736, 68719476736], [-68719476736, 68719476736]]
  note: medium, wide values, aligned rows
- operator: "Gcd"
  case_id: 19
  input_shape: [[498, 836, 23], [498, 836, 23]]
  dtype: [int16, int16]
  attrs: {}
  value_range: [[-1000, 1000], [-1000, 1000]]
  note: large, ordinary values, prime rows
- operator: "Gcd"
  case_id: 20
  input_shape: [[117, 158, 16, 127], [117, 158, 16, 127]]
  dtype: [int64, int64]
  attrs: {}
  value_range: [[-20, 1000], [-20, 1000]]
  note: large, asymmetric values, prime rows
