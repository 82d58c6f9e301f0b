version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
inputs:
  x:
    shape: shape(rank, dtype)
    dtype: dtype
