version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  axis: one_of(rank - 1, integer(0, rank - 1))
  # Rows of a few elements need another kernel than long ones.
  is_narrow: rank > 1 and axis == rank - 1 and not aligned and one_of(True, False, False)
  halves: shape(rank - 1, dtype) + [integer(1, 15)] if is_narrow else shape(rank, dtype)
  # The result is about the square of the input, so this takes it just past the dtype's limit.
  limit: digits(1.1 * sqrt(largest(dtype)), 2)
inputs:
  input:
    shape: replace(halves, axis, 2 * halves[axis])
    dtype: dtype
    range: {boundary: [-limit, limit], other: standard_range(dtype)}
attrs:
  dim: one_of(axis, axis - rank)
