cases:
- operator: MaskedScale
  case_id: 1
  input_shape: [[688, 1536], [688, 1536]]
  dtype: [float16, uint8]
  attrs: {scale: 1.25}
  value_range: [[-2, 2], [0, 1]]
  note: aligned rows; dropout
- operator: MaskedScale
  case_id: 2
  input_shape: [[2608, 768], [2608, 768]]
  dtype: [float32, int8]
  attrs: {scale: 2.0}
  value_range: [[-1, 1], [0, 1]]
  note: aligned rows; dropout
- operator: MaskedScale
  case_id: 3
  input_shape: [[6, 392, 512], [6, 392, 512]]
  dtype: [bfloat16, bfloat16]
  attrs: {scale: 1.0}
  value_range: [[-5, 5], [0, 1]]
  note: aligned rows; a fractional mask
- operator: MaskedScale
  case_id: 4
  input_shape: [[1005937], [1005937]]
  dtype: [float32, uint8]
  attrs: {scale: 0.01}
  value_range: [[-10, 3], [0, 255]]
  note: prime length; the whole uint8 range
- operator: MaskedScale
  case_id: 5
  input_shape: [[631, 1759], [631, 1759]]
  dtype: [float16, int8]
  attrs: {scale: 0.125}
  value_range: [[-4, 4], [-128, 127]]
  note: prime sizes; the whole int8 range
- operator: MaskedScale
  case_id: 6
  input_shape: [[3, 499, 809], [3, 499, 809]]
  dtype: [bfloat16, uint8]
  attrs: {scale: -1.5}
  value_range: [[-100, 100], [0, 1]]
  note: prime sizes; a negative scale
- operator: MaskedScale
  case_id: 7
  input_shape: [[7, 3, 131, 439], [7, 3, 131, 439]]
  dtype: [float16, float32]
  attrs: {scale: 0.3}
  value_range: [[-8, 8], [-2, 2]]
  note: prime sizes; a mask wider than x
- operator: MaskedScale
  case_id: 8
  input_shape: [[7, 7, 19, 23, 67], [7, 7, 19, 23, 67]]
  dtype: [float32, float16]
  attrs: {scale: 7.0}
  value_range: [[-1000, 1000], [-1, 1]]
  note: prime sizes; a mask narrower than x
- operator: MaskedScale
  case_id: 9
  input_shape: [[587, 2047], [587, 2047]]
  dtype: [bfloat16, int8]
  attrs: {scale: 0.7}
  value_range: [[0, 50], [-3, 3]]
  note: rows one off a power of two; no negative x
- operator: MaskedScale
  case_id: 10
  input_shape: [[1056769], [1056769]]
  dtype: [float16, float16]
  attrs: {scale: 40.0}
  value_range: [[-0.05, 0.05], [0, 4]]
  note: length one off a tile; small values, large scale
- operator: MaskedScale
  case_id: 11
  input_shape: [[220009, 5], [220009, 5]]
  dtype: [float32, bfloat16]
  attrs: {scale: 1.0e-25}
  value_range: [[-1.0e+30, 1.0e+30], [0.5, 2]]
  note: short rows; huge values, tiny scale
- operator: MaskedScale
  case_id: 12
  input_shape: [[8, 4, 80, 512], [8, 4, 80, 512]]
  dtype: [float16, uint8]
  attrs: {scale: 0.25}
  value_range: [[-65504, 65504], [0, 3]]
  note: aligned rows; the whole float16 range, where x * mask alone would overflow
- operator: MaskedScale
  case_id: 13
  input_shape: [[2, 719, 2099], [2, 719, 2099]]
  dtype: [bfloat16, float16]
  attrs: {scale: 3.0}
  value_range: [[-1, 6], [-1, 2]]
  note: prime sizes; asymmetric
- operator: MaskedScale
  case_id: 14
  input_shape: [[8, 8, 12, 8, 256], [8, 8, 12, 8, 256]]
  dtype: [float32, float32]
  attrs: {scale: -0.4}
  value_range: [[-3, 3], [-3, 3]]
  note: aligned rows; both float32
- operator: MaskedScale
  case_id: 15
  input_shape: [[7, 211, 1025], [7, 211, 1025]]
  dtype: [bfloat16, float32]
  attrs: {scale: .inf}
  value_range: [[-2, 2], [-1, 1]]
  note: rows one off a power of two; an infinite scale
- operator: MaskedScale
  case_id: 16
  input_shape: [[739, 1361], [739, 1361]]
  dtype: [float32, uint8]
  attrs: {scale: 1.5}
  value_range: [[-.inf, .inf], [0, 1]]
  note: prime sizes; infinities, which a zero in the mask turns into NaN
- operator: MaskedScale
  case_id: 17
  input_shape: [[3, 431, 787], [3, 431, 787]]
  dtype: [float16, bfloat16]
  attrs: {scale: 2.5}
  value_range: [[.nan, .nan], [0, 2]]
  note: prime sizes; half the values are NaN
- operator: MaskedScale
  case_id: 18
  input_shape: [[491, 2049], [491, 2049]]
  dtype: [bfloat16, int8]
  attrs: {scale: 4.0}
  value_range: [[-7, 7], [0, 0]]
  note: rows one off a power of two; a mask of zeros
- operator: MaskedScale
  case_id: 19
  input_shape: [[3637, 2203], [3637, 2203]]
  dtype: [float32, int8]
  attrs: {scale: 1.1}
  value_range: [[-6, 2], [0, 1]]
  note: prime sizes; dropout, large tensor
- operator: MaskedScale
  case_id: 20
  input_shape: [[2736, 10240], [2736, 10240]]
  dtype: [float16, uint8]
  attrs: {scale: 1.6}
  value_range: [[-3, 3], [0, 1]]
  note: aligned rows; dropout, very large tensor
