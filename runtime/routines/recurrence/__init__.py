"""Stacks of GRU and LSTM layers, as torch.nn has them, without dropout."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from cann_bench.runtime.views import require

from .cut import Layer
from .layer import Cell, run_layer

GRU_GATES, LSTM_GATES = 3, 4


class Weights(NamedTuple):
    """Of one direction of one layer."""

    ih: torch.Tensor
    hh: torch.Tensor
    bias_ih: torch.Tensor | None = None
    bias_hh: torch.Tensor | None = None
    hr: torch.Tensor | None = None


def gru_layers(
    x: torch.Tensor,
    h0: torch.Tensor | None,
    layers: int,
    has_biases: bool,
    bidirectional: bool,
    batch_first: bool,
    *weights: torch.Tensor,
) -> tuple[torch.Tensor, ...]:
    """The output and the last h. `weights` are in the order of torch.nn.GRU's parameters."""
    cells = _grouped(weights, layers * (2 if bidirectional else 1), has_biases)
    return run_stack(GRU_GATES, x, cells, h0, None, bidirectional, batch_first)


def lstm_layers(
    x: torch.Tensor,
    h0: torch.Tensor | None,
    c0: torch.Tensor | None,
    layers: int,
    has_biases: bool,
    bidirectional: bool,
    batch_first: bool,
    *weights: torch.Tensor,
) -> tuple[torch.Tensor, ...]:
    """The output, and the last h and c. `weights` are in the order of torch.nn.LSTM's parameters."""
    cells = _grouped(weights, layers * (2 if bidirectional else 1), has_biases)
    return run_stack(LSTM_GATES, x, cells, h0, c0, bidirectional, batch_first)


def run_stack(
    gates: int,
    x: torch.Tensor,
    weights: Sequence[Weights],
    h0: torch.Tensor | None,
    c0: torch.Tensor | None,
    bidirectional: bool,
    batch_first: bool,
) -> tuple[torch.Tensor, ...]:
    """Entry layer * directions + direction of `weights`, and of the states, belongs to that layer and direction."""
    directions = 2 if bidirectional else 1
    layer = _describe(gates, x, weights, directions, batch_first)
    h_shape = (len(weights), layer.batch, layer.projected_units or layer.units)
    c_shape = (len(weights), layer.batch, layer.units)

    def checked(name: str, tensor: torch.Tensor | None, *shape: int) -> torch.Tensor | None:
        if tensor is None:
            return None
        require(tensor.shape == shape, f"{name} must have the shape {list(shape)}, not {list(tensor.shape)}")
        require(tensor.dtype == x.dtype, f"{name} must be {x.dtype}, as x is, not {tensor.dtype}")
        require(tensor.device == x.device, f"{name} must be on {x.device}, not on {tensor.device}")
        return tensor.contiguous()

    h0, c0 = checked("h0", h0, *h_shape), checked("c0", c0, *c_shape)
    last_h, last_c = x.new_empty(h_shape), x.new_empty(c_shape) if gates == LSTM_GATES else None
    rows, width = gates * layer.units, directions * h_shape[-1]
    cells = [
        Cell(
            checked("weight_ih", own.ih, rows, x.shape[-1] if at < directions else width),
            checked("weight_hh", own.hh, rows, h_shape[-1]),
            checked("weight_hr", own.hr, layer.projected_units, layer.units),
            checked("bias_ih", own.bias_ih, rows),
            checked("bias_hh", own.bias_hh, rows),
            *(None if states is None else states[at] for states in (h0, c0, last_h, last_c)),
        )
        for at, own in enumerate(weights)
    ]

    tokens = layer.steps * layer.batch
    sequence = x.contiguous().view(1, tokens, -1)
    for first in range(0, len(cells), directions):
        is_last = first + directions == len(cells)
        output = x.new_empty((1 if is_last else layer.parts, tokens, width))
        run_layer(layer, cells[first : first + directions], sequence, output, batch_first)
        sequence = output
    y = sequence.view(*x.shape[:2], width)
    return (y, last_h) if last_c is None else (y, last_h, last_c)


def _grouped(weights: Sequence[torch.Tensor], cells: int, has_biases: bool) -> list[Weights]:
    least = 4 if has_biases else 2
    require(cells > 0 and len(weights) in (cells * least, cells * (least + 1)), "the weights do not fit the layers")
    each = len(weights) // cells
    return [
        Weights(*weights[at : at + least], hr=weights[at + least] if each > least else None)
        for at in range(0, len(weights), each)
    ]


def _describe(gates: int, x: torch.Tensor, weights: Sequence[Weights], directions: int, batch_first: bool) -> Layer:
    require(x.device.type == "npu", f"x must be on the npu, not on {x.device}")
    require(x.dtype in (torch.float32, torch.float16, torch.bfloat16), f"x cannot be {x.dtype}")
    require(x.dim() == 3 and x.numel() > 0, "x must have three axes, none of them empty")
    require(weights and len(weights) % directions == 0, "each layer needs weights for each direction")
    require(weights[0].hh.dim() == 2 and weights[0].hh.numel() > 0, "weight_hh must be a matrix, and not empty")
    units, h_width = weights[0].hh.shape[0] // gates, weights[0].hh.shape[1]
    is_projected = weights[0].hr is not None
    require(all((own.hr is not None) == is_projected for own in weights), "all layers or none must have a projection")
    require(not is_projected or (gates == LSTM_GATES and h_width <= units), "only an LSTM projects, to fewer units")
    steps, batch = (x.shape[1], x.shape[0]) if batch_first else x.shape[:2]
    require(not batch_first or steps * gates * units < 2**30, "the sequences are too long to have the batch first")
    return Layer(steps, batch, directions, gates, units, h_width if is_projected else 0, x.element_size())
