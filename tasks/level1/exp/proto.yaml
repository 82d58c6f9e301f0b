operator:
  name: Exp
  category: Elementwise
  difficulty: L1
  schema: exp(Tensor x, float base=-1.0, float scale=1.0, float shift=0.0) -> Tensor y
  formula: y = base ^ (scale * x + shift)
  description: A power with a fixed base and a linear function of each element as the exponent.
  shape_support: Rank 1 to 5, with any sizes. The output has the shape of the input.
  attrs:
  - name: base
    type: float
    default: -1.0
    description: The base. Zero or less means e.
  - name: scale
    type: float
    default: 1.0
    description: Multiplies x.
  - name: shift
    type: float
    default: 0.0
    description: Is added after scaling.
  inputs:
  - name: x
    description: The values.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
