version: 1
variables:
  dtype: one_of(float32, float16, bfloat16)
  layers: one_of(1, 1, 1, 2, 2, 3)
  directions: one_of(1, 1, 2)
  cells: layers * directions
  steps: size(4, 256 // layers)
  batch: size(1, 128)
  width: row(dtype, 16, 1024, one_of(1, 16))
  hidden: size(16, 1024, 32 if aligned else one_of(1, 16))
  projection: hidden // one_of(2, 4) if one_of(True, False, False, False) else 0
  h_size: projection if projection > 0 else hidden
  fan_ins: "[width if at < directions else directions * h_size for at in range(cells)]"
  batch_first: one_of(False, False, True)
  # Zero inputs with a bias would settle on one state, and repeat its rounding errors at every step.
  has_bias: kind != 'zero' and one_of(True, True, True, False)
  has_state: kind != 'zero' and one_of(True, False)
  x_size: one_of(30, 100) if kind == 'wide' else one_of(0.1, 0.01) if kind == 'small' else one_of(1, 2, 3)
  # The input gives each gate of the first layer this deviation, and each later one a deviation near 1. Gates that
  # are nearly shut would give float32 many tiny outputs, whose errors lie right at the standard's absolute limit.
  drive: (1.5 if dtype == float32 else 3) if kind == 'wide' else one_of(1, 1.5)
  ih: "[digits((3 * drive / x_size if at < directions else 7) / sqrt(fan_ins[at]), 3) for at in range(cells)]"
  # With the gates' slopes, this gain makes a step contractive, so rounding errors fade.
  hh: digits(2 / sqrt(h_size), 3)
inputs:
  x:
    shape: "[batch, steps, width] if batch_first else [steps, batch, width]"
    dtype: dtype
    range: {zero: [0, 0], asymmetric: [-x_size / 2, 1.25 * x_size], other: [-x_size, x_size]}
  weight_ih:
    shape: "[[4 * hidden, fan_in] for fan_in in fan_ins]"
    dtype: dtype
    range: "[[-size, size] for size in ih]"
  weight_hh:
    shape: "[[4 * hidden, h_size] for at in range(cells)]"
    dtype: dtype
    range: [-hh, hh]
  bias_ih:
    when: has_bias
    shape: "[[4 * hidden] for at in range(cells)]"
    dtype: dtype
    range: [-0.5, 0.5]
  bias_hh:
    when: has_bias
    shape: "[[4 * hidden] for at in range(cells)]"
    dtype: dtype
    range: [-0.5, 0.5]
  weight_hr:
    when: projection > 0
    shape: "[[projection, hidden] for at in range(cells)]"
    dtype: dtype
    range: ["digits(-sqrt(3 / hidden), 3)", "digits(sqrt(3 / hidden), 3)"]
  h0:
    when: has_state
    shape: [cells, batch, h_size]
    dtype: dtype
    range: [-1, 1]
  c0:
    when: has_state
    shape: [cells, batch, hidden]
    dtype: dtype
    range: [-2, 2]
attrs:
  inputSize: width
  hiddenSize: hidden
  numLayers: layers
  bias: has_bias
  batchFirst: batch_first
  dropout: one_of(0.0, 0.1) if layers > 1 else 0.0
  bidirectional: directions == 2
  projSize: projection
budget:
- 8 * steps * batch * hidden * (sum(fan_ins) + cells * h_size) <= 2e10
elements: [1e6, 3e7]
count: steps * batch * (width + directions * h_size) + 4 * hidden * (sum(fan_ins) + cells * h_size)
kinds: [ordinary, small, wide, asymmetric, zero]
