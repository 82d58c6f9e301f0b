operator:
  name: ResizeBilinear
  category: FusedComposite
  difficulty: L2
  schema: resize_bilinear(Tensor x, int[]? output_size=None, bool align_corners=False, float[]? scale_factor=None) -> Tensor y
  formula: y[n, c, i, j] = x[n, c] interpolated at the source position of (i, j)
  description: Resizes images by bilinear interpolation, without antialiasing.
  shape_support: x is [N, C, H, W], with H and W up to 2048.
  attrs:
  - name: output_size
    type: int[]
    default: null
    description: "[Ho, Wo], or None."
  - name: align_corners
    type: bool
    default: false
    description: Whether the centres of the corner pixels coincide, rather than the outer edges.
  - name: scale_factor
    type: float[]
    default: null
    description: The factors for H and W, read only if output_size is None. Then Ho = floor(H * scale_factor[0]), and likewise Wo.
  inputs:
  - name: x
    description: The images, as [N, C, H, W].
    dtype: [float16, float32, bfloat16]
  outputs:
  - name: y
    description: "[N, C, Ho, Wo], in the dtype of x."
    dtype: [float16, float32, bfloat16]
