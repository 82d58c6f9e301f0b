operator:
  name: CrossEntropyLoss
  category: NumericalStable
  difficulty: L2
  schema: >-
    cross_entropy_loss(Tensor input, Tensor target, str reduction="mean", int ignore_index=-100) -> Tensor loss
  formula: loss = ln(sum(exp(input), axis 1)) - input[target], for each position
  description: The cross-entropy between logits and their target classes.
  shape_support: >-
    input is [N, C] or [N, C, d1, ...], up to rank 5, with the C classes on axis 1. target has the shape of input
    without that axis, and each of its elements is a position.
  attrs:
  - name: reduction
    type: str
    default: mean
    description: How positions are combined, one of none, mean and sum.
  - name: ignore_index
    type: int
    default: -100
    description: The target that marks a position to leave out.
  inputs:
  - name: input
    description: The logits.
    dtype: [float16, bfloat16, float32]
  - name: target
    description: The class of each position, or class probabilities.
    dtype: [int32, int64, float16, bfloat16, float32]
  outputs:
  - name: loss
    description: In the dtype of input. It has one element for each position with none, and else rank 0.
    dtype: [float16, bfloat16, float32]
