version: 1
variables:
  dtype: float16 if kind == 'boundary' else one_of(float16, bfloat16, float32)
  # One special value would decide a whole sum.
  reduction: >-
    'none' if kind in ['boundary', 'infinite', 'nan', 'zero'] else one_of('none', 'none', 'mean', 'mean', 'sum')
  rank: one_of(2, 2, 2, 3, 4, 5)
  # With few classes far apart, some losses would be ln(1 + tiny), which float32 cannot give.
  least_classes: 1024 if kind == 'wide' else 64 if kind == 'asymmetric' else 2
  # Half of the logits of a NaN case are NaN, so only short rows leave finite losses.
  classes: >-
    integer(2, 3) if kind == 'nan' else row(dtype, least_classes, 262144) if rank == 2 else size(least_classes, 8192)
  batch: size(16, 10000000) if rank == 2 else size(8 if kind == 'infinite' else 2, 256)
  trailing: "[] if rank == 2 else [size(2, 256) for i in range(rank - 3)] + [row(dtype, 3, 65536)]"
  bounds: one_of([-30, 30], [-100, 100]) if kind == 'wide' else standard_range(dtype)
inputs:
  input:
    shape: "[batch, classes] + trailing"
    dtype: dtype
    range: {boundary: [0, largest(dtype)], other: bounds}
  target:
    shape: "[batch] + trailing"
    dtype: one_of(int64, int64, int64, int32)
    range: [0, classes - 1]
attrs:
  reduction: reduction
  ignore_index: one_of(-100, -100, -1, 0, classes - 1)
require:
# A sum must fit float16.
- reduction != 'sum' or dtype != float16 or batch * prod(trailing) * (bounds[1] - bounds[0] + log(classes)) < 6e4
elements: [1e6, 1e8]
