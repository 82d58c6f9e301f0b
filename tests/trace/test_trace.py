"""What the tracer writes down."""

import json
import math

import pytest
import torch
import torch.nn.functional as F
from cairn.trace import NeedsValues, TooManyOperators, recorder, trace


def graph_of(function, device="meta", **shapes):
    inputs = {name: torch.ones(shape, device=device) for name, shape in shapes.items()}
    return json.loads(json.dumps(trace(lambda given: function(**given), inputs), allow_nan=False))


def operators(graph):
    return [node["op"] for node in graph["nodes"]]


def test_views_and_writes_share_their_buffer():
    def function(x):
        y = x * 2
        y[1:, ::2].clamp_(max=math.inf)
        return y

    graph = graph_of(function, x=[4, 6])
    multiply, *_, clamp = graph["nodes"]
    assert multiply == {
        "op": "aten.mul.Tensor",
        "args": {"self": {"$value": graph["inputs"][0]["value"]}, "other": 2},
        "kind": "pointwise",
        "results": graph["outputs"],
    }
    assert clamp["writes"] == ["self"]
    assert clamp["args"]["max"] == {"$float": "inf"}
    written = graph["values"][clamp["results"][0]]
    assert written == {"buffer": 1, "dtype": "float32", "shape": [3, 3], "strides": [6, 2], "offset": 6}
    assert graph["buffer_bytes"] == [96, 96]


@pytest.mark.parametrize("device", ["meta", "cpu"])
def test_a_mask_made_on_any_device_is_summarised(device):
    def function(x):
        hidden = torch.arange(4)[None, :] > torch.arange(4, device=x.device)[:, None]
        bias = torch.zeros(4, 4)
        bias[0] = -math.inf
        return x.masked_fill(hidden, 0) + bias

    *_, fill, add = graph_of(function, device, x=[2, 4, 4])["nodes"]
    assert fill["constants"] == {"mask": {"zero": 10 / 16, "minus_infinity": 0}}
    assert add["constants"] == {"other": {"zero": 0.75, "minus_infinity": 0.25}}


def test_a_constant_that_data_was_written_into_is_one_no_longer():
    def function(x):
        y = torch.zeros(4)
        y[:2] = x[:2]
        return x + y

    assert "constants" not in graph_of(function, x=[4])["nodes"][-1]


def test_python_may_look_at_constants_without_a_real_run():
    def function(x):
        ends = torch.tensor([1, 2]).cumsum(0)
        return x[: int(ends[0])], x[: ends.tolist()[1]]

    graph = graph_of(function, x=[2**40])
    assert [graph["values"][output]["shape"] for output in graph["outputs"]] == [[1], [3]]


@pytest.mark.parametrize("look", [lambda x: x.sum().item(), torch.Tensor.tolist, torch.Tensor.cpu])
def test_looking_at_data_needs_a_real_run_even_if_the_function_catches_errors(look):
    def function(x):
        try:
            look(x)
        except Exception:
            return x
        return x + 1

    with pytest.raises(NeedsValues):
        graph_of(function, x=[3])
    assert operators(graph_of(function, "cpu", x=[3]))[-1] == "aten.add.Tensor"


def test_a_tensor_from_outside_is_never_changed_by_shapes():
    total = torch.zeros(3)
    with pytest.raises(NeedsValues):
        graph_of(lambda x: total.add_(x), x=[3])


def test_a_real_run_shows_the_products_of_attention():
    graph = graph_of(lambda x: F.scaled_dot_product_attention(x, x, x), "cpu", x=[1, 2, 8, 4])
    assert operators(graph).count("aten.bmm.default") == 2
    assert torch.backends.cuda.flash_sdp_enabled()


def test_freed_memory_is_not_taken_for_the_same_buffer():
    def function(x):
        for _ in range(50):
            x = x + 1
        return x

    assert len(graph_of(function, "cpu", x=[8])["buffer_bytes"]) == 51


def test_an_endless_reference_is_refused(monkeypatch):
    def function(x):
        while True:
            x = x + 1

    monkeypatch.setattr(recorder, "MOST_OPERATORS", 20)
    with pytest.raises(TooManyOperators, match="more than 20 operators"):
        graph_of(function, "cpu", x=[1])
