operator:
  name: Softmax
  category: Normalization
  difficulty: L2
  schema: softmax(Tensor x, int dim=-1) -> Tensor y
  formula: y = exp(x - max(x)) / sum(exp(x - max(x))), along dim
  description: Turns each slice along one axis into probabilities.
  shape_support: Rank 1 to 5. The output has the shape of the input.
  attrs:
  - name: dim
    type: int
    default: -1
    description: The axis of the slices. A negative one counts from the last.
  inputs:
  - name: x
    description: The logits.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
