operator:
  name: MLA
  category: FusedComposite
  difficulty: L4
  schema: mla(Tensor q_nope, Tensor q_rope, Tensor k_nope, Tensor k_rope, Tensor v, int numKVHeads=1, float scaleValue=-1.0, str inputLayout="BSND", bool is_causal=False) -> Tensor y
  formula: scores[head h] = scale * (q_nope[h] @ k_nope[h // G]^T + q_rope[h] @ k_rope[h // G]^T), where G = Nq / Nkv; y[head
    h] = softmax(scores[h]) @ v[h // G]
  description: 'Multi-head latent attention: grouped-query attention whose queries and keys each come in two parts, one
    without and one with a rotary position encoding.'
  shape_support: B sequences of S queries and Skv keys, with Nq query heads and Nkv key heads. The two parts have Dn and
    Dr channels.
  attrs:
  - name: numKVHeads
    type: int
    default: 1
    description: Nkv, the number of key heads.
  - name: scaleValue
    type: float
    default: -1.0
    description: The scale of the scores if it is positive. Otherwise the scale is 1 / sqrt(Dn + Dr).
  - name: inputLayout
    type: str
    default: BSND
    description: '"BSND" as the shapes are given here, or "BNSD", which swaps axes 1 and 2 of every input and of y.'
  - name: is_causal
    type: bool
    default: false
    description: Whether query i sees only the keys j <= i + Skv - S.
  inputs:
  - name: q_nope
    description: '[B, S, Nq, Dn].'
    dtype: [float16, bfloat16]
  - name: q_rope
    description: '[B, S, Nq, Dr].'
    dtype: [float16, bfloat16]
  - name: k_nope
    description: '[B, Skv, Nkv, Dn].'
    dtype: [float16, bfloat16]
  - name: k_rope
    description: '[B, Skv, Nkv, Dr].'
    dtype: [float16, bfloat16]
  - name: v
    description: '[B, Skv, Nkv, Dn].'
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: '[B, S, Nq, Dn]. Same dtype as q_nope.'
    dtype: [float16, bfloat16]
