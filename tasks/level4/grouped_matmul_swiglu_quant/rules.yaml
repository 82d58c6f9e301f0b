version: 1
variables:
  groups: one_of(1, 2, 4, 4, 7, 8, 8, 16)
  m: size(16, 4096)
  k: row(int8, 32, 7168, one_of(1, 32))
  n: 2 * row(float32, 16, 4096, one_of(1, 16))
  routing: one_of('even', 'uneven', 'uneven', 'idle') if groups > 1 else 'even'
  rows: >-
    [(m + g) // groups for g in range(groups)] if routing == 'even' else
    partition(m, groups, 1) if routing == 'uneven' else
    insert(partition(m, groups - 1, 1), integer(0, groups - 1), 0)
  a: "[-3, 3] if kind == 'small' else [-32, 127] if kind == 'asymmetric' else [-128, 127]"
  sum_size: sqrt(k) * max(-a[0], a[1]) * 128 / 3
  # The largest deviation of a dequantised sum. SiLU bends between about -4 and 4.
  d_size: one_of(100, 3000) if kind == 'wide' else 0.01 if kind == 'small' else one_of(2, 4, 8)
  row_scale: one_of(0.1, 0.01)
  column_scale: digits(d_size / sum_size / row_scale, 3)
inputs:
  x:
    shape: [m, k]
    dtype: int8
    range: a
  weight:
    shape: [groups, k, n]
    dtype: int8
    range: [-128, 127]
  weight_scale:
    shape: [groups, n]
    dtype: float32
    range: [column_scale / 4, column_scale]
  x_scale:
    shape: [m]
    dtype: float32
    range: [row_scale / 4, row_scale]
attrs:
  group_list: cumsum(rows)
budget:
- 2 * m * k * n <= 4e10
elements: [1e6, 2.5e8]
kinds: [ordinary, small, wide, asymmetric]
