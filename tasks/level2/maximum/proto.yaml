operator:
  name: Maximum
  category: Broadcast
  difficulty: L2
  schema: maximum(Tensor x1, Tensor x2) -> Tensor y
  formula: y = max(x1, x2)
  description: The larger of two tensors, element by element, with broadcasting.
  shape_support: Rank 1 to 5. The shapes broadcast against each other, and the output has the broadcast shape.
  attrs: []
  inputs:
  - name: x1
    description: The first operand.
    dtype: [float16, bfloat16, float32, int8, int32, int64]
  - name: x2
    description: The second operand, in the dtype of x1.
    dtype: [float16, bfloat16, float32, int8, int32, int64]
  outputs:
  - name: y
    description: In the dtype of the inputs.
    dtype: [float16, bfloat16, float32, int8, int32, int64]
