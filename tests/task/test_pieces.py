"""A reference computed in pieces equals the same one computed whole."""

import random
from types import SimpleNamespace

import pytest
import torch
from cairn.worker.function_program import checked_splits
from cairn.worker.pieces import Computation


def grouped(arguments, variant):
    """Each run of three rows of q shares one row of k."""
    q, k, bias = arguments["q"], arguments["k"], arguments.get("bias")
    calls.append(q.numel() + k.numel())
    product = q * k.repeat_interleave(3, dim=0) + (0 if bias is None else bias)
    return product.permute(2, 0, 1), product.sum(1)


SPLITS = [({"q": 0, "k": 0}, [1, 0]), ({"q": -1, "k": 2, "bias": 0}, [0, -1])]
calls = []


@pytest.mark.parametrize("seed", range(20))
def test_pieces_are_small_and_join_to_the_whole(seed):
    draw = random.Random(seed).randint
    torch.manual_seed(seed)
    rows, middle, last = draw(1, 7), draw(1, 4), draw(20, 40)
    arguments = {
        "q": torch.randint(9, (3 * rows, middle, last)).half(),
        "k": torch.randint(9, (rows, middle, last)).half(),
        "bias": torch.randint(9, (last,)).half() if seed % 2 else None,
    }
    wide = grouped({name: x if x is None else x.double() for name, x in arguments.items()}, "golden")
    calls.clear()
    if seed % 4 == 0:
        del arguments["bias"]
    program = SimpleNamespace(call=grouped, split_axes=lambda _: SPLITS)
    outputs = Computation(program, "golden", {torch.float64: torch.float32}, piece_elements=40).run(arguments)
    assert max(calls) <= 40
    for (_, joined), whole in zip(outputs, wide, strict=True):
        torch.testing.assert_close(joined, whole.float(), rtol=0, atol=0)


def test_an_output_that_does_not_follow_the_cut_is_refused():
    program = SimpleNamespace(call=lambda given, _: given["x"].new_ones(6), split_axes=lambda _: [({"x": 0}, [0])])
    with pytest.raises(ValueError, match="split_axes is wrong"):
        Computation(program, "native", {}, piece_elements=3).run({"x": torch.ones(7)})


@pytest.mark.parametrize(
    ("splits", "words"),
    [
        (({"x": 0}, [0]), "a list of pairs"),
        ([({"X": 0}, [0])], "'X', which is no input"),
        ([({"x": 1}, [0])], "cuts x along axis 1"),
        ([({"members": 0}, [0])], "cuts members along axis 0"),
    ],
)
def test_a_malformed_split_is_named(splits, words):
    arguments = {"x": torch.ones(7), "members": [torch.ones(7)], "bias": None}
    assert checked_splits([[{"x": -1, "bias": 0}, [0]]], arguments) == [({"x": -1, "bias": 0}, [0])]
    with pytest.raises(ValueError, match=words):
        checked_splits(splits, arguments)
