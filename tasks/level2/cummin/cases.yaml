# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 32c3c70b
cases:
- operator: "Cummin"
  case_id: 1
  input_shape: [[13351, 126]]
  dtype: [float32]
  attrs: {dim: 1}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, unaligned rows
- operator: "Cummin"
  case_id: 2
  input_shape: [[509, 9, 384]]
  dtype: [int32]
  attrs: {dim: -2}
  value_range: [[-100, 100]]
  note: small, ordinary values, aligned rows
- operator: "Cummin"
  case_id: 3
  input_shape: [[40, 198, 256]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "Cummin"
  case_id: 4
  input_shape: [[894, 2887]]
  dtype: [bfloat16]
  attrs: {dim: -2}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Cummin"
  case_id: 5
  input_shape: [[51, 58271]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "Cummin"
  case_id: 6
  input_shape: [[109, 7, 11, 3, 83]]
  dtype: [int32]
  attrs: {dim: 3}
  value_range: [[-3, 3]]
  note: small, small values, prime rows
- operator: "Cummin"
  case_id: 7
  input_shape: [[2291456]]
  dtype: [bfloat16]
  attrs: {dim: 0}
  value_range: [[-3.0, -0.5]]
  note: small, asymmetric values, aligned rows
- operator: "Cummin"
  case_id: 8
  input_shape: [[45, 10, 31, 79]]
  dtype: [float16]
  attrs: {dim: 3}
  value_range: [[-65504.0, 65504.0]]
  note: small, boundary values, prime rows
- operator: "Cummin"
  case_id: 9
  input_shape: [[2, 115, 23, 228]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "Cummin"
  case_id: 10
  input_shape: [[259, 5189]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Cummin"
  case_id: 11
  input_shape: [[6, 163, 1493]]
  dtype: [int32]
  attrs: {dim: -1}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "Cummin"
  case_id: 12
  input_shape: [[64, 93, 512]]
  dtype: [float16]
  attrs: {dim: 2}
  value_range: [[-100.0, 100.0]]
  note: medium, wide values, aligned rows
- operator: "Cummin"
  case_id: 13
  input_shape: [[6770, 677]]
  dtype: [float16]
  attrs: {dim: 0}
  value_range: [[-0.1, 0.1]]
  note: medium, small values, prime rows
- operator: "Cummin"
  case_id: 14
  input_shape: [[5901163]]
  dtype: [float32]
  attrs: {dim: 0}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, prime rows
- operator: "Cummin"
  case_id: 15
  input_shape: [[22, 22, 42, 5, 66]]
  dtype: [int32]
  attrs: {dim: -1}
  value_range: [[-20, 1000]]
  note: medium, asymmetric values, unaligned rows
- operator: "Cummin"
  case_id: 16
  input_shape: [[62, 153763]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "Cummin"
  case_id: 17
  input_shape: [[31, 78, 4864]]
  dtype: [float32]
  attrs: {dim: 0}
  value_range: [[-1.0, 1.0]]
  note: medium, ordinary values, aligned rows
- operator: "Cummin"
  case_id: 18
  input_shape: [[6870, 2048]]
  dtype: [float16]
  attrs: {dim: 1}
  value_range: [[-30.0, 30.0]]
  note: medium, wide values, aligned rows
- operator: "Cummin"
  case_id: 19
  input_shape: [[4, 30, 6300, 3, 11]]
  dtype: [int32]
  attrs: {dim: -1}
  value_range: [[-20, 1000]]
  note: large, asymmetric values, prime rows
- operator: "Cummin"
  case_id: 20
  input_shape: [[58073663]]
  dtype: [bfloat16]
  attrs: {dim: 0}
  value_range: [[-10.0, 10.0]]
  note: large, wide values, prime rows
