# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 441dcc05
cases:
- operator: "Sigmoid"
  case_id: 1
  input_shape: [[89, 10, 15, 127]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Sigmoid"
  case_id: 2
  input_shape: [[34, 129, 593]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, prime rows
- operator: "Sigmoid"
  case_id: 3
  input_shape: [[3030510]]
  dtype: [float32]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, unaligned rows
- operator: "Sigmoid"
  case_id: 4
  input_shape: [[158114, 23]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Sigmoid"
  case_id: 5
  input_shape: [[59, 2, 7, 27, 103]]
  dtype: [float16]
  attrs: {}
  value_range: [[-0.25, 0.25]]
  note: small, small values, prime rows
- operator: "Sigmoid"
  case_id: 6
  input_shape: [[317, 20, 3, 101]]
  dtype: [float32]
  attrs: {}
  value_range: [[0.25, 4.0]]
  note: small, asymmetric values, prime rows
- operator: "Sigmoid"
  case_id: 7
  input_shape: [[7, 55, 10, 3, 283]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, -0.5]]
  note: small, asymmetric values, prime rows
- operator: "Sigmoid"
  case_id: 8
  input_shape: [[34, 31, 1152]]
  dtype: [float32]
  attrs: {}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38]]
  note: small, boundary values, aligned rows
- operator: "Sigmoid"
  case_id: 9
  input_shape: [[1239040]]
  dtype: [float16]
  attrs: {}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "Sigmoid"
  case_id: 10
  input_shape: [[101, 14009]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Sigmoid"
  case_id: 11
  input_shape: [[21, 22, 3, 5, 256]]
  dtype: [float16]
  attrs: {}
  value_range: [[0, 0]]
  note: small, zero values, aligned rows
- operator: "Sigmoid"
  case_id: 12
  input_shape: [[330, 13873]]
  dtype: [float32]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Sigmoid"
  case_id: 13
  input_shape: [[5987328]]
  dtype: [float32]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, aligned rows
- operator: "Sigmoid"
  case_id: 14
  input_shape: [[42, 413, 425]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 8.0]]
  note: medium, asymmetric values, unaligned rows
- operator: "Sigmoid"
  case_id: 15
  input_shape: [[94, 12, 24, 337]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-0.25, 0.25]]
  note: medium, small values, prime rows
- operator: "Sigmoid"
  case_id: 16
  input_shape: [[13, 1081027]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, prime rows
- operator: "Sigmoid"
  case_id: 17
  input_shape: [[2426, 81, 113]]
  dtype: [float16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "Sigmoid"
  case_id: 18
  input_shape: [[14, 149, 3, 24, 179]]
  dtype: [float32]
  attrs: {}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, prime rows
- operator: "Sigmoid"
  case_id: 19
  input_shape: [[138, 450, 5, 256]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, aligned rows
- operator: "Sigmoid"
  case_id: 20
  input_shape: [[128378624]]
  dtype: [float16]
  attrs: {}
  value_range: [[-100.0, 100.0]]
  note: large, wide values, aligned rows
