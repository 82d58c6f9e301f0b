version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int8, int32, int64)
  index_dtype: one_of(int32, int32, int32, int64, int64, int64, int8)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  dims: shape(rank, dtype)
  dim: one_of(integer(0, rank - 1), integer(0, rank - 1), integer(-rank, -1))
  picks: ceil(dims[dim] * one_of(0.05, 0.5, 0.5, 1, 1, 2))
  # The index may cover only the start of another axis.
  cropped: (dim + integer(1, rank - 1)) % rank if rank > 1 and one_of(True, False, False) else -1
  index_dims: replace([ceil(dims[a] * 0.6) if a == cropped else dims[a] for a in range(rank)], dim % rank, picks)
inputs:
  x:
    shape: dims
    dtype: dtype
  index:
    shape: index_dims
    dtype: index_dtype
    range: [0, "min(dims[dim] - 1, largest(index_dtype))"]
attrs:
  dim: dim
require:
- dims[dim] >= 2
- index_dtype != int8 or rank > 1
elements: [1e6, 1e8]
