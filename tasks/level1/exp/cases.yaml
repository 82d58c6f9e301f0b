cases:
- operator: Exp
  case_id: 1
  input_shape: [[688, 1536]]
  dtype: [float32]
  attrs: {base: -1.0, scale: 1.0, shift: 0.0}
  value_range: [-2, 2]
  note: aligned rows; the defaults
- operator: Exp
  case_id: 2
  input_shape: [[1304, 3072]]
  dtype: [bfloat16]
  attrs: {base: 2.0, scale: 1.0, shift: 0.0}
  value_range: [-5, 5]
  note: aligned rows; base 2
- operator: Exp
  case_id: 3
  input_shape: [[4, 392, 1280]]
  dtype: [float16]
  attrs: {base: -1.0, scale: 0.75, shift: -0.5}
  value_range: [-3, 3]
  note: aligned rows; scaled and shifted
- operator: Exp
  case_id: 4
  input_shape: [[1006891]]
  dtype: [float16]
  attrs: {base: 10.0, scale: 1.25, shift: 0.25}
  value_range: [-1, 1]
  note: prime length; base 10
- operator: Exp
  case_id: 5
  input_shape: [[1361, 809]]
  dtype: [float32]
  attrs: {base: -1.0, scale: 1.0, shift: 0.0}
  value_range: [-87, 88]
  note: prime sizes; the whole domain of a float32 exponential
- operator: Exp
  case_id: 6
  input_shape: [[7, 233, 739]]
  dtype: [bfloat16]
  attrs: {base: 0.5, scale: 1.0, shift: 1.0}
  value_range: [-4, 10]
  note: prime sizes; a base below 1
- operator: Exp
  case_id: 7
  input_shape: [[2, 7, 149, 659]]
  dtype: [float32]
  attrs: {base: -1.0, scale: -0.6, shift: 3.0}
  value_range: [0, 12]
  note: prime sizes; a negative scale
- operator: Exp
  case_id: 8
  input_shape: [[3, 3, 13, 101, 127]]
  dtype: [float16]
  attrs: {base: -1.0, scale: 1.0, shift: 0.0}
  value_range: [-18, 12]
  note: prime sizes; results from subnormal to overflow
- operator: Exp
  case_id: 9
  input_shape: [[491, 4097]]
  dtype: [float32]
  attrs: {base: 3.0, scale: 150.0, shift: -0.25}
  value_range: [-0.01, 0.01]
  note: rows one off a power of two; tiny values, large scale
- operator: Exp
  case_id: 10
  input_shape: [[1056769]]
  dtype: [bfloat16]
  attrs: {base: 0.0, scale: 1.0, shift: 0.0}
  value_range: [-80, 80]
  note: length one off a tile; wide; base 0 means e
- operator: Exp
  case_id: 11
  input_shape: [[366677, 3]]
  dtype: [float32]
  attrs: {base: 1.5, scale: 0.8, shift: 2.0}
  value_range: [-20, 5]
  note: short rows; asymmetric
- operator: Exp
  case_id: 12
  input_shape: [[6, 4, 408, 256]]
  dtype: [float16]
  attrs: {base: -1.0, scale: 1.0e-04, shift: 0.5}
  value_range: [-65504, 65504]
  note: aligned rows; the whole float16 range, scaled down
- operator: Exp
  case_id: 13
  input_shape: [[5, 701, 1733]]
  dtype: [bfloat16]
  attrs: {base: -2.5, scale: 1.75, shift: -1.0}
  value_range: [-1, 3]
  note: prime sizes; any negative base means e
- operator: Exp
  case_id: 14
  input_shape: [[4, 6, 16, 16, 256]]
  dtype: [bfloat16]
  attrs: {base: 2.0, scale: 2.0e-38, shift: 0.0}
  value_range: [-3.0e+38, 3.0e+38]
  note: aligned rows; nearly the whole bfloat16 range, scaled down
- operator: Exp
  case_id: 15
  input_shape: [[5, 587, 1023]]
  dtype: [float16]
  attrs: {base: 1.0, scale: 1.0, shift: 0.5}
  value_range: [-.inf, .inf]
  note: rows one off a power of two; base 1 gives 1, and NaN for the infinities
- operator: Exp
  case_id: 16
  input_shape: [[1009, 997]]
  dtype: [float32]
  attrs: {base: -1.0, scale: 2.0, shift: 0.0}
  value_range: [-.inf, .inf]
  note: prime sizes; infinities at both ends
- operator: Exp
  case_id: 17
  input_shape: [[2, 569, 883]]
  dtype: [bfloat16]
  attrs: {base: 10.0, scale: 1.0, shift: 0.0}
  value_range: [.nan, .nan]
  note: prime sizes; half the values are NaN
- operator: Exp
  case_id: 18
  input_shape: [[491, 2049]]
  dtype: [float16]
  attrs: {base: 2.0, scale: 3.0, shift: 1.5}
  value_range: [0, 0]
  note: rows one off a power of two; all zero, so only the shift counts
- operator: Exp
  case_id: 19
  input_shape: [[4327, 6491]]
  dtype: [float32]
  attrs: {base: 2.0, scale: 1.5, shift: 0.5}
  value_range: [-6, 1]
  note: prime sizes; asymmetric, large tensor
- operator: Exp
  case_id: 20
  input_shape: [[14656, 4096]]
  dtype: [float16]
  attrs: {base: -1.0, scale: 1.0, shift: 0.0}
  value_range: [-4, 4]
  note: aligned rows; very large tensor
