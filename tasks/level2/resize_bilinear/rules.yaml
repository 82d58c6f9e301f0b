version: 1
variables:
  # Infinities and NaN come with values of both signs, and are only halved, so that no weight is 0.
  special: kind in ['infinite', 'nan']
  dtype: one_of(float16, bfloat16) if special else one_of(float16, bfloat16, float32, float32)
  # 'binary' resizes by powers of two, for which float32 coordinates are exact.
  style: "'binary' if special else one_of('binary', 'binary', 'size', 'size', 'size', 'factor')"
  align: False if special else one_of(False, False, True)
  factors: >-
    [0.5, 0.5] if special
    else one_of([1.5, 1.5], [0.75, 1.25], [3.0, 0.375], [0.5, 2.5]) if style == 'factor'
    else [log_uniform(0.1, 4), log_uniform(0.1, 4)] if style == 'size'
    else one_of([2.0, 2.0], [4.0, 2.0]) if align
    else one_of([2.0, 2.0], [0.5, 0.5], [0.5, 2.0], [4.0, 4.0])
  steps: "[2 if style == 'binary' and factor < 1 else 1 for factor in factors]"
  # The error of an inexact coordinate grows with the image.
  longest: 1024 if dtype == float32 and style != 'binary' else 2048
  batch: size(1, 16)
  channels: size(1, 256)
  # Some images are square, as in vision models.
  side: size(28, longest, 28) if not aligned and one_of(True, False, False) else 0
  image: "[side, side] if side > 0 else [size(8, longest, steps[0]), row(dtype, 8, longest, steps[1])]"
  resized: >-
    [int((image[i] - 1) * factors[i]) + 1 if style == 'binary' and align else max(1, int(image[i] * factors[i]))
    for i in range(2)]
  by_factor: style == 'factor' or (style == 'binary' and not align and one_of(False, True))
  drawn: standard_range(dtype)
  peak: largest(dtype) / 2 if kind == 'boundary' and dtype != float16 else max(abs(drawn[0]), abs(drawn[1]))
  # Values of both signs cancel, which needs exact coordinates, a 16-bit output and a modest scale.
  signed: kind == 'zero' or (style == 'binary' and dtype != float32 and kind not in ['wide', 'boundary'])
  least: peak / 2 if dtype == float32 else peak / 8
inputs:
  x:
    shape: "[batch, channels] + image"
    dtype: dtype
    range: drawn if signed else one_of([least, peak], [-peak, -least])
attrs:
  output_size: None if by_factor else resized
  align_corners: align
  scale_factor: factors if by_factor else None
count: batch * channels * (prod(image) + prod(resized))
elements: [1e6, 1e8]
