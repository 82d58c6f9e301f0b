"""Cairn's own references against their specifications, and the modelled anchors."""

import json
import math
import runpy
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).resolve().parents[2]
VALUES = [-9.5, -3.0, -0.25, 0.0, 0.001, 0.75, 4.0, 30.0]
INF, NAN = math.inf, math.nan


def golden(name):
    return runpy.run_path(str(ROOT / "tasks/level1" / name / "golden.py"))[name]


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
    function = golden(name)
    assert_values(function(x=wide([*VALUES, -INF, INF, NAN]), **attrs), [*map(formula, VALUES), *at_infinities, NAN])
    assert function(x=torch.ones(3, dtype=torch.bfloat16), **attrs).dtype == torch.bfloat16


def test_masked_scale_does_not_overflow_between_its_products():
    result = golden("masked_scale")(torch.tensor([60000, INF]).half(), torch.tensor([3, 0], dtype=torch.uint8), 0.25)
    torch.testing.assert_close(result, torch.tensor([45000, NAN]).half(), equal_nan=True)


def test_swi_glu_gates_the_second_half_by_the_first():
    result = golden("swi_glu")(wide([[0.3, -INF], [7, 2]]), dim=0)
    assert_values(result, [[0.3 * logistic(0.3) * 7, NAN]])


@pytest.mark.parametrize(("order", "norm"), [(1.0, 7), (2.0, 5), (INF, 4), (-1.0, 12 / 7), (0.5, (3**0.5 + 2) ** 2)])
def test_foreach_norm(order, norm):
    first, second = golden("foreach_norm")([wide([[3, -4]]), wide([1, NAN])], order)
    assert_values(first, norm)
    assert_values(second, NAN)


def test_foreach_addcdiv_scalar():
    (result,) = golden("foreach_addcdiv_scalar")([wide([1, 1, 1])], [wide([1, -2, 0])], [wide([3, 0, 0])], 0.5)
    assert_values(result, [7 / 6, -INF, NAN])


def test_committed_anchors_are_current():
    tool = runpy.run_path(str(ROOT / "tools/model_anchors.py"))
    committed = json.loads((ROOT / "tasks/metadata/910b2.json").read_text())
    assert tool["suite_anchors"](ROOT / "tasks") == committed, "run tools/model_anchors.py"


def test_the_model_gives_the_published_anchors_of_a_large_sigmoid():
    tool = runpy.run_path(str(ROOT / "tools/model_anchors.py"))
    case = {"input_shape": [[2**26]], "dtype": ["float32"], "attrs": {}}
    published = {"baseline_perf_us": 360.2, "t_hw_us": 139.8}
    assert tool["case_anchors"](golden("sigmoid"), ["x"], case) == pytest.approx(published, rel=0.01)
