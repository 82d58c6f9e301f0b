"""The elementwise, broadcasting and normalising references against their specifications."""

import itertools
import math
import statistics

import pytest
import torch
from references import golden
from torch.optim.adamw import adamw

VALUES = [-9.5, -3.0, -0.25, 0.0, 0.001, 0.75, 4.0, 30.0]
INF, NAN = math.inf, math.nan


def reference(name):
    return golden(name)[name]


def drawn(*shape, seed=0):
    return 4 * torch.rand(shape, dtype=torch.float64, generator=torch.Generator().manual_seed(seed)) - 2


def indices(shape):
    return itertools.product(*map(range, shape))


def wide(values):
    return torch.tensor(values, dtype=torch.float64)


def assert_values(actual, expected):
    torch.testing.assert_close(actual, wide(expected), rtol=1e-12, atol=1e-15, equal_nan=True)


def logistic(x):
    return 1 / (1 + math.exp(-x))


@pytest.mark.parametrize(
    ("name", "attrs", "formula", "at_infinities"),
    [
        ("sigmoid", {}, logistic, [0, 1]),
        ("mish", {}, lambda x: x * math.tanh(math.log1p(math.exp(x))), [NAN, INF]),
        ("gelu", {}, lambda x: x * math.erfc(-x / math.sqrt(2)) / 2, [NAN, INF]),
        (
            "gelu",
            {"approximate": "tanh"},
            lambda x: x * logistic((8 / math.pi) ** 0.5 * (x + 0.044715 * x**3)),
            [NAN, INF],
        ),
        ("exp", {}, math.exp, [0, INF]),
        ("exp", {"base": 0.5, "scale": 1.5, "shift": -2.0}, lambda x: 0.5 ** (1.5 * x - 2), [INF, 0]),
        ("exp", {"base": 1.0}, lambda x: 1, [NAN, NAN]),
    ],
)
def test_unary_references(name, attrs, formula, at_infinities):
    function = reference(name)
    assert_values(function(x=wide([*VALUES, -INF, INF, NAN]), **attrs), [*map(formula, VALUES), *at_infinities, NAN])
    assert function(x=torch.ones(3, dtype=torch.bfloat16), **attrs).dtype == torch.bfloat16


def test_masked_scale_does_not_overflow_between_its_products():
    result = reference("masked_scale")(torch.tensor([60000, INF]).half(), torch.tensor([3, 0], dtype=torch.uint8), 0.25)
    torch.testing.assert_close(result, torch.tensor([45000, NAN]).half(), equal_nan=True)


def test_swi_glu_gates_the_second_half_by_the_first():
    result = reference("swi_glu")(wide([[0.3, -INF], [7, 2]]), dim=0)
    assert_values(result, [[0.3 * logistic(0.3) * 7, NAN]])


@pytest.mark.parametrize(("order", "norm"), [(1.0, 7), (2.0, 5), (INF, 4), (-1.0, 12 / 7), (0.5, (3**0.5 + 2) ** 2)])
def test_foreach_norm(order, norm):
    first, second = reference("foreach_norm")([wide([[3, -4]]), wide([1, NAN])], order)
    assert_values(first, norm)
    assert_values(second, NAN)


def test_foreach_addcdiv_scalar():
    (result,) = reference("foreach_addcdiv_scalar")([wide([1, 1, 1])], [wide([1, -2, 0])], [wide([3, 0, 0])], 0.5)
    assert_values(result, [7 / 6, -INF, NAN])


def test_foreach_norm_keeps_its_digits_on_a_long_float32_member():
    (norm,) = reference("foreach_norm")([torch.full((2**22,), -0.1)], 1.0)
    assert norm.item() == pytest.approx(0.1 * 2**22, rel=1e-5)


@pytest.mark.parametrize("step", [1, 7])
@pytest.mark.parametrize("weight_decay", [0.0, 0.2])
@pytest.mark.parametrize("maximize", [False, True])
def test_apply_adam_w_is_a_step_of_pytorchs_optimiser(step, weight_decay, maximize):
    var, grad, m, v = drawn(3, 5), drawn(3, 5, seed=1), drawn(3, 5, seed=2), drawn(3, 5, seed=3).abs()
    result = reference("apply_adam_w")(var, grad, m, v, 0.3, 0.8, 0.95, weight_decay, 0.01, step, maximize)

    stepped = var.clone()
    state = [[each.clone()] for each in (grad, m, v)]
    settings = {"lr": 0.3, "beta1": 0.8, "beta2": 0.95, "weight_decay": weight_decay, "eps": 0.01}
    adamw([stepped], *state, [], [torch.tensor(step - 1.0)], amsgrad=False, maximize=False, **settings)
    assert_values(result, (2 * var - stepped if maximize else stepped).tolist())


