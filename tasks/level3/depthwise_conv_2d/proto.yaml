operator:
  name: DepthwiseConv2D
  category: Contraction
  difficulty: L3
  schema: depthwise_conv_2d(Tensor x, Tensor weight, Tensor bias, int[] kernelSize, int[] stride, int[] padding, int[] dilation, int groups) -> Tensor y
  formula: y[n, c, i, j] = bias[c] + sum over a, b of weight[c, a, b] * x[n, c, row(i, a), column(j, b)]
  description: A 2-D convolution, in the sense of cross-correlation, in which each channel has its own filter and bias.
  shape_support: x is [N, C, H, W], with C up to 2048, H and W up to 256, and Kh and Kw from 1 to 7.
  attrs:
  - name: kernelSize
    type: int[]
    description: "[Kh, Kw], as in the shape of weight."
  - name: stride
    type: int[]
    description: "[sh, sw], each from 1 to 3."
  - name: padding
    type: int[]
    description: "[ph, pw], added on both sides."
  - name: dilation
    type: int[]
    description: "[dh, dw], each from 1 to 3."
  - name: groups
    type: int
    description: Always C.
  inputs:
  - name: x
    description: The images, as [N, C, H, W].
    dtype: [float16, float32, bfloat16]
  - name: weight
    description: "[C, Kh, Kw], in the dtype of x."
    dtype: [float16, float32, bfloat16]
  - name: bias
    description: "[C], in the dtype of x."
    dtype: [float16, float32, bfloat16]
  outputs:
  - name: y
    description: "[N, C, Ho, Wo], in the dtype of x."
    dtype: [float16, float32, bfloat16]
