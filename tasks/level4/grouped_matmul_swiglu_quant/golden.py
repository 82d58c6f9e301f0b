"""The reference for GroupedMatmulSwigluQuant. desc.md specifies it."""

from collections.abc import Sequence

import torch


def grouped_matmul_swiglu_quant(
    x: torch.Tensor,
    weight: torch.Tensor,
    weight_scale: torch.Tensor,
    x_scale: torch.Tensor,
    group_list: Sequence[int],
) -> tuple[torch.Tensor, torch.Tensor]:
    compute = torch.promote_types(x_scale.dtype, torch.float32)
    dequantised = [
        (x[begin:end].to(compute) @ weight[group].to(compute)) * x_scale[begin:end, None] * weight_scale[group]
        for group, (begin, end) in enumerate(zip([0, *group_list], group_list, strict=False))
    ]
    gate, value = torch.cat(dequantised).chunk(2, -1)
    z = torch.nn.functional.silu(gate) * value
    y_scale = z.abs().amax(-1).clamp_min(2.0**-126) / 127
    return (z / y_scale.unsqueeze(-1)).round().clamp(-128, 127).to(torch.int8), y_scale


def get_input(
    x: torch.Tensor, weight: torch.Tensor, weight_scale: torch.Tensor, x_scale: torch.Tensor, **_: object
) -> list[torch.Tensor]:
    """Clears some rows, as padding tokens are, so that the floor of y_scale is met among ordinary rows."""
    return [x.masked_fill(x[:, :1] % 32 == 0, 0), weight, weight_scale, x_scale]
