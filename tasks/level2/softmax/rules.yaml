version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  # Rank 1 is one slice of millions. float16 cannot hold its results, and a wide range would strain float32's sum.
  rank: one_of(1, 2, 3, 4, 5) if kind == 'ordinary' and dtype != float16 else one_of(2, 2, 3, 4, 5)
  # Infinities fill both ends of x, so they would reach every slice along axis 0.
  axis: one_of(rank - 1, integer(1 if kind == 'infinite' else 0, max(rank - 2, 1 if kind == 'infinite' else 0)))
  longest_row: 2097152 if rank == 1 else 32768 if dtype == float16 or axis < rank - 1 else 262144
  free: >-
    [size(4 if kind == 'infinite' and i == 0 else 2, 8192 if i == axis else 1048576) for i in range(rank - 1)]
    + [row(dtype, 2, longest_row)]
inputs:
  x:
    # Half of the values of a NaN case are NaN, so only short slices leave finite results.
    shape: replace(free, axis, integer(2, 3)) if kind == 'nan' else free
    dtype: dtype
    # Nearer to 0, the 16-bit results of a slice would all be the same.
    range: {small: [-0.2, 0.2], other: standard_range(dtype)}
attrs:
  dim: one_of(axis, axis - rank)
elements: [1e6, 1.5e8]
