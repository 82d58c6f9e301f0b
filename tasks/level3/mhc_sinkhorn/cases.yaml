# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 75d30448
cases:
- operator: "MhcSinkhorn"
  case_id: 1
  input_shape: [[50341, 5, 5]]
  dtype: [float32]
  attrs: {iter_step: 40, eps: 1.0e-06}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "MhcSinkhorn"
  case_id: 2
  input_shape: [[101626, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-08}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 3
  input_shape: [[81508, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 0.001}
  value_range: [[-0.1, 0.1]]
  note: small, small values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 4
  input_shape: [[10149, 12, 12]]
  dtype: [float32]
  attrs: {iter_step: 5, eps: 1.0e-06}
  value_range: [[-0.1, 0.1]]
  note: small, small values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 5
  input_shape: [[8114, 13, 13]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-06}
  value_range: [[-1000.0, 1000.0]]
  note: small, wide values, prime rows
- operator: "MhcSinkhorn"
  case_id: 6
  input_shape: [[89585, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 2, eps: 1.0e-07}
  value_range: [[-30.0, 30.0]]
  note: small, wide values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 7
  input_shape: [[175046, 3, 3]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 0.001}
  value_range: [[-100.0, 100.0]]
  note: small, wide values, prime rows
- operator: "MhcSinkhorn"
  case_id: 8
  input_shape: [[16661, 8, 8]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-07}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38]]
  note: small, boundary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 9
  input_shape: [[67453, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 1, eps: 1.0e-06}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 10
  input_shape: [[287184, 2, 2]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-06}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "MhcSinkhorn"
  case_id: 11
  input_shape: [[295653, 2, 2]]
  dtype: [float32]
  attrs: {iter_step: 40, eps: 1.0e-06}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "MhcSinkhorn"
  case_id: 12
  input_shape: [[103901, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 1, eps: 1.0e-08}
  value_range: [[-1.0, 8.0]]
  note: medium, asymmetric values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 13
  input_shape: [[7855, 16, 16]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-06}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 14
  input_shape: [[63009, 6, 6]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-08}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 15
  input_shape: [[150557, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 0.001}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 16
  input_shape: [[173843, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 2, eps: 1.0e-06}
  value_range: [[-3.0, -0.5]]
  note: medium, asymmetric values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 17
  input_shape: [[185892, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 5, eps: 1.0e-06}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 18
  input_shape: [[64802, 7, 7]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-07}
  value_range: [[0.25, 4.0]]
  note: medium, asymmetric values, prime rows
- operator: "MhcSinkhorn"
  case_id: 19
  input_shape: [[107815, 6, 6]]
  dtype: [float32]
  attrs: {iter_step: 1, eps: 1.0e-08}
  value_range: [[-2.0, 2.0]]
  note: large, ordinary values, unaligned rows
- operator: "MhcSinkhorn"
  case_id: 20
  input_shape: [[312488, 4, 4]]
  dtype: [float32]
  attrs: {iter_step: 20, eps: 1.0e-07}
  value_range: [[-1.0, 1.0]]
  note: large, ordinary values, unaligned rows
