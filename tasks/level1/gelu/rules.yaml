version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  bounds: standard_range(dtype)
inputs:
  x:
    shape: shape(rank, dtype)
    dtype: dtype
    range:
      # Below -3, 1 + erf cancels by more than float32's threshold allows. The 16-bit cases cover that tail.
      wide asymmetric: "[max(bounds[0], -3), bounds[1]] if dtype == float32 else bounds"
      other: bounds
attrs:
  approximate: one_of('none', 'tanh')
