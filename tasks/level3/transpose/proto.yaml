operator:
  name: Transpose
  category: LayoutTransform
  difficulty: L3
  schema: transpose(Tensor x, int[] perm) -> Tensor y
  formula: axis i of y is axis perm[i] of x
  description: Reorders the axes of a tensor, into new memory.
  shape_support: Rank 2 to 5, with any sizes.
  attrs:
  - name: perm
    type: int[]
    description: Each of 0 to rank - 1, once.
  inputs:
  - name: x
    description: The values to move.
    dtype: [float16, float32, bfloat16, int8, int16, int32, int64]
  outputs:
  - name: y
    description: The dtype of x, with y.shape[i] = x.shape[perm[i]].
    dtype: [float16, float32, bfloat16, int8, int16, int32, int64]
