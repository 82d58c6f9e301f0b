operator:
  name: Sigmoid
  category: Elementwise
  difficulty: L1
  schema: sigmoid(Tensor x) -> Tensor y
  formula: y = 1 / (1 + exp(-x))
  description: The logistic function of each element.
  shape_support: Rank 1 to 5, with any sizes. The output has the shape of the input.
  attrs: []
  inputs:
  - name: x
    description: The values.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
