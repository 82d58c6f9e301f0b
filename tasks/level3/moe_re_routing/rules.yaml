version: 1
variables:
  dtype: one_of(float16, bfloat16, int8)
  # With one rank or one expert nothing moves, so that is rare.
  single: one_of('rank', 'expert') if integer(1, 16) == 1 else None
  ranks: 1 if single == 'rank' else one_of(2, 4, 7, 8, 8, 16, 16, 32, 64)
  experts: 1 if single == 'expert' else one_of(2, 4, 5, 8, 8, 16, 16, 32, 64)
  rows: size(64, 524288)
inputs:
  tokens:
    shape: [rows, "row(dtype, 32, 8192)"]
    dtype: dtype
  expert_token_num_per_rank:
    shape: [ranks, experts]
    dtype: one_of(int32, int64)
    range: [0, 15]
  per_token_scales:
    when: one_of(True, True, False)
    shape: [rows]
    dtype: float32
    range: {zero: [0, 0], other: "one_of([0.001, 0.1], [-1, 1], [-1000, 1000])"}
attrs:
  expert_token_num_type: 1
  idx_type: 0
require:
- 8 <= ranks * experts and ranks * experts <= 1024
elements: [1e6, 1e8]