@pytest.mark.parametrize(("weight_decay", "first", "last"), [(0.0, INF, 2), (0.5, NAN, 1.5)])
def test_apply_adam_w_on_special_values(weight_decay, first, last):
    var, grad, m, v = wide([[INF, 1, 1, 2], [1, INF, 1, 0], [1, 1, INF, 0], [1, 1, 1, 0]])
    assert_values(reference("apply_adam_w")(var, grad, m, v, 0.5, 0.9, 0.99, weight_decay), [first, NAN, -INF, last])


@pytest.mark.parametrize("layout", [0, 1])
@pytest.mark.parametrize("mode", ["half", "interleaved"])
@pytest.mark.parametrize("table", [(3, 4), (2, 3, 4)])
def test_apply_rotary_pos_emb_multiplies_each_pair_by_a_complex_number(layout, mode, table):
    shape = (2, 3, 5, 8) if layout == 0 else (2, 5, 3, 8)
    query, key, cos, sin = drawn(*shape), drawn(*shape, seed=1), drawn(*table, seed=2), drawn(*table, seed=3)
    results = reference("apply_rotary_pos_emb")(query, key, cos, sin, layout, mode)
    turns = torch.complex(cos, sin).expand(2, 3, 4).tolist()
    for x, result in zip([query, key], results, strict=True):
        expected = x.tolist()
        for batch, position, head, pair in indices((2, 3, 5, 4)):
            row = expected[batch][position][head] if layout == 0 else expected[batch][head][position]
            a, b = (pair, pair + 4) if mode == "half" else (2 * pair, 2 * pair + 1)
            turned = complex(row[a], row[b]) * turns[batch][position][pair]
            row[a], row[b] = turned.real, turned.imag
        assert_values(result, expected)


@pytest.mark.parametrize(("attrs", "words"), [({"layout": 2}, "layout must"), ({"rotaryMode": "x"}, "rotaryMode must")])
def test_apply_rotary_pos_emb_refuses_an_unknown_mode(attrs, words):
    with pytest.raises(ValueError, match=words):
        reference("apply_rotary_pos_emb")(drawn(1, 1, 1, 2), drawn(1, 1, 1, 2), drawn(1, 1), drawn(1, 1), **attrs)


def test_the_rotary_hook_puts_the_tables_all_around_the_unit_circle():
    query, key = drawn(1, 50, 1, 8), drawn(1, 50, 1, 8, seed=1)
    hook = golden("apply_rotary_pos_emb")["get_input"]
    same_query, same_key, cos, sin = hook(query, key, drawn(50, 4).half() / 2, drawn(50, 4, seed=1).half() / 2)
    assert torch.equal(same_query, query) and torch.equal(same_key, key)
    torch.testing.assert_close(cos * cos + sin * sin, torch.ones(50, 4).half(), rtol=0, atol=2e-3)
    assert len((2 * (cos > 0) + (sin > 0)).unique()) == 4


@pytest.mark.parametrize("shape", [(9, 4), (3, 4, 5), (2, 4, 3, 1, 2)])
@pytest.mark.parametrize(("ignore_index", "dtype"), [(-100, torch.int64), (2, torch.int32)])
def test_cross_entropy_loss(shape, ignore_index, dtype):
    logits, positions = drawn(*shape), (shape[0], *shape[2:])
    target = (drawn(*positions, seed=1) + 2).to(dtype)
    target.view(-1)[1] = ignore_index
    losses = []
    for first, *rest in indices(positions):
        row, label = logits[(first, slice(None), *rest)].tolist(), int(target[(first, *rest)])
        losses.append(0 if label == ignore_index else math.log(sum(map(math.exp, row))) - row[label])

    function = reference("cross_entropy_loss")
    assert_values(function(logits, target, "none", ignore_index), wide(losses).view(positions).tolist())
    assert_values(function(logits, target, "sum", ignore_index), sum(losses))
    assert_values(function(logits, target, "mean", ignore_index), sum(losses) / int((target != ignore_index).sum()))


