# Generated from rules.yaml by `cairn tasks cases --write`. Checksum d754f99b
cases:
- operator: "Unique"
  case_id: 1
  input_shape: [[5, 9, 105, 256]]
  dtype: [bfloat16]
  attrs: {return_inverse: false}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "Unique"
  case_id: 2
  input_shape: [[18, 9, 76, 36, 3]]
  dtype: [float32]
  attrs: {return_inverse: true}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Unique"
  case_id: 3
  input_shape: [[2232, 683]]
  dtype: [float32]
  attrs: {return_inverse: false}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "Unique"
  case_id: 4
  input_shape: [[1768321]]
  dtype: [int64]
  attrs: {return_inverse: true}
  value_range: [[0, 151935]]
  note: small, ordinary values, prime rows
- operator: "Unique"
  case_id: 5
  input_shape: [[411, 156, 29]]
  dtype: [int32]
  attrs: {return_inverse: false}
  value_range: [[0, 151935]]
  note: small, ordinary values, prime rows
- operator: "Unique"
  case_id: 6
  input_shape: [[228, 8923]]
  dtype: [bfloat16]
  attrs: {return_inverse: true}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "Unique"
  case_id: 7
  input_shape: [[23, 87552]]
  dtype: [uint8]
  attrs: {return_inverse: false}
  value_range: [[0, 255]]
  note: small, wide values, aligned rows
- operator: "Unique"
  case_id: 8
  input_shape: [[706, 2304]]
  dtype: [float16]
  attrs: {return_inverse: true}
  value_range: [[-3.0, -0.5]]
  note: small, asymmetric values, aligned rows
- operator: "Unique"
  case_id: 9
  input_shape: [[19, 22, 48, 11, 5]]
  dtype: [float16]
  attrs: {return_inverse: false}
  value_range: [[-65504.0, 65504.0]]
  note: small, boundary values, prime rows
- operator: "Unique"
  case_id: 10
  input_shape: [[11, 29, 12, 74, 4]]
  dtype: [float32]
  attrs: {return_inverse: true}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "Unique"
  case_id: 11
  input_shape: [[343, 57, 67]]
  dtype: [int8]
  attrs: {return_inverse: true}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "Unique"
  case_id: 12
  input_shape: [[52, 40, 10, 128]]
  dtype: [int32]
  attrs: {return_inverse: false}
  value_range: [[0, 151935]]
  note: medium, ordinary values, aligned rows
- operator: "Unique"
  case_id: 13
  input_shape: [[2733568]]
  dtype: [uint8]
  attrs: {return_inverse: true}
  value_range: [[0, 255]]
  note: medium, asymmetric values, aligned rows
- operator: "Unique"
  case_id: 14
  input_shape: [[9, 138, 2602]]
  dtype: [bfloat16]
  attrs: {return_inverse: false}
  value_range: [[-0.01, 0.01]]
  note: medium, small values, unaligned rows
- operator: "Unique"
  case_id: 15
  input_shape: [[48, 18, 147, 8, 4]]
  dtype: [float32]
  attrs: {return_inverse: false}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "Unique"
  case_id: 16
  input_shape: [[7503, 588]]
  dtype: [bfloat16]
  attrs: {return_inverse: true}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, unaligned rows
- operator: "Unique"
  case_id: 17
  input_shape: [[14, 21, 76, 256]]
  dtype: [float16]
  attrs: {return_inverse: true}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, aligned rows
- operator: "Unique"
  case_id: 18
  input_shape: [[173, 36341]]
  dtype: [float16]
  attrs: {return_inverse: false}
  value_range: [[-5.0, 2.0]]
  note: medium, asymmetric values, prime rows
- operator: "Unique"
  case_id: 19
  input_shape: [[9094831]]
  dtype: [float32]
  attrs: {return_inverse: false}
  value_range: [[-0.001, 0.001]]
  note: large, small values, prime rows
- operator: "Unique"
  case_id: 20
  input_shape: [[31602, 648]]
  dtype: [int64]
  attrs: {return_inverse: true}
  value_range: [[-30000, 30000]]
  note: large, wide values, unaligned rows
