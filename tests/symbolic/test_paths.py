"""Branches, changes in place, lists, and what is refused."""

import importlib
import math
from math import sqrt

import pytest
import torch
from cairn.symbolic import Refusal
from interpreter import Failed
from torch.nn.functional import gelu
from tracing import assert_same, check, integers, outputs_of, reals, traced


def guards_in(trace):
    return sorted({guard["test"] for path in trace["paths"] for guard in path["guards"]})


IS_FLOAT = 'kind(dtype(x)) == "f32"'


def test_a_node_has_its_type_dtype_name_and_shapes():
    def function(x, d):
        total = x.float().sum(d, keepdim=True)
        return total.to(torch.float16)

    assert traced(function, [reals(2, 3), 1], [reals(4), 0])["paths"] == [
        {
            "nodes": [
                {"op": "input", "type": "bits", "dtype": "dtype(x)", "parameter": "x", "shapes": [[2, 3], [4]]},
                {"op": "cast", "type": "f32", "dtype": "float32", "args": [0], "shapes": [[2, 3], [4]]},
                {"op": "reduce", "type": "f32", "dtype": "float32", "function": "sum", "args": [1], "axes": "d"}
                | {"name": "total", "shapes": [[2, 1], [1]]},
                {"op": "cast", "type": "f32", "dtype": "float16", "args": [2], "shapes": [[2, 1], [1]]},
            ],
            "guards": [],
            "outputs": [3],
        }
    ]


def test_branches_that_no_example_takes_are_found():
    def function(x, base, mode, negate):
        if mode not in ("plain", "double"):
            raise ValueError(f"cannot use {mode!r}")
        x = x * math.log(base) if base > 0 else x
        x = x * 2 if mode == "double" else x
        return -x if negate is True else x

    x = reals(5)
    trace = check(function, [x, -1.0, "plain", False], [x, 3.0, "double", True], [x, 0.0, "double", False])
    assert guards_in(trace) == ["base > 0", IS_FLOAT, 'mode == "double"', 'mode == "plain"', "negate"]
    with pytest.raises(Failed, match="^cannot use the given mode$"):
        outputs_of(trace, x, 1.0, "triple", False)


def test_optional_arguments_are_left_out_in_every_combination():
    def function(x, scale, shift, unused):
        x = x if scale is None else x * scale
        return x if shift is None else x + shift

    x = reals(5)
    trace = traced(function, [x, x, 2.0, 1], [x, None, None, None])
    assert len(trace["paths"]) == 4 and "unused == none" not in guards_in(trace)
    for scale, shift in ((None, 3.0), (x, None)):
        assert_same(outputs_of(trace, x, scale, shift, None), function(x, scale, shift, None))


def test_an_argument_is_left_out_of_whichever_example_allows_it():
    def function(x, scale, shift):
        y = x.view(-1, 1 if scale is None else scale.size(0))
        return y if shift is None else y + shift.view(y.shape)[:, : shift.size(1)] * shift

    trace = traced(
        function, [reals(6), reals(2), reals(3, 2)], [reals(6), reals(1), reals(6, 1)], [reals(6), None, None]
    )
    arguments = reals(4), None, reals(4, 1)
    assert_same(outputs_of(trace, *arguments), function(*arguments))


@pytest.mark.parametrize("function", [lambda x: ~x, lambda x: x & 3, lambda x: x << 1, lambda x: torch.gcd(x, x)])
def test_a_dtype_that_pytorch_rejects_gets_no_path(function):
    trace = check(function, [integers(3, dtype=torch.int32)], dtypes=(torch.int32, torch.float32))
    with pytest.raises(Failed):
        outputs_of(trace, reals(3))


def test_a_value_that_python_hashes_becomes_a_chain_of_tests():
    def function(x, name):
        return x * {"a": 1, "b": 2, "c": 3}[name]

    x = reals(3)
    trace = traced(function, [x, "c"], [x, "a"], [x, "b"])
    for name in "abc":
        assert_same(outputs_of(trace, x, name), function(x, name))
    with pytest.raises(Failed):
        outputs_of(trace, x, "d")