def test_cross_entropy_loss_on_special_values_and_probabilities():
    function = reference("cross_entropy_loss")
    logits = wide([[-INF, 1], [-INF, 1], [INF, 1], [-INF, -INF], [NAN, 1], [NAN, 1], [1000, 0]])
    assert_values(function(logits, torch.tensor([1, 0, 1, 0, 1, -100, 1]), "none"), [0, INF, NAN, NAN, NAN, 0, 1000])
    expected = -0.4 * math.log(1 / 4) - 0.6 * math.log(3 / 4)
    assert_values(function(wide([[0, math.log(3)]]), wide([[0.4, 0.6]])), expected)


def test_the_cross_entropy_hook_ignores_some_positions_and_makes_the_mean_depend_on_the_draw():
    module, means = golden("cross_entropy_loss"), []
    for seed in range(8):
        logits = drawn(40, 32, 50, seed=seed).float()
        target = (8 * drawn(40, 50, seed=seed + 8) + 16).int()
        before = logits.clone(), target.clone()
        new_logits, new_target = module["get_input"](logits, target, ignore_index=-1)
        torch.testing.assert_close((logits, target), before, rtol=0, atol=0)
        torch.testing.assert_close(module["get_input"](logits, target, ignore_index=-1), [new_logits, new_target])
        assert (new_logits.dtype, new_target.dtype) == (torch.float32, torch.int32)
        is_kept = new_target != -1
        assert is_kept[0, 0] and 0.7 < is_kept.float().mean() < 0.8
        assert torch.equal(new_target[is_kept], target[is_kept])
        means.append(module["cross_entropy_loss"](new_logits, new_target, ignore_index=-1))
    assert max(means) > 1.5 * min(means)


