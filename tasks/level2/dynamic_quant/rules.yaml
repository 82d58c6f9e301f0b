version: 1
variables:
  dtype: one_of(float16, bfloat16)
  rank: one_of(2, 2, 2, 3, 3, 4, 5)
  outer: "[size(1, 131072) for axis in range(rank - 1)]"
  # Half the values of a NaN case are NaN, so only very short rows can stay free of them.
  width: integer(2, 3) if kind == 'nan' else row(dtype, 32, 16384)
inputs:
  x:
    shape: outer + [width]
    dtype: dtype
budget:
- prod(outer) <= 1e6
