cases:
- operator: ForeachNorm
  case_id: 1
  input_shape: [[[768, 1536], [16, 8]]]
  dtype: [float32]
  attrs: {scalar: 2.0}
  value_range: [[[-1, 1], [-3, 3]]]
  note: the Euclidean norm
- operator: ForeachNorm
  case_id: 2
  input_shape: [[[2560, 1024], [1280, 1024], [5]]]
  dtype: [float16]
  attrs: {scalar: 2.0}
  value_range: [[[-2, 2], [0, 1], [-9, 9]]]
  note: aligned members
- operator: ForeachNorm
  case_id: 3
  input_shape: [[[4, 384, 1280], [3]]]
  dtype: [bfloat16]
  attrs: {scalar: 2.0}
  value_range: [[[-10, 10], [-1, 40]]]
  note: aligned and tiny members
- operator: ForeachNorm
  case_id: 4
  input_shape: [[[1000033], [61]]]
  dtype: [float32]
  attrs: {scalar: 1.0}
  value_range: [[[-5, 5], [-2, 7]]]
  note: prime lengths
- operator: ForeachNorm
  case_id: 5
  input_shape: [[[919, 1201], [3, 3]]]
  dtype: [float16]
  attrs: {scalar: 1.0}
  value_range: [[[-0.05, 0.05], [-100, 100]]]
  note: a sum that float16 only just holds
- operator: ForeachNorm
  case_id: 6
  input_shape: [[[5, 223, 1087], [257, 31], [2]]]
  dtype: [bfloat16]
  attrs: {scalar: 1.0}
  value_range: [[[-3, 1], [0, 200], [-50, 50]]]
  note: asymmetric
- operator: ForeachNorm
  case_id: 7
  input_shape: [[[3, 5, 281, 311], [127], [2, 3]]]
  dtype: [float32]
  attrs: {scalar: .inf}
  value_range: [[[-90, 7], [-1, 1000], [-4, 4]]]
  note: the largest magnitude, of either sign
- operator: ForeachNorm
  case_id: 8
  input_shape: [[[2, 3, 11, 139, 163], [4], [1]]]
  dtype: [float16]
  attrs: {scalar: .inf}
  value_range: [[[-65504, 65504], [-300, 300], [1, 60]]]
  note: the whole float16 range; a member of one element
- operator: ForeachNorm
  case_id: 9
  input_shape: [[[1021, 2047], [3]]]
  dtype: [bfloat16]
  attrs: {scalar: .inf}
  value_range: [[[-3.0e+38, 3.0e+38], [-80, 2]]]
  note: nearly the whole bfloat16 range
- operator: ForeachNorm
  case_id: 10
  input_shape: [[[1056769], [7, 5]]]
  dtype: [float32]
  attrs: {scalar: 3.0}
  value_range: [[[-4, 2], [-20, 20]]]
  note: an odd power of negative values
- operator: ForeachNorm
  case_id: 11
  input_shape: [[[157147, 7], [6]]]
  dtype: [float16]
  attrs: {scalar: 1.5}
  value_range: [[[-0.5, 0.5], [-30, 30]]]
  note: a fractional power; short rows
- operator: ForeachNorm
  case_id: 12
  input_shape: [[[2, 6, 168, 1280], [2, 2]]]
  dtype: [bfloat16]
  attrs: {scalar: 4.0}
  value_range: [[[-100, 100], [-10, 60]]]
  note: a high power; wide
- operator: ForeachNorm
  case_id: 13
  input_shape:
  - [[1009, 997], [512, 1024], [3, 331, 337], [100003], [2, 3, 5, 7, 11], [63, 65], [1], [4093, 257]]
  dtype: [float32]
  attrs: {scalar: 2.0}
  value_range:
  - [[-1, 1], [-0.01, 0.01], [0, 50], [-7, -2], [-1000, 1000], [-2, 2], [1, 9], [-1, 3]]
  note: eight members of every rank
- operator: ForeachNorm
  case_id: 14
  input_shape: [[[1103, 1009], [17]]]
  dtype: [float32]
  attrs: {scalar: -1.0}
  value_range: [[[100000.0, 400000.0], [-90, -10]]]
  note: a negative power, on values far from zero
- operator: ForeachNorm
  case_id: 15
  input_shape: [[[3, 509, 1023], [5]]]
  dtype: [float16]
  attrs: {scalar: 2.5}
  value_range: [[[-0.004, 0.004], [-6, 6]]]
  note: values whose powers vanish in float16
- operator: ForeachNorm
  case_id: 16
  input_shape: [[[977, 1031], [211, 307], [11]]]
  dtype: [float32]
  attrs: {scalar: 2.0}
  value_range: [[[-.inf, .inf], [-3, 3], [-8, 8]]]
  note: infinities in one member only
- operator: ForeachNorm
  case_id: 17
  input_shape: [[[7, 233, 617], [1013], [2]]]
  dtype: [bfloat16]
  attrs: {scalar: .inf}
  value_range: [[[.nan, .nan], [-5, 2], [-70, 70]]]
  note: NaN in one member only
- operator: ForeachNorm
  case_id: 18
  input_shape: [[[499, 2049]]]
  dtype: [float16]
  attrs: {scalar: 3.0}
  value_range: [[[0, 0]]]
  note: one member, all zero
- operator: ForeachNorm
  case_id: 19
  input_shape: [[[4099, 4603], [2053, 2477], [13]]]
  dtype: [float32]
  attrs: {scalar: 0.5}
  value_range: [[[0, 2], [-1, 0.5], [-5, 5]]]
  note: a power below 1; large tensors
- operator: ForeachNorm
  case_id: 20
  input_shape: [[[7168, 8192], [3072, 2048], [4]]]
  dtype: [bfloat16]
  attrs: {scalar: 2.0}
  value_range: [[[-1, 1], [-2, 6], [-25, 25]]]
  note: a very large tensor
