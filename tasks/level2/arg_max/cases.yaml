# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 4fe71705
cases:
- operator: "ArgMax"
  case_id: 1
  input_shape: [[1754, 1024]]
  dtype: [int32]
  attrs: {dim: -2, keepdim: true}
  value_range: [[-1000000, 1000000]]
  note: small, ordinary values, aligned rows
- operator: "ArgMax"
  case_id: 2
  input_shape: [[2466173]]
  dtype: [int64]
  attrs: {dim: 0, keepdim: false}
  value_range: [[-1000000, 1000000]]
  note: small, ordinary values, unaligned rows
- operator: "ArgMax"
  case_id: 3
  input_shape: [[23, 128256]]
  dtype: [float16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, aligned rows
- operator: "ArgMax"
  case_id: 4
  input_shape: [[3, 295, 1913]]
  dtype: [bfloat16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[-0.01, 0.01]]
  note: small, small values, prime rows
- operator: "ArgMax"
  case_id: 5
  input_shape: [[152, 9, 9, 157]]
  dtype: [int64]
  attrs: {dim: 0, keepdim: false}
  value_range: [[-3, 3]]
  note: small, small values, prime rows
- operator: "ArgMax"
  case_id: 6
  input_shape: [[2062354]]
  dtype: [float32]
  attrs: {dim: 0, keepdim: true}
  value_range: [[-1000.0, 1000.0]]
  note: small, wide values, unaligned rows
- operator: "ArgMax"
  case_id: 7
  input_shape: [[8179, 28, 11]]
  dtype: [float16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[-5.0, 2.0]]
  note: small, asymmetric values, prime rows
- operator: "ArgMax"
  case_id: 8
  input_shape: [[2711, 384]]
  dtype: [float32]
  attrs: {dim: 1, keepdim: false}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38]]
  note: small, boundary values, aligned rows
- operator: "ArgMax"
  case_id: 9
  input_shape: [[7, 55, 67, 2, 23]]
  dtype: [bfloat16]
  attrs: {dim: -1, keepdim: true}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, prime rows
- operator: "ArgMax"
  case_id: 10
  input_shape: [[42, 32000]]
  dtype: [bfloat16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "ArgMax"
  case_id: 11
  input_shape: [[1511921]]
  dtype: [int32]
  attrs: {dim: 0, keepdim: false}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "ArgMax"
  case_id: 12
  input_shape: [[441, 32, 256]]
  dtype: [bfloat16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, aligned rows
- operator: "ArgMax"
  case_id: 13
  input_shape: [[98, 23, 1987]]
  dtype: [float32]
  attrs: {dim: -1, keepdim: true}
  value_range: [[0.25, 4.0]]
  note: medium, asymmetric values, prime rows
- operator: "ArgMax"
  case_id: 14
  input_shape: [[106, 50257]]
  dtype: [float16]
  attrs: {dim: -1, keepdim: false}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, unaligned rows
- operator: "ArgMax"
  case_id: 15
  input_shape: [[14, 116, 132, 31]]
  dtype: [int32]
  attrs: {dim: 1, keepdim: false}
  value_range: [[-100000, -1]]
  note: medium, asymmetric values, prime rows
- operator: "ArgMax"
  case_id: 16
  input_shape: [[26, 376167]]
  dtype: [int64]
  attrs: {dim: -1, keepdim: true}
  value_range: [[-1000000, 1000000]]
  note: medium, ordinary values, unaligned rows
- operator: "ArgMax"
  case_id: 17
  input_shape: [[37, 12, 17, 32, 41]]
  dtype: [bfloat16]
  attrs: {dim: 2, keepdim: false}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "ArgMax"
  case_id: 18
  input_shape: [[63, 44, 56, 30, 3]]
  dtype: [float16]
  attrs: {dim: 4, keepdim: false}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, prime rows
- operator: "ArgMax"
  case_id: 19
  input_shape: [[23337317]]
  dtype: [int32]
  attrs: {dim: -1, keepdim: true}
  value_range: [[-1000000, 1000000]]
  note: large, wide values, prime rows
- operator: "ArgMax"
  case_id: 20
  input_shape: [[705, 142, 896]]
  dtype: [float32]
  attrs: {dim: 0, keepdim: false}
  value_range: [[-2.0, 2.0]]
  note: large, ordinary values, aligned rows
