operator:
  name: GridSampler3D
  category: FusedComposite
  difficulty: L2
  schema: grid_sampler_3d(Tensor x, Tensor grid, str interpolation_mode="bilinear", str padding_mode="zeros", bool align_corners=false) -> Tensor y
  formula: y[n, c, d, h, w] = x[n, c] interpolated at the point grid[n, d, h, w]
  description: Samples a volume at the points of a grid.
  shape_support: x is [N, C, D, H, W] and grid is [N, Do, Ho, Wo, 3].
  attrs:
  - name: interpolation_mode
    type: str
    default: bilinear
    description: "\"bilinear\", which is trilinear here, or \"nearest\"."
  - name: padding_mode
    type: str
    default: zeros
    description: What lies outside the volume, one of "zeros", "border" and "reflection".
  - name: align_corners
    type: bool
    default: false
    description: Whether -1 and 1 are the centres of the end voxels, rather than their outer edges.
  inputs:
  - name: x
    description: The volumes, as [N, C, D, H, W].
    dtype: [float16, float32]
  - name: grid
    description: The points, as [N, Do, Ho, Wo, 3], in the dtype of x. The last axis holds the coordinates along W, H and D, in that order.
    dtype: [float16, float32]
  outputs:
  - name: y
    description: "[N, C, Do, Ho, Wo], in the dtype of x."
    dtype: [float16, float32]
