"""The reference for AddRmsNormDynamicQuant. desc.md specifies it."""

import torch


def add_rms_norm_dynamic_quant(
    x1: torch.Tensor, x2: torch.Tensor, gamma: torch.Tensor, epsilon: float
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    wide = torch.promote_types(x1.dtype, torch.float32)
    total = x1.to(wide) + x2.to(wide)
    normed = total / (total.square().mean(-1, keepdim=True) + epsilon).sqrt() * gamma.to(wide)
    scale = normed.abs().amax(-1).clamp(min=1e-12) / 127
    y = (normed / scale.unsqueeze(-1)).round().clamp(-128, 127).nan_to_num(0)
    return y.to(torch.int8), total.to(x1.dtype), scale


def split_axes(x1: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x1": axis, "x2": axis}, [axis, axis, axis]) for axis in range(x1.dim() - 1)]
