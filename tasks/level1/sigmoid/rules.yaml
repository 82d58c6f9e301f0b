version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
inputs:
  x:
    shape: shape(rank, dtype)
    dtype: dtype
    # Nearer to 0, the 16-bit results would all be about 0.5.
    range: {small: [-0.25, 0.25], other: standard_range(dtype)}
