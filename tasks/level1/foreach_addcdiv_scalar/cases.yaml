cases:
- operator: ForeachAddcdivScalar
  case_id: 1
  input_shape:
  - [[384, 1024], [256, 256]]
  - [[384, 1024], [256, 256]]
  - [[384, 1024], [256, 256]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 0.5}
  value_range:
  - [[1, 3], [-9, -4]]
  - [[0, 2], [-2, 2]]
  - [[0.5, 2], [1, 4]]
  note: aligned members
- operator: ForeachAddcdivScalar
  case_id: 2
  input_shape:
  - [[1024, 768], [512, 1280]]
  - [[1024, 768], [512, 1280]]
  - [[1024, 768], [512, 1280]]
  dtype: [float16, float16, float16]
  attrs: {scalar: -0.1}
  value_range:
  - [[-1, 1], [-3, 3]]
  - [[-4, 4], [0, 8]]
  - [[0.5, 2], [1, 3]]
  note: an optimiser step
- operator: ForeachAddcdivScalar
  case_id: 3
  input_shape:
  - [[4, 96, 1536]]
  - [[4, 96, 1536]]
  - [[4, 96, 1536]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 1.0}
  value_range:
  - [[-2, 2]]
  - [[-2, 2]]
  - [[0.5, 2]]
  note: one aligned member
- operator: ForeachAddcdivScalar
  case_id: 4
  input_shape:
  - [[350003], [1009]]
  - [[350003], [1009]]
  - [[350003], [1009]]
  dtype: [float32, float32, float32]
  attrs: {scalar: -2.0}
  value_range:
  - [[-5, -1], [20, 30]]
  - [[0, 3], [-4, 4]]
  - [[0.5, 2], [-3, -1]]
  note: prime lengths; a negative divisor
- operator: ForeachAddcdivScalar
  case_id: 5
  input_shape:
  - [[601, 613], [3, 5]]
  - [[601, 613], [3, 5]]
  - [[601, 613], [3, 5]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.5}
  value_range:
  - [[-6, 2], [-1, 1]]
  - [[-3, 3], [-1, 1]]
  - [[-4, -0.5], [0.5, 2]]
  note: prime sizes and a tiny member
- operator: ForeachAddcdivScalar
  case_id: 6
  input_shape:
  - [[3, 211, 587], [97, 101]]
  - [[3, 211, 587], [97, 101]]
  - [[3, 211, 587], [97, 101]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: -0.75}
  value_range:
  - [[-10, 10], [0, 1]]
  - [[-20, 5], [-1, 1]]
  - [[2, 9], [0.25, 1]]
  note: asymmetric
- operator: ForeachAddcdivScalar
  case_id: 7
  input_shape:
  - [[3, 5, 151, 157], [127, 33]]
  - [[3, 5, 151, 157], [127, 33]]
  - [[3, 5, 151, 157], [127, 33]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 0.001}
  value_range:
  - [[0.5, 2], [-0.4, -0.2]]
  - [[-100, 100], [-50, 50]]
  - [[0.5, 10], [1, 2]]
  note: a small step
- operator: ForeachAddcdivScalar
  case_id: 8
  input_shape:
  - [[2, 3, 11, 71, 79], [5, 7, 9]]
  - [[2, 3, 11, 71, 79], [5, 7, 9]]
  - [[2, 3, 11, 71, 79], [5, 7, 9]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 2.0}
  value_range:
  - [[-0.02, 0.02], [-0.1, 0.1]]
  - [[-0.01, 0.01], [-0.1, 0.1]]
  - [[0.5, 2], [1, 2]]
  note: small values
- operator: ForeachAddcdivScalar
  case_id: 9
  input_shape:
  - [[509, 1025], [255, 127]]
  - [[509, 1025], [255, 127]]
  - [[509, 1025], [255, 127]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 3.0}
  value_range:
  - [[-1000, 1000], [-50, 50]]
  - [[-5, 5], [-1000, 1000]]
  - [[0.01, 0.1], [30, 90]]
  note: small and large divisors
- operator: ForeachAddcdivScalar
  case_id: 10
  input_shape:
  - [[401407]]
  - [[401407]]
  - [[401407]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 4.0}
  value_range:
  - [[1.0e+29, 1.0e+30]]
  - [[0, 1.0e+20]]
  - [[1.0e-10, 1.0e-09]]
  note: huge quotients; length one off a tile
- operator: ForeachAddcdivScalar
  case_id: 11
  input_shape:
  - [[50021, 7], [1]]
  - [[50021, 7], [1]]
  - [[50021, 7], [1]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 0.25}
  value_range:
  - [[-1, 1], [1, 2]]
  - [[-8, 8], [3, 9]]
  - [[1, 2], [0.5, 2]]
  note: short rows and a member of one element
