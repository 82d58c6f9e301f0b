cases:
- operator: Mish
  case_id: 1
  input_shape: [[1032, 1024]]
  dtype: [float32]
  attrs: {}
  value_range: [-3, 3]
  note: aligned rows; around the minimum
- operator: Mish
  case_id: 2
  input_shape: [[1304, 3072]]
  dtype: [float16]
  attrs: {}
  value_range: [-6, 6]
  note: aligned rows; both shoulders
- operator: Mish
  case_id: 3
  input_shape: [[4, 496, 1024]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-4, 8]
  note: aligned rows; asymmetric
- operator: Mish
  case_id: 4
  input_shape: [[1006633]]
  dtype: [float16]
  attrs: {}
  value_range: [-1, 1]
  note: prime length; small values
- operator: Mish
  case_id: 5
  input_shape: [[1091, 1009]]
  dtype: [float32]
  attrs: {}
  value_range: [-5, 88]
  note: prime sizes; up to where the square of exp(x) has long overflowed
- operator: Mish
  case_id: 6
  input_shape: [[7, 359, 479]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-25, 25]
  note: prime sizes; wide
- operator: Mish
  case_id: 7
  input_shape: [[7, 7, 79, 337]]
  dtype: [float16]
  attrs: {}
  value_range: [-14, 0]
  note: prime sizes; the negative tail, down to subnormal results
- operator: Mish
  case_id: 8
  input_shape: [[5, 5, 19, 53, 67]]
  dtype: [float32]
  attrs: {}
  value_range: [-0.01, 0.01]
  note: prime sizes; tiny values
- operator: Mish
  case_id: 9
  input_shape: [[983, 2047]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [0, 5]
  note: rows one off a power of two; no negative value
- operator: Mish
  case_id: 10
  input_shape: [[1056769]]
  dtype: [float32]
  attrs: {}
  value_range: [-4, 1000]
  note: length one off a tile; past the domain of a float32 exponential
- operator: Mish
  case_id: 11
  input_shape: [[37951, 29]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-2, 0.5]
  note: short rows; asymmetric
- operator: Mish
  case_id: 12
  input_shape: [[6, 2, 408, 512]]
  dtype: [float16]
  attrs: {}
  value_range: [-30, 30]
  note: aligned rows; wide
- operator: Mish
  case_id: 13
  input_shape: [[2, 1901, 1583]]
  dtype: [float32]
  attrs: {}
  value_range: [-5, 5]
  note: prime sizes; both shoulders
- operator: Mish
  case_id: 14
  input_shape: [[6, 2, 16, 32, 256]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-3.0e+38, 3.0e+38]
  note: aligned rows; nearly the whole bfloat16 range
- operator: Mish
  case_id: 15
  input_shape: [[2, 733, 2047]]
  dtype: [float16]
  attrs: {}
  value_range: [-65504, 65504]
  note: rows one off a power of two; the whole float16 range
- operator: Mish
  case_id: 16
  input_shape: [[557, 1801]]
  dtype: [float16]
  attrs: {}
  value_range: [-.inf, .inf]
  note: prime sizes; infinities at both ends
- operator: Mish
  case_id: 17
  input_shape: [[7, 397, 367]]
  dtype: [float32]
  attrs: {}
  value_range: [.nan, .nan]
  note: prime sizes; half the values are NaN
- operator: Mish
  case_id: 18
  input_shape: [[491, 2049]]
  dtype: [float32]
  attrs: {}
  value_range: [0, 0]
  note: rows one off a power of two; all zero
- operator: Mish
  case_id: 19
  input_shape: [[6301, 4127]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-3, 2]
  note: prime sizes; asymmetric, large tensor
- operator: Mish
  case_id: 20
  input_shape: [[6056, 10240]]
  dtype: [float16]
  attrs: {}
  value_range: [-4, 4]
  note: aligned rows; very large tensor
