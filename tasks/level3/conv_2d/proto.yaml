operator:
  name: Conv2D
  category: Contraction
  difficulty: L3
  schema: conv_2d(Tensor x, Tensor filter, Tensor bias, int[] strides, int[] pads, int[] dilations) -> Tensor y
  formula: y[n, o, i, j] = bias[o] + sum over c, a, b of filter[o, c, a, b] * x[n, c, row(i, a), column(j, b)]
  description: A 2-D convolution, in the sense of cross-correlation, with one group and a bias.
  shape_support: x is [N, Cin, H, W], with up to 2048 channels in and out, H and W up to 256, and Kh and Kw from 1 to 7.
  attrs:
  - name: strides
    type: int[]
    description: "[sh, sw], each from 1 to 3."
  - name: pads
    type: int[]
    description: "[top, bottom, left, right]. top equals bottom, and left equals right."
  - name: dilations
    type: int[]
    description: "[dh, dw], each from 1 to 3."
  inputs:
  - name: x
    description: The images, as [N, Cin, H, W].
    dtype: [float16, float32, bfloat16]
  - name: filter
    description: "[Cout, Cin, Kh, Kw], in the dtype of x."
    dtype: [float16, float32, bfloat16]
  - name: bias
    description: "[Cout], in the dtype of x."
    dtype: [float16, float32, bfloat16]
  outputs:
  - name: y
    description: "[N, Cout, Ho, Wo], in the dtype of x."
    dtype: [float16, float32, bfloat16]
