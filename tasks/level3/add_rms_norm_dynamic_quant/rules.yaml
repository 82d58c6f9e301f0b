version: 1
variables:
  dtype: one_of(float16, bfloat16)
  rank: one_of(2, 2, 2, 2, 3, 3, 4, 5)
  outer: "[size(1, 131072) for axis in range(rank - 1)]"
  # Half the values of a NaN case are NaN, so only very short rows can stay free of them.
  width: integer(2, 3) if kind == 'nan' else row(dtype, 32, 16384)
  # A row's sum of squares must fit float32.
  values: "[-1e16, 1e16] if kind == 'boundary' and dtype == bfloat16 else standard_range(dtype)"
inputs:
  x1:
    shape: outer + [width]
    dtype: dtype
    range: values
  x2:
    shape: outer + [width]
    dtype: dtype
    range: {infinite nan: [-1, 1], other: values}
  gamma:
    shape: [width]
    dtype: dtype
    range: one_of([-1, 1], [0.5, 1.5], [-4, 2])
attrs:
  epsilon: one_of(1e-6, 1e-6, 1e-5, 1e-3)
budget:
- prod(outer) <= 5e5
elements: [1e6, 1.5e8]
