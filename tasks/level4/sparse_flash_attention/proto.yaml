operator:
  name: SparseFlashAttention
  category: FusedComposite
  difficulty: L4
  schema: sparse_flash_attention(Tensor query, Tensor key, Tensor value, Tensor sparseIndices, float scaleValue, str inputLayout="BSND", bool is_causal=False) -> Tensor y
  formula: J = sparseIndices[b, i, n], where n = h // G and G = Nq / Nkv; y[b, i, h] = softmax(scaleValue * query[b, i,
    h] @ key[b, J, n]^T) @ value[b, J, n]
  description: Grouped-query attention in which each query sees only a listed set of keys.
  shape_support: B sequences of S queries and Skv keys, with Nq query heads and Nkv key heads. Each query lists topK keys
    for each key head.
  attrs:
  - name: scaleValue
    type: float
    description: The scale of the scores. It is positive.
  - name: inputLayout
    type: str
    default: BSND
    description: '"BSND" as the shapes are given here, or "BNSD", which swaps axes 1 and 2 of every input and of y.'
  - name: is_causal
    type: bool
    default: false
    description: Whether query i also loses its listed keys j > i + Skv - S.
  inputs:
  - name: query
    description: '[B, S, Nq, Dk].'
    dtype: [float16, bfloat16]
  - name: key
    description: '[B, Skv, Nkv, Dk].'
    dtype: [float16, bfloat16]
  - name: value
    description: '[B, Skv, Nkv, Dv].'
    dtype: [float16, bfloat16]
  - name: sparseIndices
    description: '[B, S, Nkv, topK], positions along Skv.'
    dtype: [int32]
  outputs:
  - name: y
    description: '[B, S, Nq, Dv]. Same dtype as query.'
    dtype: [float16, bfloat16]
