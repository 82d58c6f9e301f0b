version: 1
variables:
  result: one_of('float16', 'bfloat16', 'float16', 'bfloat16', None)
  # The batch axes of x1 and of x2.
  batches: >-
    one_of([[], []], [[], []], [[], []], [[], []], [[], []], [[4], [4]], [[3], []], [[1], [2]], [[2, 1], [3]],
    [[2, 1, 2], [2, 1]])
  matrices: >-
    max(prod(batches[0]), prod(batches[1])) if len(batches[0]) < 2 else prod(batches[0]) * prod(batches[1])
  decode: one_of(True, False, False, False)
  m: one_of(1, 1, 3, 16) if decode else size(17, 4096)
  k: row(int8, 32, 14336, one_of(1, 32))
  n: row(float16, 16, 14336, one_of(1, 16))
  columns: one_of(n, n, n, 1)
  has_offset: one_of(True, False, False)
  has_pertoken: one_of(True, False)
  bias_kind: "'float' if kind in ['infinite', 'nan', 'zero'] else one_of('none', 'int', 'float')"
  a: "[-3, 3] if kind == 'small' else [0, 127] if kind == 'asymmetric' else [-128, 127]"
  b: "[-3, 3] if kind == 'small' else [-128, 110] if kind == 'asymmetric' else [-128, 127]"
  sum_size: sqrt(k) * (a[1] - a[0]) * (b[1] - b[0]) / 12 + k * abs((a[0] + a[1]) * (b[0] + b[1])) / 4
  out_size: >-
    largest(bfloat16 if result == 'bfloat16' else float16) / 8 if kind == 'boundary' else
    one_of(100, 2000) if kind == 'wide' else 0.01 if kind == 'small' else one_of(1, 4)
  token_size: one_of(0.01, 1) if has_pertoken and kind != 'boundary' else 1
  scale_size: digits(out_size / sum_size / token_size, 3)
  # What is added after scaling stays within 1, so float32 loses nothing that a 16-bit output shows where terms cancel.
  addend: min(out_size, 1)
inputs:
  x1:
    shape: batches[0] + [m, k]
    dtype: int8
    range: {zero: [0, 0], other: a}
  x2:
    shape: batches[1] + [k, n]
    dtype: int8
    range: b
  scale:
    shape: [columns]
    dtype: one_of(float32, bfloat16) if result == 'bfloat16' else float32
    range: ["digits(scale_size / 8, 3)", scale_size]
  offset:
    when: has_offset
    shape: [columns]
    dtype: float32
    range: [-addend / token_size, addend / token_size]
  pertoken_scale:
    when: has_pertoken
    shape: [m]
    dtype: float32
    range: [token_size / 4, token_size]
  bias:
    when: bias_kind != 'none'
    shape: [n]
    dtype: int32 if bias_kind == 'int' else one_of(float32, bfloat16 if result == 'bfloat16' else float16)
    range:
      infinite: [-inf, inf]
      nan: [nan, nan]
      other: "[-round(sum_size), round(sum_size)] if bias_kind == 'int' else [-addend, addend]"
attrs:
  output_dtype: result
budget:
- 2 * matrices * m * k * n <= 4e10
elements: [1e6, 1.2e8]
count: prod(batches[0]) * m * k + prod(batches[1]) * k * n + matrices * m * n
