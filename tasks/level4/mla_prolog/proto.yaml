operator:
  name: MlaProlog
  category: FusedComposite
  difficulty: L4
  schema: mla_prolog(Tensor token_x, Tensor w_dq, Tensor w_uq_qr, Tensor w_uk, Tensor w_dkv_kr, Tensor rmsnorm_gamma_cq, Tensor rmsnorm_gamma_ckv, Tensor rope_sin, Tensor rope_cos, int n_heads, float rmsnorm_epsilon_cq=1e-5, float rmsnorm_epsilon_ckv=1e-5) -> (Tensor query, Tensor query_rope, Tensor c_kv, Tensor k_rope)
  formula: q = R(token_x @ w_dq, rmsnorm_gamma_cq, rmsnorm_epsilon_cq) @ w_uq_qr, viewed as [B, S, N, D + Dr]; query[head
    n] = q[n, :D] @ w_uk[n]; query_rope[head n] = RoPE(q[n, D:]); kv = token_x @ w_dkv_kr; c_kv = R(kv[:Hckv], rmsnorm_gamma_ckv,
    rmsnorm_epsilon_ckv); k_rope = RoPE(kv[Hckv:])
  description: 'The projections that come before multi-head latent attention: they turn tokens into queries and into a compressed
    key-value entry.'
  shape_support: B sequences of S tokens with He channels. The query and key-value latents have Hcq and Hckv channels. Each
    of N heads has D plain channels and Dr rotary ones.
  attrs:
  - name: n_heads
    type: int
    description: N, the number of heads.
  - name: rmsnorm_epsilon_cq
    type: float
    default: 1.0e-5
    description: Added to the mean square of the query latent.
  - name: rmsnorm_epsilon_ckv
    type: float
    default: 1.0e-5
    description: Added to the mean square of the key-value latent.
  inputs:
  - name: token_x
    description: '[B, S, He].'
    dtype: [bfloat16]
  - name: w_dq
    description: '[He, Hcq].'
    dtype: [bfloat16]
  - name: w_uq_qr
    description: '[Hcq, N * (D + Dr)].'
    dtype: [bfloat16]
  - name: w_uk
    description: '[N, D, Hckv].'
    dtype: [bfloat16]
  - name: w_dkv_kr
    description: '[He, Hckv + Dr].'
    dtype: [bfloat16]
  - name: rmsnorm_gamma_cq
    description: '[Hcq].'
    dtype: [bfloat16]
  - name: rmsnorm_gamma_ckv
    description: '[Hckv].'
    dtype: [bfloat16]
  - name: rope_sin
    description: '[B, S, Dr], shared by the heads.'
    dtype: [bfloat16]
  - name: rope_cos
    description: '[B, S, Dr], shared by the heads.'
    dtype: [bfloat16]
  outputs:
  - name: query
    description: '[B, S, N, Hckv].'
    dtype: [bfloat16]
  - name: query_rope
    description: '[B, S, N, Dr].'
    dtype: [bfloat16]
  - name: c_kv
    description: '[B, S, Hckv].'
    dtype: [bfloat16]
  - name: k_rope
    description: '[B, S, Dr].'
    dtype: [bfloat16]
