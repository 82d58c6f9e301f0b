operator:
  name: GroupNorm
  category: Normalization
  difficulty: L2
  schema: group_norm(Tensor x, Tensor gamma, Tensor beta, int num_groups, float epsilon) -> Tensor y
  formula: y = (x - mean) / sqrt(variance + epsilon) * gamma[c] + beta[c]
  description: Normalises each group of channels of each sample, then scales and shifts each channel.
  shape_support: >-
    x is [N, C] or [N, C, d1, ...], up to rank 5. gamma and beta are [C]. All tensors have one dtype.
  attrs:
  - name: num_groups
    type: int
    required: true
    description: The number of groups. It divides C.
  - name: epsilon
    type: float
    required: true
    description: Is added to the variance.
  inputs:
  - name: x
    description: N samples of C channels.
    dtype: [float16, bfloat16, float32]
  - name: gamma
    description: The scale of each channel.
    dtype: [float16, bfloat16, float32]
  - name: beta
    description: The shift of each channel.
    dtype: [float16, bfloat16, float32]
  outputs:
  - name: y
    description: Same shape and dtype as x.
    dtype: [float16, bfloat16, float32]
  precision_thresholds:
    float16: 0.005
    float32: 0.005
    bfloat16: 0.01
