# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 8b1e526c
cases:
- operator: "Exp"
  case_id: 1
  input_shape: [[1785472]]
  dtype: [float32]
  attrs: {base: -1.0, scale: -0.6, shift: -0.5}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, aligned rows
- operator: "Exp"
  case_id: 2
  input_shape: [[649, 325, 13]]
  dtype: [bfloat16]
  attrs: {base: 0.0, scale: 2.0, shift: 0.25}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "Exp"
  case_id: 3
  input_shape: [[5, 186, 5, 3, 256]]
  dtype: [float16]
  attrs: {base: 1.5, scale: 0.5, shift: -1.5}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "Exp"
  case_id: 4
  input_shape: [[806, 2663]]
  dtype: [bfloat16]
  attrs: {base: 0.5, scale: 2900.0, shift: 0.0}
  value_range: [[-0.001, 0.001]]
  note: small, small values, prime rows
- operator: "Exp"
  case_id: 5
  input_shape: [[15, 949, 8, 19]]
  dtype: [float16]
  attrs: {base: -1.0, scale: -0.012, shift: 0.0}
  value_range: [[-1000.0, 1000.0]]
  note: small, wide values, prime rows
- operator: "Exp"
  case_id: 6
  input_shape: [[22468, 128]]
  dtype: [float32]
  attrs: {base: 10.0, scale: 0.37, shift: 0.0}
  value_range: [[-100.0, 100.0]]
  note: small, wide values, aligned rows
- operator: "Exp"
  case_id: 7
  input_shape: [[446, 118, 61]]
  dtype: [float32]
  attrs: {base: 2.0, scale: 1.25, shift: 1.0}
  value_range: [[-1.0, 8.0]]
  note: small, asymmetric values, prime rows
- operator: "Exp"
  case_id: 8
  input_shape: [[1188235]]
  dtype: [bfloat16]
  attrs: {base: -2.5, scale: 2.5e-37, shift: -0.5}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38]]
  note: small, boundary values, unaligned rows
- operator: "Exp"
  case_id: 9
  input_shape: [[23, 17, 5, 27, 24]]
  dtype: [float16]
  attrs: {base: -1.0, scale: 1.0, shift: 1.0}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "Exp"
  case_id: 10
  input_shape: [[18, 112, 39, 19]]
  dtype: [float32]
  attrs: {base: 1.0, scale: 1.0, shift: 0.25}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Exp"
  case_id: 11
  input_shape: [[54, 581, 53]]
  dtype: [float16]
  attrs: {base: 1.5, scale: 1.0, shift: 0.0}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "Exp"
  case_id: 12
  input_shape: [[29, 4, 9, 15, 256]]
  dtype: [bfloat16]
  attrs: {base: 10.0, scale: 2.0, shift: 0.0}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, aligned rows
- operator: "Exp"
  case_id: 13
  input_shape: [[19, 15, 128, 191]]
  dtype: [float32]
  attrs: {base: 0.0, scale: 200.0, shift: 0.0}
  value_range: [[-0.01, 0.01]]
  note: medium, small values, prime rows
- operator: "Exp"
  case_id: 14
  input_shape: [[49, 190657]]
  dtype: [float16]
  attrs: {base: -1.0, scale: -0.6, shift: -1.5}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Exp"
  case_id: 15
  input_shape: [[12119552]]
  dtype: [bfloat16]
  attrs: {base: -2.5, scale: 1.0, shift: -1.5}
  value_range: [[-5.0, 2.0]]
  note: medium, asymmetric values, aligned rows
- operator: "Exp"
  case_id: 16
  input_shape: [[16202807]]
  dtype: [float32]
  attrs: {base: -1.0, scale: 0.5, shift: 0.0}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, prime rows
- operator: "Exp"
  case_id: 17
  input_shape: [[5, 170, 37, 10, 63]]
  dtype: [bfloat16]
  attrs: {base: 0.5, scale: 1.0, shift: 0.0}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "Exp"
  case_id: 18
  input_shape: [[83, 304384]]
  dtype: [float16]
  attrs: {base: 2.0, scale: 1.25, shift: 0.0}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, aligned rows
- operator: "Exp"
  case_id: 19
  input_shape: [[1260, 1353, 41]]
  dtype: [float32]
  attrs: {base: -1.0, scale: 1.0, shift: 0.25}
  value_range: [[-1.0, 8.0]]
  note: large, asymmetric values, prime rows
- operator: "Exp"
  case_id: 20
  input_shape: [[6, 199039, 7, 13]]
  dtype: [float16]
  attrs: {base: 0.5, scale: -0.17, shift: -0.5}
  value_range: [[-100.0, 100.0]]
  note: large, wide values, prime rows
