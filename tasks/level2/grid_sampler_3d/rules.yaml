version: 1
variables:
  dtype: one_of(float16, float32)
  # A blend of infinities depends on how corners of weight 0 are treated, and one of NaNs is nearly always NaN.
  mode: "'nearest' if kind in ['infinite', 'nan'] else one_of('bilinear', 'bilinear', 'bilinear', 'nearest')"
  padding: one_of('zeros', 'border', 'reflection')
  batch: size(1, 8)
  channels: size(1, 256)
  # Some volumes are cubes, as in models of medical images.
  side: size(8, 96, 8) if not aligned and one_of(True, False, False) else 0
  volume: "[side, side, side] if side > 0 else [size(2, 128), size(2, 128), row(dtype, 5, 512)]"
  points: volume if one_of(True, False) else [size(1, 128), size(2, 128), size(3, 128)]
  reach: one_of(1, 1.25) if padding == 'zeros' else one_of(1, 1.25, 1.5, 3)
  drawn: standard_range(dtype)
  peak: largest(dtype) / 2 if kind == 'boundary' and dtype == float32 else max(abs(drawn[0]), abs(drawn[1]))
  # Blends of both signs cancel, which only float16 values of about 1 or less can afford.
  signed: mode == 'nearest' or kind == 'zero' or (dtype == float16 and peak <= 2)
inputs:
  x:
    shape: "[batch, channels] + volume"
    dtype: dtype
    range: drawn if signed else one_of([0, peak], [-peak, 0])
  grid:
    shape: "[batch] + points + [3]"
    dtype: dtype
    range: [-reach, reach]
attrs:
  interpolation_mode: mode
  padding_mode: padding
  align_corners: one_of(False, True)
count: batch * (channels * prod(volume) + (channels + 3) * prod(points))
elements: [1e6, 1e8]
