operator:
  name: AdaptiveAvgPool3D
  category: Reduction
  difficulty: L3
  schema: adaptive_avg_pool_3d(Tensor x, int[] output_size) -> Tensor y
  formula: y[n, c, i, j, k] = the mean of x[n, c] over the window of (i, j, k)
  description: Averages a volume down, or up, to a given size.
  shape_support: x is [N, C, D, H, W], with D and H up to 128 and W up to 256.
  attrs:
  - name: output_size
    type: int[]
    description: "[Do, Ho, Wo]."
  inputs:
  - name: x
    description: The volumes, as [N, C, D, H, W].
    dtype: [float32, float16, bfloat16]
  outputs:
  - name: y
    description: "[N, C, Do, Ho, Wo], in the dtype of x."
    dtype: [float32, float16, bfloat16]
