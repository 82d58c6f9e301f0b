operator:
  name: ApplyRotaryPosEmb
  category: FusedComposite
  difficulty: L2
  schema: >-
    apply_rotary_pos_emb(Tensor query, Tensor key, Tensor cos, Tensor sin, int layout=0, str rotaryMode="half") ->
    (Tensor query_out, Tensor key_out)
  formula: (a, b) -> (a * cos - b * sin, b * cos + a * sin), for each pair (a, b) of a head
  description: >-
    Rotary position embedding. It turns pairs of features of the query and the key by an angle that depends on the
    position.
  shape_support: >-
    query and key have one shape, [B, S, N, D] or [B, N, S, D], for B batches, S positions, N heads and D features. cos
    and sin have one shape, [S, D / 2] or [B, S, D / 2]. All tensors have one dtype.
  attrs:
  - name: layout
    type: int
    default: 0
    description: 0 for [B, S, N, D], or 1 for [B, N, S, D].
  - name: rotaryMode
    type: str
    default: half
    description: Which features form a pair, half or interleaved.
  inputs:
  - name: query
    description: The query heads.
    dtype: [float16, bfloat16, float32]
  - name: key
    description: The key heads.
    dtype: [float16, bfloat16, float32]
  - name: cos
    description: The cosine for each position and pair.
    dtype: [float16, bfloat16, float32]
  - name: sin
    description: The sine of the same angle.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: query_out
    description: The turned query, with its shape and dtype.
    dtype: [float16, bfloat16, float32]
  - name: key_out
    description: The turned key, with its shape and dtype.
    dtype: [float16, bfloat16, float32]
  precision_thresholds:
    float32: 0.005
    float16: 0.01
    bfloat16: 0.01