@pytest.mark.parametrize("dtype", [torch.int16, torch.int32, torch.int64])
def test_gcd(dtype):
    top = torch.iinfo(dtype).max
    values = [0, 1, -1, 12, -18, 5040, -32768, top, -top, top - 1, (top - 1) // 2]
    result = reference("gcd")(torch.tensor(values, dtype=dtype)[:, None], torch.tensor(values, dtype=dtype))
    expected = torch.tensor([[math.gcd(a, b) for b in values] for a in values]).to(dtype)
    torch.testing.assert_close(result, expected, rtol=0, atol=0)


def test_maximum():
    values = [*VALUES, -INF, INF, NAN]
    expected = [[NAN if math.isnan(a) or math.isnan(b) else max(a, b) for b in values] for a in values]
    assert_values(reference("maximum")(wide(values)[:, None], wide(values)), expected)
    assert reference("maximum")(torch.tensor([2**62, -5]), torch.tensor([2**62 + 1, -7])).tolist() == [2**62 + 1, -5]


@pytest.mark.parametrize(("shape", "groups"), [((3, 6), 1), ((2, 6, 5), 3), ((2, 6, 2, 3), 6), ((1, 6, 2, 1, 3), 2)])
def test_group_norm(shape, groups):
    x, gamma, beta = drawn(*shape), drawn(6, seed=1), drawn(6, seed=2)
    expected, width = torch.empty_like(x), 6 // groups
    for sample, channel in indices(shape[:2]):
        start = channel // width * width
        group = x[sample, start : start + width].flatten().tolist()
        normal = (x[sample, channel] - statistics.fmean(group)) / math.sqrt(statistics.pvariance(group) + 0.1)
        expected[sample, channel] = normal * gamma[channel] + beta[channel]
    assert_values(reference("group_norm")(x, gamma, beta, groups, 0.1), expected.tolist())


def test_group_norm_keeps_special_values_to_their_group():
    x = wide([[[1, INF], [NAN, 1], [0, 0], [1, 2]]])
    result = reference("group_norm")(x, wide([2, 2, 2, 2]), wide([1, 1, 3, NAN]), 4, 1e-5)
    assert_values(result, [[[NAN, NAN], [NAN, NAN], [3, 3], [NAN, NAN]]])


@pytest.mark.parametrize(("shape", "covered"), [((5,), 1), ((2, 3, 5), 1), ((2, 3, 5), 2)])
def test_rms_norm(shape, covered):
    x, gamma = drawn(*shape), drawn(*shape[-covered:], seed=1)
    rows = x.view(-1, gamma.numel())
    expected = [row / math.sqrt(math.hypot(*row) ** 2 / len(row) + 0.1) * gamma.flatten() for row in rows]
    assert_values(reference("rms_norm")(x, gamma, 0.1), torch.stack(expected).view(shape).tolist())


def test_rms_norm_on_special_values():
    x = torch.tensor([[INF, 1], [NAN, 1], [0, 0], [60000, -60000]]).half()
    expected = torch.tensor([[NAN, 0], [NAN, NAN], [0, 0], [2, -3]]).half()
    torch.testing.assert_close(reference("rms_norm")(x, torch.tensor([2, 3]).half()), expected, equal_nan=True)


@pytest.mark.parametrize("dim", range(-3, 3))
def test_softmax(dim):
    x = drawn(2, 3, 4)
    expected = torch.empty_like(x)
    for index in indices(x.shape):
        line = list(index)
        line[dim] = slice(None)
        expected[index] = 1 / sum(math.exp(other - x[index]) for other in x[tuple(line)])
    assert_values(reference("softmax")(x, dim), expected.tolist())


def test_softmax_on_special_values():
    result = reference("softmax")(wide([[-INF, 1], [1000, 1000], [INF, 1], [-INF, -INF], [NAN, 1]]))
    assert_values(result, [[0, 1], [0.5, 0.5], [NAN, NAN], [NAN, NAN], [NAN, NAN]])


def integers(*shape):
    return (drawn(*shape) * 30).int()


def rotary(shape, table, layout):
    tables = {"cos": drawn(*table, seed=2), "sin": drawn(*table, seed=3)}
    return {"query": drawn(*shape), "key": drawn(*shape, seed=1), **tables, "layout": layout}


ADAM = {"lr": 0.1, "beta1": 0.9, "beta2": 0.99, "weight_decay": 0.1}
SPLITS = [
    *((name, {"x": drawn(2, 4)}, 2) for name in ["exp", "gelu", "mish", "sigmoid"]),
    ("masked_scale", {"x": drawn(2, 4), "mask": drawn(2, 4, seed=1)}, 2),
    ("swi_glu", {"input": drawn(2, 4, 6), "dim": -2}, 2),
    ("apply_adam_w", {name: drawn(2, 4, seed=len(name)).abs() for name in ["var", "grad", "m", "v"]} | ADAM, 2),
    ("apply_rotary_pos_emb", rotary((2, 4, 6, 8), (4, 4), 0), 3),
    ("apply_rotary_pos_emb", rotary((2, 6, 4, 8), (2, 4, 4), 1), 3),
    ("cross_entropy_loss", {"input": drawn(2, 3, 4), "target": integers(2, 4) % 3, "reduction": "none"}, 2),
    ("cross_entropy_loss", {"input": drawn(2, 3, 4), "target": drawn(2, 3, 4).abs(), "reduction": "none"}, 2),
    ("gcd", {"x1": integers(2, 1, 1, 4), "x2": integers(1, 6, 4)}, 3),
    ("maximum", {"x1": drawn(6, 1), "x2": drawn(2, 6, 4, seed=1)}, 3),
    ("group_norm", {"x": drawn(2, 4, 3), "gamma": drawn(4), "beta": drawn(4), "num_groups": 2, "epsilon": 0.1}, 1),
    ("rms_norm", {"x": drawn(2, 4, 6), "gamma": drawn(6)}, 2),
    ("softmax", {"x": drawn(2, 4, 6), "dim": -2}, 2),
]


@pytest.mark.parametrize(("name", "arguments", "count"), SPLITS)
def test_every_way_to_split_gives_the_whole_result(name, arguments, count):
    module = golden(name)

    def outputs(cut):
        result = module[name](**(arguments | cut))
        return list(result) if isinstance(result, tuple) else [result]

    alternatives = module["split_axes"](**arguments)
    assert len(alternatives) == count
    for input_axes, output_axes in alternatives:
        halves = [outputs({key: arguments[key].chunk(2, axis)[i] for key, axis in input_axes.items()}) for i in (0, 1)]
        joined = [torch.cat(pair, axis) for *pair, axis in zip(*halves, output_axes, strict=True)]
        torch.testing.assert_close(joined, outputs({}))
