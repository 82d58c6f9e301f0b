# Generated from rules.yaml by `cairn tasks cases --write`. Checksum c9252814
cases:
- operator: "AdaptiveAvgPool3D"
  case_id: 1
  input_shape: [[8, 14, 24, 24, 24]]
  dtype: [float32]
  attrs: {output_size: [12, 12, 12]}
  value_range: [[0.0, 1.0]]
  note: small, ordinary values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 2
  input_shape: [[1, 59, 10, 33, 97]]
  dtype: [float16]
  attrs: {output_size: [10, 14, 3]}
  value_range: [[-3.0, 3.0]]
  note: small, ordinary values, prime rows
- operator: "AdaptiveAvgPool3D"
  case_id: 3
  input_shape: [[1, 35, 11, 20, 256]]
  dtype: [bfloat16]
  attrs: {output_size: [1, 1, 1]}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 4
  input_shape: [[3, 366, 6, 6, 59]]
  dtype: [float32]
  attrs: {output_size: [1, 9, 39]}
  value_range: [[-1.0, 0.0]]
  note: small, ordinary values, prime rows
- operator: "AdaptiveAvgPool3D"
  case_id: 5
  input_shape: [[3, 31, 15, 8, 256]]
  dtype: [float16]
  attrs: {output_size: [12, 8, 11]}
  value_range: [[-2.0, 2.0]]
  note: small, ordinary values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 6
  input_shape: [[3, 11, 15, 18, 256]]
  dtype: [bfloat16]
  attrs: {output_size: [5, 6, 7]}
  value_range: [[-0.1, 0.05652]]
  note: small, small values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 7
  input_shape: [[5, 12, 8, 36, 128]]
  dtype: [float32]
  attrs: {output_size: [2, 9, 32]}
  value_range: [[-2.308, 10.0]]
  note: small, wide values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 8
  input_shape: [[6, 13, 24, 24, 24]]
  dtype: [bfloat16]
  attrs: {output_size: [8, 3, 10]}
  value_range: [[-1.617e+29, 1.0e+30]]
  note: small, boundary values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 9
  input_shape: [[3, 12, 8, 16, 244]]
  dtype: [float16]
  attrs: {output_size: [2, 4, 61]}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 10
  input_shape: [[2, 9, 13, 7, 256]]
  dtype: [bfloat16]
  attrs: {output_size: [13, 14, 259]}
  value_range: [[.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 11
  input_shape: [[2, 78, 26, 16, 23]]
  dtype: [float16]
  attrs: {output_size: [1, 1, 1]}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "AdaptiveAvgPool3D"
  case_id: 12
  input_shape: [[2, 9, 76, 27, 83]]
  dtype: [float32]
  attrs: {output_size: [2, 4, 5]}
  value_range: [[-1000.0, 847.1]]
  note: medium, wide values, prime rows
- operator: "AdaptiveAvgPool3D"
  case_id: 13
  input_shape: [[6, 98, 16, 16, 16]]
  dtype: [float16]
  attrs: {output_size: [16, 24, 10]}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 14
  input_shape: [[4, 11, 30, 34, 94]]
  dtype: [bfloat16]
  attrs: {output_size: [15, 17, 47]}
  value_range: [[-2.0, 2.0]]
  note: medium, ordinary values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 15
  input_shape: [[3, 68, 20, 15, 109]]
  dtype: [bfloat16]
  attrs: {output_size: [3, 11, 9]}
  value_range: [[-1.292, 5.0]]
  note: medium, asymmetric values, prime rows
- operator: "AdaptiveAvgPool3D"
  case_id: 16
  input_shape: [[8, 8, 58, 24, 82]]
  dtype: [float16]
  attrs: {output_size: [29, 12, 41]}
  value_range: [[-100.0, 0.0]]
  note: medium, wide values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 17
  input_shape: [[5, 9, 64, 64, 64]]
  dtype: [float32]
  attrs: {output_size: [13, 7, 6]}
  value_range: [[-0.1, 0.05829]]
  note: medium, small values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 18
  input_shape: [[7, 512, 16, 16, 16]]
  dtype: [float16]
  attrs: {output_size: [4, 4, 4]}
  value_range: [[-1.154, 5.0]]
  note: medium, asymmetric values, unaligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 19
  input_shape: [[4, 18, 17, 128, 256]]
  dtype: [bfloat16]
  attrs: {output_size: [14, 8, 2]}
  value_range: [[-4.0, 3.204]]
  note: large, asymmetric values, aligned rows
- operator: "AdaptiveAvgPool3D"
  case_id: 20
  input_shape: [[4, 510, 128, 10, 37]]
  dtype: [float32]
  attrs: {output_size: [4, 2, 8]}
  value_range: [[-2.01, 3.0]]
  note: large, ordinary values, prime rows
