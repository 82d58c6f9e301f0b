version: 1
variables:
  dtype: one_of(float16, bfloat16)
  m: one_of(1, 1, 2, 4, 7, 8, 16) if one_of(True, False) else size(17, 512)
  k: row(dtype, 128, 16384, one_of(1, 32))
  n: row(int8, 32, 14336, one_of(1, 32))
  scale_shape: one_of([n], [n], [n], [1, n], [1])
  # Rounded weights make sums that cancel inexact. Unless the output is too small for that to count, both factors lean
  # to one side, just enough to keep every sum 8 deviations from zero. The offset and the bias lean the same way.
  lean: 0 if kind == 'small' else sqrt(43 / k + 2.7 / sqrt(k))
  w_sign: one_of(1, -1)
  y_sign: one_of(1, -1)
  x_size: >-
    one_of(10, 30) if kind == 'wide' else 0.0005 if kind == 'small' else 0.1 if kind == 'asymmetric' else one_of(0.5, 1)
  y_size: 10000 if kind == 'wide' else 0.0005 if kind == 'small' else one_of(16, 64)
  w_size: 127 / (1 + lean)
  scale: digits(y_size / x_size / w_size / (sqrt(k) / 3 if kind == 'small' else k * lean * lean), 3)
  x_lean: w_sign * y_sign * lean
inputs:
  x:
    shape: [m, k]
    dtype: dtype
    range: {zero: [0, 0], other: ["digits((x_lean - 1) * x_size, 3)", "digits((x_lean + 1) * x_size, 3)"]}
  weight:
    shape: [k, n]
    dtype: int8
    range: "[round((lean - 1) * w_size), 127] if w_sign > 0 else [-128, round((1 - lean) * w_size)]"
  antiquantScale:
    shape: scale_shape
    dtype: dtype
    range: [scale / 4, scale]
  antiquantOffset:
    when: one_of(True, True, False)
    shape: scale_shape
    dtype: dtype
    range: {asymmetric: "sorted([0, 60 * w_sign])", small: [-8, 8], other: "sorted([-w_sign, 8 * w_sign])"}
  bias:
    when: kind in ['infinite', 'nan', 'zero'] or one_of(True, True, False)
    shape: [n]
    dtype: float32 if dtype == bfloat16 else float16
    range: {infinite: [-inf, inf], nan: [nan, nan], other: "sorted([0, y_sign * y_size / 4])"}
budget:
- 2 * m * k * n <= 3e10
elements: [1e6, 2e8]
kinds: [ordinary, small, wide, asymmetric, infinite, nan, zero]
