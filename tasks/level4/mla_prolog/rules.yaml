version: 1
variables:
  decode: one_of(True, True, False)
  batch: size(1, 128) if decode else size(1, 4)
  length: one_of(1, 1, 2, 4) if decode else size(5, 256)
  tokens: batch * length
  hidden: row(bfloat16, 64, 7168, one_of(1, 16, 16))
  q_rank: size(64, 1536, 64)
  heads: size(1, 128)
  head_size: one_of(128, 128, 128, 64)
  rope: one_of(64, 64, 64, 32)
  kv_rank: size(64, 512, 64)
  x_size: one_of(30, 1000) if kind == 'wide' else 0.01 if kind == 'small' else one_of(1, 2, 3)
  # The deviations of the products. Small ones make the norms' epsilons matter.
  down_size: 0.002 if kind == 'small' else 50 if kind == 'wide' else 1
  latent_size: 0.002 if kind == 'small' else 0.25
  # Rounded intermediates make query and query_rope inexact where their sums cancel. The standard compares the number
  # of such elements with the native's, which is steady only in a large output. A small output is therefore scaled
  # down until its errors do not count.
  large_size: 16 if kind == 'wide' else 0.25
  rope_size: large_size if kind != 'small' and tokens * heads * rope >= 5e4 else 0.0005
  query_size: large_size if kind != 'small' and tokens * heads * kv_rank >= 5e4 else 0.0005
  dq: digits(3 * down_size / x_size / sqrt(hidden), 3)
  uq: digits(rope_size * sqrt(3 / q_rank), 3)
  uk: digits(query_size / rope_size * sqrt(3 / head_size), 3)
  dkv: digits(3 * latent_size / x_size / sqrt(hidden), 3)
inputs:
  token_x:
    shape: [batch, length, hidden]
    dtype: bfloat16
    range: {zero: [0, 0], asymmetric: [-x_size / 2, x_size], other: [-x_size, x_size]}
  w_dq:
    shape: [hidden, q_rank]
    dtype: bfloat16
    range: [-dq, dq]
  w_uq_qr:
    shape: [q_rank, heads * (head_size + rope)]
    dtype: bfloat16
    range: [-uq, uq]
  w_uk:
    shape: [heads, head_size, kv_rank]
    dtype: bfloat16
    range: [-uk, uk]
  w_dkv_kr:
    shape: [hidden, kv_rank + rope]
    dtype: bfloat16
    range: [-dkv, dkv]
  rmsnorm_gamma_cq:
    shape: [q_rank]
    dtype: bfloat16
    range: one_of([0.5, 1.5], [-1.75, 1.75])
  rmsnorm_gamma_ckv:
    shape: [kv_rank]
    dtype: bfloat16
    range: {nan: [nan, nan], other: "one_of([0.5, 1.5], [-1.75, 1.75])"}
  # get_input takes rope_sin for the angles, in half turns.
  rope_sin:
    shape: [batch, length, rope]
    dtype: bfloat16
    range: [-1, 1]
  rope_cos:
    shape: [batch, length, rope]
    dtype: bfloat16
    range: [-1, 1]
attrs:
  n_heads: heads
  rmsnorm_epsilon_cq: one_of(1e-5, 1e-5, 1e-6)
  rmsnorm_epsilon_ckv: one_of(1e-5, 1e-6, 1e-8)
budget:
- >-
  2 * tokens * (hidden * (q_rank + kv_rank + rope) + heads * (q_rank * (head_size + rope) + head_size * kv_rank))
  <= 3e10
elements: [1e6, 1.5e8]
kinds: [ordinary, small, wide, asymmetric, nan, zero]
