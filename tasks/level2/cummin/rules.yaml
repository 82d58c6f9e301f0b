version: 1
variables:
  dtype: one_of(float16, bfloat16, float32, int32)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  dims: shape(rank, dtype)
  dim: one_of(-1, integer(0, rank - 1), integer(-rank, rank - 1))
inputs:
  input:
    shape: dims
    dtype: dtype
attrs:
  dim: dim
require:
- dims[dim] >= 3
elements: [1e6, 1e8]
