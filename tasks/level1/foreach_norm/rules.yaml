version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  p: >-
    inf if kind == 'boundary' else one_of(inf, 2.0) if kind == 'nan'
    else one_of(2.0, 3.0) if kind in ['infinite', 'zero']
    else one_of(1.0, 1.0, 2.0, 2.0, 2.0, inf, -1.0, 0.5, 1.5, 2.5, 3.0, 4.0)
  # The norm of a long random member hardly depends on the draw, so a list ends with a short one.
  others: >-
    [] if kind == 'zero'
    else [shape(integer(1, 3), dtype) for i in range(one_of(0, 1, 1, 2, 3, 6))] + [[integer(1, 9)]]
  shapes: "[shape(rank, dtype)] + others"
  # Only the first member holds infinities or NaN. With p < 0, values near 0 would decide the norm alone.
  drawn: >-
    [one_of([1e4, 6e4], [-4e4, -2e4]) if p < 0
    else one_of([-3, 3], [-1, 8]) if i > 0 and kind in ['infinite', 'nan']
    else standard_range(dtype) for i in range(len(shapes))]
  # The largest magnitude whose norm fits float16.
  limits: >-
    [digits(6e4 / prod(dims) ** (1 / p), 2) if dtype == float16 and 0 < p and p < inf else inf for dims in shapes]
inputs:
  x:
    shape: shapes
    dtype: dtype
    range: >-
      [[-limits[i], limits[i]] if limits[i] < max(-drawn[i][0], drawn[i][1]) and drawn[i][1] < inf else drawn[i]
      for i in range(len(shapes))]
attrs:
  scalar: p
require:
- dtype != float16 or p != 0.5
elements: [1e6, 1e8]
