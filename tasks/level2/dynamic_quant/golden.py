"""The reference for DynamicQuant. desc.md specifies it."""

import torch


def dynamic_quant(x: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    scale = wide.abs().amax(-1).clamp(min=1e-12) / 127
    y = (wide / scale.unsqueeze(-1)).round().clamp(-128, 127).nan_to_num(0)
    return y.to(torch.int8), scale


def split_axes(x: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis, axis]) for axis in range(x.dim() - 1)]
