version: 1
variables:
  # Half the values of a NaN case are NaN, so only the smallest matrices can stay free of them.
  n: 2 if kind == 'nan' else one_of(4, 4, 4, 4, 4, 4, 4, 4, 2, 3, 5, 6, 7, 8, 12, 13, 16)
  batch: size(1, 2097152)
  steps: one_of(20, 20, 20, 20, 20, 1, 2, 5, 40)
inputs:
  comb:
    shape: [batch, n, n]
    dtype: float32
    # Closer values would give 1 / n everywhere, within the threshold.
    range: {small: [-0.1, 0.1], other: standard_range(float32)}
attrs:
  iter_step: steps
  eps: one_of(1e-6, 1e-6, 1e-6, 1e-8, 1e-7, 1e-3)
budget:
- batch * n * n * steps <= 1e8
elements: [1e6, 8e6]
