# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 654e648e
cases:
- operator: "Conv2D"
  case_id: 1
  input_shape: [[4, 180, 12, 50], [312, 180, 3, 3], [312]]
  dtype: [float16, float16, float16]
  attrs: {strides: [1, 1], pads: [1, 1, 1, 1], dilations: [1, 1]}
  value_range: [[-3.0, 3.0], [-0.0062, 0.0062], [-0.25, 0.25]]
  note: small, ordinary values, unaligned rows
- operator: "Conv2D"
  case_id: 2
  input_shape: [[2, 32, 70, 70], [160, 32, 5, 5], [160]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [1, 1], pads: [4, 4, 4, 4], dilations: [2, 2]}
  value_range: [[-1.0, 1.0], [-0.027, 0.027], [-0.25, 0.25]]
  note: small, ordinary values, unaligned rows
- operator: "Conv2D"
  case_id: 3
  input_shape: [[2, 73, 47, 128], [188, 73, 1, 7], [188]]
  dtype: [float32, float32, float32]
  attrs: {strides: [2, 2], pads: [0, 0, 3, 3], dilations: [1, 1]}
  value_range: [[-0.01, 0.01], [-0.13, 0.13], [0.08, 0.12]]
  note: small, small values, aligned rows
- operator: "Conv2D"
  case_id: 4
  input_shape: [[2, 240, 188, 13], [304, 240, 2, 2], [304]]
  dtype: [float32, float32, float32]
  attrs: {strides: [3, 1], pads: [0, 0, 0, 0], dilations: [1, 1]}
  value_range: [[-30.0, 30.0], [-0.097, 0.097], [-360.0, -240.0]]
  note: small, wide values, prime rows
- operator: "Conv2D"
  case_id: 5
  input_shape: [[2, 464, 31, 59], [352, 464, 3, 1], [352]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [2, 2], pads: [0, 0, 0, 0], dilations: [3, 3]}
  value_range: [[-100.0, 100.0], [-0.08, 0.08], [800.0, 1200.0]]
  note: small, wide values, prime rows
- operator: "Conv2D"
  case_id: 6
  input_shape: [[3, 37, 26, 256], [128, 37, 7, 7], [128]]
  dtype: [float16, float16, float16]
  attrs: {strides: [1, 2], pads: [3, 3, 3, 3], dilations: [1, 1]}
  value_range: [[-1.0, 8.0], [-0.002, 0.002], [-0.23, 0.23]]
  note: small, asymmetric values, aligned rows
- operator: "Conv2D"
  case_id: 7
  input_shape: [[2, 150, 70, 70], [102, 150, 3, 3], [102]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [1, 1], pads: [1, 1, 1, 1], dilations: [1, 1]}
  value_range: [[-3.0, -0.5], [-0.0068, 0.0068], [-0.25, 0.25]]
  note: small, asymmetric values, unaligned rows
- operator: "Conv2D"
  case_id: 8
  input_shape: [[2, 48, 8, 128], [400, 48, 3, 3], [400]]
  dtype: [float32, float32, float32]
  attrs: {strides: [1, 1], pads: [1, 1, 2, 2], dilations: [1, 2]}
  value_range: [[-3.4028234663852886e+38, 3.4028234663852886e+38], [-0.0047, 0.0047], [-1.32e+38, -8.8e+37]]
  note: small, boundary values, aligned rows
- operator: "Conv2D"
  case_id: 9
  input_shape: [[5, 3, 59, 53], [288, 3, 1, 1], [288]]
  dtype: [float16, float16, float16]
  attrs: {strides: [2, 2], pads: [0, 0, 0, 0], dilations: [1, 1]}
  value_range: [[-.inf, .inf], [-0.43, 0.43], [-0.25, 0.25]]
  note: small, infinite values, prime rows
- operator: "Conv2D"
  case_id: 10
  input_shape: [[8, 399, 27, 11], [47, 399, 3, 3], [47]]
  dtype: [float16, float16, float16]
  attrs: {strides: [1, 1], pads: [1, 1, 1, 1], dilations: [1, 1]}
  value_range: [[-1, 1], [-0.0085, 0.0085], [.nan, .nan]]
  note: small, nan values, prime rows
