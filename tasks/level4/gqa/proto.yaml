operator:
  name: GQA
  category: FusedComposite
  difficulty: L4
  schema: gqa(Tensor query, Tensor key, Tensor value, float scaleValue=-1.0, bool is_causal=False) -> Tensor y
  formula: y[head h] = softmax(scale * query[h] @ key[h // G]^T) @ value[h // G], where G = Nq / Nkv
  description: 'Grouped-query attention: several query heads share each head of keys and values.'
  shape_support: B sequences of S queries and Skv keys, with Nq query heads and Nkv key heads of D channels.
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
    description: '[B, S, Nq, D].'
    dtype: [float16, bfloat16]
  - name: key
    description: '[B, Skv, Nkv, D].'
    dtype: [float16, bfloat16]
  - name: value
    description: '[B, Skv, Nkv, D].'
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: '[B, S, Nq, D]. Same dtype as query.'
    dtype: [float16, bfloat16]
