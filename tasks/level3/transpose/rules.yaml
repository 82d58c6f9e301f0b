version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int8, int16, int32, int64)
  form: one_of('matrix', 'matrix', 'heads', 'channels', 'any', 'any', 'any')
  rank: 2 if form == 'matrix' else one_of(3, 4, 5) if form == 'any' else 4
  head_size: one_of(64, 128) if aligned else one_of(40, 80, 96)
  # Attention swaps tokens and heads. An image goes from channels first to channels last.
  dims: >-
    [size(1, 64), size(8, 4096), one_of(8, 12, 32), head_size] if form == 'heads' else
    [size(1, 128), one_of(3, 16, 64), size(7, 512), row(dtype, 7, 512)] if form == 'channels' else
    shape(rank, dtype)
  perm: >-
    [1, 0] if form == 'matrix' else
    one_of([0, 2, 1, 3], [0, 2, 3, 1]) if form == 'heads' else
    [0, 2, 3, 1] if form == 'channels' else
    permutation(rank)
  moved: "[a for a in perm if dims[a] > 1]"
inputs:
  x:
    shape: dims
    dtype: dtype
attrs:
  perm: perm
require:
# Otherwise the result is a plain copy.
- moved != sorted(moved)
elements: [1e6, 1.5e8]
