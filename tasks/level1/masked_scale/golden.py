"""The reference for MaskedScale. desc.md specifies it."""

import torch


def masked_scale(x: torch.Tensor, mask: torch.Tensor, scale: float = 1.0) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    return (x.to(wide) * mask.to(wide) * scale).to(x.dtype)


def split_axes(x: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis, "mask": axis}, [axis]) for axis in range(x.dim())]
