# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 417d00bc
cases:
- operator: "MoeGatingTopKSoftmax"
  case_id: 1
  input_shape: [[64, 1165, 16], null]
  dtype: [float32, null]
  attrs: {k: 4}
  value_range: [[-3.0, 3.0], null]
  note: small, ordinary values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 2
  input_shape: [[37495, 37], [37495]]
  dtype: [bfloat16, bool]
  attrs: {k: 2}
  value_range: [[-1.0, 1.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 3
  input_shape: [[25637, 64], null]
  dtype: [float16, null]
  attrs: {k: 6}
  value_range: [[-2.0, 2.0], null]
  note: small, ordinary values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 4
  input_shape: [[2046, 1021], [2046]]
  dtype: [float32, bool]
  attrs: {k: 128}
  value_range: [[-3.0, 3.0], [0, 1]]
  note: small, ordinary values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 5
  input_shape: [[351931, 4], [351931]]
  dtype: [bfloat16, bool]
  attrs: {k: 1}
  value_range: [[-10, 10], [0, 1]]
  note: small, wide values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 6
  input_shape: [[3, 1089, 647], null]
  dtype: [float16, null]
  attrs: {k: 8}
  value_range: [[-30, 30], null]
  note: small, wide values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 7
  input_shape: [[165699, 8], [165699]]
  dtype: [float32, bool]
  attrs: {k: 4}
  value_range: [[90, 120], [0, 1]]
  note: small, asymmetric values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 8
  input_shape: [[115368, 16], null]
  dtype: [float16, null]
  attrs: {k: 2}
  value_range: [[-1, 8], null]
  note: small, asymmetric values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 9
  input_shape: [[7, 2471, 60], null]
  dtype: [bfloat16, null]
  attrs: {k: 1}
  value_range: [[-3.3895313892515355e+38, 3.3895313892515355e+38], null]
  note: small, boundary values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 10
  input_shape: [[3845, 293], [3845]]
  dtype: [float16, bool]
  attrs: {k: 16}
  value_range: [[-.inf, .inf], [0, 1]]
  note: small, infinite values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 11
  input_shape: [[25, 2219, 23], null]
  dtype: [bfloat16, null]
  attrs: {k: 1}
  value_range: [[0, 0], null]
  note: small, zero values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 12
  input_shape: [[11, 588, 384], null]
  dtype: [bfloat16, null]
  attrs: {k: 8}
  value_range: [[-150, -110], null]
  note: medium, asymmetric values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 13
  input_shape: [[10505, 256], [10505]]
  dtype: [bfloat16, bool]
  attrs: {k: 8}
  value_range: [[-2.0, 2.0], [0, 1]]
  note: medium, ordinary values, aligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 14
  input_shape: [[64, 76, 787], null]
  dtype: [float32, null]
  attrs: {k: 2}
  value_range: [[-1.0, 1.0], null]
  note: medium, ordinary values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 15
  input_shape: [[262078, 16], null]
  dtype: [bfloat16, null]
  attrs: {k: 6}
  value_range: [[-2.0, 2.0], null]
  note: medium, ordinary values, unaligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 16
  input_shape: [[60, 79, 1021], [60, 79]]
  dtype: [float32, bool]
  attrs: {k: 128}
  value_range: [[-0.1, 0.1], [0, 1]]
  note: medium, small values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 17
  input_shape: [[5965, 1021], null]
  dtype: [float32, null]
  attrs: {k: 2}
  value_range: [[-1.0, 1.0], null]
  note: medium, ordinary values, prime rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 18
  input_shape: [[27114, 256], null]
  dtype: [float32, null]
  attrs: {k: 16}
  value_range: [[-1.0, 1.0], null]
  note: medium, ordinary values, aligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 19
  input_shape: [[8193, 1024], [8193]]
  dtype: [bfloat16, bool]
  attrs: {k: 8}
  value_range: [[-0.01, 0.01], [0, 1]]
  note: large, small values, aligned rows
- operator: "MoeGatingTopKSoftmax"
  case_id: 20
  input_shape: [[64, 2643, 160], [64, 2643]]
  dtype: [float16, bool]
  attrs: {k: 80}
  value_range: [[-30, 30], [0, 1]]
  note: large, wide values, unaligned rows
