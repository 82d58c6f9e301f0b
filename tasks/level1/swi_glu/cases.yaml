cases:
- operator: SwiGlu
  case_id: 1
  input_shape: [[512, 2560]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [-3, 3]
  note: aligned halves of each row
- operator: SwiGlu
  case_id: 2
  input_shape: [[1536, 3072]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [-6, 6]
  note: aligned halves of each row
- operator: SwiGlu
  case_id: 3
  input_shape: [[4, 320, 1536]]
  dtype: [bfloat16]
  attrs: {dim: 2}
  value_range: [-4, 4]
  note: the last axis by its positive number
- operator: SwiGlu
  case_id: 4
  input_shape: [[1000018]]
  dtype: [float32]
  attrs: {dim: 0}
  value_range: [-1, 1]
  note: one row, halves of prime length
- operator: SwiGlu
  case_id: 5
  input_shape: [[733, 1514]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [-10, 4]
  note: halves of prime length; asymmetric
- operator: SwiGlu
  case_id: 6
  input_shape: [[5, 211, 1126]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [-2, 9]
  note: halves of prime length; asymmetric
- operator: SwiGlu
  case_id: 7
  input_shape: [[3, 14, 173, 181]]
  dtype: [float32]
  attrs: {dim: 1}
  value_range: [-20, 20]
  note: an inner axis; wide
- operator: SwiGlu
  case_id: 8
  input_shape: [[2, 3, 13, 62, 307]]
  dtype: [float16]
  attrs: {dim: -2}
  value_range: [-5, 5]
  note: the last axis but one
- operator: SwiGlu
  case_id: 9
  input_shape: [[1954, 1025]]
  dtype: [bfloat16]
  attrs: {dim: 0}
  value_range: [-30, 30]
  note: the first axis, rows one off a power of two; wide
- operator: SwiGlu
  case_id: 10
  input_shape: [[257, 4094]]
  dtype: [float32]
  attrs: {dim: 1}
  value_range: [-0.1, 0.1]
  note: halves one off a power of two; small values
- operator: SwiGlu
  case_id: 11
  input_shape: [[183343, 6]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [-2, 2]
  note: halves of three elements
- operator: SwiGlu
  case_id: 12
  input_shape: [[6, 8, 104, 512]]
  dtype: [bfloat16]
  attrs: {dim: -4}
  value_range: [0, 6]
  note: the first axis by its negative number; no negative value
- operator: SwiGlu
  case_id: 13
  input_shape: [[7, 886, 967]]
  dtype: [float32]
  attrs: {dim: 1}
  value_range: [-8, 2]
  note: a middle axis, prime rows; asymmetric
- operator: SwiGlu
  case_id: 14
  input_shape: [[2, 4, 12, 48, 256]]
  dtype: [float16]
  attrs: {dim: 2}
  value_range: [-255, 255]
  note: products up to the largest float16
- operator: SwiGlu
  case_id: 15
  input_shape: [[1499, 2, 1021]]
  dtype: [bfloat16]
  attrs: {dim: 1}
  value_range: [-1.0e+18, 1.0e+18]
  note: an axis of two; products near the largest bfloat16
- operator: SwiGlu
  case_id: 16
  input_shape: [[877, 1142]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [-.inf, .inf]
  note: infinities at both ends
- operator: SwiGlu
  case_id: 17
  input_shape: [[3, 478, 701]]
  dtype: [float16]
  attrs: {dim: 1}
  value_range: [.nan, .nan]
  note: half the values are NaN
- operator: SwiGlu
  case_id: 18
  input_shape: [[491, 2050]]
  dtype: [bfloat16]
  attrs: {dim: -1}
  value_range: [0, 0]
  note: all zero
- operator: SwiGlu
  case_id: 19
  input_shape: [[3001, 7486]]
  dtype: [float32]
  attrs: {dim: -1}
  value_range: [-87, 88]
  note: the whole domain of a float32 exponential, large tensor
- operator: SwiGlu
  case_id: 20
  input_shape: [[5632, 11264]]
  dtype: [float16]
  attrs: {dim: -1}
  value_range: [-4, 4]
  note: very large tensor
