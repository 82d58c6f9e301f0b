version: 1
variables:
  # Only float16's largest value has a square that fits float32.
  dtype: float16 if kind == 'boundary' else one_of(float16, bfloat16, float32)
  rank: one_of(2, 3, 4, 4, 4, 5)
  groups: one_of(1, 2, 3, 8, 16, 32, 32)
  # Infinities fill both ends of x, and must leave whole samples finite.
  batch: size(8, 65536) if rank == 2 else size(4 if kind == 'infinite' else 1, 64)
  channels: >-
    row(dtype, 16 * groups, 16384, groups) if rank == 2
    else groups if groups >= 16 and one_of(True, False, False) else size(groups * ceil(8 / groups), 1280, groups)
  trailing: >-
    [] if rank == 2 else [size(2, 512) for i in range(rank - 3)] + [row(dtype, 16, 65536 if rank == 3 else 1024)]
  # NaN in half of x would leave no group finite, so beta holds it.
  bounds: "[-2, 2] if kind == 'nan' else standard_range(dtype)"
inputs:
  x:
    shape: "[batch, channels] + trailing"
    dtype: dtype
    range: bounds
  # The two terms cancel. Near 1, their rounding errors neither pass the threshold nor sit at the small-value bound.
  gamma:
    shape: [channels]
    dtype: dtype
    range: one_of([0.5, 1.5], [0.5, 1.5], [-1.5, -0.5])
  beta:
    shape: [channels]
    dtype: dtype
    range: {nan: [nan, nan], other: [-1.5, 1.5]}
attrs:
  num_groups: groups
  # For small values it is about their variance, so that both show in the result.
  epsilon: digits(bounds[1] ** 2 / 3, 1) if kind == 'small' else one_of(1e-5, 1e-5, 1e-6, 1e-8, 1e-4, 1e-3)
elements: [1e6, 1e8]