- operator: "Conv2D"
  case_id: 11
  input_shape: [[2, 128, 20, 256], [32, 128, 3, 3], [32]]
  dtype: [float16, float16, float16]
  attrs: {strides: [2, 2], pads: [3, 3, 3, 3], dilations: [3, 3]}
  value_range: [[0, 0], [-0.022, 0.022], [-0.25, 0.25]]
  note: small, zero values, aligned rows
- operator: "Conv2D"
  case_id: 12
  input_shape: [[15, 61, 22, 128], [19, 61, 3, 1], [19]]
  dtype: [float32, float32, float32]
  attrs: {strides: [1, 2], pads: [2, 2, 0, 0], dilations: [2, 2]}
  value_range: [[-2.0, 2.0], [-0.22, 0.22], [16.0, 24.0]]
  note: medium, ordinary values, aligned rows
- operator: "Conv2D"
  case_id: 13
  input_shape: [[4, 96, 54, 29], [416, 96, 3, 3], [416]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [1, 1], pads: [1, 1, 1, 1], dilations: [1, 1]}
  value_range: [[-5.0, 2.0], [-0.0051, 0.0051], [-0.25, 0.25]]
  note: medium, asymmetric values, prime rows
- operator: "Conv2D"
  case_id: 14
  input_shape: [[7, 3, 196, 196], [15, 3, 5, 5], [15]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [1, 1], pads: [0, 0, 0, 0], dilations: [1, 1]}
  value_range: [[-0.1, 0.1], [-0.35, 0.35], [-0.1, 0.1]]
  note: medium, small values, unaligned rows
- operator: "Conv2D"
  case_id: 15
  input_shape: [[5, 2048, 13, 37], [37, 2048, 3, 3], [37]]
  dtype: [float32, float32, float32]
  attrs: {strides: [1, 1], pads: [1, 1, 2, 2], dilations: [1, 2]}
  value_range: [[-3.0, 3.0], [-0.022, 0.022], [-36.0, -24.0]]
  note: medium, ordinary values, prime rows
- operator: "Conv2D"
  case_id: 16
  input_shape: [[4, 32, 97, 256], [96, 32, 3, 3], [96]]
  dtype: [float16, float16, float16]
  attrs: {strides: [3, 1], pads: [2, 2, 2, 2], dilations: [2, 2]}
  value_range: [[-2.0, 2.0], [-0.022, 0.022], [-0.25, 0.25]]
  note: medium, ordinary values, aligned rows
- operator: "Conv2D"
  case_id: 17
  input_shape: [[2, 2048, 8, 251], [64, 2048, 1, 1], [64]]
  dtype: [float32, float32, float32]
  attrs: {strides: [1, 2], pads: [0, 0, 0, 0], dilations: [1, 1]}
  value_range: [[-100.0, 100.0], [-0.066, 0.066], [800.0, 1200.0]]
  note: medium, wide values, prime rows
- operator: "Conv2D"
  case_id: 18
  input_shape: [[16, 124, 42, 42], [466, 124, 7, 7], [466]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {strides: [2, 2], pads: [3, 3, 3, 3], dilations: [1, 1]}
  value_range: [[-3.0, 3.0], [-0.0017, 0.0017], [-0.13, 0.13]]
  note: medium, ordinary values, unaligned rows
- operator: "Conv2D"
  case_id: 19
  input_shape: [[5, 416, 193, 53], [48, 416, 1, 7], [48]]
  dtype: [float16, float16, float16]
  attrs: {strides: [3, 1], pads: [0, 0, 3, 3], dilations: [1, 1]}
  value_range: [[-1.0, 1.0], [-0.011, 0.011], [-0.19, 0.19]]
  note: large, ordinary values, prime rows
- operator: "Conv2D"
  case_id: 20
  input_shape: [[6, 63, 224, 224], [66, 63, 2, 2], [66]]
  dtype: [float32, float32, float32]
  attrs: {strides: [1, 1], pads: [0, 0, 0, 0], dilations: [3, 3]}
  value_range: [[-2.0, 2.0], [-0.19, 0.19], [-24.0, -16.0]]
  note: large, ordinary values, unaligned rows