- operator: ForeachAddcdivScalar
  case_id: 12
  input_shape:
  - [[2, 4, 64, 1024], [128, 512]]
  - [[2, 4, 64, 1024], [128, 512]]
  - [[2, 4, 64, 1024], [128, 512]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 0.125}
  value_range:
  - [[0, 30000], [-65504, -30000]]
  - [[0, 65504], [0, 60000]]
  - [[0.25, 1], [0.5, 1]]
  note: up to the largest float16, where the quotient alone would overflow
- operator: ForeachAddcdivScalar
  case_id: 13
  input_shape:
  - [[307, 311], [256, 512], [3, 101, 103], [65537], [2, 3, 5, 7, 11], [63, 65], [1], [1021, 257]]
  - [[307, 311], [256, 512], [3, 101, 103], [65537], [2, 3, 5, 7, 11], [63, 65], [1], [1021, 257]]
  - [[307, 311], [256, 512], [3, 101, 103], [65537], [2, 3, 5, 7, 11], [63, 65], [1], [1021, 257]]
  dtype: [float32, float32, float32]
  attrs: {scalar: -1.25}
  value_range:
  - [[4, 8], [-2, -1], [0, 1], [10, 20], [1, 2], [-70, -30], [2, 3], [100, 200]]
  - [[-1, 1], [0, 5], [-6, 0], [-3, 3], [0, 9], [-8, 8], [-4, -1], [-20, 20]]
  - [[0.5, 2], [1, 3], [0.5, 2], [-2, -1], [-5, -2], [0.5, 2], [0.5, 2], [0.5, 2]]
  note: eight members of every rank
- operator: ForeachAddcdivScalar
  case_id: 14
  input_shape:
  - [[2, 2, 12, 32, 256]]
  - [[2, 2, 12, 32, 256]]
  - [[2, 2, 12, 32, 256]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: -1.0}
  value_range:
  - [[1.0e+37, 1.5e+38]]
  - [[-1.5e+38, 0]]
  - [[1, 4]]
  note: near the largest bfloat16
- operator: ForeachAddcdivScalar
  case_id: 15
  input_shape:
  - [[3, 257, 511], [211, 223], [89, 97]]
  - [[3, 257, 511], [211, 223], [89, 97]]
  - [[3, 257, 511], [211, 223], [89, 97]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 1.0}
  value_range:
  - [[-2, 2], [-2, 2], [-2, 2]]
  - [[1, 3], [-3, -1], [-2, 2]]
  - [[0, 0], [0, 0], [0.5, 2]]
  note: division by zero in two members
- operator: ForeachAddcdivScalar
  case_id: 16
  input_shape:
  - [[577, 593], [127, 131], [61, 67]]
  - [[577, 593], [127, 131], [61, 67]]
  - [[577, 593], [127, 131], [61, 67]]
  dtype: [float32, float32, float32]
  attrs: {scalar: 0.5}
  value_range:
  - [[-.inf, .inf], [2, 4], [-3, -1]]
  - [[8, 16], [-.inf, .inf], [1, 2]]
  - [[0.5, 2], [1, 2], [0, 0]]
  note: infinities in x1, in x2 and from the division
- operator: ForeachAddcdivScalar
  case_id: 17
  input_shape:
  - [[5, 241, 283], [113, 109]]
  - [[5, 241, 283], [113, 109]]
  - [[5, 241, 283], [113, 109]]
  dtype: [bfloat16, bfloat16, bfloat16]
  attrs: {scalar: 2.0}
  value_range:
  - [[-1, 1], [-4, 4]]
  - [[.nan, .nan], [-2, 2]]
  - [[0.5, 2], [1, 3]]
  note: NaN in one member only
- operator: ForeachAddcdivScalar
  case_id: 18
  input_shape:
  - [[353, 1023], [29, 31]]
  - [[353, 1023], [29, 31]]
  - [[353, 1023], [29, 31]]
  dtype: [float16, float16, float16]
  attrs: {scalar: .inf}
  value_range:
  - [[-5, 5], [-1, 1]]
  - [[-2, 2], [0, 0]]
  - [[0.5, 2], [0.5, 2]]
  note: an infinite scalar, times zero in one member
- operator: ForeachAddcdivScalar
  case_id: 19
  input_shape:
  - [[2003, 2411], [1201, 1511]]
  - [[2003, 2411], [1201, 1511]]
  - [[2003, 2411], [1201, 1511]]
  dtype: [float32, float32, float32]
  attrs: {scalar: -0.01}
  value_range:
  - [[1, 2], [-3, -0.5]]
  - [[-10, 10], [0, 20]]
  - [[0.5, 2], [1, 5]]
  note: large tensors
- operator: ForeachAddcdivScalar
  case_id: 20
  input_shape:
  - [[4096, 5120], [1536, 1024]]
  - [[4096, 5120], [1536, 1024]]
  - [[4096, 5120], [1536, 1024]]
  dtype: [float16, float16, float16]
  attrs: {scalar: 0.3}
  value_range:
  - [[-2, 2], [0, 4]]
  - [[-3, 3], [-1, 1]]
  - [[0.5, 2], [1, 2]]
  note: a very large tensor
