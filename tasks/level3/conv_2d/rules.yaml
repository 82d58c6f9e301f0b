version: 1
variables:
  # A NaN case has its NaN in the bias, which then cannot keep a float32 output from zero.
  dtype: one_of(float16, bfloat16) if kind == 'nan' else one_of(float16, bfloat16, float32)
  kernel: one_of([3, 3], [3, 3], [3, 3], [3, 3], [1, 1], [5, 5], [7, 7], [1, 7], [3, 1], [2, 2])
  strides: one_of([1, 1], [1, 1], [1, 1], [1, 1], [2, 2], [2, 2], [1, 2], [3, 1])
  dilations: one_of([1, 1], [1, 1], [1, 1], [2, 2], [3, 3], [1, 2]) if 1 < max(kernel) < 7 else [1, 1]
  extent: "[dilations[i] * (kernel[i] - 1) + 1 for i in range(2)]"
  pad: "[n // 2 for n in extent] if one_of(True, True, True, False) else [0, 0]"
  step: one_of(16, 1)
  # Infinities spoil the first image and the last.
  batch: size(4 if kind == 'infinite' else 1, 16)
  c_in: 3 if integer(1, 10) == 1 else size(max(step, 5), 2048, step)
  c_out: size(max(step, 5), 2048, step)
  # Some images are square, as in vision models.
  side: size(14, 224, 14) if not aligned and one_of(True, False, False) else 0
  image: "[side, side] if side > 0 else [size(extent[0] + 2, 256), row(dtype, extent[1] + 4, 256)]"
  pixels: batch * prod([(image[i] + 2 * pad[i] - extent[i]) // strides[i] + 1 for i in range(2)])
  terms: c_in * prod(kernel)
  values: "[-1, 1] if kind == 'nan' else standard_range(dtype)"
  peak: 1 if kind in ['infinite', 'zero'] else max(abs(values[0]), abs(values[1]))
  # A sum of both signs may come near zero only if it is small and the output has 16 bits. Elsewhere the bias keeps
  # the output 8 deviations away.
  shifted: dtype == float32 or kind in ['wide', 'boundary']
  deviation: digits(peak / 32 if kind == 'boundary' else peak if shifted else min(peak, 0.25, 10 / sqrt(terms)), 2)
  weight: digits(3 * deviation / peak / sqrt(terms), 2)
  shift: "[digits(8 * deviation, 3), digits(12 * deviation, 3)]"
inputs:
  x:
    shape: "[batch, c_in] + image"
    dtype: dtype
    range: values
  filter:
    shape: "[c_out, c_in] + kernel"
    dtype: dtype
    range: [-weight, weight]
  bias:
    shape: [c_out]
    dtype: dtype
    range:
      nan: [nan, nan]
      other: one_of(shift, [-shift[1], -shift[0]]) if shifted else [-deviation, deviation]
attrs:
  strides: strides
  pads: "[pad[0], pad[0], pad[1], pad[1]]"
  dilations: dilations
budget:
- 2 * pixels * terms * c_out <= 4e10
- pixels * terms <= 1.5e8
count: batch * c_in * prod(image) + c_out * terms + c_out * pixels
elements: [1e6, 6e7]
