version: 1
variables:
  dtype: one_of(float16, bfloat16)
  # The sizes of a key and of a value. Wide ones are a latent that all query heads share.
  sizes: "[512, 512] if aligned and one_of(True, False) else one_of([128, 128], [128, 128], [192, 128], [576, 512])"
  latent: sizes[1] == 512
  decode: one_of(True, False)
  key_heads: 1 if latent else size(1, 8)
  group: (size(16, 128, 16) if decode else size(2, 128, 2)) if latent else one_of(1, 4, 4, 8)
  step: one_of(1, 32)
  batch: size(1, 32) if decode else size(1, 2)
  queries: one_of(1, 1, 2, 4) if decode else size(16, 1024, step)
  chosen: size(16, 2048 if decode else 512, step)
  # Without a cached prefix, the first causal rows keep few of their keys, or none.
  keys: max(queries, 2 * chosen) + (size(step, 8192, step) if decode or one_of(True, False) else 0)
  layout: one_of('BSND', 'BNSD')
  heads: key_heads * group
  q_axes: "[batch, queries, heads] if layout == 'BSND' else [batch, heads, queries]"
  k_axes: "[batch, keys, key_heads] if layout == 'BSND' else [batch, key_heads, keys]"
  i_axes: "[batch, queries, key_heads] if layout == 'BSND' else [batch, key_heads, queries]"
  scale_value: digits(1 / sqrt(sizes[0]), 4) if one_of(True, True, False) else uniform(0.02, 0.25)
  # Rounded probabilities make sums that cancel inexact, so keys, which are the values too, have one sign unless they
  # are too small to count.
  k_size: one_of(30, 100) if kind == 'wide' else one_of(1, 2, 4)
  k_range: "[-0.002, 0.002] if kind == 'small' else one_of([k_size / 16, k_size], [-k_size, -k_size / 16])"
  # Scores have this deviation, so a few keys decide each row. The asymmetric kind also moves them all far from 0.
  spread: uniform(10, 20) if kind == 'wide' else uniform(2, 3.5)
  q_size: digits(6 * spread / (k_range[1] - k_range[0]) / scale_value / sqrt(sizes[0]), 3)
inputs:
  query:
    shape: q_axes + [sizes[0]]
    dtype: dtype
    range: {asymmetric: [-0.75 * q_size, 1.25 * q_size], other: [-q_size, q_size]}
  key:
    shape: k_axes + [sizes[0]]
    dtype: dtype
    range: {zero: [0, 0], other: k_range}
  value:
    shape: k_axes + [sizes[1]]
    dtype: dtype
    range: {zero: [0, 0], other: k_range}
  sparseIndices:
    shape: i_axes + [chosen]
    dtype: int32
    range: [0, keys - chosen]
attrs:
  scaleValue: scale_value
  inputLayout: layout
  is_causal: one_of(True, False)
budget:
- 2 * batch * heads * queries * chosen * sum(sizes) <= 3e10
- batch * key_heads * queries * chosen * sum(sizes) <= 2e8
elements: [1e6, 1.5e8]
kinds: [ordinary, small, wide, asymmetric, zero]
