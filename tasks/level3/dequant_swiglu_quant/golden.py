"""The reference for DequantSwigluQuant. desc.md specifies it."""

import torch


def dequant_swiglu_quant(
    x: torch.Tensor,
    weight_scale: torch.Tensor | None = None,
    activation_scale: torch.Tensor | None = None,
    quant_scale: torch.Tensor | None = None,
    activate_left: bool = False,
) -> tuple[torch.Tensor, torch.Tensor]:
    if x.is_floating_point():
        if weight_scale is not None or activation_scale is not None:
            raise ValueError("a floating x takes no weight_scale and no activation_scale")
        wide = x.to(torch.promote_types(x.dtype, torch.float32))
    else:
        if weight_scale is None or activation_scale is None:
            raise ValueError("an integer x needs weight_scale and activation_scale")
        wide = x.to(weight_scale.dtype) * weight_scale * activation_scale.unsqueeze(-1)
    left, right = wide.chunk(2, -1)
    gate, value = (left, right) if activate_left else (right, left)
    z = torch.nn.functional.silu(gate) * value
    if quant_scale is not None:
        z = z * quant_scale
    scale = (z.abs().amax(-1) / 127).clamp(min=1e-12)
    return (z / scale.unsqueeze(-1)).round().clamp(-128, 127).to(torch.int8), scale


def split_axes(activation_scale: torch.Tensor | None = None, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0} if activation_scale is None else {"x": 0, "activation_scale": 0}, [0, 0])]
