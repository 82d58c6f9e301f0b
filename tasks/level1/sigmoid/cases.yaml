cases:
- operator: Sigmoid
  case_id: 1
  input_shape: [[688, 1536]]
  dtype: [float16]
  attrs: {}
  value_range: [-4, 4]
  note: aligned rows; the curved part
- operator: Sigmoid
  case_id: 2
  input_shape: [[1304, 3072]]
  dtype: [float32]
  attrs: {}
  value_range: [-8, 8]
  note: aligned rows; both shoulders
- operator: Sigmoid
  case_id: 3
  input_shape: [[2, 656, 1536]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-6, 6]
  note: aligned rows; both shoulders
- operator: Sigmoid
  case_id: 4
  input_shape: [[1004963]]
  dtype: [float32]
  attrs: {}
  value_range: [-1, 1]
  note: prime length; small values
- operator: Sigmoid
  case_id: 5
  input_shape: [[1693, 659]]
  dtype: [float16]
  attrs: {}
  value_range: [-12, 3]
  note: prime sizes; asymmetric, down to subnormal results
- operator: Sigmoid
  case_id: 6
  input_shape: [[2, 709, 853]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-2, 9]
  note: prime sizes; asymmetric
- operator: Sigmoid
  case_id: 7
  input_shape: [[7, 3, 179, 347]]
  dtype: [float32]
  attrs: {}
  value_range: [-30, 30]
  note: prime sizes; saturates on both sides
- operator: Sigmoid
  case_id: 8
  input_shape: [[2, 7, 19, 59, 103]]
  dtype: [float16]
  attrs: {}
  value_range: [0, 7]
  note: prime sizes; no negative value
- operator: Sigmoid
  case_id: 9
  input_shape: [[983, 2047]]
  dtype: [float32]
  attrs: {}
  value_range: [-87, 88]
  note: rows one off a power of two; the whole domain of a float32 exponential
- operator: Sigmoid
  case_id: 10
  input_shape: [[1056769]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-40, 40]
  note: length one off a tile; wide
- operator: Sigmoid
  case_id: 11
  input_shape: [[366677, 3]]
  dtype: [float16]
  attrs: {}
  value_range: [-0.25, 0.25]
  note: short rows; the nearly linear part
- operator: Sigmoid
  case_id: 12
  input_shape: [[4, 2, 408, 768]]
  dtype: [float32]
  attrs: {}
  value_range: [-9, 0]
  note: aligned rows; no positive value
- operator: Sigmoid
  case_id: 13
  input_shape: [[7, 547, 1583]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-3, 3]
  note: prime sizes; the curved part
- operator: Sigmoid
  case_id: 14
  input_shape: [[8, 8, 12, 8, 256]]
  dtype: [float16]
  attrs: {}
  value_range: [-65504, 65504]
  note: aligned rows; the whole float16 range
- operator: Sigmoid
  case_id: 15
  input_shape: [[2, 733, 2047]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [-3.0e+38, 3.0e+38]
  note: rows one off a power of two; nearly the whole bfloat16 range
- operator: Sigmoid
  case_id: 16
  input_shape: [[839, 1193]]
  dtype: [float32]
  attrs: {}
  value_range: [-.inf, .inf]
  note: prime sizes; infinities at both ends
- operator: Sigmoid
  case_id: 17
  input_shape: [[5, 307, 661]]
  dtype: [float16]
  attrs: {}
  value_range: [.nan, .nan]
  note: prime sizes; half the values are NaN
- operator: Sigmoid
  case_id: 18
  input_shape: [[983, 1023]]
  dtype: [bfloat16]
  attrs: {}
  value_range: [0, 0]
  note: rows one off a power of two; all zero
- operator: Sigmoid
  case_id: 19
  input_shape: [[4073, 5167]]
  dtype: [float32]
  attrs: {}
  value_range: [-5, 2.5]
  note: prime sizes; asymmetric, large tensor
- operator: Sigmoid
  case_id: 20
  input_shape: [[10912, 6144]]
  dtype: [float16]
  attrs: {}
  value_range: [-7, 7]
  note: aligned rows; very large tensor
