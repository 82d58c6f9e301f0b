version: 1
variables:
  special: kind in ['infinite', 'nan']
  dtype: one_of(float16, bfloat16) if special else one_of(float16, bfloat16, float32)
  groups: one_of(1, 2, 4, 4, 7, 8, 8, 16, 32)
  m: size(max(groups, 16), 8192)
  k: row(dtype, 32, 7168, one_of(1, 16))
  n: row(dtype, 16, 4096, one_of(1, 16))
  routing: one_of('even', 'uneven', 'uneven', 'idle') if groups > 1 else 'even'
  rows: >-
    [(m + g) // groups for g in range(groups)] if routing == 'even' else
    partition(m, groups, 1) if routing == 'uneven' else
    insert(partition(m, groups - 1, 1), integer(0, groups - 1), 0)
  transposed: one_of(False, True)
  # Sums that cancel are safe only in a 16-bit output of modest size. Elsewhere both factors lean to one side, just
  # enough to keep every sum 8 deviations from zero.
  centred: dtype != float32 and kind not in ['wide', 'asymmetric', 'boundary']
  lean: 0 if centred else sqrt(43 / k + 2.7 / sqrt(k))
  sign: one_of(1, -1)
  x_size: >-
    largest(dtype) / (1 + lean) if kind == 'boundary' else one_of(30, 100) if kind == 'wide' else
    one_of(0.1, 0.01) if kind == 'small' else 1 if special else one_of(1, 2, 3)
  y_size: >-
    largest(dtype) / 4 if kind == 'boundary' else one_of(100, 3000) if kind == 'wide' else
    0.002 if kind == 'small' else 0.25 if centred else 2
  w_size: y_size / x_size / (sqrt(k) / 3 if centred else k * lean * lean)
inputs:
  x:
    shape: [m, k]
    dtype: dtype
    range:
      infinite: [-inf, inf]
      zero: [0, 0]
      other: ["digits((lean - 1) * x_size, 3)", "digits((lean + 1) * x_size * (0.99 if kind == 'boundary' else 1), 3)"]
  weight:
    shape: "[groups, n, k] if transposed else [groups, k, n]"
    dtype: dtype
    range:
      # Positive weights carry a row of infinities through as infinities.
      infinite: ["digits(w_size / 16, 3)", "digits(w_size, 3)"]
      other: ["digits((sign * lean - 1) * w_size, 3)", "digits((sign * lean + 1) * w_size, 3)"]
  bias:
    when: kind in ['nan', 'zero'] or one_of(True, True, False)
    shape: [groups, n]
    dtype: float32 if dtype == bfloat16 else dtype
    range: {nan: [nan, nan], other: ["digits(-y_size / 5, 3)", "digits(y_size / 5, 3)"]}
attrs:
  group_list: cumsum(rows)
  split_item: one_of(0, 1, 2, 3)
  transpose_weight: transposed
budget:
- 2 * m * k * n <= 4e10
elements: [1e6, 1.5e8]
count: m * k + groups * k * n + m * n
