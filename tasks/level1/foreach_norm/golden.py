"""The reference for ForeachNorm. desc.md specifies it."""

import math

import torch


def foreach_norm(x: list[torch.Tensor], scalar: float) -> list[torch.Tensor]:
    return [_norm(member, scalar) for member in x]


def _norm(member: torch.Tensor, order: float) -> torch.Tensor:
    wide = member.to(torch.promote_types(member.dtype, torch.float32))
    if order == 0 or math.isinf(order):
        return torch.linalg.vector_norm(wide, order).to(member.dtype)
    # On a CPU, vector_norm keeps running sums, which lose digits on a long member. sum adds as a tree.
    return wide.abs().pow(order).sum().pow(1 / order).to(member.dtype)
