version: 1
variables:
  dtype: one_of(float16, bfloat16)
  nope: 512 if aligned else one_of(448, 448, 128)
  rope: one_of(64, 64, 64, 32)
  head_size: nope + rope
  key_heads: one_of(1, 1, 1, 1, 2)
  phase: one_of('decode', 'decode', 'decode', 'prefill', 'prefill', 'prefill', 'more keys', 'fewer keys')
  step: one_of(1, 1, 32)
  batch: size(1, 128) if phase == 'decode' else size(1, 4)
  short: one_of(1, 1, 1, 2, 3, 4) if phase == 'decode' else size(32, 1024, step)
  long: short if phase == 'prefill' else size(64, 8192, step) if phase == 'decode' else short + size(step, 2048, step)
  queries: long if phase == 'fewer keys' else short
  keys: short if phase == 'fewer keys' else long
  heads: size(16, 128, 16) if phase == 'decode' else size(2, 128, 2)
  layout: one_of('BSND', 'BNSD')
  q_axes: "[batch, queries, heads] if layout == 'BSND' else [batch, heads, queries]"
  k_axes: "[batch, keys, key_heads] if layout == 'BSND' else [batch, key_heads, keys]"
  scale_value: one_of(-1.0, -1.0, -1.0, 0.0, digits(1 / sqrt(head_size), 4), uniform(0.02, 0.25))
  # Scores have this deviation, so a few keys decide each row. The asymmetric kind also moves them all far below 0.
  spread: uniform(20, 40) if kind == 'wide' else uniform(2, 3.5)
  k_size: one_of(4, 10) if kind == 'wide' else one_of(1, 2)
  q_size: digits(3 * spread / k_size / (scale_value * sqrt(head_size) if scale_value > 0 else 1), 3)
  q_range: "[0, 0] if kind == 'zero' else [-q_size / 2, 1.5 * q_size] if kind == 'asymmetric' else [-q_size, q_size]"
  k_range: "[-1.5 * k_size, k_size / 2] if kind == 'asymmetric' else [-k_size, k_size]"
  # Rounded probabilities make sums that cancel inexact, so values have one sign unless they are too small to count.
  v_size: 65504 if kind == 'boundary' else one_of(30, 1000) if kind == 'wide' else one_of(1, 2, 4)
  v_range: >-
    [0, 0] if kind == 'zero' else [-0.002, 0.002] if kind == 'small' else
    one_of([v_size / 16, v_size], [-v_size, -v_size / 16])
inputs:
  q_nope:
    shape: q_axes + [nope]
    dtype: dtype
    range: q_range
  q_rope:
    shape: q_axes + [rope]
    dtype: dtype
    range: q_range
  k_nope:
    shape: k_axes + [nope]
    dtype: dtype
    range: k_range
  k_rope:
    shape: k_axes + [rope]
    dtype: dtype
    range: k_range
  v:
    shape: k_axes + [nope]
    dtype: dtype
    range: v_range
attrs:
  numKVHeads: key_heads
  scaleValue: scale_value
  inputLayout: layout
  is_causal: one_of(True, False)
budget:
- 2 * batch * heads * queries * keys * (head_size + nope) <= 3e10
elements: [1e6, 1.5e8]
kinds: [ordinary, small, wide, asymmetric, boundary, zero]
