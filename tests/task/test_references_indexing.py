"""The references that select, move and route elements, and their input hooks, against plain Python."""

import itertools
import math
import random

import pytest
import torch
from references import golden

INF, NAN = math.inf, math.nan
SHAPE = (3, 5, 4)
DIMS = [0, 1, 2, -1, -3]


@pytest.fixture(autouse=True)
def seed():
    torch.manual_seed(5)


def uniform(*shape, dtype=torch.float64):
    return (torch.rand(shape, dtype=torch.float64) * 2 - 1).to(dtype)


def tied(*shape):
    """Few distinct values, with NaN and both infinities among them."""
    return torch.tensor([-INF, INF, NAN, *range(-4, 5)], dtype=torch.float64)[torch.randint(12, shape)]


def drawn_special(kind, *shape, dtype=torch.float32):
    """What the harness draws for a NaN or an infinite range."""
    x = uniform(*shape, dtype=dtype)
    if kind == "nan":
        return x.masked_fill(torch.rand(shape) < 0.5, NAN)
    x.view(-1)[: x.numel() // 20] = -INF
    x.view(-1)[-(x.numel() // 20) :] = INF
    return x


def lines(x, dim):
    return x.movedim(dim, -1).reshape(-1, x.shape[dim]).tolist()


def coordinates(shape):
    return itertools.product(*map(range, shape))


def replaced(at, dim, value):
    at = list(at)
    at[dim] = int(value)
    return tuple(at)


def nan_is_largest(value):
    return (1, 0) if math.isnan(value) else (0, value)


def nan_or(function):
    return lambda values: NAN if any(map(math.isnan, values)) else function(values)


def assert_values(actual, expected, rtol=0.0):
    expected = torch.as_tensor(expected, dtype=actual.dtype)
    torch.testing.assert_close(actual, expected, rtol=rtol, atol=rtol, equal_nan=True)


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("keepdim", [False, True])
def test_arg_max(dim, keepdim):
    x = tied(*SHAPE)
    indices = golden("arg_max")["arg_max"](x, dim, keepdim)
    assert (indices.shape, indices.dtype) == (x.sum(dim, keepdim).shape, torch.int64)
    for line, index in zip(lines(x, dim), indices.flatten().tolist(), strict=True):
        assert nan_is_largest(line[index]) == max(map(nan_is_largest, line))


@pytest.mark.parametrize("dim", DIMS)
def test_cummin(dim):
    x = tied(*SHAPE)
    values, indices = golden("cummin")["cummin"](x, dim)
    expected = [[nan_or(min)(line[: j + 1]) for j in range(len(line))] for line in lines(x, dim)]
    assert_values(torch.tensor(lines(values, dim)), expected)
    assert_values(x.gather(dim, indices), values)
    assert all(index <= j for line in lines(indices, dim) for j, index in enumerate(line))


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("largest", [False, True])
def test_top_k(dim, largest):
    x = tied(*SHAPE)
    y, idx = golden("top_k")["top_k"](x, 3, dim, largest)
    expected = [sorted(line, key=nan_is_largest, reverse=largest)[:3] for line in lines(x, dim)]
    assert_values(torch.tensor(lines(y, dim)), expected)
    assert_values(x.gather(dim, idx), y)
    assert all(len(set(line)) == 3 for line in lines(idx, dim))


@pytest.mark.parametrize("name", ["arg_max", "cummin", "top_k"])
@pytest.mark.parametrize("kind", ["nan", "infinite"])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_hooks_leave_special_values_in_some_lines_only(name, kind, dtype):
    drawn = drawn_special(kind, 300, 200, dtype=dtype)
    (x,) = golden(name)["get_input"](drawn, dim=0)
    assert (x.shape, x.dtype) == (drawn.shape, dtype)
    assert_values(golden(name)["get_input"](drawn, dim=0)[0], x)
    assert bool(x.isnan().any()) == (kind == "nan")
    for found in [x.isnan()] if kind == "nan" else [x == INF, x == -INF]:
        assert 50 < found.any(0).sum() < 120


@pytest.mark.parametrize("name", ["arg_max", "top_k"])
def test_hooks_make_a_16_bit_maximum_rare(name):
    drawn = uniform(100_000, dtype=torch.bfloat16)
    (x,) = golden(name)["get_input"](drawn, dim=0)
    assert (x == x.max()).sum() < 10 < (drawn == drawn.max()).sum()


@pytest.mark.parametrize("dtype", [torch.float16, torch.int32])
def test_cummin_hook_keeps_the_minimum_falling_without_overflow(dtype):
    limit = (torch.finfo if dtype.is_floating_point else torch.iinfo)(dtype).max
    (x,) = golden("cummin")["get_input"]((uniform(4000, 3) * limit).to(dtype), dim=-2)
    assert x.dtype == dtype and x.isfinite().all()
    assert (x.cummin(0).values[499::500].double().diff(dim=0) < 0).all()


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("index_dtype", [torch.int8, torch.int32, torch.int64])
def test_gather_with_an_index_that_is_shorter_on_other_axes(dim, index_dtype):
    x = tied(*SHAPE)
    index = torch.randint(SHAPE[dim], replaced((2, 5, 3), dim, 7), dtype=index_dtype)
    y = golden("gather")["gather"](x, index, dim)
    assert y.shape == index.shape
    assert_values(y.flatten(), [x[replaced(at, dim, index[at])] for at in coordinates(index.shape)])


COMBINE = {
    None: lambda values: values[-1],
    "update": lambda values: values[-1],
    "add": sum,
    "multiply": math.prod,
    "amin": nan_or(min),
    "amax": nan_or(max),
}


@pytest.mark.parametrize("dim", DIMS)
@pytest.mark.parametrize("reduce", COMBINE)
def test_scatter(dim, reduce):
    module = golden("scatter")
    shape = replaced(SHAPE, dim, 3)
    drawn = torch.randint(SHAPE[dim], shape, dtype=torch.int32)
    data, indices, updates = module["get_input"](tied(*SHAPE), dim, drawn, tied(*shape), reduce)
    assert (indices.shape, indices.dtype) == (drawn.shape, drawn.dtype)
    received = {at: [data[at].item()] for at in coordinates(SHAPE)}
    for at in coordinates(shape):
        received[replaced(at, dim, indices[at])].append(updates[at].item())
    y = module["scatter"](data, dim, indices, updates, reduce)
    assert_values(y.flatten(), [COMBINE[reduce](values) for values in received.values()])
    assert (max(map(len, received.values())) == 2) == (reduce in (None, "update"))


def test_scatter_hook_lets_no_sum_cancel():
    module = golden("scatter")
    data, indices, updates = module["get_input"](uniform(9, 8), 0, torch.randint(9, (18, 8)), uniform(18, 8), "add")
    y = module["scatter"](data, 0, indices, updates, "add")
    assert_values(y.abs(), module["scatter"](data.abs(), 0, indices, updates.abs(), "add"))
    assert y.min() < 0 < y.max()


@pytest.mark.parametrize(("dtype", "start"), [(torch.float16, 2048), (torch.int32, 2**30), (torch.int64, 2**62)])
def test_sums_keep_terms_that_are_small_beside_the_total(dtype, start):
    terms, places = torch.tensor([start, 1, 1], dtype=dtype), torch.zeros(3, dtype=torch.int32)
    scattered = golden("scatter")["scatter"](terms[:1], 0, places[1:], terms[1:], "add")
    summed = golden("unsorted_segment_sum")["unsorted_segment_sum"](terms, places, 1)
    assert scattered.tolist() == summed.tolist() == [start + 2]
    assert scattered.dtype == summed.dtype == dtype


def test_scatter_refuses_an_unknown_reduction():
    with pytest.raises(ValueError, match="not 'mean'"):
        golden("scatter")["scatter"](uniform(2), 0, torch.tensor([0]), uniform(1), "mean")


@pytest.mark.parametrize("inner", [(), (3,), (2, 3)])
def test_unsorted_segment_sum(inner):
    data, ids = tied(9, *inner), torch.randint(5, (9,), dtype=torch.int32)
    expected = [sum((data[j] for j in range(9) if ids[j] == s), torch.zeros(inner)).double() for s in range(7)]
    assert_values(golden("unsorted_segment_sum")["unsorted_segment_sum"](data, ids, 7), torch.stack(expected))


@pytest.mark.parametrize("segments", [3, 50])
def test_unsorted_segment_sum_hook_lets_no_sum_cancel(segments):
    module = golden("unsorted_segment_sum")
    data, ids = module["get_input"](uniform(30, 8), torch.randint(segments, (30,)))
    y = module["unsorted_segment_sum"](data, ids, segments)
    assert_values(y.abs(), module["unsorted_segment_sum"](data.abs(), ids, segments))
    assert y.min() < 0 < y.max()


def test_unique():
    x = tied(*SHAPE).nan_to_num(2.0**-1074, INF, -INF)
    expected = sorted(set(x.flatten().tolist()))
    assert golden("unique")["unique"](x, False).tolist() == expected
    y, inverse = golden("unique")["unique"](x, True)
    assert y.tolist() == expected and inverse.shape == x.shape
    assert inverse.flatten().tolist() == [expected.index(value) for value in x.flatten().tolist()]


def test_unique_hook_removes_negative_zero_and_leaves_gaps_among_integers():
    hook = golden("unique")["get_input"]
    (x,) = hook(torch.tensor([-0.0, 0.0, -(2.0**-24)], dtype=torch.float16))
    assert x.signbit().tolist() == [False, False, True]
    (x,) = hook(torch.randint(-128, 128, (100, 100), dtype=torch.int8))
    assert (x.shape, x.dtype) == ((100, 100), torch.int8) and 130 < len(x.unique()) < 200


def iou(a, b):
    if any(map(math.isnan, a + b)):
        return NAN
    width, height = (max(min(a[i + 2], b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1))
    areas = sum((box[2] - box[0]) * (box[3] - box[1]) for box in (a, b))
    return width * height / (areas - width * height + 1e-6)


@pytest.mark.parametrize("threshold", [0.05, 0.3, 0.6])
@pytest.mark.parametrize("kind", ["ordinary", "small", "nan", "infinite"])
def test_nms(threshold, kind):
    module = golden("nms")
    scale = {"ordinary": 100, "small": 0.003}.get(kind)
    drawn = uniform(80, 4, dtype=torch.float32) * scale if scale else drawn_special(kind, 80, 4)
    boxes, scores = module["get_input"](drawn, torch.randint(-3, 3, (80,)).float(), threshold)
    assert len(scores.unique()) == 80 and not (boxes[:, :2] > boxes[:, 2:]).any()
    assert bool(boxes.isfinite().all()) == bool(scale)
    kept = []
    for i in sorted(range(80), key=lambda i: -scores[i]):
        if all(iou(boxes[j].tolist(), boxes[i].tolist()) <= threshold for j in kept):
            kept.append(i)
    assert 1 < len(kept) < 80
    assert module["nms"](boxes.double(), scores.double(), threshold).tolist() == kept
    assert module["nms"](boxes, scores, threshold).tolist() == kept


def test_nms_follows_a_chain_in_which_each_box_overlaps_the_next():
    boxes = torch.tensor([[i, 0.0, i + 2, 1] for i in range(9)])
    assert golden("nms")["nms"](boxes, -torch.arange(9.0), 0.3).tolist() == [0, 2, 4, 6, 8]


def test_nms_hook_moves_every_iou_away_from_the_threshold():
    drawn = torch.randint(6, (60, 4)).float()
    boxes, _ = golden("nms")["get_input"](drawn, torch.rand(60), 0.5)
    ordered = drawn.view(60, 2, 2).sort(1).values.view(60, 4)

    def closest(boxes):
        return min(abs(iou(a, b) - 0.5) for a, b in itertools.combinations(boxes.tolist(), 2))

    assert closest(ordered) < 1e-5 <= closest(boxes)


@pytest.mark.parametrize("perm", list(itertools.permutations(range(3))))
def test_transpose(perm):
    x = tied(*SHAPE)
    y = golden("transpose")["transpose"](x, list(perm))
    assert y.shape == tuple(SHAPE[a] for a in perm) and y.is_contiguous() and y.data_ptr() != x.data_ptr()
    assert_values(x.flatten(), [y[tuple(at[a] for a in perm)] for at in coordinates(SHAPE)])


def random_subscript(rng, shape):
    """A Python subscript for the shape, with any mix of ellipsis, new axes, single positions and slices."""
    entries = []
    for n in shape:
        start = rng.choice([None, 0, 1, -n, 1 - n])
        part = slice(start, rng.choice([None, -1, n, n + 3]), rng.choice([1, 1, 2, 3]))
        entries.append(rng.choice([part, part, rng.randrange(-n, n)]))
    first, last = sorted(rng.choices(range(len(shape) + 1), k=2))
    entries = rng.choice([entries, entries[:last], [*entries[:first], ..., *entries[last:]]])
    for _ in range(rng.randrange(3)):
        entries.insert(rng.randint(0, len(entries)), None)
    return entries


def slice_attrs(entries):
    def mask(holds):
        return sum(1 << i for i, entry in enumerate(entries) if holds(entry))

    unread = 2
    slices = [e if isinstance(e, slice) else slice(e if isinstance(e, int) else unread, unread, 1) for e in entries]
    return {
        "begin": [unread if part.start is None else part.start for part in slices],
        "end": [unread if part.stop is None else part.stop for part in slices],
        "strides": [part.step for part in slices],
        "begin_mask": mask(lambda e: isinstance(e, slice) and e.start is None),
        "end_mask": mask(lambda e: isinstance(e, slice) and e.stop is None),
        "ellipsis_mask": mask(lambda e: e is ...),
        "shrink_axis_mask": mask(lambda e: isinstance(e, int)),
        "new_axis_mask": mask(lambda e: e is None),
    }


def test_strided_slice_means_what_the_python_subscript_means():
    module = golden("strided_slice")
    rng = random.Random(3)
    x = torch.arange(360).view(3, 4, 5, 6)
    for _ in range(300):
        entries = random_subscript(rng, x.shape)
        attrs = slice_attrs(entries)
        y = module["strided_slice"](x, **attrs)
        assert y.equal(x[tuple(entries)]), entries
        assert y.is_contiguous() and y.untyped_storage().data_ptr() != x.data_ptr()
        for inputs, (axis,) in module["split_axes"](x, **attrs):
            pieces = [module["strided_slice"](piece, **attrs) for piece in x.chunk(2, inputs["x"])]
            assert torch.cat(pieces, axis).equal(y), entries


@pytest.mark.parametrize("mode", range(4))
@pytest.mark.parametrize(("skips", "has_bias", "k"), [(2, True, 3), (1, False, 2), (0, True, None), (0, False, None)])
def test_moe_finalize_routing(mode, skips, has_bias, k):
    module = golden("moe_finalize_routing")
    tokens, hidden, experts, choices = 20, 3, 4, k or 1
    count = tokens * choices
    inputs = module["get_input"](
        uniform(experts, 4 * choices, hidden) if mode in (1, 3) else uniform(count, hidden),
        torch.randint(count, (count,), dtype=torch.int32),
        *(uniform(tokens, hidden) if i < skips else None for i in range(2)),
        uniform(experts, hidden) if has_bias else None,
        uniform(tokens, k) if k else None,
        torch.randint(-1, experts + 1, (tokens, choices), dtype=torch.int32) if has_bias else None,
        mode,
    )
    rows, row_numbers, skip1, skip2, bias, scales, expert = inputs
    rows = rows.view(-1, hidden)
    rows[-1] = INF  # Reading row -1 for a dropped choice must leave no trace.
    used = row_numbers[row_numbers != -1].tolist()
    assert len(set(used)) == len(used) and min(used) >= 0 and (len(used) < count) == (mode in (1, 3))

    expected = sum((skip for skip in (skip1, skip2) if skip is not None), torch.zeros(tokens, hidden).double())
    for r, j in coordinates((tokens, choices)):
        d = row_numbers[j * tokens + r if mode < 2 else r * choices + j]
        if d != -1:
            offset = bias[expert[r, j]] if has_bias and 0 <= expert[r, j] < experts else 0
            expected[r] += (scales[r, j] if k else 1) * (rows[d] + offset)
    assert_values(module["moe_finalize_routing"](*inputs, mode), expected, rtol=1e-12)


def test_moe_finalize_routing_rounds_once_to_the_dtype_of_the_rows():
    large, zero = torch.tensor([[60000.0]]).half(), torch.zeros(1, 1, dtype=torch.int32)
    out = golden("moe_finalize_routing")["moe_finalize_routing"](
        large, zero[0], bias=large, scales=torch.tensor([[0.25]]), expert_for_source_row=zero
    )
    assert (out.dtype, out.item()) == (torch.float16, 30000)


@pytest.mark.parametrize("rows", [(6,), (2, 3)])
@pytest.mark.parametrize("k", [1, 3])
@pytest.mark.parametrize("has_finished", [False, True])
def test_moe_gating_top_k_softmax(rows, k, has_finished):
    x = uniform(*rows, 7) * 5
    x[..., 2] = -INF
    finished = (torch.arange(6) % 3 == 1).view(rows) if has_finished else None
    y, expert_idx, row_idx = golden("moe_gating_top_k_softmax")["moe_gating_top_k_softmax"](x, finished, k)
    assert y.shape == expert_idx.shape == row_idx.shape == (*rows, k)
    assert expert_idx.dtype == row_idx.dtype == torch.int32 and row_idx.is_contiguous()
    for r, logits in enumerate(lines(x, -1)):
        best = sorted(range(7), key=logits.__getitem__, reverse=True)[:k]
        assert_values(y.view(6, k)[r], [math.exp(logits[e]) / sum(map(math.exp, logits)) for e in best], rtol=1e-12)
        assert lines(expert_idx, -1)[r] == ([7] * k if has_finished and r % 3 == 1 else best)
        assert lines(row_idx, -1)[r] == [j * 6 + r for j in range(k)]


@pytest.mark.parametrize("kind", ["close", "infinite"])
def test_moe_gating_hook_makes_probabilities_order_as_logits_do(kind):
    module = golden("moe_gating_top_k_softmax")
    drawn = uniform(200, 256, dtype=torch.float32) * 1e-4 if kind == "close" else drawn_special(kind, 200, 256)
    x, _ = module["get_input"](drawn, None, 128)
    y, expert_idx, _ = module["moe_gating_top_k_softmax"](x, None, 128)
    assert x.gather(-1, expert_idx.long()).equal(x.topk(128).values)
    assert (y > 0).all() and bool(x.isneginf().any()) == (kind == "infinite")


@pytest.mark.parametrize("blocks", [(3, 4), (1, 5), (5, 1)])
@pytest.mark.parametrize("count_dtype", [torch.int32, torch.int64])
@pytest.mark.parametrize("highest_drawn", [0, 5])
def test_moe_re_routing(blocks, count_dtype, highest_drawn):
    module = golden("moe_re_routing")
    drawn = torch.randint(highest_drawn + 1, blocks, dtype=count_dtype)
    tokens, counts, scales = module["get_input"](tied(23, 2), drawn, torch.rand(23))
    assert (counts.shape, counts.dtype, counts.sum()) == (blocks, count_dtype, 23) and counts.min() >= 0
    experts = [e for n, e in coordinates(blocks) for _ in range(counts[n, e])]
    source = sorted(range(23), key=experts.__getitem__)

    moved, moved_scales, index, per_expert = module["moe_re_routing"](tokens, counts, scales)
    assert_values(moved, tokens[source])
    assert_values(moved_scales, scales[source])
    assert (index.tolist(), index.dtype) == (source, torch.int32)
    assert (per_expert.tolist(), per_expert.dtype) == ([experts.count(e) for e in range(blocks[1])], torch.int64)

    _, no_scales, same_index, no_counts = module["moe_re_routing"](tokens, counts, None, 0, 1)
    assert (no_scales.tolist(), no_scales.dtype) == ([0] * 23, torch.float32)
    assert (same_index.tolist(), no_counts.tolist()) == (source, [0] * blocks[1])
