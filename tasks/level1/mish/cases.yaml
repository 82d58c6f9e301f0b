# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 948e90a7
cases:
- operator: "Mish"
  case_id: 1
  input_shape: [[34, 6, 21, 512]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "Mish"
  case_id: 2
  input_shape: [[2698, 1069]]
  dtype: [float16]
  attrs: {}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Mish"
  case_id: 3
  input_shape: [[710, 3, 1664]]
  dtype: [float32]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, aligned rows
- operator: "Mish"
  case_id: 4
  input_shape: [[2599119]]
  dtype: [float32]
  attrs: {}
  value_range: [[-0.1, 0.1]]
  note: small, small values, unaligned rows
- operator: "Mish"
  case_id: 5
  input_shape: [[28, 2, 67, 13, 37]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-10.0, 10.0]]
  note: small, wide values, prime rows
- operator: "Mish"
  case_id: 6
  input_shape: [[55, 32, 5, 53, 5]]
  dtype: [float16]
  attrs: {}
  value_range: [[-3.0, -0.5]]
  note: small, asymmetric values, prime rows
- operator: "Mish"
  case_id: 7
  input_shape: [[683, 4783]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-5.0, 2.0]]
  note: small, asymmetric values, prime rows
- operator: "Mish"
  case_id: 8
  input_shape: [[5, 44, 27, 186]]
  dtype: [float16]
  attrs: {}
  value_range: [[-65504.0, 65504.0]]
  note: small, boundary values, unaligned rows
- operator: "Mish"
  case_id: 9
  input_shape: [[80, 62, 256]]
  dtype: [float32]
  attrs: {}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "Mish"
  case_id: 10
  input_shape: [[1424149]]
  dtype: [float16]
  attrs: {}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Mish"
  case_id: 11
  input_shape: [[1675283]]
  dtype: [float32]
  attrs: {}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "Mish"
  case_id: 12
  input_shape: [[66, 62, 9, 109]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "Mish"
  case_id: 13
  input_shape: [[10, 20, 15, 7, 256]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "Mish"
  case_id: 14
  input_shape: [[28471, 256]]
  dtype: [float16]
  attrs: {}
  value_range: [[0.25, 4.0]]
  note: medium, asymmetric values, aligned rows
- operator: "Mish"
  case_id: 15
  input_shape: [[6, 4577, 449]]
  dtype: [float32]
  attrs: {}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "Mish"
  case_id: 16
  input_shape: [[1730, 4, 2137]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Mish"
  case_id: 17
  input_shape: [[92999, 233]]
  dtype: [float32]
  attrs: {}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, prime rows
- operator: "Mish"
  case_id: 18
  input_shape: [[24, 5, 3, 75, 1024]]
  dtype: [float16]
  attrs: {}
  value_range: [[-10.0, 10.0]]
  note: medium, wide values, aligned rows
- operator: "Mish"
  case_id: 19
  input_shape: [[665, 68, 9, 131]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [[-0.1, 0.1]]
  note: large, small values, prime rows
- operator: "Mish"
  case_id: 20
  input_shape: [[128678536]]
  dtype: [float32]
  attrs: {}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, unaligned rows
