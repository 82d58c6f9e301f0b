version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  # A base of 1 gives a constant, so it goes with NaN, whose places still depend on x.
  base: 1.0 if kind == 'nan' else one_of(-1.0, -1.0, -1.0, 0.0, -2.5, 0.5, 1.5, 2.0, 10.0)
  bounds: standard_range(dtype)
  # For small, wide and boundary values, the scale brings the largest natural exponent to this.
  reach: 2 if kind == 'small' else 12 if dtype == float16 else 85
  slope: abs(log(base)) if base > 0 else 1
  scale: >-
    digits(one_of(1, 1, -1) * reach / slope / bounds[1], 2) if kind in ['small', 'wide', 'boundary']
    else one_of(1.0, 1.0, 1.0, 0.5, 1.25, 2.0, -0.6)
inputs:
  x:
    shape: shape(rank, dtype)
    dtype: dtype
    range: bounds
attrs:
  base: base
  scale: scale
  shift: one_of(0.0, 0.0, 0.0, 0.25, 1.0, -0.5, -1.5)
