"""Model-written. Sorts the lists of weights by layer and direction, for the routine that runs recurrent layers."""

import torch
from cann_bench.routines.recurrence import GRU_GATES, Weights, run_stack
from cann_bench.runtime.views import require


def gru(
    x: torch.Tensor,
    weight_ih: list[torch.Tensor],
    weight_hh: list[torch.Tensor],
    inputSize: int,
    hiddenSize: int,
    numLayers: int = 1,
    bias: bool = True,
    batchFirst: bool = False,
    dropout: float = 0.0,  # Never applied.
    bidirectional: bool = False,
    bias_ih: list[torch.Tensor] | None = None,
    bias_hh: list[torch.Tensor] | None = None,
    h0: torch.Tensor | None = None,
) -> tuple[torch.Tensor, ...]:
    cells = numLayers * (2 if bidirectional else 1)
    require(cells > 0 and len(weight_ih) == cells, f"each list must have {cells} tensors")
    require(weight_ih[0].shape == (GRU_GATES * hiddenSize, inputSize), "weight_ih does not fit the sizes")
    biases = [given if bias and given else [None] * cells for given in (bias_ih, bias_hh)]
    weights = [Weights(*own) for own in zip(weight_ih, weight_hh, *biases, strict=True)]
    return run_stack(GRU_GATES, x, weights, h0, None, bidirectional, batchFirst)
