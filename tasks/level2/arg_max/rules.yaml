version: 1
variables:
  dtype: one_of(float16, bfloat16, float32, int32, int64)
  rank: one_of(1, 2, 2, 2, 3, 3, 4, 5)
  # Greedy decoding takes the maximum over a vocabulary.
  decoding: rank == 2 and one_of(True, False, False)
  dims: "[size(1, 4096), one_of(32000, 50257, 128256)] if decoding else shape(rank, dtype)"
  dim: -1 if decoding else one_of(-1, integer(0, rank - 1), integer(-rank, rank - 1))
inputs:
  input:
    shape: dims
    dtype: dtype
    range:
      # Integers span enough values for the maximum to be rare. Asymmetric ones are all negative.
      ordinary wide: standard_range(dtype) if is_float(dtype) else [-1000000, 1000000]
      asymmetric: standard_range(dtype) if is_float(dtype) else [-100000, -1]
      other: standard_range(dtype)
attrs:
  dim: dim
  keepdim: one_of(False, False, True)
require:
- dims[dim] >= 2
elements: [1e6, 1e8]
