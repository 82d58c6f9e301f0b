"""The reference for GRU. desc.md specifies it."""

import torch

Split = tuple[dict[str, int], list[int]]


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, dtype: torch.dtype) -> torch.Tensor:
    """As the cube unit gives it: its operand x and its result are rounded to `dtype`, and held in that of weight."""
    compute = weight.dtype
    return torch.nn.functional.linear(x.to(dtype).to(compute), weight, bias).to(dtype).to(compute)


def gru(
    x: torch.Tensor,
    weight_ih: list[torch.Tensor],
    weight_hh: list[torch.Tensor],
    inputSize: int,
    hiddenSize: int,
    numLayers: int,
    bias: bool = True,
    batchFirst: bool = False,
    dropout: float = 0.0,
    bidirectional: bool = False,
    bias_ih: list[torch.Tensor] | None = None,
    bias_hh: list[torch.Tensor] | None = None,
    h0: torch.Tensor | None = None,
) -> tuple[torch.Tensor, torch.Tensor]:
    dtype = x.dtype
    compute = torch.promote_types(dtype, torch.float32)
    directions = 2 if bidirectional else 1
    sequence = x.transpose(0, 1) if batchFirst else x
    batch = sequence.shape[1]

    def run(inputs: torch.Tensor, at: int, backward: bool) -> tuple[torch.Tensor, torch.Tensor]:
        """The outputs and the last state of the layer and direction that has place `at` in the lists."""
        b_ih, b_hh = (b[at].to(compute) if bias and b is not None else None for b in (bias_ih, bias_hh))
        w_hh = weight_hh[at].to(compute)
        h = x.new_zeros(batch, hiddenSize) if h0 is None else h0[at]
        steps = linear(inputs, weight_ih[at].to(compute), b_ih, dtype).unbind()
        outputs = []
        for step in steps[::-1] if backward else steps:
            x_r, x_z, x_n = step.chunk(3, -1)
            h_r, h_z, h_n = linear(h, w_hh, b_hh, dtype).chunk(3, -1)
            n = torch.tanh(x_n + torch.sigmoid(x_r + h_r) * h_n)
            h = (n + torch.sigmoid(x_z + h_z) * (h - n)).to(dtype)
            outputs.append(h)
        return torch.stack(outputs[::-1] if backward else outputs), h

    last_states: list[torch.Tensor] = []
    for layer in range(numLayers):
        outputs, states = zip(*(run(sequence, layer * directions + d, d == 1) for d in range(directions)), strict=True)
        sequence = torch.cat(outputs, -1)
        last_states += states
    return (sequence.transpose(0, 1).contiguous() if batchFirst else sequence), torch.stack(last_states)


def split_axes(batchFirst: bool = False, h0: torch.Tensor | None = None, **_: object) -> list[Split]:
    batch = 0 if batchFirst else 1
    return [({"x": batch} | ({} if h0 is None else {"h0": 1}), [batch, 1])]
