version: 1
variables:
  # Beside infinities x reaches 1, and the grad that goes with it would be subnormal in float16.
  dtype: bfloat16 if kind == 'infinite' else one_of(float16, float16, bfloat16)
  kernel: one_of([3, 3, 3], [3, 3, 3], [3, 3, 3], [3, 3, 3], [1, 1, 1], [5, 5, 5], [1, 3, 3], [3, 1, 1], [2, 2, 2])
  strides: one_of([1, 1, 1], [1, 1, 1], [1, 1, 1], [2, 2, 2], [1, 2, 2])
  dilations: one_of([1, 1, 1], [1, 1, 1], [1, 1, 1], [2, 2, 2], [1, 2, 3]) if max(kernel) == 3 else [1, 1, 1]
  extent: "[dilations[i] * (kernel[i] - 1) + 1 for i in range(3)]"
  pad: "[(n - 1) // 2 for n in extent] if one_of(True, True, False) else [0, 0, 0]"
  grouping: one_of('none', 'none', 'none', 'none', 'none', 'some', 'depthwise')
  step: one_of(16, 1)
  groups: 1 if grouping == 'none' else one_of(2, 3, 4) if grouping == 'some' else size(16, 128)
  group_in: 1 if grouping == 'depthwise' else size(max(step, 4), 256 // groups, step)
  group_out: 1 if grouping == 'depthwise' else size(max(step, 4), 256 // groups, step)
  batch: size(1, 6)
  # Some images are square, as in vision models.
  side: size(14, 112, 14) if not aligned and one_of(True, False, False) else 0
  image: "[side, side] if side > 0 else [size(extent[1] + 4, 128), row(dtype, extent[2] + 8, 256)]"
  volume: "[size(extent[0] + 1, 32)] + image"
  positions: "[(volume[i] + 2 * pad[i] - extent[i]) // strides[i] + 1 for i in range(3)]"
  terms: batch * prod(positions)
  # A long sum may come near zero only if it is small. Larger ones lean to one side, by about 12 deviations.
  leaning: kind in ['wide', 'asymmetric', 'boundary']
  lean: min(1, 2 / terms ** 0.25) if leaning else 0
  other_end: (1 - lean) / (1 + lean)
  product: (3000 if leaning else 3 * min(0.02 if kind == 'small' else 0.25, 10 / sqrt(terms))) / sqrt(terms)
  x_peak: >-
    (65504 if dtype == float16 else 1e30) if kind == 'boundary'
    else one_of(30, 100, 1000) if kind == 'wide'
    else 8 if kind == 'asymmetric'
    else 1 if kind == 'infinite'
    else digits(sqrt(product), 2)
  grad_peak: 1 if kind == 'boundary' and dtype == bfloat16 else digits(product / x_peak, 2)
  grad_end: digits(grad_peak * other_end, 3)
inputs:
  x:
    shape: "[batch, groups * group_in] + volume"
    dtype: dtype
    range:
      infinite: [-inf, inf]
      other: "[-digits(x_peak * other_end, 3), x_peak]"
  grad:
    shape: "[batch, groups * group_out] + positions"
    dtype: dtype
    range:
      zero: [0, 0]
      other: one_of([-grad_end, grad_peak], [-grad_peak, grad_end])
attrs:
  strides: strides
  pads: "[n for n in pad for side in range(2)]"
  dilations: dilations
  groups: groups
  filter_size: "[groups * group_out, group_in] + kernel"
budget:
- 2 * terms * groups * group_in * group_out * prod(kernel) <= 3e10
- terms * groups * group_in * prod(kernel) <= 1.5e8
- terms <= 5e5
elements: [1e6, 4e7]
kinds: [ordinary, small, wide, asymmetric, boundary, infinite, zero]
