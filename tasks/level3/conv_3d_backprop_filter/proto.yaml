operator:
  name: Conv3DBackpropFilter
  category: Contraction
  difficulty: L3
  schema: conv_3d_backprop_filter(Tensor x, Tensor grad, int[] strides, int[] pads, int[] dilations, int groups, int[] filter_size) -> Tensor y
  formula: y[o, i, k] = sum over n, p of grad[n, o, p] * x[n, first(o) + i, p * strides + k * dilations - pad]
  description: The gradient of a grouped 3-D convolution with respect to its filter.
  shape_support: x is [N, Cin, D, H, W] and grad is [N, Cout, Do, Ho, Wo], with up to 256 channels each and filter sides from 1 to 5.
  attrs:
  - name: strides
    type: int[]
    description: For D, H and W, each 1 or 2.
  - name: pads
    type: int[]
    description: "[front, back, top, bottom, left, right]. The two of an axis are equal."
  - name: dilations
    type: int[]
    description: For D, H and W, each from 1 to 3.
  - name: groups
    type: int
    description: It divides Cin and Cout, and may equal both.
  - name: filter_size
    type: int[]
    description: "[Cout, Cin / groups, Kd, Kh, Kw]."
  inputs:
  - name: x
    description: The input of the convolution, as [N, Cin, D, H, W].
    dtype: [float16, bfloat16]
  - name: grad
    description: The gradient of its output, as [N, Cout, Do, Ho, Wo], in the dtype of x.
    dtype: [float16, bfloat16]
  outputs:
  - name: y
    description: Of shape filter_size, in the dtype of x.
    dtype: [float16, bfloat16]
