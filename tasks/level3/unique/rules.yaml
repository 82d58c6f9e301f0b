version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int8, uint8, int32, int64)
inputs:
  x:
    shape: shape(one_of(1, 2, 2, 3, 4, 5), dtype)
    dtype: dtype
    range:
      # Integers are token ids, or span enough values for the set of them to differ between seeds.
      ordinary: "[0, 151935] if dtype in [int32, int64] else standard_range(dtype)"
      small: standard_range(dtype) if is_float(dtype) else [0, 40]
      other: standard_range(dtype)
attrs:
  return_inverse: one_of(True, False)
elements: [1e6, 2.5e7]
kinds: [ordinary, small, wide, asymmetric, boundary, infinite, zero]
