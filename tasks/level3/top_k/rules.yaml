version: 1
variables:
  dtype: one_of(float16, float16, bfloat16, bfloat16, float32, float32, int8, uint8, int32, int64)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  # Sampling takes the best few of a vocabulary.
  sampling: rank == 2 and is_float(dtype) and one_of(True, False, False)
  dims: "[size(1, 4096), one_of(32000, 50257, 128256)] if sampling else shape(rank, dtype)"
  dim: -1 if sampling else one_of(-1, integer(0, rank - 1), integer(-rank, rank - 1))
  wanted: one_of(1, 2, 8, 50, 64, 256, 1024, log_integer(3, 100), log_integer(100, 2048))
  # A line that is too short for it is sorted whole, or halved.
  k: wanted if wanted <= dims[dim] else dims[dim] // one_of(1, 2, 2)
inputs:
  x:
    shape: dims
    dtype: dtype
    range:
      ordinary wide: "[-1000000, 1000000] if dtype in [int32, int64] else standard_range(dtype)"
      other: standard_range(dtype)
attrs:
  k: k
  dim: dim
  largest: one_of(True, True, False)
require:
- dims[dim] >= 2
# In a longer line of 8-bit values, all the chosen ones would be equal.
- bytes(dtype) > 1 or rank > 1
budget:
- bytes(dtype) > 1 or dims[dim] <= 8192
elements: [1e6, 5e7]
