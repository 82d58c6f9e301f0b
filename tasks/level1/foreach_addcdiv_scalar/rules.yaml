version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  rank: integer(1, 5)
  members: one_of(1, 2, 2, 3, 4, 5, 8)
  shapes: "[shape(rank, dtype)] + [shape(integer(1, 3), dtype) for i in range(members - 1)]"
  bounds: standard_range(dtype)
  top: 1 if kind in ['infinite', 'nan', 'zero'] else min(max(-bounds[0], bounds[1]), largest(dtype) / 8)
  # The scaled quotient is at most 2 * top. Where cancelling against it would leave only rounding error, x1 is larger.
  is_apart: dtype == float32 or kind in ['wide', 'boundary']
  addends: >-
    [one_of([digits(3 * top, 2), digits(6 * top, 2)], [digits(-6 * top, 2), digits(-3 * top, 2)]) if is_apart
    else [-top, top] for i in range(members)]
  # At the boundary the quotient passes float16's limit, and the scalar brings it back.
  least_divisor: 0.0625 if kind == 'boundary' and dtype == float16 else 1
inputs:
  x1:
    shape: shapes
    dtype: dtype
    range: addends
  x2:
    shape: shapes
    dtype: dtype
    range: {boundary: ["-digits(top, 2)", "digits(top, 2)"], other: bounds}
  x3:
    shape: shapes
    dtype: dtype
    range: >-
      [one_of([least_divisor, 3 * least_divisor], [-2 * least_divisor, -least_divisor]) for i in range(members)]
attrs:
  scalar: least_divisor * one_of(1.0, 1.0, 0.7, 1.5, 2.0, -1.0, -1.3)
elements: [1e6, 1.5e8]
