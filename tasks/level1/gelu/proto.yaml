operator:
  name: Gelu
  category: Elementwise
  difficulty: L1
  schema: gelu(Tensor x, str approximate="none") -> Tensor y
  formula: y = x * P(x), where P is the standard normal distribution function or its tanh approximation
  description: The Gaussian error linear unit of each element.
  shape_support: Rank 1 to 5, with any sizes. The output has the shape of the input.
  attrs:
  - name: approximate
    type: str
    default: none
    description: Which P to use, none or tanh.
  inputs:
  - name: x
    description: The values.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
