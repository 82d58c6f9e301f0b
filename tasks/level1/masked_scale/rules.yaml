version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  mask_dtype: one_of(int8, uint8, float16, bfloat16, float32)
  dims: shape(rank, dtype)
  numeric_mask: "[-2, 2] if is_float(mask_dtype) else [smallest(mask_dtype), largest(mask_dtype)]"
  # At the boundary x * mask may pass float16's limit, but not float32's.
  mask_range: >-
    [0, 3 if dtype == float16 else 1] if kind == 'boundary' else one_of([0, 1], numeric_mask)
  gain: one_of(1.0, 1.0, 0.5, 1.25, 2.0, 10.0, -1.5)
inputs:
  x:
    shape: dims
    dtype: dtype
  mask:
    shape: dims
    dtype: mask_dtype
    range: mask_range
attrs:
  scale: >-
    0.25 if kind == 'boundary' else one_of(inf, 1.5) if kind == 'infinite' else digits(gain / mask_range[1], 3)
