# Generated from rules.yaml by `cairn tasks cases --write`. Checksum c57c7514
cases:
- operator: "GridSampler3D"
  case_id: 1
  input_shape: [[5, 19, 6, 10, 128], [5, 6, 10, 128, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "reflection", align_corners: false}
  value_range: [[0, 2.0], [-1.25, 1.25]]
  note: small, ordinary values, aligned rows
- operator: "GridSampler3D"
  case_id: 2
  input_shape: [[5, 14, 22, 4, 256], [5, 7, 33, 8, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "border", align_corners: true}
  value_range: [[-1.0, 1.0], [-1.5, 1.5]]
  note: small, ordinary values, aligned rows
- operator: "GridSampler3D"
  case_id: 3
  input_shape: [[3, 88, 5, 12, 19], [3, 36, 33, 5, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "zeros", align_corners: true}
  value_range: [[-3.0, 0], [-1.25, 1.25]]
  note: small, ordinary values, prime rows
- operator: "GridSampler3D"
  case_id: 4
  input_shape: [[2, 15, 12, 26, 128], [2, 12, 26, 128, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "nearest", padding_mode: "border", align_corners: false}
  value_range: [[-3.0, 3.0], [-3, 3]]
  note: small, ordinary values, aligned rows
- operator: "GridSampler3D"
  case_id: 5
  input_shape: [[5, 66, 16, 16, 16], [5, 16, 16, 16, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "nearest", padding_mode: "reflection", align_corners: true}
  value_range: [[-1.0, 1.0], [-1, 1]]
  note: small, ordinary values, unaligned rows
- operator: "GridSampler3D"
  case_id: 6
  input_shape: [[2, 26, 37, 36, 31], [2, 7, 8, 5, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "zeros", align_corners: false}
  value_range: [[-0.01, 0.01], [-1, 1]]
  note: small, small values, prime rows
- operator: "GridSampler3D"
  case_id: 7
  input_shape: [[5, 35, 3, 12, 256], [5, 13, 7, 43, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "reflection", align_corners: false}
  value_range: [[-0.1, 0.1], [-1.5, 1.5]]
  note: small, small values, aligned rows
- operator: "GridSampler3D"
  case_id: 8
  input_shape: [[5, 29, 7, 4, 128], [5, 7, 4, 128, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "border", align_corners: true}
  value_range: [[-1.7014117331926443e+38, 0], [-1, 1]]
  note: small, boundary values, aligned rows
- operator: "GridSampler3D"
  case_id: 9
  input_shape: [[8, 13, 35, 9, 37], [8, 4, 29, 6, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "nearest", padding_mode: "zeros", align_corners: false}
  value_range: [[-.inf, .inf], [-1, 1]]
  note: small, infinite values, prime rows
- operator: "GridSampler3D"
  case_id: 10
  input_shape: [[3, 6, 39, 10, 73], [3, 39, 10, 73, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "nearest", padding_mode: "reflection", align_corners: true}
  value_range: [[.nan, .nan], [-1.25, 1.25]]
  note: small, nan values, prime rows
- operator: "GridSampler3D"
  case_id: 11
  input_shape: [[2, 3, 19, 17, 256], [2, 19, 17, 256, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "nearest", padding_mode: "border", align_corners: true}
  value_range: [[0, 0], [-3, 3]]
  note: small, zero values, aligned rows
- operator: "GridSampler3D"
  case_id: 12
  input_shape: [[4, 10, 48, 48, 48], [4, 8, 3, 9, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "zeros", align_corners: false}
  value_range: [[0, 2.0], [-1.25, 1.25]]
  note: medium, ordinary values, unaligned rows
- operator: "GridSampler3D"
  case_id: 13
  input_shape: [[8, 11, 25, 49, 17], [8, 25, 49, 17, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "border", align_corners: true}
  value_range: [[-3.0, 0], [-1, 1]]
  note: medium, asymmetric values, prime rows
- operator: "GridSampler3D"
  case_id: 14
  input_shape: [[2, 2, 89, 43, 7], [2, 45, 102, 128, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "zeros", align_corners: false}
  value_range: [[0, 3.0], [-1.25, 1.25]]
  note: medium, ordinary values, prime rows
- operator: "GridSampler3D"
  case_id: 15
  input_shape: [[2, 18, 48, 48, 48], [2, 48, 48, 48, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "reflection", align_corners: true}
  value_range: [[0, 100.0], [-3, 3]]
  note: medium, wide values, unaligned rows
- operator: "GridSampler3D"
  case_id: 16
  input_shape: [[1, 30, 64, 64, 64], [1, 7, 54, 6, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "reflection", align_corners: false}
  value_range: [[-8.0, 0], [-1.5, 1.5]]
  note: medium, asymmetric values, unaligned rows
- operator: "GridSampler3D"
  case_id: 17
  input_shape: [[4, 10, 125, 4, 509], [4, 103, 10, 31, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "border", align_corners: false}
  value_range: [[0, 30.0], [-1.25, 1.25]]
  note: medium, wide values, prime rows
- operator: "GridSampler3D"
  case_id: 18
  input_shape: [[8, 18, 13, 32, 102], [8, 13, 32, 102, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "nearest", padding_mode: "zeros", align_corners: true}
  value_range: [[-100.0, 100.0], [-1, 1]]
  note: medium, wide values, unaligned rows
- operator: "GridSampler3D"
  case_id: 19
  input_shape: [[8, 54, 128, 7, 37], [8, 128, 7, 37, 3]]
  dtype: [float32, float32]
  attrs: {interpolation_mode: "bilinear", padding_mode: "border", align_corners: true}
  value_range: [[-3.0, 0], [-3, 3]]
  note: large, ordinary values, prime rows
- operator: "GridSampler3D"
  case_id: 20
  input_shape: [[3, 46, 91, 30, 173], [3, 13, 55, 44, 3]]
  dtype: [float16, float16]
  attrs: {interpolation_mode: "bilinear", padding_mode: "zeros", align_corners: false}
  value_range: [[0, 5.0], [-1.25, 1.25]]
  note: large, asymmetric values, prime rows
