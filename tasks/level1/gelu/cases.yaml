cases:
- operator: Gelu
  case_id: 1
  input_shape: [[1032, 1024]]
  dtype: [bfloat16]
  attrs: {approximate: none}
  value_range: [-3, 3]
  note: aligned rows; around the minimum
- operator: Gelu
  case_id: 2
  input_shape: [[1568, 2560]]
  dtype: [float16]
  attrs: {approximate: tanh}
  value_range: [-5, 5]
  note: aligned rows; both shoulders
- operator: Gelu
  case_id: 3
  input_shape: [[4, 1960, 256]]
  dtype: [float32]
  attrs: {approximate: none}
  value_range: [-3, 3]
  note: aligned rows; where the two forms differ most
- operator: Gelu
  case_id: 4
  input_shape: [[1004027]]
  dtype: [float32]
  attrs: {approximate: tanh}
  value_range: [-3, 1]
  note: prime length; where the two forms differ most
- operator: Gelu
  case_id: 5
  input_shape: [[673, 1637]]
  dtype: [float16]
  attrs: {approximate: none}
  value_range: [-6, 2]
  note: prime sizes; the negative tail, down to subnormal results
- operator: Gelu
  case_id: 6
  input_shape: [[3, 379, 1061]]
  dtype: [float32]
  attrs: {approximate: none}
  value_range: [-0.01, 0.01]
  note: prime sizes; tiny values
- operator: Gelu
  case_id: 7
  input_shape: [[5, 2, 449, 293]]
  dtype: [bfloat16]
  attrs: {approximate: tanh}
  value_range: [-8, 8]
  note: prime sizes; wide
- operator: Gelu
  case_id: 8
  input_shape: [[3, 5, 19, 59, 97]]
  dtype: [float32]
  attrs: {approximate: tanh}
  value_range: [-2.5, 60]
  note: prime sizes; asymmetric and wide
- operator: Gelu
  case_id: 9
  input_shape: [[491, 4097]]
  dtype: [float16]
  attrs: {approximate: tanh}
  value_range: [-1, 1]
  note: rows one off a power of two; small values
- operator: Gelu
  case_id: 10
  input_shape: [[1056769]]
  dtype: [bfloat16]
  attrs: {approximate: none}
  value_range: [0, 4]
  note: length one off a tile; no negative value
- operator: Gelu
  case_id: 11
  input_shape: [[366677, 3]]
  dtype: [float32]
  attrs: {approximate: none}
  value_range: [-2, 500]
  note: short rows; asymmetric and wide
- operator: Gelu
  case_id: 12
  input_shape: [[4, 2, 248, 1280]]
  dtype: [float16]
  attrs: {approximate: none}
  value_range: [-20, 20]
  note: aligned rows; wide
- operator: Gelu
  case_id: 13
  input_shape: [[2, 821, 3691]]
  dtype: [bfloat16]
  attrs: {approximate: tanh}
  value_range: [-2, 1]
  note: prime sizes; asymmetric
- operator: Gelu
  case_id: 14
  input_shape: [[2, 4, 16, 40, 256]]
  dtype: [float16]
  attrs: {approximate: tanh}
  value_range: [-65504, 65504]
  note: aligned rows; the whole float16 range, where the cube overflows
- operator: Gelu
  case_id: 15
  input_shape: [[3, 983, 1023]]
  dtype: [bfloat16]
  attrs: {approximate: none}
  value_range: [-1.0e+30, 1.0e+30]
  note: rows one off a power of two; huge values
- operator: Gelu
  case_id: 16
  input_shape: [[967, 1039]]
  dtype: [float32]
  attrs: {approximate: tanh}
  value_range: [-.inf, .inf]
  note: prime sizes; infinities at both ends
- operator: Gelu
  case_id: 17
  input_shape: [[5, 457, 443]]
  dtype: [bfloat16]
  attrs: {approximate: none}
  value_range: [.nan, .nan]
  note: prime sizes; half the values are NaN
- operator: Gelu
  case_id: 18
  input_shape: [[983, 1023]]
  dtype: [float16]
  attrs: {approximate: tanh}
  value_range: [0, 0]
  note: rows one off a power of two; all zero
- operator: Gelu
  case_id: 19
  input_shape: [[2729, 8819]]
  dtype: [float32]
  attrs: {approximate: none}
  value_range: [-2.75, 4]
  note: prime sizes; asymmetric, large tensor
- operator: Gelu
  case_id: 20
  input_shape: [[10424, 6144]]
  dtype: [float16]
  attrs: {approximate: none}
  value_range: [-4, 4]
  note: aligned rows; very large tensor
