# Generated from rules.yaml by `cairn tasks cases --write`. Checksum f443647a
cases:
- operator: "Softmax"
  case_id: 1
  input_shape: [[2045, 929]]
  dtype: [float32]
  attrs: {dim: 1}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Softmax"
  case_id: 2
  input_shape: [[39, 230, 256]]
  dtype: [bfloat16]
  attrs: {dim: -3}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, aligned rows
- operator: "Softmax"
  case_id: 3
  input_shape: [[415, 25, 256]]
  dtype: [float16]
  attrs: {dim: 1}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "Softmax"
  case_id: 4
  input_shape: [[2097143]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, prime rows
- operator: "Softmax"
  case_id: 5
  input_shape: [[2009, 1567]]
  dtype: [float16]
  attrs: {dim: 0}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "Softmax"
  case_id: 6
  input_shape: [[13207, 127]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [[-30.0, 30.0]]
  note: small, wide values, prime rows
- operator: "Softmax"
  case_id: 7
  input_shape: [[4, 82, 54, 5, 23]]
  dtype: [float32]
  attrs: {dim: 0}
  value_range: [[-1.0, 8.0]]
  note: small, asymmetric values, prime rows
- operator: "Softmax"
  case_id: 8
  input_shape: [[149, 14, 8, 67]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38]]
  note: small, boundary values, prime rows
- operator: "Softmax"
  case_id: 9
  input_shape: [[30078, 41]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, prime rows
- operator: "Softmax"
  case_id: 10
  input_shape: [[46, 14, 25, 45, 2]]
  dtype: [bfloat16]
  attrs: {dim: 4}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Softmax"
  case_id: 11
  input_shape: [[8, 463, 384]]
  dtype: [float32]
  attrs: {dim: 2}
  value_range: [[0, 0]]
  note: small, zero values, aligned rows
- operator: "Softmax"
  case_id: 12
  input_shape: [[2096, 1724]]
  dtype: [float16]
  attrs: {dim: -2}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, unaligned rows
- operator: "Softmax"
  case_id: 13
  input_shape: [[4, 22, 389, 128]]
  dtype: [float32]
  attrs: {dim: 3}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, aligned rows
- operator: "Softmax"
  case_id: 14
  input_shape: [[9, 82, 4, 62, 36]]
  dtype: [bfloat16]
  attrs: {dim: -3}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, unaligned rows
- operator: "Softmax"
  case_id: 15
  input_shape: [[40, 55, 10, 404]]
  dtype: [float16]
  attrs: {dim: 3}
  value_range: [[-10.0, 10.0]]
  note: medium, wide values, unaligned rows
- operator: "Softmax"
  case_id: 16
  input_shape: [[2503, 4297]]
  dtype: [float16]
  attrs: {dim: -2}
  value_range: [[-0.2, 0.2]]
  note: medium, small values, prime rows
- operator: "Softmax"
  case_id: 17
  input_shape: [[112, 6, 212, 105]]
  dtype: [float32]
  attrs: {dim: 3}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, unaligned rows
- operator: "Softmax"
  case_id: 18
  input_shape: [[4692, 3557]]
  dtype: [bfloat16]
  attrs: {dim: -2}
  value_range: [[-5.0, 2.0]]
  note: medium, asymmetric values, prime rows
- operator: "Softmax"
  case_id: 19
  input_shape: [[22, 131, 14, 4, 128]]
  dtype: [float32]
  attrs: {dim: -2}
  value_range: [[-0.2, 0.2]]
  note: large, small values, aligned rows
- operator: "Softmax"
  case_id: 20
  input_shape: [[27, 54, 3, 53, 256]]
  dtype: [bfloat16]
  attrs: {dim: 4}
  value_range: [[-3.0, 3.0]]
  note: large, ordinary values, aligned rows
