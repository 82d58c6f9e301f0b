version: 1
variables:
  dtype: one_of(int16, int32, int64)
  pattern: one_of('same', 'same', 'same', 'same', 'scalar', 'row', 'column', 'one axis', 'first', 'both')
  rank: integer(1, 5) if pattern in ['same', 'scalar'] else integer(2, 5)
  dims: shape(rank, dtype)
  axis: integer(0, rank - 1)
  first: dims[1:] if pattern == 'first' else [1] + dims[1:] if pattern == 'both' else dims
  second: >-
    [1] if pattern == 'scalar' else dims[-1:] if pattern == 'row'
    else dims[:-1] + [1] if pattern in ['column', 'both']
    else replace([1 for each in dims], axis, dims[axis]) if pattern == 'one axis' else dims
  # The most negative int32 and int64 have no absolute value.
  whole: "[smallest(dtype) if dtype == int16 else -largest(dtype), largest(dtype)]"
  # Too large for float32 in int32, and for int32 in int64.
  wide: 30000 if dtype == int16 else 2 ** 26 if dtype == int32 else 2 ** 36
  bounds: >-
    whole if kind in ['boundary', 'zero'] else [-wide, wide] if kind == 'wide'
    else one_of([-100, 100], [-1000, 1000], [-10000, 10000]) if kind == 'ordinary' else standard_range(dtype)
inputs:
  x1:
    shape: first
    dtype: dtype
    range: bounds
  x2:
    shape: second
    dtype: dtype
    # A single value is one with many divisors, or nearly every result would be 1.
    range: "[0, 0] if kind == 'zero' else [-5040, -5040] if pattern == 'scalar' else bounds"
count: prod(dims)
# An element takes tens of divisions.
elements: [1e6, 4e7]
kinds: [ordinary, small, wide, asymmetric, boundary, zero]
