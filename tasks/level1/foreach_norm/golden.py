"""The reference for ForeachNorm. desc.md specifies it."""

import torch


def foreach_norm(x: list[torch.Tensor], scalar: float) -> list[torch.Tensor]:
    return [_norm(member, scalar) for member in x]


def _norm(member: torch.Tensor, order: float) -> torch.Tensor:
    wide = member.to(torch.promote_types(member.dtype, torch.float32))
    return torch.linalg.vector_norm(wide, order).to(member.dtype)
