operator:
  name: ForeachNorm
  category: Reduction
  difficulty: L1
  schema: foreach_norm(Tensor[] x, float scalar) -> Tensor[] y
  formula: y[i] = sum(abs(x[i]) ^ p) ^ (1 / p), where p = scalar
  description: The p-norm of each tensor of a list, over all its elements.
  shape_support: Lists of 1 to 8 tensors of one dtype. Members have rank 1 to 5 and may differ in shape.
  attrs:
  - name: scalar
    type: float
    required: true
    description: The order p. It is never 0 or -inf.
  inputs:
  - name: x
    description: The list of tensors.
    dtype: [float16, bfloat16, float32]
    is_list: true
  outputs:
  - name: y
    description: A list with one rank-0 tensor for each member, in its dtype.
    dtype: [float16, bfloat16, float32]
    is_list: true
