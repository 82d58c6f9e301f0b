operator:
  name: MHA
  category: FusedComposite
  difficulty: L4
  schema: mha(Tensor query, Tensor key, Tensor value, float scaleValue=-1.0, bool is_causal=False) -> Tensor y
  formula: y = softmax(scale * query @ key^T) @ value, for each batch and head
  description: Multi-head attention, with an optional causal mask.
  shape_support: B sequences of S queries and Skv keys, with N heads of D channels.
  attrs:
  - name: scaleValue
    type: float
    default: -1.0
    description: The scale of the scores if it is positive. Otherwise the scale is 1 / sqrt(D).
  - name: is_causal
    type: bool
    default: false
    description: Whether query i sees only the keys j <= i + Skv - S.
  inputs:
  - name: query
    description: '[B, S, N, D].'
    dtype: [float16, bfloat16]
  - name: key
    description: '[B, Skv, N, D].'
    dtype: [float16, bfloat16]
  - name: value
    description: '[B, Skv, N, D].'
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: '[B, S, N, D]. Same dtype as query.'
    dtype: [float16, bfloat16]
