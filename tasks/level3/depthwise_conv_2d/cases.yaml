# Generated from rules.yaml by `cairn tasks cases --write`. Checksum ebcde2a5
cases:
- operator: "DepthwiseConv2D"
  case_id: 1
  input_shape: [[3, 96, 18, 256], [96, 5, 5], [96]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [5, 5], stride: [1, 2], padding: [2, 2], dilation: [1, 1], groups: 96}
  value_range: [[-1.0, 1.0], [-0.3, 0.3], [-0.5, 0.5]]
  note: small, ordinary values, aligned rows
- operator: "DepthwiseConv2D"
  case_id: 2
  input_shape: [[4, 264, 42, 42], [264, 1, 4], [264]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [1, 4], stride: [2, 2], padding: [0, 3], dilation: [2, 2], groups: 264}
  value_range: [[-3.0, 3.0], [-0.25, 0.25], [-0.5, 0.5]]
  note: small, ordinary values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 3
  input_shape: [[3, 71, 232, 47], [71, 3, 3], [71]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [3, 3], stride: [2, 2], padding: [0, 0], dilation: [1, 1], groups: 71}
  value_range: [[-2.0, 2.0], [-1.0, 1.0], [-24.0, -16.0]]
  note: small, ordinary values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 4
  input_shape: [[2, 48, 49, 256], [48, 3, 3], [48]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [3, 3], stride: [3, 1], padding: [3, 3], dilation: [3, 3], groups: 48}
  value_range: [[-0.1, 0.1], [-1.0, 1.0], [-0.1, 0.1]]
  note: small, small values, aligned rows
- operator: "DepthwiseConv2D"
  case_id: 5
  input_shape: [[4, 32, 33, 256], [32, 3, 3], [32]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [3, 3], stride: [1, 1], padding: [1, 2], dilation: [1, 2], groups: 32}
  value_range: [[-0.01, 0.01], [-1.0, 1.0], [-0.01, 0.01]]
  note: small, small values, aligned rows
- operator: "DepthwiseConv2D"
  case_id: 6
  input_shape: [[4, 55, 54, 108], [55, 3, 3], [55]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [3, 3], stride: [1, 1], padding: [0, 0], dilation: [1, 1], groups: 55}
  value_range: [[-1000.0, 1000.0], [-1.0, 1.0], [8000.0, 12000.0]]
  note: small, wide values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 7
  input_shape: [[3, 48, 84, 84], [48, 7, 7], [48]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [7, 7], stride: [1, 1], padding: [3, 3], dilation: [1, 1], groups: 48}
  value_range: [[-5.0, 2.0], [-0.043, 0.043], [-0.5, 0.5]]
  note: small, asymmetric values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 8
  input_shape: [[6, 39, 171, 14], [39, 1, 1], [39]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [1, 1], stride: [1, 1], padding: [0, 0], dilation: [1, 1], groups: 39}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38], [-0.097, 0.097], [8.8e+37, 1.32e+38]]
  note: small, boundary values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 9
  input_shape: [[2, 192, 47, 37], [192, 5, 3], [192]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [5, 3], stride: [1, 1], padding: [0, 0], dilation: [1, 2], groups: 192}
  value_range: [[-.inf, .inf], [-0.39, 0.39], [-0.5, 0.5]]
  note: small, infinite values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 10
  input_shape: [[2, 128, 16, 256], [128, 5, 5], [128]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [5, 5], stride: [2, 2], padding: [2, 2], dilation: [1, 1], groups: 128}
  value_range: [[-1, 1], [-0.3, 0.3], [.nan, .nan]]
  note: small, nan values, aligned rows
- operator: "DepthwiseConv2D"
  case_id: 11
  input_shape: [[7, 135, 11, 70], [135, 3, 3], [135]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [3, 3], stride: [1, 1], padding: [2, 2], dilation: [2, 2], groups: 135}
  value_range: [[0, 0], [-0.5, 0.5], [-0.5, 0.5]]
  note: small, zero values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 12
  input_shape: [[5, 336, 42, 42], [336, 3, 3], [336]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [3, 3], stride: [2, 2], padding: [1, 1], dilation: [1, 1], groups: 336}
  value_range: [[-1.0, 8.0], [-0.062, 0.062], [-0.5, 0.5]]
  note: medium, asymmetric values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 13
  input_shape: [[9, 378, 16, 43], [378, 5, 5], [378]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [5, 5], stride: [1, 1], padding: [0, 0], dilation: [1, 1], groups: 378}
  value_range: [[-100.0, 100.0], [-0.6, 0.6], [-1200.0, -800.0]]
  note: medium, wide values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 14
  input_shape: [[16, 320, 25, 29], [320, 5, 5], [320]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [5, 5], stride: [3, 1], padding: [6, 6], dilation: [3, 3], groups: 320}
  value_range: [[-3.0, 3.0], [-0.6, 0.6], [24.0, 36.0]]
  note: medium, ordinary values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 15
  input_shape: [[3, 160, 29, 256], [160, 7, 7], [160]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [7, 7], stride: [1, 1], padding: [3, 3], dilation: [1, 1], groups: 160}
  value_range: [[-2.0, 2.0], [-0.11, 0.11], [-0.5, 0.5]]
  note: medium, ordinary values, aligned rows
- operator: "DepthwiseConv2D"
  case_id: 16
  input_shape: [[8, 301, 93, 29], [301, 3, 3], [301]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [3, 3], stride: [1, 2], padding: [3, 3], dilation: [3, 3], groups: 301}
  value_range: [[0.25, 4.0], [-0.12, 0.12], [-0.5, 0.5]]
  note: medium, asymmetric values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 17
  input_shape: [[3, 181, 126, 126], [181, 5, 3], [181]]
  dtype: [float16, float16, float16]
  attrs: {kernelSize: [5, 3], stride: [2, 2], padding: [2, 1], dilation: [1, 1], groups: 181}
  value_range: [[-1000.0, 1000.0], [-0.77, 0.77], [-12000.0, -8000.0]]
  note: medium, wide values, unaligned rows
- operator: "DepthwiseConv2D"
  case_id: 18
  input_shape: [[4, 2048, 30, 29], [2048, 1, 4], [2048]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [1, 4], stride: [1, 1], padding: [0, 2], dilation: [1, 1], groups: 2048}
  value_range: [[-1.0, 1.0], [-0.75, 0.75], [-0.5, 0.5]]
  note: medium, ordinary values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 19
  input_shape: [[16, 407, 12, 151], [407, 3, 3], [407]]
  dtype: [float32, float32, float32]
  attrs: {kernelSize: [3, 3], stride: [1, 1], padding: [0, 0], dilation: [1, 1], groups: 407}
  value_range: [[-3.0, 3.0], [-1.0, 1.0], [-36.0, -24.0]]
  note: large, ordinary values, prime rows
- operator: "DepthwiseConv2D"
  case_id: 20
  input_shape: [[8, 112, 172, 256], [112, 1, 1], [112]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {kernelSize: [1, 1], stride: [2, 2], padding: [0, 0], dilation: [1, 1], groups: 112}
  value_range: [[-2.0, 2.0], [-0.75, 0.75], [-0.5, 0.5]]
  note: large, ordinary values, aligned rows
