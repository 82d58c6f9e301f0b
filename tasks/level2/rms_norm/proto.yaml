operator:
  name: RmsNorm
  category: Normalization
  difficulty: L2
  schema: rms_norm(Tensor x, Tensor gamma, float epsilon=1e-6) -> Tensor y
  formula: y = x / sqrt(mean(x^2) + epsilon) * gamma
  description: Divides each row by its root mean square, then scales each column.
  shape_support: x is [..., D], of rank 1 to 5, and gamma is [D]. All tensors have one dtype.
  attrs:
  - name: epsilon
    type: float
    default: 1.0e-6
    description: Is added to the mean square.
  inputs:
  - name: x
    description: The rows.
    dtype: [float16, bfloat16, float32]
  - name: gamma
    description: The scale of each column.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
