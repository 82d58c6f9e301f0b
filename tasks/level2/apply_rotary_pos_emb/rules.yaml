version: 1
variables:
  # The two products cancel. Those of 16-bit values are exact in float32, so any scale is sound for them.
  # float32 keeps to values near 1, where rounding errors neither pass the threshold nor sit at the small-value bound.
  dtype: >-
    one_of(float16, bfloat16) if kind in ['small', 'wide', 'boundary']
    else one_of(float16, bfloat16, float32, float32)
  layout: one_of(0, 1)
  batch: size(1, 256)
  positions: size(2, 32768)
  heads: size(1, 64)
  features: >-
    row(dtype, 8, 256, 2) if aligned or one_of(True, False) else one_of(64, 80, 96, 32 if dtype == float32 else 128)
  dims: "[batch, positions, heads, features] if layout == 0 else [batch, heads, positions, features]"
  table: one_of([], [], [batch]) + [positions, features // 2]
inputs:
  query:
    shape: dims
    dtype: dtype
  key:
    shape: dims
    dtype: dtype
    range: {infinite nan zero: [-3, 3], other: standard_range(dtype)}
  cos:
    shape: table
    dtype: dtype
    range: [-1, 1]
  sin:
    shape: table
    dtype: dtype
    range: [-1, 1]
attrs:
  layout: layout
  rotaryMode: one_of('half', 'interleaved')
elements: [1e6, 1.5e8]
