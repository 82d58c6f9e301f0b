version: 1
variables:
  dtype: one_of(float16, bfloat16, float32)
  mode: one_of(0, 0, 1, 2, 3)
  has_scales: one_of(True, True, True, True, False)
  has_bias: one_of(True, True, False)
  skips: one_of(0, 1, 2, 2)
  # With many terms, NaN or an infinity would reach every sum.
  k: 1 if not has_scales or kind == 'nan' else 2 if kind == 'infinite' else one_of(1, 2, 4, 6, 8, 16)
  experts: max(k, one_of(8, 16, 60, 64))
  tokens: size(16, 32768)
  hidden: row(dtype, 32, 8192)
  capacity: ceil(tokens * k / experts * one_of(0.75, 1, 1.25, 2))
  row_dims: "[experts, capacity] if mode in [1, 3] else [tokens * k]"

  # Terms of both signs cancel, which only 16-bit results of modest size can bear. The others have one sign.
  reach: >-
    one_of(0.1, 0.01) if kind == 'small' else
    one_of(10, 100, 1000) if kind == 'wide' else
    digits(largest(dtype) / 7, 2) if kind == 'boundary' else
    one_of(1, 2, 3)
  values: >-
    [0, 0] if kind == 'zero' else
    one_of([0, reach], [-reach, 0]) if dtype == float32 or reach > 3 else
    [-reach / 4, reach] if kind == 'asymmetric' else
    [-reach, reach]
inputs:
  expanded_permuted_rows:
    shape: row_dims + [hidden]
    dtype: dtype
    range: {infinite nan: standard_range(dtype), other: values}
  expanded_src_to_dst_row:
    shape: [tokens * k]
    dtype: int32
    range: [0, prod(row_dims) - 1]
  skip1:
    when: skips >= 1
    shape: [tokens, hidden]
    dtype: dtype
    range: values
  skip2:
    when: skips == 2
    shape: [tokens, hidden]
    dtype: dtype
    range: values
  bias:
    when: has_bias
    shape: [experts, hidden]
    dtype: dtype
    range: values
  scales:
    when: has_scales
    shape: [tokens, k]
    dtype: one_of(dtype, dtype, float32)
    range: [0, "digits(min(1, 2 / k), 2)"]
  expert_for_source_row:
    when: has_bias
    shape: [tokens, k]
    dtype: int32
    range: one_of([0, experts - 1], [0, experts - 1], [-1, experts])
attrs:
  drop_pad_mode: mode
require:
# The finite values beside NaN and infinities have both signs.
- dtype != float32 or kind not in ['infinite', 'nan']
elements: [1e6, 1e8]
