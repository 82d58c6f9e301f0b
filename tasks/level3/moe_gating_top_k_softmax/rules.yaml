version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  # The expert counts of published models, or any other.
  experts: one_of(4, 8, 16, 60, 64, 160, 256, 384) if one_of(True, False) else row(dtype, 5, 1024)
  rows: "[size(8, 1048576)] if one_of(True, True, False) else [size(2, 64), size(4, 16384)]"
inputs:
  x:
    shape: rows + [experts]
    dtype: dtype
    # A span of at most 64 keeps every probability a normal float32, so that none ties by underflow.
    range:
      small: one_of([-0.1, 0.1], [-0.01, 0.01])
      wide: one_of([-10, 10], [-30, 30])
      # These overflow or vanish unless the maximum is subtracted.
      asymmetric: one_of([-1, 8], [90, 120], [-150, -110])
      other: standard_range(dtype)
  finished:
    when: one_of(True, False)
    shape: rows
    dtype: bool
    range: [0, 1]
attrs:
  # At the dtype's limits only the best probability is above 0.
  k: 1 if kind == 'boundary' else min(one_of(1, 2, 2, 4, 6, 8, 8, 16, 32, 128), experts // 2)
elements: [1e6, 3e7]
kinds: [ordinary, small, wide, asymmetric, boundary, infinite, zero]
