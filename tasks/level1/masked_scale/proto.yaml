operator:
  name: MaskedScale
  category: MaskPredicate
  difficulty: L1
  schema: masked_scale(Tensor x, Tensor mask, float scale=1.0) -> Tensor y
  formula: y = (x * mask) * scale
  description: Each element times its mask value and a constant, as in dropout.
  shape_support: Rank 1 to 5, with any sizes. x, mask and the output have one shape.
  attrs:
  - name: scale
    type: float
    default: 1.0
    description: Multiplies every product.
  inputs:
  - name: x
    description: The values.
    dtype: [float16, bfloat16, float32]
  - name: mask
    description: A factor for each element. Same shape as x, in any of these dtypes.
    dtype: [int8, uint8, float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
