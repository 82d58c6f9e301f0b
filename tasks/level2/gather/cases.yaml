# Generated from rules.yaml by `cairn tasks cases --write`. Checksum eb8e167e
cases:
- operator: "Gather"
  case_id: 1
  input_shape: [[62, 12973], [62, 12973]]
  dtype: [int32, int8]
  attrs: {dim: 1}
  value_range: [[-100, 100], [0, 127]]
  note: small, ordinary values, prime rows
- operator: "Gather"
  case_id: 2
  input_shape: [[10, 758, 211], [5, 758, 211]]
  dtype: [int8, int32]
  attrs: {dim: -3}
  value_range: [[-100, 100], [0, 9]]
  note: small, ordinary values, prime rows
- operator: "Gather"
  case_id: 3
  input_shape: [[3844, 512], [1922, 308]]
  dtype: [float16, int64]
  attrs: {dim: 0}
  value_range: [[-2.0, 2.0], [0, 3843]]
  note: small, ordinary values, aligned rows
- operator: "Gather"
  case_id: 4
  input_shape: [[87, 61, 14, 23], [87, 61, 1, 23]]
  dtype: [float32, int64]
  attrs: {dim: -2}
  value_range: [[-0.1, 0.1], [0, 13]]
  note: small, small values, prime rows
- operator: "Gather"
  case_id: 5
  input_shape: [[991343], [1982686]]
  dtype: [float16, int32]
  attrs: {dim: 0}
  value_range: [[-0.001, 0.001], [0, 991342]]
  note: small, small values, prime rows
- operator: "Gather"
  case_id: 6
  input_shape: [[2, 7, 90, 5, 149], [2, 7, 90, 5, 149]]
  dtype: [int64, int64]
  attrs: {dim: 1}
  value_range: [[-30000, 30000], [0, 6]]
  note: small, wide values, prime rows
- operator: "Gather"
  case_id: 7
  input_shape: [[35, 30592], [35, 30592]]
  dtype: [float32, int32]
  attrs: {dim: -1}
  value_range: [[-30.0, 30.0], [0, 30591]]
  note: small, wide values, aligned rows
- operator: "Gather"
  case_id: 8
  input_shape: [[219, 11, 421], [11, 7, 421]]
  dtype: [bfloat16, int32]
  attrs: {dim: 0}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38], [0, 218]]
  note: small, boundary values, prime rows
- operator: "Gather"
  case_id: 9
  input_shape: [[6, 3, 3, 29, 256], [6, 3, 3, 58, 256]]
  dtype: [bfloat16, int64]
  attrs: {dim: 3}
  value_range: [[-.inf, .inf], [0, 28]]
  note: small, infinite values, aligned rows
- operator: "Gather"
  case_id: 10
  input_shape: [[800, 1159], [400, 1159]]
  dtype: [float16, int64]
  attrs: {dim: 0}
  value_range: [[.nan, .nan], [0, 799]]
  note: small, nan values, unaligned rows
- operator: "Gather"
  case_id: 11
  input_shape: [[31, 641, 59], [31, 385, 30]]
  dtype: [bfloat16, int64]
  attrs: {dim: -1}
  value_range: [[0, 0], [0, 58]]
  note: small, zero values, prime rows
- operator: "Gather"
  case_id: 12
  input_shape: [[7, 592, 76, 5], [7, 592, 76, 5]]
  dtype: [int32, int8]
  attrs: {dim: 0}
  value_range: [[-100, 100], [0, 6]]
  note: medium, ordinary values, prime rows
- operator: "Gather"
  case_id: 13
  input_shape: [[3820513], [191026]]
  dtype: [int8, int32]
  attrs: {dim: 0}
  value_range: [[-20, 127], [0, 3820512]]
  note: medium, asymmetric values, prime rows
- operator: "Gather"
  case_id: 14
  input_shape: [[151, 16, 1117], [151, 16, 1117]]
  dtype: [bfloat16, int32]
  attrs: {dim: -2}
  value_range: [[-3.0, 3.0], [0, 15]]
  note: medium, ordinary values, prime rows
- operator: "Gather"
  case_id: 15
  input_shape: [[1981, 2477], [1981, 1239]]
  dtype: [float32, int32]
  attrs: {dim: 1}
  value_range: [[-1000.0, 1000.0], [0, 2476]]
  note: medium, wide values, prime rows
- operator: "Gather"
  case_id: 16
  input_shape: [[3370, 1152], [6740, 692]]
  dtype: [int64, int32]
  attrs: {dim: 0}
  value_range: [[-100, 100], [0, 3369]]
  note: medium, ordinary values, aligned rows
- operator: "Gather"
  case_id: 17
  input_shape: [[27, 733, 260], [27, 733, 260]]
  dtype: [float16, int64]
  attrs: {dim: -3}
  value_range: [[-1.0, 1.0], [0, 26]]
  note: medium, ordinary values, unaligned rows
- operator: "Gather"
  case_id: 18
  input_shape: [[23115, 383], [23115, 192]]
  dtype: [float32, int32]
  attrs: {dim: 1}
  value_range: [[-1.0, 8.0], [0, 382]]
  note: medium, asymmetric values, prime rows
- operator: "Gather"
  case_id: 19
  input_shape: [[426, 48000], [213, 28800]]
  dtype: [int32, int64]
  attrs: {dim: 0}
  value_range: [[-20, 1000], [0, 425]]
  note: large, asymmetric values, aligned rows
- operator: "Gather"
  case_id: 20
  input_shape: [[31176320], [31176320]]
  dtype: [float32, int64]
  attrs: {dim: 0}
  value_range: [[-2.0, 2.0], [0, 31176319]]
  note: large, ordinary values, aligned rows
