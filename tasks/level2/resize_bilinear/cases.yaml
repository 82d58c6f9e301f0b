# Generated from rules.yaml by `cairn tasks cases --write`. Checksum be5960b5
cases:
- operator: "ResizeBilinear"
  case_id: 1
  input_shape: [[3, 15, 36, 768]]
  dtype: [bfloat16]
  attrs: {output_size: null, align_corners: false, scale_factor: [0.5, 0.5]}
  value_range: [[-1.0, 1.0]]
  note: small, ordinary values, aligned rows
- operator: "ResizeBilinear"
  case_id: 2
  input_shape: [[4, 27, 28, 457]]
  dtype: [float32]
  attrs: {output_size: [50, 115], align_corners: false, scale_factor: null}
  value_range: [[-3.0, -1.5]]
  note: small, ordinary values, prime rows
- operator: "ResizeBilinear"
  case_id: 3
  input_shape: [[16, 17, 56, 56]]
  dtype: [float16]
  attrs: {output_size: [109, 60], align_corners: true, scale_factor: null}
  value_range: [[0.25, 2.0]]
  note: small, ordinary values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 4
  input_shape: [[3, 3, 400, 92]]
  dtype: [float32]
  attrs: {output_size: [800, 184], align_corners: false, scale_factor: null}
  value_range: [[15.0, 30.0]]
  note: small, wide values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 5
  input_shape: [[8, 2, 78, 1252]]
  dtype: [bfloat16]
  attrs: {output_size: [27, 2516], align_corners: false, scale_factor: null}
  value_range: [[-100.0, -12.5]]
  note: small, wide values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 6
  input_shape: [[10, 3, 32, 896]]
  dtype: [float32]
  attrs: {output_size: null, align_corners: true, scale_factor: [3.0, 0.375]}
  value_range: [[1.5, 3.0]]
  note: small, asymmetric values, aligned rows
- operator: "ResizeBilinear"
  case_id: 7
  input_shape: [[16, 5, 69, 131]]
  dtype: [float16]
  attrs: {output_size: null, align_corners: false, scale_factor: [1.5, 1.5]}
  value_range: [[-8.0, -1.0]]
  note: small, asymmetric values, prime rows
- operator: "ResizeBilinear"
  case_id: 8
  input_shape: [[3, 24, 56, 56]]
  dtype: [float32]
  attrs: {output_size: [111, 111], align_corners: true, scale_factor: null}
  value_range: [[8.5070586659632215e+37, 1.7014117331926443e+38]]
  note: small, boundary values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 9
  input_shape: [[3, 12, 614, 46]]
  dtype: [float16]
  attrs: {output_size: [307, 23], align_corners: false, scale_factor: null}
  value_range: [[-.inf, .inf]]
  note: small, infinite values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 10
  input_shape: [[2, 2, 1030, 256]]
  dtype: [bfloat16]
  attrs: {output_size: null, align_corners: false, scale_factor: [0.5, 0.5]}
  value_range: [[.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "ResizeBilinear"
  case_id: 11
  input_shape: [[11, 39, 141, 17]]
  dtype: [float16]
  attrs: {output_size: [84, 13], align_corners: false, scale_factor: null}
  value_range: [[0, 0]]
  note: small, zero values, prime rows
- operator: "ResizeBilinear"
  case_id: 12
  input_shape: [[8, 3, 287, 256]]
  dtype: [float32]
  attrs: {output_size: [279, 255], align_corners: true, scale_factor: null}
  value_range: [[-3.0, -1.5]]
  note: medium, ordinary values, aligned rows
- operator: "ResizeBilinear"
  case_id: 13
  input_shape: [[2, 19, 84, 84]]
  dtype: [float32]
  attrs: {output_size: null, align_corners: false, scale_factor: [4.0, 4.0]}
  value_range: [[1.5, 3.0]]
  note: medium, asymmetric values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 14
  input_shape: [[14, 25, 109, 133]]
  dtype: [bfloat16]
  attrs: {output_size: [34, 50], align_corners: false, scale_factor: null}
  value_range: [[-1.0, -0.125]]
  note: medium, ordinary values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 15
  input_shape: [[7, 39, 48, 256]]
  dtype: [float32]
  attrs: {output_size: null, align_corners: false, scale_factor: [0.75, 1.25]}
  value_range: [[1.0, 2.0]]
  note: medium, ordinary values, aligned rows
- operator: "ResizeBilinear"
  case_id: 16
  input_shape: [[2, 28, 601, 256]]
  dtype: [float16]
  attrs: {output_size: [60, 132], align_corners: false, scale_factor: null}
  value_range: [[-1.0, -0.125]]
  note: medium, ordinary values, aligned rows
- operator: "ResizeBilinear"
  case_id: 17
  input_shape: [[2, 6, 297, 367]]
  dtype: [bfloat16]
  attrs: {output_size: [1185, 733], align_corners: true, scale_factor: null}
  value_range: [[-3.0, 3.0]]
  note: medium, ordinary values, prime rows
- operator: "ResizeBilinear"
  case_id: 18
  input_shape: [[2, 256, 112, 112]]
  dtype: [float32]
  attrs: {output_size: [99, 127], align_corners: false, scale_factor: null}
  value_range: [[5.0, 10.0]]
  note: medium, wide values, unaligned rows
- operator: "ResizeBilinear"
  case_id: 19
  input_shape: [[7, 21, 46, 1489]]
  dtype: [bfloat16]
  attrs: {output_size: [23, 2978], align_corners: false, scale_factor: null}
  value_range: [[-0.01, 0.01]]
  note: large, small values, prime rows
- operator: "ResizeBilinear"
  case_id: 20
  input_shape: [[9, 5, 952, 952]]
  dtype: [float16]
  attrs: {output_size: [383, 226], align_corners: true, scale_factor: null}
  value_range: [[-0.1, -0.0125]]
  note: large, small values, unaligned rows