def test_unpacking_a_shape_fixes_only_the_rank():
    def function(x):
        batch, height, width = x.shape
        first, second = x.reshape(batch, -1).split(height * width // 2, 1)
        return (first * second).view(batch, height // 2, width) if x.dim() > 2 else x

    trace = check(function, [reals(2, 4, 3)], [reals(5, 2, 7)])
    assert [test for test in guards_in(trace) if "rank" in test] == ["rank(x) == 3"]


def test_a_shape_that_is_spread_into_a_list_is_counted_rightly():
    def function(x):
        sizes = [1, *x.shape]
        return x * len(sizes)

    with pytest.raises(Failed, match="rank"):
        outputs_of(check(function, [reals(2, 3)]), reals(4))


def test_shapes_can_be_changed_as_lists():
    def function(x, w, d):
        sizes = [1] * x.dim()
        sizes[d] = -1
        return x * w.view(sizes) if isinstance(d, int) and type(w.size(0)) is int and torch.is_tensor(x) else x

    check(function, [reals(2, 3), reals(3), 1], [reals(4, 2, 5), reals(4), -3])


def test_functions_that_were_imported_by_name():
    def function(x, a, activation=gelu):
        return activation(gelu(x)) * sqrt(a)

    trace = traced(lambda x, a: function(x, a), [reals(3), 2.0])
    x = reals(2, 2)
    assert_same(outputs_of(trace, x, 5.0), function(x, 5.0))
    assert gelu is torch.nn.functional.gelu and sqrt is math.sqrt and "len" not in globals()


def test_dtypes_that_are_compared_by_identity(tmp_path, monkeypatch):
    """In a folder of its own, since all files of a reference are searched for such a comparison."""
    body = "x * (2 if x.dtype " + "is" + " torch.float16 else torch.finfo(x.dtype).eps)"
    (tmp_path / "by_identity.py").write_text(f"import torch\ndef function(x):\n    return {body}\n")
    monkeypatch.syspath_prepend(tmp_path)
    function = importlib.import_module("by_identity").function
    check(function, [reals(3)], [reals(4, dtype=torch.float16)], dtypes=(torch.float32, torch.float16))


def test_a_tensor_of_rank_0_does_not_widen_another():
    def function(x, y):
        return x * y

    half = reals(3, dtype=torch.float16)
    check(function, [half, reals()], [half, reals()])
    trace = traced(function, [half, reals()], [half, reals(3)])
    assert [outputs_of(trace, half, y)[0].dtype for y in (reals(), reals(1))] == [torch.float16, torch.float32]


def test_changes_in_place_reach_views_and_their_bases():
    def function(x, index):
        y = x * 2
        before, row, kept = y + 0, y[0], y.clone()
        y += 1
        y[1:, ::2].clamp_(max=0.5)
        y[:, 1] *= 3
        y[y > 4] = -1
        y[index] = 9
        torch.nn.functional.relu(row, inplace=True)
        out = torch.empty_like(x)
        out[..., :2], out[..., 2:] = x[..., -2:], 5
        torch.add(kept, 1, out=kept)
        return y, before, row, kept, out, torch.zeros_like(x).index_add_(0, index, x[:1])

    check(function, [reals(4, 5), torch.tensor([2])], [reals(3, 4, 6), torch.tensor([1])])


def test_a_clone_of_an_input_may_be_changed():
    def function(x, y):
        out = x.clone()
        out[..., 0] = y[..., 1]
        return out, x.clone().mul_(2), x

    check(function, [reals(4, 5), reals(4, 5)], [reals(2, 3, 2), reals(3, 4, dtype=torch.float16)])


def test_a_tensor_that_outlives_its_call_is_refused():
    kept = []

    def function(x):
        kept.append(x * 2)
        return kept[0] + x

    with pytest.raises(Refusal, match="from one call to the next"):
        traced(function, [reals(3)], [reals(4)])


def test_a_quantiser_leaves_saturation_to_the_store():
    def function(x):
        y = (x * 100).round().clamp(-128, 127).nan_to_num(0).to(torch.int8)
        return y, y.float(), (x * 100).round().clamp(-127, 127).to(torch.int8)

    (path,) = check(function, [reals(50)])["paths"]
    last = path["nodes"][path["outputs"][0]]
    assert (last["function"], last["type"], last["dtype"]) == ("rint", "f32", "int8")


def test_widened_int8_is_multiplied_exactly():
    def function(a, b):
        return (a.double() @ b.double().mT).float()

    a, b = (integers(rows, 300, low=-128, high=128, dtype=torch.int8) for rows in (3, 4))
    (path,) = check(function, [a, b])["paths"]
    assert [node["type"] for node in path["nodes"] if node["op"] == "matmul"] == ["i32"]


def test_lists_are_traced_by_one_member():
    def function(xs, ys, a):
        return [x * a + y for x, y in zip(xs, ys, strict=True)]

    check(
        function, [[reals(2)], [reals(2)], 2.0], [[reals(3, 2), reals(4), reals()], [reals(2), reals(4), reals(1)], 3.0]
    )


def loops(x, count):
    for _ in range(count):
        x = x * x
    return x


REFUSED = [
    (lambda x, n: x.kthvalue(n).values, "kthvalue: no decomposition"),
    (lambda x, n: torch.topk(x, n), "topk: no decomposition"),
    (lambda x, n: torch.nn.functional.multi_margin_loss(x, x[:, 0].long(), margin=n), "multi_margin_loss: no"),
    (lambda x, n: torch.fft.rfft(x), "fft.rfft: no decomposition"),
    (lambda x, n: x + torch.randn_like(x), "randn_like: no decomposition"),
    (lambda x, n: x * x.max().item(), "item: Python would need a tensor's values"),
    (lambda x, n: x if x.sum() > 0 else -x, "the control flow depends on the values"),
    (lambda x, n: x[x > 0], "getitem: with a tensor of bools"),
    (lambda x, n: x.nonzero(), "nonzero: the shape of its result depends"),
    (lambda x, n: x[0].add_(1), "add_ changes the input x"),
    (lambda x, n: (x * 2).T.reshape(-1).relu_(), "may or may not be a copy"),
    (lambda x, n: x.view(torch.int32), "view: a kernel cannot read one dtype's bits"),
    (lambda x, n: x.double(), "float64"),
    (lambda x, n: torch.nn.functional.dropout(x), "dropout: it draws random numbers"),
    (lambda x, n: x.sum(nonsense=1), "sum: not with these arguments"),
    (lambda x, n: torch.stack([row * 2 for row in x]), r"needs the value of `size\(x, 0\)`"),
    (lambda x, n: x * [1, 2, 3][n], "needs the value of `n`"),
    (lambda x, n: x * float(f"{n}.5"), "needs the value of `n`"),
    (lambda x, n: x @ x, r"ValueError: cannot multiply"),
    (lambda x, n: (x, None), "one of its results is None"),
    (loops, r"needs the value of `len\(range\(0, count\)\)`"),
]


@pytest.mark.parametrize(("function", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_refusals_name_the_cause(function, cause):
    with pytest.raises(Refusal, match=cause):
        traced(function, [reals(3, 4), 2])


def test_a_refusal_names_the_line():
    with pytest.raises(Refusal, match=rf"\(test_paths.py:{loops.__code__.co_firstlineno + 1}\)$"):
        traced(loops, [reals(3), 2])


@pytest.mark.parametrize(
    "function",
    [
        lambda xs: [x * len(xs) for x in xs],
        lambda xs: [x + xs[0] for x in xs],
        lambda xs: [x + at for at, x in enumerate(xs)],
        lambda xs: sum(xs),
    ],
)
def test_members_that_depend_on_each_other_are_refused(function):
    with pytest.raises(Refusal, match="alone and alike"):
        traced(function, [[reals(3), reals(3)]])


def test_too_many_paths_are_refused():
    def function(x, n):
        return x * next(limit for limit in range(1000) if n == limit)

    with pytest.raises(Refusal, match="more than 128 paths"):
        traced(function, *([reals(1), n] for n in range(130)))


def test_state_that_is_no_argument_is_noticed():
    calls = []

    def function(x):
        calls.append(1)
        return x * len(calls)

    with pytest.raises(Refusal, match="differ between examples"):
        traced(function, [reals(3)], [reals(4)])


def test_a_loop_over_a_list_of_any_length_is_refused():
    def function(x, factors):
        return sum(x * factor for factor in factors)

    check(function, [reals(3), [1, 2]], [reals(3), [5, 7]])
    with pytest.raises(Refusal, match=r"counts to `len\(factors\)`"):
        traced(function, [reals(3), [1, 2]], [reals(3), [1] * 20])
