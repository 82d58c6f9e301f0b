# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 2d888a2d
cases:
- operator: "Gelu"
  case_id: 1
  input_shape: [[1721435]]
  dtype: [bfloat16]
  attrs: {approximate: "none"}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, unaligned rows
- operator: "Gelu"
  case_id: 2
  input_shape: [[526, 140, 31]]
  dtype: [float16]
  attrs: {approximate: "tanh"}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Gelu"
  case_id: 3
  input_shape: [[304, 14, 33, 24]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "Gelu"
  case_id: 4
  input_shape: [[484, 7636]]
  dtype: [float16]
  attrs: {approximate: "tanh"}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "Gelu"
  case_id: 5
  input_shape: [[48, 41, 6, 2, 83]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-0.001, 0.001]]
  note: small, small values, prime rows
- operator: "Gelu"
  case_id: 6
  input_shape: [[5, 96, 195, 29]]
  dtype: [bfloat16]
  attrs: {approximate: "tanh"}
  value_range: [[-10.0, 10.0]]
  note: small, wide values, prime rows
- operator: "Gelu"
  case_id: 7
  input_shape: [[22, 21, 35, 39, 5]]
  dtype: [float16]
  attrs: {approximate: "none"}
  value_range: [[-3.0, -0.5]]
  note: small, asymmetric values, prime rows
- operator: "Gelu"
  case_id: 8
  input_shape: [[1167616]]
  dtype: [bfloat16]
  attrs: {approximate: "tanh"}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38]]
  note: small, boundary values, aligned rows
- operator: "Gelu"
  case_id: 9
  input_shape: [[9, 134784]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, aligned rows
- operator: "Gelu"
  case_id: 10
  input_shape: [[66, 22, 983]]
  dtype: [float16]
  attrs: {approximate: "tanh"}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Gelu"
  case_id: 11
  input_shape: [[1539478]]
  dtype: [bfloat16]
  attrs: {approximate: "tanh"}
  value_range: [[0, 0]]
  note: small, zero values, unaligned rows
- operator: "Gelu"
  case_id: 12
  input_shape: [[145, 13, 6, 127, 3]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-3, 100.0]]
  note: medium, wide values, prime rows
- operator: "Gelu"
  case_id: 13
  input_shape: [[63, 111, 863]]
  dtype: [bfloat16]
  attrs: {approximate: "tanh"}
  value_range: [[-5.0, 2.0]]
  note: medium, asymmetric values, prime rows
- operator: "Gelu"
  case_id: 14
  input_shape: [[65237, 128]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, aligned rows
- operator: "Gelu"
  case_id: 15
  input_shape: [[503, 35, 21, 29]]
  dtype: [float16]
  attrs: {approximate: "none"}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Gelu"
  case_id: 16
  input_shape: [[99, 4, 12, 13, 256]]
  dtype: [bfloat16]
  attrs: {approximate: "tanh"}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, aligned rows
- operator: "Gelu"
  case_id: 17
  input_shape: [[12, 840, 1792]]
  dtype: [float16]
  attrs: {approximate: "tanh"}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, aligned rows
- operator: "Gelu"
  case_id: 18
  input_shape: [[29444805]]
  dtype: [float32]
  attrs: {approximate: "none"}
  value_range: [[-0.1, 0.1]]
  note: medium, small values, unaligned rows
- operator: "Gelu"
  case_id: 19
  input_shape: [[8, 417, 109, 256]]
  dtype: [float16]
  attrs: {approximate: "none"}
  value_range: [[-10.0, 10.0]]
  note: large, wide values, aligned rows
- operator: "Gelu"
  case_id: 20
  input_shape: [[12426, 10531]]
  dtype: [float32]
  attrs: {approximate: "tanh"}
  value_range: [[0.25, 4.0]]
  note: large, asymmetric values, prime rows
