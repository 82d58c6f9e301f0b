"""The reference for ForeachAddcdivScalar. desc.md specifies it."""

import torch


def foreach_addcdiv_scalar(
    x1: list[torch.Tensor], x2: list[torch.Tensor], x3: list[torch.Tensor], scalar: float
) -> list[torch.Tensor]:
    return [_addcdiv(*members, scalar) for members in zip(x1, x2, x3, strict=True)]


def _addcdiv(addend: torch.Tensor, dividend: torch.Tensor, divisor: torch.Tensor, scalar: float) -> torch.Tensor:
    wide = torch.promote_types(addend.dtype, torch.float32)
    return (addend.to(wide) + dividend.to(wide) / divisor.to(wide) * scalar).to(addend.dtype)
