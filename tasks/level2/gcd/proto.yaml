operator:
  name: Gcd
  category: Broadcast
  difficulty: L2
  schema: gcd(Tensor x1, Tensor x2) -> Tensor y
  formula: y = gcd(abs(x1), abs(x2))
  description: The greatest common divisor of two integer tensors, element by element, with broadcasting.
  shape_support: Rank 1 to 5. The shapes broadcast against each other, and the output has the broadcast shape.
  attrs: []
  inputs:
  - name: x1
    description: The first operand.
    dtype: [int16, int32, int64]
  - name: x2
    description: The second operand, in the dtype of x1.
    dtype: [int16, int32, int64]
  outputs:
  - name: y
    description: In the dtype of the inputs.
    dtype: [int16, int32, int64]
