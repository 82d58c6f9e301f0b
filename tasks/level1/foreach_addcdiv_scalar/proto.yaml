operator:
  name: ForeachAddcdivScalar
  category: FusedComposite
  difficulty: L1
  schema: foreach_addcdiv_scalar(Tensor[] x1, Tensor[] x2, Tensor[] x3, float scalar) -> Tensor[] y
  formula: y[i] = x1[i] + (x2[i] / x3[i]) * scalar
  description: Adds a scaled quotient to each tensor of a list, element by element, as in an Adam step.
  shape_support: Lists of 1 to 8 tensors of one dtype. Members have rank 1 to 5 and may differ in shape.
  attrs:
  - name: scalar
    type: float
    required: true
    description: Multiplies every quotient.
  inputs:
  - name: x1
    description: The list of addends.
    dtype: [float16, bfloat16, float32]
    is_list: true
  - name: x2
    description: The list of dividends.
    dtype: [float16, bfloat16, float32]
    is_list: true
  - name: x3
    description: The list of divisors.
    dtype: [float16, bfloat16, float32]
    is_list: true
  outputs:
  - name: y
    description: A list of new tensors with the shapes and dtype of x1.
    dtype: [float16, bfloat16, float32]
    is_list: true
  precision_thresholds:
    float32: 0.005
    float16: 0.01
    bfloat16: 0.01
