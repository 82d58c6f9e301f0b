version: 1
variables:
  dtype: one_of(float16, bfloat16)
  head_size: 256 if aligned and one_of(True, False) else one_of(64, 128, 128, 128, 96)
  group: one_of(1, 2, 4, 4, 7, 8, 12, 16)
  key_heads: size(1, 16)
  phase: one_of('decode', 'decode', 'decode', 'prefill', 'prefill', 'prefill', 'more keys', 'fewer keys')
  step: one_of(1, 1, 32)
  batch: size(1, 128) if phase == 'decode' else size(1, 4)
  short: one_of(1, 1, 1, 2, 3, 4) if phase == 'decode' else size(32, 4096, step)
  long: short if phase == 'prefill' else size(64, 8192, step) if phase == 'decode' else short + size(step, 2048, step)
  queries: long if phase == 'fewer keys' else short
  keys: short if phase == 'fewer keys' else long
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
  query:
    shape: [batch, queries, key_heads * group, head_size]
    dtype: dtype
    range: q_range
  key:
    shape: [batch, keys, key_heads, head_size]
    dtype: dtype
    range: k_range
  value:
    shape: [batch, keys, key_heads, head_size]
    dtype: dtype
    range: v_range
attrs:
  scaleValue: scale_value
  is_causal: one_of(True, False)
budget:
- 4 * batch * key_heads * group * queries * keys * max(head_size, 128) <= 3e10
elements: [1e6, 1.5e8]
kinds: [ordinary, small, wide, asymmetric, boundary, zero]
