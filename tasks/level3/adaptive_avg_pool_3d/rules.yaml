version: 1
variables:
  # Infinities and NaN come with values of both signs, whose cancellation float32 outputs cannot afford.
  special: kind in ['infinite', 'nan']
  dtype: one_of(float16, bfloat16) if special else one_of(float16, bfloat16, float32)
  # Only the smallest windows can stay free of NaN.
  style: "'grow' if kind == 'nan' else one_of('global', 'fixed', 'fixed', 'fixed', 'divide', 'divide', 'mixed')"
  step: one_of(2, 4) if style == 'divide' else 1
  batch: size(1, 8)
  channels: size(4, 512)
  # Some volumes are cubes, as in models of medical images.
  side: size(8, 96, 8) if not aligned and one_of(True, False, False) else 0
  volume: "[side, side, side] if side > 0 else [size(4, 128, step), size(4, 128, step), row(dtype, 8, 256, step)]"
  pooled: >-
    [1, 1, 1] if style == 'global'
    else [min(n, integer(2, 14)) for n in volume] if style == 'fixed'
    else [n // step for n in volume] if style == 'divide'
    else [volume[0], 2 * volume[1], volume[2] + 3] if style == 'grow'
    else [one_of(1, volume[0]), volume[1] * 3 // 2, volume[2] * 2 // 3]
  window: prod([max(1, volume[i] // pooled[i]) for i in range(3)])
  drawn: standard_range(dtype)
  peak: >-
    0.1 if kind == 'small'
    else 1e30 if kind == 'boundary' and dtype != float16
    else max(abs(drawn[0]), abs(drawn[1]))
  # Other cases lean to one side, just enough to keep the mean of a window 8 deviations from zero.
  centred: special or kind == 'zero' or (kind == 'ordinary' and dtype != float32)
  lean: min(1, 5 / sqrt(window))
  other_end: 0 if centred else digits(peak * (1 - lean) / (1 + lean), 4)
inputs:
  x:
    shape: "[batch, channels] + volume"
    dtype: dtype
    range: drawn if centred else one_of([-other_end, peak], [-peak, other_end])
attrs:
  output_size: pooled
count: batch * channels * (prod(volume) + prod(pooled))
elements: [1e6, 1e8]
