"""The reference for LSTM. desc.md specifies it."""

import torch

Split = tuple[dict[str, int], list[int]]


def linear(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, dtype: torch.dtype) -> torch.Tensor:
    """As the cube unit gives it: its operand x and its result are rounded to `dtype`, and held in that of weight."""
    compute = weight.dtype
    return torch.nn.functional.linear(x.to(dtype).to(compute), weight, bias).to(dtype).to(compute)


def lstm(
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
    projSize: int = 0,
    bias_ih: list[torch.Tensor] | None = None,
    bias_hh: list[torch.Tensor] | None = None,
    weight_hr: list[torch.Tensor] | None = None,
    h0: torch.Tensor | None = None,
    c0: torch.Tensor | None = None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    dtype = x.dtype
    compute = torch.promote_types(dtype, torch.float32)
    directions = 2 if bidirectional else 1
    sequence = x.transpose(0, 1) if batchFirst else x
    batch = sequence.shape[1]

    def run(inputs: torch.Tensor, at: int, backward: bool) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The outputs and the last h and c of the layer and direction that has place `at` in the lists."""
        b_ih, b_hh = (b[at].to(compute) if bias and b is not None else None for b in (bias_ih, bias_hh))
        w_hh = weight_hh[at].to(compute)
        w_hr = weight_hr[at].to(compute) if projSize > 0 and weight_hr is not None else None
        h = x.new_zeros(batch, projSize or hiddenSize) if h0 is None else h0[at]
        c = x.new_zeros(batch, hiddenSize, dtype=compute) if c0 is None else c0[at].to(compute)
        steps = linear(inputs, weight_ih[at].to(compute), b_ih, dtype).unbind()
        outputs = []
        for step in steps[::-1] if backward else steps:
            i, f, g, o = (step + linear(h, w_hh, b_hh, dtype)).chunk(4, -1)
            c = torch.sigmoid(f) * c + torch.sigmoid(i) * torch.tanh(g)
            h = torch.sigmoid(o) * torch.tanh(c)
            h = (h if w_hr is None else linear(h, w_hr, None, dtype)).to(dtype)
            outputs.append(h)
        return torch.stack(outputs[::-1] if backward else outputs), h, c.to(dtype)

    last_h: list[torch.Tensor] = []
    last_c: list[torch.Tensor] = []
    for layer in range(numLayers):
        outputs, h, c = zip(*(run(sequence, layer * directions + d, d == 1) for d in range(directions)), strict=True)
        sequence = torch.cat(outputs, -1)
        last_h += h
        last_c += c
    return (sequence.transpose(0, 1).contiguous() if batchFirst else sequence), torch.stack(last_h), torch.stack(last_c)


def split_axes(
    batchFirst: bool = False, h0: torch.Tensor | None = None, c0: torch.Tensor | None = None, **_: object
) -> list[Split]:
    batch = 0 if batchFirst else 1
    states = {name: 1 for name, state in [("h0", h0), ("c0", c0)] if state is not None}
    return [({"x": batch} | states, [batch, 1, 1])]
