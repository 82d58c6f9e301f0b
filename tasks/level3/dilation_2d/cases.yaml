# Generated from rules.yaml by `cairn tasks cases --write`. Checksum 56f45407
cases:
- operator: "Dilation2D"
  case_id: 1
  input_shape: [[3, 380, 84, 17], [5, 5, 17]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2, 1], rates: [1, 1, 2, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-1.0, 1.0], [-0.5, 0.5]]
  note: small, ordinary values, prime rows
- operator: "Dilation2D"
  case_id: 2
  input_shape: [[5, 512, 45, 19], [2, 2, 19]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 2, 2, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-3.0, 3.0], [-0.3, 0.3]]
  note: small, ordinary values, prime rows
- operator: "Dilation2D"
  case_id: 3
  input_shape: [[3, 128, 128, 43], [3, 3, 43]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 2, 1], rates: [1, 4, 4, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-2.0, 2.0], [-1.0, 1.0]]
  note: small, ordinary values, prime rows
- operator: "Dilation2D"
  case_id: 4
  input_shape: [[1, 93, 112, 256], [1, 7, 256]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2, 1], rates: [1, 3, 3, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-1.0, 1.0], [-0.1, 0.1]]
  note: small, ordinary values, aligned rows
- operator: "Dilation2D"
  case_id: 5
  input_shape: [[1, 376, 56, 134], [3, 3, 134]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 1, 1, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-0.001, 0.001], [-0.0005, 0.0005]]
  note: small, small values, unaligned rows
- operator: "Dilation2D"
  case_id: 6
  input_shape: [[1, 96, 96, 256], [3, 3, 256]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 1, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-1000.0, 1000.0], [-100.0, 100.0]]
  note: small, wide values, aligned rows
- operator: "Dilation2D"
  case_id: 7
  input_shape: [[2, 122, 207, 37], [4, 3, 37]]
  dtype: [float16, float16]
  attrs: {strides: [1, 3, 1, 1], rates: [1, 3, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[0.25, 4.0], [-2.0, 2.0]]
  note: small, asymmetric values, prime rows
- operator: "Dilation2D"
  case_id: 8
  input_shape: [[2, 32, 32, 512], [3, 3, 512]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2, 1], rates: [1, 1, 1, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-65504.0, 65504.0], [-6600.0, 6600.0]]
  note: small, boundary values, aligned rows
- operator: "Dilation2D"
  case_id: 9
  input_shape: [[3, 82, 115, 41], [3, 3, 41]]
  dtype: [float16, float16]
  attrs: {strides: [1, 3, 1, 1], rates: [1, 2, 2, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-.inf, .inf], [-0.5, 0.5]]
  note: small, infinite values, prime rows
- operator: "Dilation2D"
  case_id: 10
  input_shape: [[2, 179, 15, 256], [1, 2, 256]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 3, 3, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[.nan, .nan], [-0.1, 0.1]]
  note: small, nan values, aligned rows
- operator: "Dilation2D"
  case_id: 11
  input_shape: [[3, 222, 19, 113], [4, 3, 113]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 1, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[0, 0], [-0.5, 0.5]]
  note: small, zero values, prime rows
- operator: "Dilation2D"
  case_id: 12
  input_shape: [[8, 128, 128, 29], [3, 3, 29]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2, 1], rates: [1, 1, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-10.0, 10.0], [-1.0, 1.0]]
  note: medium, wide values, prime rows
- operator: "Dilation2D"
  case_id: 13
  input_shape: [[8, 27, 79, 256], [3, 3, 256]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 2, 1], rates: [1, 1, 2, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-2.0, 2.0], [-1.0, 1.0]]
  note: medium, ordinary values, aligned rows
- operator: "Dilation2D"
  case_id: 14
  input_shape: [[1, 384, 384, 29], [5, 5, 29]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 3, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-5.0, 2.0], [-0.5, 0.5]]
  note: medium, asymmetric values, prime rows
- operator: "Dilation2D"
  case_id: 15
  input_shape: [[5, 128, 131, 73], [2, 2, 73]]
  dtype: [float16, float16]
  attrs: {strides: [1, 3, 1, 1], rates: [1, 4, 4, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-2.0, 2.0], [-1.0, 1.0]]
  note: medium, ordinary values, prime rows
- operator: "Dilation2D"
  case_id: 16
  input_shape: [[8, 12, 200, 509], [1, 7, 509]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 1, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-3.0, 3.0], [-0.3, 0.3]]
  note: medium, ordinary values, prime rows
- operator: "Dilation2D"
  case_id: 17
  input_shape: [[6, 128, 128, 97], [3, 3, 97]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 3, 1, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[0.25, 4.0], [-0.4, 0.4]]
  note: medium, asymmetric values, prime rows
- operator: "Dilation2D"
  case_id: 18
  input_shape: [[6, 71, 76, 473], [3, 3, 473]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 2, 1], rates: [1, 1, 1, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-0.1, 0.1], [-0.05, 0.05]]
  note: medium, small values, unaligned rows
- operator: "Dilation2D"
  case_id: 19
  input_shape: [[3, 40, 334, 509], [3, 3, 509]]
  dtype: [float16, float16]
  attrs: {strides: [1, 1, 1, 1], rates: [1, 2, 2, 1], padding_mode: "SAME", pads: [0, 0, 0, 0], ceil_mode: false, data_format: "NHWC"}
  value_range: [[-1000.0, 1000.0], [-500.0, 500.0]]
  note: large, wide values, prime rows
- operator: "Dilation2D"
  case_id: 20
  input_shape: [[2, 288, 288, 256], [5, 5, 256]]
  dtype: [float16, float16]
  attrs: {strides: [1, 2, 2, 1], rates: [1, 3, 3, 1], padding_mode: "VALID", pads: [0, 0, 0, 0], ceil_mode: true, data_format: "NHWC"}
  value_range: [[-2.0, 2.0], [-0.2, 0.2]]
  note: large, ordinary values, aligned rows
