"""The sampling, convolution and quantising references, against their descriptions written as plain loops."""

import itertools
import math

import pytest
import torch
from references import golden

INF, NAN = math.inf, math.nan


def draw(*shape, low=-2.0, high=2.0, seed=0):
    generator = torch.Generator().manual_seed(seed + math.prod(shape))
    return torch.rand(shape, dtype=torch.float64, generator=generator) * (high - low) + low


def reference(name):
    return golden(name)[name]


def positions(*sizes):
    return itertools.product(*map(range, sizes))


def assert_close(actual, expected):
    assert actual.is_contiguous()
    expected = torch.as_tensor(expected, dtype=actual.dtype)
    torch.testing.assert_close(actual, expected, rtol=1e-11, atol=1e-13, equal_nan=True)


def assert_quantised(y, scale, rows, scale_of_peak):
    scales = [scale_of_peak(max(map(abs, row))) for row in rows]
    assert y.dtype == torch.int8
    assert y.tolist() == [[round(value / step) for value in row] for row, step in zip(rows, scales, strict=True)]
    assert scale.tolist() == pytest.approx(scales, rel=1e-12, abs=0)


def test_dynamic_quant():
    x = draw(2, 3, 9)
    x[0, 1] = 0
    y, scale = reference("dynamic_quant")(x)
    assert scale.shape == (2, 3)
    assert_quantised(y.flatten(0, 1), scale.flatten(), x.flatten(0, 1).tolist(), lambda peak: max(peak, 1e-12) / 127)


def test_dynamic_quant_ties_and_special_rows():
    x = torch.tensor([[127, 0.5, 1.5, -2.5], [1, NAN, INF, 3], [1, -INF, 2, 3]], dtype=torch.float16)
    y, scale = reference("dynamic_quant")(x)
    assert y.tolist() == [[127, 0, 2, -2], [0] * 4, [0] * 4]
    assert scale.dtype == torch.float32
    assert_close(scale, [1, NAN, INF])


def test_add_rms_norm_dynamic_quant():
    x1, x2, gamma = draw(4, 9), draw(4, 9, seed=1), draw(9)
    x2[2] = -x1[2]
    y, total, scale = reference("add_rms_norm_dynamic_quant")(x1, x2, gamma, 0.01)
    rows = []
    for row in (x1 + x2).tolist():
        rms = math.sqrt(sum(value * value for value in row) / 9 + 0.01)
        rows.append([value / rms * factor for value, factor in zip(row, gamma.tolist(), strict=True)])
    assert_close(total, x1 + x2)
    assert_quantised(y, scale, rows, lambda peak: max(peak, 1e-12) / 127)


def test_add_rms_norm_dynamic_quant_normalises_the_unrounded_sum():
    x = torch.tensor([[60000, -15000], [INF, 1]], dtype=torch.float16)
    y, total, scale = reference("add_rms_norm_dynamic_quant")(x, x, torch.ones(2, dtype=torch.float16), 1e-6)
    assert y.tolist() == [[127, -32], [0, 0]]
    assert total.tolist() == [[INF, -30000], [INF, 2]]
    assert scale.tolist() == pytest.approx([math.sqrt(32 / 17) / 127, NAN], nan_ok=True)


@pytest.mark.parametrize(("integer", "smoothed", "left"), list(itertools.product([False, True], repeat=3)))
def test_dequant_swiglu_quant(integer, smoothed, left):
    x = (draw(4, 10) * 50).int() if integer else draw(4, 10)
    x[1] = 0
    scales = (draw(1, 10) / 20, draw(4)) if integer else (None, None)
    smooth = draw(1, 5) if smoothed else None
    y, scale = reference("dequant_swiglu_quant")(x, *scales, smooth, left)
    rows = [[0.0] * 5 for _ in range(4)]
    for t, j in positions(4, 5):
        halves = [x[t, k].item() * (float(scales[0][0, k] * scales[1][t]) if integer else 1) for k in (j, j + 5)]
        gate, value = halves if left else halves[::-1]
        rows[t][j] = gate / (1 + math.exp(-gate)) * value * (smooth[0, j].item() if smoothed else 1)
    assert_quantised(y, scale, rows, lambda peak: max(peak / 127, 1e-12))


