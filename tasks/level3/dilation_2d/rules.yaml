version: 1
variables:
  # Half the values of a NaN case are NaN, so only the smallest windows can stay free of them.
  kernel: >-
    one_of([1, 2], [2, 1]) if kind == 'nan'
    else one_of([3, 3], [3, 3], [3, 3], [3, 3], [5, 5], [2, 2], [1, 7], [4, 3])
  strides: one_of([1, 1], [1, 1], [1, 1], [2, 2], [2, 2], [1, 2], [3, 1])
  rates: one_of([1, 1], [1, 1], [1, 1], [2, 2], [3, 3], [4, 4], [1, 2], [3, 1])
  batch: size(1, 8)
  side: size(32, 512, 32) if one_of(True, False, False) else 0
  image: "[side, side] if side > 0 else [size(rates[i] * (kernel[i] - 1) + 4, 512) for i in range(2)]"
  channels: row(float16, 3, 512)
  values: standard_range(float16)
  peak: 1 if kind in ['infinite', 'nan', 'zero'] else max(abs(values[0]), abs(values[1]))
  height: digits(peak * one_of(0.1, 0.5), 2)
inputs:
  x:
    shape: "[batch] + image + [channels]"
    dtype: float16
    range: values
  filter:
    shape: kernel + [channels]
    dtype: float16
    range: [-height, height]
attrs:
  strides: "[1] + strides + [1]"
  rates: "[1] + rates + [1]"
  padding_mode: one_of('SAME', 'SAME', 'VALID')
  pads: [0, 0, 0, 0]
  ceil_mode: one_of(False, False, True)
  data_format: "'NHWC'"
budget:
- batch * prod(image) * channels * prod(kernel) / prod(strides) <= 8e8
elements: [1e6, 1e8]
