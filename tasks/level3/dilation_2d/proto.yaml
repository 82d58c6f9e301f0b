operator:
  name: Dilation2D
  category: Contraction
  difficulty: L3
  schema: dilation_2d(Tensor x, Tensor filter, int[] strides, int[] rates, str padding_mode, int[] pads, bool ceil_mode, str data_format) -> Tensor y
  formula: y[n, i, j, c] = max over a, b of x[n, i * sh + a * rh - top, j * sw + b * rw - left, c] + filter[a, b, c]
  description: Grey-scale morphological dilation of each channel.
  shape_support: x is [N, H, W, C], with H, W and C up to 512, and Kh and Kw from 1 to 7.
  attrs:
  - name: strides
    type: int[]
    description: "[1, sh, sw, 1], with sh and sw from 1 to 3."
  - name: rates
    type: int[]
    description: "[1, rh, rw, 1], the spacing of the taps, from 1 to 4."
  - name: padding_mode
    type: str
    description: "\"SAME\" or \"VALID\"."
  - name: pads
    type: int[]
    description: Always [0, 0, 0, 0].
  - name: ceil_mode
    type: bool
    description: It has no effect in these two modes.
  - name: data_format
    type: str
    description: Always "NHWC".
  inputs:
  - name: x
    description: The images, as [N, H, W, C].
    dtype: [float16]
  - name: filter
    description: The structuring element, as [Kh, Kw, C].
    dtype: [float16]
  outputs:
  - name: y
    description: "[N, Ho, Wo, C]."
    dtype: [float16]
