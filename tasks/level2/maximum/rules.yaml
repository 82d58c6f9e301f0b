version: 1
variables:
  is_special: kind in ['infinite', 'nan']
  dtype: one_of(float16, bfloat16, float32) if is_special else one_of(float16, bfloat16, float32, int8, int32, int64)
  pattern: >-
    'same' if is_special
    else one_of('same', 'same', 'same', 'same', 'scalar', 'row', 'column', 'one axis', 'first', 'both')
  rank: integer(1, 5) if pattern in ['same', 'scalar'] else integer(2, 5)
  dims: shape(rank, dtype)
  axis: integer(0, rank - 1)
  first: dims[1:] if pattern == 'first' else [1] + dims[1:] if pattern == 'both' else dims
  second: >-
    [1] if pattern == 'scalar' else dims[-1:] if pattern == 'row'
    else dims[:-1] + [1] if pattern in ['column', 'both']
    else replace([1 for each in dims], axis, dims[axis]) if pattern == 'one axis' else dims
  # The inputs share a range, so that each is often the larger. Most integers do not fit a narrower type.
  bounds: >-
    [-1, 1] if is_special else [-100, 100] if kind == 'zero'
    else [-(largest(dtype) // 3), largest(dtype) // 3] if kind in ['ordinary', 'wide'] and dtype in [int32, int64]
    else standard_range(dtype)
  # A single value comes from the middle, or it could win everywhere or nowhere.
  quarters: "[digits(bound / 4, 2) if is_float(dtype) else bound // 4 for bound in bounds]"
  middle: "[3 * quarters[0] + quarters[1], quarters[0] + 3 * quarters[1]]"
  special_input: one_of(1, 2) if is_special else 2 if kind == 'zero' else 0
inputs:
  x1:
    shape: first
    dtype: dtype
    range: standard_range(dtype) if special_input == 1 else bounds
  x2:
    shape: second
    dtype: dtype
    range: standard_range(dtype) if special_input == 2 else middle if pattern == 'scalar' else bounds
count: 2 * prod(dims)