def grid_taps(g, size, mode, padding, align):
    p = (g + 1) / 2 * (size - 1) if align else ((g + 1) * size - 1) / 2
    if padding == "reflection":
        low, span = (0, size - 1) if align else (-0.5, size)
        m = abs(p - low) % (2 * span)
        p = low + min(m, 2 * span - m)
    if padding != "zeros":
        p = min(max(p, 0), size - 1)
    below = math.floor(p)
    taps = [(round(p), 1)] if mode == "nearest" else [(below, below + 1 - p), (below + 1, p - below)]
    return [(index, weight) for index, weight in taps if 0 <= index < size]


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize("padding", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("mode", ["bilinear", "nearest"])
def test_grid_sampler_3d(mode, padding, align):
    x, grid = draw(2, 2, 3, 4, 5), draw(2, 2, 3, 4, 3, low=-1.2, high=1.2)
    grid[0, 0] = (grid[0, 0] * 4).round() / 4  # Ties.
    grid[1, 0] *= 2.5  # Several reflections.
    expected = torch.zeros(2, 2, 2, 3, 4, dtype=torch.float64)
    for n, d, h, w in positions(2, 2, 3, 4):
        point = grid[n, d, h, w].tolist()[::-1]
        axes = [grid_taps(g, size, mode, padding, align) for g, size in zip(point, x.shape[2:], strict=True)]
        for (i, u), (j, v), (k, t) in itertools.product(*axes):
            expected[n, :, d, h, w] += x[n, :, i, j, k] * u * v * t
    assert_close(reference("grid_sampler_3d")(x, grid, mode, padding, align), expected)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
@pytest.mark.parametrize("width", [7, 255, 509])
def test_grid_sampler_3d_hook_makes_float32_positions_exact(dtype, width):
    drawn = draw(1, 10, 10, 10, 3, low=-3, high=3).to(dtype)
    _, grid = golden("grid_sampler_3d")["get_input"](x=torch.zeros(1, 1, 2, 3, width), grid=drawn)
    assert grid.dtype == dtype
    assert (grid - drawn).abs().max() <= 2**-14
    assert torch.equal((((grid.float() + 1) * width - 1) / 2).double(), ((grid.double() + 1) * width - 1) / 2)


def linear_weights(p, size):
    """The weight of each pixel of an axis in a sample at p: a tent, once p is inside."""
    return (1 - (torch.arange(size, dtype=torch.float64) - min(max(p, 0), size - 1)).abs()).clamp(min=0)


@pytest.mark.parametrize("align", [False, True])
@pytest.mark.parametrize(("size", "factors"), [([3, 16], None), ([1, 7], None), (None, [1.5, 0.75]), ([4, 4], [2, 2])])
def test_resize_bilinear(size, factors, align):
    x = draw(2, 3, 5, 7)
    matrices = []
    for axis, old in enumerate(x.shape[2:]):
        new = size[axis] if size else math.floor(old * factors[axis])
        ratio = old / new if size else 1 / factors[axis]
        sources = [i * (old - 1) / max(new - 1, 1) if align else (i + 0.5) * ratio - 0.5 for i in range(new)]
        matrices.append(torch.stack([linear_weights(p, old) for p in sources]))
    assert_close(reference("resize_bilinear")(x, size, align, factors), matrices[0] @ x @ matrices[1].T)


@pytest.mark.parametrize("size", [[1, 1, 1], [2, 3, 4], [4, 9, 5]])
def test_adaptive_avg_pool_3d(size):
    x = draw(2, 2, 4, 5, 7)
    expected = torch.zeros(2, 2, *size, dtype=torch.float64)
    for at in positions(*size):
        axes = zip(at, x.shape[2:], size, strict=True)
        d, h, w = (slice(i * old // new, math.ceil((i + 1) * old / new)) for i, old, new in axes)
        expected[(..., *at)] = x[..., d, h, w].mean((2, 3, 4))
    assert_close(reference("adaptive_avg_pool_3d")(x, size), expected)


def output_sizes(sizes, kernel, strides, pads, dilations):
    axes = zip(sizes, kernel, strides, pads, dilations, strict=True)
    return [(size + 2 * pad - dilation * (taps - 1) - 1) // stride + 1 for size, taps, stride, pad, dilation in axes]


def taps_inside(sizes, outputs, kernel, strides, pads, dilations):
    """Each output position and filter tap, with the input position that they meet if there is one."""
    for at, tap in itertools.product(positions(*outputs), positions(*kernel)):
        source = [p * s + k * d - pad for p, s, k, d, pad in zip(at, strides, tap, dilations, pads, strict=True)]
        if all(0 <= index < size for index, size in zip(source, sizes, strict=True)):
            yield at, tap, source


WINDOWS_2D = [([1, 1], [0, 0], [1, 1]), ([2, 1], [1, 2], [1, 3]), ([1, 3], [2, 0], [2, 1])]


@pytest.mark.parametrize(("strides", "pads", "dilations"), WINDOWS_2D)
def test_conv_2d(strides, pads, dilations):
    x, weights, bias = draw(2, 3, 6, 7), draw(4, 3, 3, 2), draw(4)
    outputs = output_sizes([6, 7], [3, 2], strides, pads, dilations)
    expected = bias[:, None, None].repeat(2, 1, *outputs)
    for (i, j), (a, b), (row, column) in taps_inside([6, 7], outputs, [3, 2], strides, pads, dilations):
        expected[:, :, i, j] += x[:, :, row, column] @ weights[:, :, a, b].T
    sides = [pads[0], pads[0], pads[1], pads[1]]
    assert_close(reference("conv_2d")(x, weights, bias, strides, sides, dilations), expected)


@pytest.mark.parametrize(("strides", "pads", "dilations"), WINDOWS_2D)
def test_depthwise_conv_2d(strides, pads, dilations):
    x, weights, bias = draw(2, 3, 6, 7), draw(3, 3, 2), draw(3)
    outputs = output_sizes([6, 7], [3, 2], strides, pads, dilations)
    expected = bias[:, None, None].repeat(2, 1, *outputs)
    for (i, j), (a, b), (row, column) in taps_inside([6, 7], outputs, [3, 2], strides, pads, dilations):
        expected[:, :, i, j] += x[:, :, row, column] * weights[:, a, b]
    assert_close(reference("depthwise_conv_2d")(x, weights, bias, [3, 2], strides, pads, dilations, 3), expected)


@pytest.mark.parametrize(
    ("strides", "pads", "dilations", "groups"),
    [([1, 1, 1], [0, 0, 0], [1, 1, 1], 1), ([1, 2, 2], [0, 1, 2], [2, 1, 3], 2), ([2, 1, 2], [1, 1, 0], [1, 1, 1], 4)],
)
def test_conv_3d_backprop_filter(strides, pads, dilations, groups):
    sizes, kernel = [3, 4, 5], [2, 3, 2]
    outputs = output_sizes(sizes, kernel, strides, pads, dilations)
    x, grad = draw(2, 4, *sizes), draw(2, 8, *outputs)
    expected = torch.zeros(8, 4 // groups, *kernel, dtype=torch.float64)
    for at, tap, source in taps_inside(sizes, outputs, kernel, strides, pads, dilations):
        pairs = zip(grad[(..., *at)].chunk(groups, 1), x[(..., *source)].chunk(groups, 1), strict=True)
        expected[(..., *tap)] += torch.cat([upstream.T @ inputs for upstream, inputs in pairs])
    sides = [pad for pad in pads for _ in range(2)]
    y = reference("conv_3d_backprop_filter")(x, grad, strides, sides, dilations, groups, list(expected.shape))
    assert_close(y, expected)


def test_conv_3d_backprop_filter_is_cut_by_input_channel_when_large():
    module = golden("conv_3d_backprop_filter")
    attrs = dict(strides=[1] * 3, pads=[1] * 6, dilations=[1] * 3, groups=1, filter_size=[4, 4, 3, 3, 3])
    large = torch.empty(2, 4, 64, 64, 64, device="meta")
    assert module["split_axes"](x=large, grad=large, **attrs) == [({"x": 1}, [1])]
    assert module["split_axes"](x=large, grad=large, **attrs | {"groups": 2}) == []
    x, grad, function = draw(2, 4, 3, 3, 3), draw(2, 4, 3, 3, 3, seed=1), module["conv_3d_backprop_filter"]
    assert_close(torch.cat([function(piece, grad, **attrs) for piece in x.chunk(2, 1)], 1), function(x, grad, **attrs))


@pytest.mark.parametrize("mode", ["SAME", "VALID"])
@pytest.mark.parametrize(("strides", "rates"), [([1, 1], [1, 1]), ([2, 3], [2, 1]), ([3, 2], [1, 3])])
def test_dilation_2d(strides, rates, mode):
    sizes, kernel = [6, 9], [3, 2]
    x, heights = draw(2, *sizes, 3, low=-5, high=-1), draw(*kernel, 3)
    x[0, 2, 3] = torch.tensor([NAN, INF, -INF])
    outputs, pads = output_sizes(sizes, kernel, strides, [0, 0], rates), [0, 0]
    if mode == "SAME":
        outputs = [math.ceil(size / stride) for size, stride in zip(sizes, strides, strict=True)]
        pads = [max(0, (outputs[i] - 1) * strides[i] + (kernel[i] - 1) * rates[i] + 1 - sizes[i]) // 2 for i in (0, 1)]
    expected = torch.full((2, *outputs, 3), -INF, dtype=torch.float64)
    for (i, j), tap, (row, column) in taps_inside(sizes, outputs, kernel, strides, pads, rates):
        expected[:, i, j] = expected[:, i, j].maximum(x[:, row, column] + heights[tap])
    y = reference("dilation_2d")(x, heights, [1, *strides, 1], [1, *rates, 1], mode, [0] * 4, True, "NHWC")
    assert_close(y, expected)


def test_arguments_outside_the_description_are_refused():
    x = draw(1, 2, 2, 2)
    with pytest.raises(ValueError, match="pads must be symmetric"):
        reference("conv_2d")(x, x, draw(1), [1, 1], [0, 1, 0, 0], [1, 1])
    with pytest.raises(ValueError, match="but got SAME, .*, NCHW"):
        reference("dilation_2d")(x, x[0], [1] * 4, [1] * 4, "SAME", [0] * 4, False, "NCHW")
    with pytest.raises(ValueError, match="an integer x needs"):
        reference("dequant_swiglu_quant")(x[0, 0].int())
    with pytest.raises(ValueError, match="a floating x takes no"):
        reference("dequant_swiglu_quant")(x[0, 0], draw(1, 2))


@pytest.mark.parametrize("steps", [1, 2, 20])
def test_mhc_sinkhorn(steps):
    def rows_normalised(matrix):
        return [[value / (sum(row) + 0.01) for value in row] for row in matrix]

    def columns_normalised(matrix):
        return list(zip(*rows_normalised(zip(*matrix, strict=True)), strict=True))

    comb, expected = draw(3, 4, 4), []
    comb[1, 0, 0], comb[2, 3, 3] = -INF, NAN
    for logits in comb.tolist():
        matrix = columns_normalised([[math.exp(v) / sum(map(math.exp, row)) + 0.01 for v in row] for row in logits])
        for _ in range(steps - 1):
            matrix = columns_normalised(rows_normalised(matrix))
        expected.append(matrix)
    assert_close(reference("mhc_sinkhorn")(comb, steps, 0.01), expected)


def bin_weights(first, last, size, bins, ratio, aligned):
    length = last - first if aligned else max(last - first, 1)
    samples = ratio if ratio > 0 else math.ceil(length / bins)
    weights = torch.zeros(bins, size, dtype=torch.float64)
    for j, s in positions(bins, samples):
        p = first - 0.5 * aligned + (j + (s + 0.5) / samples) * length / bins
        if -1 <= p <= size:
            weights[j] += linear_weights(p, size) / samples
    return weights


@pytest.mark.parametrize("aligned", [False, True])
@pytest.mark.parametrize("ratio", [-1, 0, 1, 3])
def test_roi_align(ratio, aligned):
    x = draw(2, 3, 6, 9)
    # The whole image, less than a pixel, past every edge, empty, and ordinary.
    boxes = [[1, 0, 0, 18, 12], [0, 5, 3, 5.5, 4], [1, -9, -7, 27, 19], [0, 4, 4, 4, 4], [0, 1.25, 2.5, 14, 9.75]]
    expected = [
        bin_weights(y0 / 2, y1 / 2, 6, 2, ratio, aligned)
        @ x[image]
        @ bin_weights(x0 / 2, x1 / 2, 9, 3, ratio, aligned).T
        for image, x0, y0, x1, y1 in boxes
    ]
    function, boxes = reference("roi_align"), torch.tensor(boxes, dtype=torch.float64)
    assert_close(function(x, boxes, 2, 3, 0.5, ratio, aligned), torch.stack(expected))
    assert function(x.to("meta"), boxes.to("meta"), 2, 3, 0.5, ratio, aligned).shape == (5, 3, 2, 3)


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32])
def test_roi_align_hook_makes_the_boxes_that_are_promised(dtype):
    drawn_x, drawn = draw(3, 4, 9, 256, low=0.1, high=1).to(dtype), draw(500, 5, low=0, high=1).to(dtype)
    drawn[:32] = torch.tensor(list(itertools.product([0, 1], repeat=5)))
    x, boxes = golden("roi_align")["get_input"](x=drawn_x, boxes=drawn, spatial_scale=1 / 32)
    assert (x.dtype, boxes.dtype) == (dtype, dtype)
    assert torch.equal(x.abs(), drawn_x)
    assert set(x.double().sign().mean((2, 3)).flatten().tolist()) == {-1, 1}
    assert set(boxes[:, 0].tolist()) == {0, 1, 2}
    start, end = (boxes[:, 1:].double() / 32).chunk(2, 1)
    size = torch.tensor([256, 9])
    assert ((start >= 0) & (start <= size - 1) & (start < end) & (end <= size)).all()
    assert ((end - start) * 8 % 2 == 1).all()
