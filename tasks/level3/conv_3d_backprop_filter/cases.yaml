# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 65d1a4b9
cases:
- operator: "Conv3DBackpropFilter"
  case_id: 1
  input_shape: [[2, 13, 7, 20, 256], [2, 16, 3, 16, 252]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [2, 2, 2], groups: 1, filter_size: [16, 13, 3, 3, 3]}
  value_range: [[-0.035, 0.035], [-0.035, 0.035]]
  note: small, ordinary values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 2
  input_shape: [[2, 41, 7, 19, 139], [2, 41, 7, 10, 70]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2], pads: [1, 1, 2, 2, 3, 3], dilations: [1, 2, 3], groups: 41, filter_size: [41, 1, 3, 3, 3]}
  value_range: [[-0.055, 0.055], [-0.056, 0.056]]
  note: small, ordinary values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 3
  input_shape: [[2, 64, 7, 24, 47], [2, 64, 7, 24, 47]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [1, 1, 1], pads: [1, 1, 1, 1, 1, 1], dilations: [1, 1, 1], groups: 2, filter_size: [64, 32, 3, 3, 3]}
  value_range: [[-0.022, 0.022], [-0.022, 0.022]]
  note: small, small values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 4
  input_shape: [[2, 63, 13, 28, 28], [2, 94, 6, 14, 14]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [2, 2, 2], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [94, 63, 2, 2, 2]}
  value_range: [[-16.6, 30], [-1.16, 2.1]]
  note: small, wide values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 5
  input_shape: [[3, 41, 8, 18, 73], [3, 26, 6, 18, 73]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [26, 41, 3, 1, 1]}
  value_range: [[-722.0, 1000], [-0.0144, 0.02]]
  note: small, wide values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 6
  input_shape: [[3, 16, 9, 17, 73], [3, 32, 9, 17, 73]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 1, 1, 1, 1], dilations: [1, 1, 1], groups: 1, filter_size: [32, 16, 1, 3, 3]}
  value_range: [[-5.94, 8], [-2.0, 1.48]]
  note: small, asymmetric values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 7
  input_shape: [[3, 30, 8, 28, 28], [3, 58, 8, 28, 28]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [1, 1, 1, 1, 1, 1], dilations: [1, 1, 1], groups: 1, filter_size: [58, 30, 3, 3, 3]}
  value_range: [[-5.67, 8], [-2.7, 1.91]]
  note: small, asymmetric values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 8
  input_shape: [[3, 128, 3, 70, 23], [3, 32, 3, 70, 23]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [32, 128, 1, 1, 1]}
  value_range: [[-5.53, 8], [-2.14, 3.1]]
  note: small, asymmetric values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 9
  input_shape: [[1, 14, 7, 29, 256], [1, 27, 7, 15, 128]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2], pads: [2, 2, 2, 2, 2, 2], dilations: [1, 1, 1], groups: 1, filter_size: [27, 14, 5, 5, 5]}
  value_range: [[-45000.0, 65504], [-0.000275, 0.0004]]
  note: small, boundary values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 10
  input_shape: [[1, 32, 8, 17, 256], [1, 16, 4, 9, 128]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [2, 2, 2], pads: [2, 2, 2, 2, 2, 2], dilations: [2, 2, 2], groups: 1, filter_size: [16, 32, 3, 3, 3]}
  value_range: [[-.inf, .inf], [-0.0065, 0.0065]]
  note: small, infinite values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 11
  input_shape: [[2, 44, 7, 13, 127], [2, 15, 7, 13, 127]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [15, 44, 1, 1, 1]}
  value_range: [[-0.036, 0.036], [0, 0]]
  note: small, zero values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 12
  input_shape: [[2, 48, 12, 8, 256], [2, 32, 11, 4, 128]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [32, 48, 2, 2, 2]}
  value_range: [[-0.052, 0.052], [-0.051, 0.051]]
  note: medium, ordinary values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 13
  input_shape: [[1, 39, 7, 33, 256], [1, 21, 5, 31, 254]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 3, filter_size: [21, 13, 3, 3, 3]}
  value_range: [[-0.028, 0.028], [-0.027, 0.027]]
  note: medium, ordinary values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 14
  input_shape: [[3, 29, 22, 42, 42], [3, 29, 11, 21, 21]]
  dtype: [float16, float16]
  attrs: {strides: [2, 2, 2], pads: [1, 1, 2, 2, 3, 3], dilations: [1, 2, 3], groups: 29, filter_size: [29, 1, 3, 3, 3]}
  value_range: [[-0.045, 0.045], [-0.046, 0.046]]
  note: medium, ordinary values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 15
  input_shape: [[4, 32, 7, 55, 20], [4, 112, 7, 55, 20]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [2, 2, 2, 2, 2, 2], dilations: [1, 1, 1], groups: 1, filter_size: [112, 32, 5, 5, 5]}
  value_range: [[-0.031, 0.031], [-0.031, 0.031]]
  note: medium, ordinary values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 16
  input_shape: [[2, 10, 32, 30, 256], [2, 12, 15, 14, 127]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [2, 2, 2], pads: [0, 0, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 1, filter_size: [12, 10, 3, 3, 3]}
  value_range: [[-76.7, 100], [-0.13, 0.0998]]
  note: medium, wide values, aligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 17
  input_shape: [[3, 97, 9, 25, 79], [3, 97, 9, 13, 40]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2], pads: [1, 1, 0, 0, 0, 0], dilations: [1, 1, 1], groups: 97, filter_size: [97, 1, 3, 1, 1]}
  value_range: [[-0.046, 0.046], [-0.046, 0.046]]
  note: medium, ordinary values, prime rows
- operator: "Conv3DBackpropFilter"
  case_id: 18
  input_shape: [[4, 56, 7, 56, 56], [4, 40, 7, 56, 56]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 2, 2, 3, 3], dilations: [1, 2, 3], groups: 4, filter_size: [40, 14, 1, 3, 3]}
  value_range: [[-0.018, 0.018], [-0.019, 0.019]]
  note: medium, ordinary values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 19
  input_shape: [[4, 48, 6, 56, 56], [4, 128, 6, 56, 56]]
  dtype: [bfloat16, bfloat16]
  attrs: {strides: [1, 1, 1], pads: [1, 1, 1, 1, 1, 1], dilations: [1, 1, 1], groups: 1, filter_size: [128, 48, 3, 3, 3]}
  value_range: [[-0.015, 0.015], [-0.015, 0.015]]
  note: large, small values, unaligned rows
- operator: "Conv3DBackpropFilter"
  case_id: 20
  input_shape: [[5, 14, 29, 28, 39], [5, 256, 25, 24, 35]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1], pads: [0, 0, 0, 0, 0, 0], dilations: [2, 2, 2], groups: 1, filter_size: [256, 14, 3, 3, 3]}
  value_range: [[-0.017, 0.017], [-0.017, 0.017]]
  note: large, ordinary values, unaligned rows
