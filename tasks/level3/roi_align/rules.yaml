version: 1
variables:
  dtype: one_of(float16, float32)
  batch: size(1, 4)
  channels: size(8, 1024, one_of(8, 1))
  # Some images are square, as in vision models.
  side: size(14, 224, 14) if not aligned and one_of(True, False, False) else 0
  # Up to 256 pixels, float16 holds the corners exactly.
  image: "[side, side] if side > 0 else [size(8, 256), row(dtype, 8, 256)]"
  boxes: size(8, 1024)
  bins: one_of([7, 7], [7, 7], [7, 7], [14, 14], [14, 14], [28, 28], [1, 1], [3, 3], [5, 11], [13, 4])
  ratio: one_of(2, 2, 2, 2, 1, 3, 4, 0, 0, -1)
  taps: 4 * boxes * prod([bins[i] * (ratio if ratio > 0 else ceil(image[i] / bins[i])) for i in range(2)])
  drawn: standard_range(dtype)
  peak: 1e30 if kind == 'boundary' and dtype == float32 else max(abs(drawn[0]), abs(drawn[1]))
inputs:
  # Magnitudes, to which get_input gives signs. A sample near zero would show the error of its float32 coordinates.
  x:
    shape: "[batch, channels] + image"
    dtype: dtype
    range: [peak / 16, peak]
  boxes:
    shape: [boxes, 5]
    dtype: dtype
    range: [0, 1]
attrs:
  outputHeight: bins[0]
  outputWidth: bins[1]
  spatial_scale: one_of(0.0625, 0.0625, 0.125, 0.25, 0.03125, 1.0)
  sampling_ratio: ratio
  aligned: one_of(False, True)
budget:
- taps <= 2e7
- taps * channels <= 2e9
count: channels * (batch * prod(image) + boxes * prod(bins))
elements: [1e6, 1e8]
# A blend of infinities depends on how corners of weight 0 are treated, and one of NaNs is nearly always NaN.
kinds: [ordinary, small, wide, asymmetric, boundary, zero]
