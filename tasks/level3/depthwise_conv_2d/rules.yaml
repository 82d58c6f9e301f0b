version: 1
variables:
  # A NaN case has its NaN in the bias, which then cannot keep a float32 output from zero.
  dtype: one_of(float16, bfloat16) if kind == 'nan' else one_of(float16, bfloat16, float32)
  kernel: one_of([3, 3], [3, 3], [3, 3], [3, 3], [5, 5], [5, 5], [7, 7], [1, 1], [1, 4], [5, 3])
  stride: one_of([1, 1], [1, 1], [1, 1], [1, 1], [2, 2], [2, 2], [1, 2], [3, 1])
  dilation: one_of([1, 1], [1, 1], [1, 1], [2, 2], [3, 3], [1, 2]) if 1 < max(kernel) < 7 else [1, 1]
  extent: "[dilation[i] * (kernel[i] - 1) + 1 for i in range(2)]"
  padding: "[n // 2 for n in extent] if one_of(True, True, True, False) else [0, 0]"
  batch: size(1, 16)
  channels: size(16, 2048, one_of(16, 1))
  # Some images are square, as in vision models.
  side: size(14, 224, 14) if not aligned and one_of(True, False, False) else 0
  image: "[side, side] if side > 0 else [size(extent[0] + 2, 256), row(dtype, extent[1] + 4, 256)]"
  pixels: batch * prod([(image[i] + 2 * padding[i] - extent[i]) // stride[i] + 1 for i in range(2)])
  terms: prod(kernel)
  values: "[-1, 1] if kind == 'nan' else standard_range(dtype)"
  peak: 1 if kind in ['infinite', 'zero'] else max(abs(values[0]), abs(values[1]))
  # A sum of both signs may come near zero only if it is small and the output has 16 bits. Elsewhere the bias keeps
  # the output 8 deviations away.
  shifted: dtype == float32 or kind in ['wide', 'boundary']
  deviation: digits(peak / 32 if kind == 'boundary' else peak if shifted else min(peak, 0.5), 2)
  tap: digits(3 * deviation / peak / sqrt(terms), 2)
  shift: "[digits(8 * deviation, 3), digits(12 * deviation, 3)]"
inputs:
  x:
    shape: "[batch, channels] + image"
    dtype: dtype
    range: values
  weight:
    shape: "[channels] + kernel"
    dtype: dtype
    range: [-tap, tap]
  bias:
    shape: [channels]
    dtype: dtype
    range:
      nan: [nan, nan]
      other: one_of(shift, [-shift[1], -shift[0]]) if shifted else [-deviation, deviation]
attrs:
  kernelSize: kernel
  stride: stride
  padding: padding
  dilation: dilation
  groups: channels
budget:
- channels * pixels * terms <= 6e8
count: channels * (batch * prod(image) + pixels)
elements: [1e6, 1e8]
