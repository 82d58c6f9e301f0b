version: 1
variables:
  # Only float16's largest value has a square that fits float32.
  dtype: float16 if kind == 'boundary' else one_of(float16, bfloat16, float32)
  dims: shape(integer(1, 5), dtype)
  betas: one_of([0.9, 0.999], [0.9, 0.999], [0.9, 0.95], [0.8, 0.99], [0.5, 0.9], [0.99, 0.99], [0.0, 0.5])
  step: 1000 if kind == 'infinite' else one_of(1, 1, 1, 2, 10, 1000)
  # Weight decay shows only with a large rate, and is the whole update where the gradient is 0.
  lr: 0.5 if kind == 'zero' else one_of(1e-4, 1e-3, 0.01, 0.1, 0.3, 0.5)
  weight_decay: 0.5 if kind == 'zero' else one_of(0.0, 0.0, 0.01, 0.1, 0.3, 0.5)
  grad_range: >-
    [-1, 1] if kind == 'infinite' else [-0.1, 0.1] if kind == 'small' and dtype == float16 else standard_range(dtype)
  # The moments are about as large as such gradients leave them, and v stays away from 0. The quotient is then below 6.
  top: 1 if kind == 'nan' else min(max(-grad_range[0], grad_range[1]), 250)
  m_top: digits(top * (1 - betas[0] ** step), 2)
  v_top: digits(top * top * (1 - betas[1] ** step), 2)
  # var is a few steps large, so that the update shows. It has one sign where float32 could not bear cancellation.
  var_range: one_of([8, 16], [-16, -8]) if dtype == float32 and lr > 1e-4 else one_of([-4, 4], [-2, 6])
inputs:
  var:
    shape: dims
    dtype: dtype
    range: "[digits(lr * bound, 2) for bound in var_range]"
  grad:
    shape: dims
    dtype: dtype
    range: grad_range
  m:
    shape: dims
    dtype: dtype
    range: {infinite: [-inf, inf], zero: [0, 0], other: [-m_top, m_top]}
  v:
    shape: dims
    dtype: dtype
    range: [v_top / 4, v_top]
attrs:
  lr: lr
  beta1: betas[0]
  beta2: betas[1]
  weight_decay: weight_decay
  # Beside small gradients, epsilon is large enough to show.
  epsilon: top / 2 if kind == 'small' else 1e-8 if kind == 'zero' else one_of(1e-8, 1e-8, 1e-6, 1e-4, 0.0)
  step: step
  maximize: one_of(False, False, True)
