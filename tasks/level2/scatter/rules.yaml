version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int32, int64)
  reduce: one_of(None, None, None, 'update', 'add', 'add', 'add', 'multiply', 'amin', 'amax')
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  dims: shape(rank, dtype)
  dim: one_of(integer(0, rank - 1), integer(0, rank - 1), integer(-rank, -1))
  # Updates for each element of data. Overwriting needs a place for each.
  load: one_of(0.05, 0.5, 0.5, 1) if reduce in [None, 'update'] else one_of(0.5, 1, 2)
  update_dims: replace(dims, dim % rank, ceil(dims[dim] * load))
  values: standard_range(dtype)
inputs:
  data:
    shape: dims
    dtype: dtype
    range: values
  indices:
    shape: update_dims
    dtype: one_of(int32, int64)
    range: [0, "dims[dim] - 1"]
  updates:
    shape: update_dims
    dtype: dtype
    # Factors stay near 1, so that no order of them overflows. NaN updates would leave few results finite.
    range: "[-2, 2] if reduce == 'multiply' or (kind == 'nan' and load > 0.5) else values"
attrs:
  dim: dim
  reduce: reduce
require:
- dims[dim] >= 2
- kind != 'boundary' or reduce not in ['add', 'multiply']
elements: [1e6, 1e8]
