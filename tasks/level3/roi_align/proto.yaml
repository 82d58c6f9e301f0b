operator:
  name: ROIAlign
  category: FusedComposite
  difficulty: L3
  schema: roi_align(Tensor x, Tensor boxes, int outputHeight, int outputWidth, float spatial_scale, int sampling_ratio, bool aligned) -> Tensor y
  formula: y[k, c, i, j] = the mean of the bilinear samples of x[image of box k, c] in bin (i, j) of that box
  description: Pools each box of a feature map to a fixed grid of bins, by bilinear sampling.
  shape_support: x is [B, C, H, W], with C up to 1024 and H and W up to 256, and boxes is [K, 5], with K up to 1024.
  precision_thresholds:
    float16: 0.1
    float32: 0.01
  attrs:
  - name: outputHeight
    type: int
    description: The bins along H, from 1 to 28.
  - name: outputWidth
    type: int
    description: The bins along W, from 1 to 28.
  - name: spatial_scale
    type: float
    description: It turns box coordinates into pixels of x. A power of two from 1/32 to 1.
  - name: sampling_ratio
    type: int
    description: The samples of a bin along each axis, up to 4. With 0 or less, it follows the size of the bin.
  - name: aligned
    type: bool
    description: Whether corners move by half a pixel.
  inputs:
  - name: x
    description: The feature maps, as [B, C, H, W].
    dtype: [float32, float16]
  - name: boxes
    description: Rows of (image, x0, y0, x1, y1), in the dtype of x. x0 and x1 run along W.
    dtype: [float32, float16]
  outputs:
  - name: y
    description: "[K, C, outputHeight, outputWidth], in the dtype of x."
    dtype: [float32, float16]
