version: 1
variables:
  # Only float16's largest value has a square that fits float32.
  dtype: float16 if kind == 'boundary' else one_of(float16, bfloat16, float32)
  rank: one_of(2, 3, 4) if kind == 'infinite' else one_of(1, 2, 2, 3, 3, 3, 4, 5)
  width: >-
    row(dtype, 2, 2097152) if rank == 1
    else one_of(768, 1024, 2048, 4096, 5120, 8192) if aligned else row(dtype, 2, 16384)
  # Infinities fill both ends of x, and must leave whole rows finite.
  rows: "[size(4 if kind == 'infinite' and i == 0 else 1, 1048576) for i in range(rank - 1)]"
inputs:
  x:
    shape: rows + [width]
    dtype: dtype
    # NaN in half of x would leave no row finite, so gamma holds it.
    range: {nan: [-2, 2], other: standard_range(dtype)}
  gamma:
    shape: [width]
    dtype: dtype
    range: {nan: [nan, nan], other: "one_of([0.5, 1.5], [-2, 2])"}
attrs:
  epsilon: one_of(1e-6, 1e-6, 1e-5, 1e-5, 1e-3, 1e-8, 1e-12)
require:
- kind != 'nan' or width >= 16
elements: [1e6, 1.5e8]
