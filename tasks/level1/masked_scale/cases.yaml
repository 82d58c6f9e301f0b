# Generated from rules.yaml by `cairn tasks cases --write`. Checksum ccdcf8b9
cases:
- operator: "MaskedScale"
  case_id: 1
  input_shape: [[16, 8, 15, 4, 128], [16, 8, 15, 4, 128]]
  dtype: [float32, uint8]
  attrs: {scale: 0.0049}
  value_range: [[-3.0, 3.0], [0, 255]]
  note: small, ordinary values, aligned rows
- operator: "MaskedScale"
  case_id: 2
  input_shape: [[621, 1792], [621, 1792]]
  dtype: [bfloat16, int8]
  attrs: {scale: 10.0}
  value_range: [[-1.0, 1.0], [0, 1]]
  note: small, ordinary values, aligned rows
- operator: "MaskedScale"
  case_id: 3
  input_shape: [[1341839], [1341839]]
  dtype: [float16, float16]
  attrs: {scale: 0.5}
  value_range: [[-2.0, 2.0], [-2, 2]]
  note: small, ordinary values, prime rows
- operator: "MaskedScale"
  case_id: 4
  input_shape: [[68, 128, 159], [68, 128, 159]]
  dtype: [float32, bfloat16]
  attrs: {scale: -1.5}
  value_range: [[-1.0, 1.0], [0, 1]]
  note: small, ordinary values, unaligned rows
- operator: "MaskedScale"
  case_id: 5
  input_shape: [[140, 29, 68, 7], [140, 29, 68, 7]]
  dtype: [float16, float32]
  attrs: {scale: 1.0}
  value_range: [[-3.0, 3.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "MaskedScale"
  case_id: 6
  input_shape: [[26, 41, 20, 6, 7], [26, 41, 20, 6, 7]]
  dtype: [bfloat16, int8]
  attrs: {scale: 0.00394}
  value_range: [[-3.0, -0.5], [-128, 127]]
  note: small, asymmetric values, prime rows
- operator: "MaskedScale"
  case_id: 7
  input_shape: [[53, 32507], [53, 32507]]
  dtype: [bfloat16, float32]
  attrs: {scale: 1.0}
  value_range: [[0.25, 4.0], [-2, 2]]
  note: small, asymmetric values, prime rows
- operator: "MaskedScale"
  case_id: 8
  input_shape: [[7, 67, 23, 53], [7, 67, 23, 53]]
  dtype: [float32, bfloat16]
  attrs: {scale: 0.25}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38], [0, 1]]
  note: small, boundary values, prime rows
- operator: "MaskedScale"
  case_id: 9
  input_shape: [[2, 812, 379], [2, 812, 379]]
  dtype: [float16, float16]
  attrs: {scale: .inf}
  value_range: [[-.inf, .inf], [0, 1]]
  note: small, infinite values, prime rows
- operator: "MaskedScale"
  case_id: 10
  input_shape: [[751787], [751787]]
  dtype: [bfloat16, uint8]
  attrs: {scale: 0.00784}
  value_range: [[.nan, .nan], [0, 255]]
  note: small, nan values, prime rows
- operator: "MaskedScale"
  case_id: 11
  input_shape: [[215, 3947], [215, 3947]]
  dtype: [float32, int8]
  attrs: {scale: 1.25}
  value_range: [[0, 0], [0, 1]]
  note: small, zero values, prime rows
- operator: "MaskedScale"
  case_id: 12
  input_shape: [[74, 279, 97], [74, 279, 97]]
  dtype: [float16, float32]
  attrs: {scale: 0.5}
  value_range: [[-2.0, 2.0], [0, 1]]
  note: medium, ordinary values, prime rows
- operator: "MaskedScale"
  case_id: 13
  input_shape: [[3, 1045, 47, 23], [3, 1045, 47, 23]]
  dtype: [float16, bfloat16]
  attrs: {scale: 5.0}
  value_range: [[-0.001, 0.001], [-2, 2]]
  note: medium, small values, prime rows
- operator: "MaskedScale"
  case_id: 14
  input_shape: [[67, 9, 19, 3, 128], [67, 9, 19, 3, 128]]
  dtype: [float32, uint8]
  attrs: {scale: -1.5}
  value_range: [[-30.0, 30.0], [0, 1]]
  note: medium, wide values, aligned rows
- operator: "MaskedScale"
  case_id: 15
  input_shape: [[6112768], [6112768]]
  dtype: [bfloat16, float16]
  attrs: {scale: 0.25}
  value_range: [[-1.0, 1.0], [-2, 2]]
  note: medium, ordinary values, aligned rows
- operator: "MaskedScale"
  case_id: 16
  input_shape: [[310, 19, 3, 384], [310, 19, 3, 384]]
  dtype: [float32, float32]
  attrs: {scale: 0.5}
  value_range: [[-1.0, 8.0], [-2, 2]]
  note: medium, asymmetric values, aligned rows
- operator: "MaskedScale"
  case_id: 17
  input_shape: [[40, 15, 4, 15, 256], [40, 15, 4, 15, 256]]
  dtype: [float16, int8]
  attrs: {scale: 2.0}
  value_range: [[-100.0, 100.0], [0, 1]]
  note: medium, wide values, aligned rows
- operator: "MaskedScale"
  case_id: 18
  input_shape: [[26, 486821], [26, 486821]]
  dtype: [bfloat16, bfloat16]
  attrs: {scale: -1.5}
  value_range: [[-0.01, 0.01], [0, 1]]
  note: medium, small values, prime rows
- operator: "MaskedScale"
  case_id: 19
  input_shape: [[14, 14378, 109], [14, 14378, 109]]
  dtype: [bfloat16, uint8]
  attrs: {scale: 0.00392}
  value_range: [[-1.0, 1.0], [0, 255]]
  note: large, ordinary values, prime rows
- operator: "MaskedScale"
  case_id: 20
  input_shape: [[76908829], [76908829]]
  dtype: [float32, float16]
  attrs: {scale: 0.625}
  value_range: [[-10.0, 10.0], [-2, 2]]
  note: large, wide values, unaligned rows
