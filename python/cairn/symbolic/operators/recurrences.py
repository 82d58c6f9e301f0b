"""Recurrent layers, as torch.nn.GRU and LSTM call them. Only a routine can take their steps."""

from collections.abc import Sequence

from ..graph import Node
from ..promotion import float_dtype
from ..recording import Refusal
from ..registry import operator
from ..routines import has_routines, routine
from ..sequences import replaced
from ..symbols import Value, is_constant, pinned


@operator("gru")
def gru(x: Node, hx: Node, params: Sequence[Node], *settings: Value) -> tuple[Node, ...]:
    return stacked_layers("gru_layers", x, [hx], params, *settings)


@operator("lstm")
def lstm(x: Node, hx: Sequence[Node], params: Sequence[Node], *settings: Value) -> tuple[Node, ...]:
    return stacked_layers("lstm_layers", x, hx, params, *settings)


def is_zeros(x: Node) -> bool:
    """As the states are that a layer makes for itself."""
    if x.op in ("view", "cast"):
        return is_zeros(x.args[0])
    return x.op == "scalar" and is_constant(x.detail) and bool(x.detail == 0)


def stacked_layers(
    function: str,
    x: Node,
    states: Sequence[Node],
    weights: Sequence[Node],
    has_biases: Value,
    layers: Value,
    dropout: Value,
    train: Value,
    bidirectional: Value,
    batch_first: Value,
) -> tuple[Node, ...]:
    """The output, and then the last value of each state."""
    if not has_routines():
        raise Refusal("no decomposition for Triton")
    if not isinstance(has_biases, bool):  # The other form has the weights in this place.
        raise Refusal("no decomposition for packed sequences")
    if train and dropout > 0 and layers > 1:
        raise Refusal("dropout between layers needs random numbers")
    dtype = float_dtype(x)
    settings = [pinned(layers), has_biases, bool(bidirectional), bool(batch_first)]
    arguments = [x, *(None if is_zeros(state) else state for state in states), *settings, *weights]
    width = states[0].size(-1) * (2 if bidirectional else 1)
    shapes = [replaced(x.shape, -1, width), *(state.shape for state in states)]
    return tuple(
        routine(function, arguments, shape=shape, kind="f32", dtype=dtype, result=at) for at, shape in enumerate(shapes)
    )
