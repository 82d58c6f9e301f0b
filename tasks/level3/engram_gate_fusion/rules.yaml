version: 1
variables:
  phase: "'prefill' if kind == 'nan' else one_of('decode', 'prefill', 'prefill')"
  has_state: kind in ['infinite', 'nan'] or phase == 'decode' or one_of(True, False, False)
  batch: size(1, 256) if phase == 'decode' else size(1, 8)
  length: one_of(1, 1, 2, 5) if phase == 'decode' else size(13, 4096)
  branches: one_of(4, 4, 4, 2, 8)
  width: row(bfloat16, 128, 2560, one_of(1, 16))
  taps: one_of(4, 4, 4, 2, 3, 8)
  spacing: one_of(3, 3, 1, 2, 4)
  history: (taps - 1) * spacing
  data: "[-1, 1] if kind in ['infinite', 'nan', 'zero'] else standard_range(bfloat16)"
  # Weights of this size move the gate over much of (0, 1). Asymmetric data would saturate it under one-sign weights.
  gain: "[-1.5, 1.5] if kind == 'asymmetric' else one_of([0.5, 1.5], [-1.5, 1.5])"
inputs:
  keys:
    shape: [batch, length, branches, width]
    dtype: bfloat16
    range: {zero: [0, 0], other: data}
  hidden_states:
    shape: [batch, length, branches, width]
    dtype: bfloat16
    range: data
  value:
    shape: [batch, length, width]
    dtype: bfloat16
    range: data
  norm1_weight:
    shape: [branches, width]
    dtype: float32
    range: gain
  norm2_weight:
    shape: [branches, width]
    dtype: float32
    range: [0.5, 2]
  conv_norm_weight:
    shape: [branches, width]
    dtype: float32
    range: gain
  conv_weight:
    shape: [branches * width, 1, taps]
    dtype: float32
    range: [-0.5, 0.5]
  conv_state:
    when: has_state
    shape: [batch, branches * width, history]
    dtype: bfloat16
    range: {infinite: [-inf, inf], nan: [nan, nan], other: [-2, 2]}
attrs:
  hc_mult: branches
  hidden_size: width
  kernel_size: taps
  dilation: spacing
  norm_eps: one_of(1e-5, 1e-5, 1e-6, 1e-4)
elements: [1e6, 8e7]
kinds: [ordinary, small, wide, asymmetric, infinite, nan, zero]
