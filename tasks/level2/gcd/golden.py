"""The reference for Gcd. desc.md specifies it."""

import torch


def gcd(x1: torch.Tensor, x2: torch.Tensor) -> torch.Tensor:
    dtype = torch.promote_types(x1.dtype, x2.dtype)
    wide = torch.promote_types(dtype, torch.int32)  # int16 cannot hold abs(-32768).
    return torch.gcd(x1.to(wide), x2.to(wide)).to(dtype)


def split_axes(x1: torch.Tensor, x2: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    """An input that is repeated along an axis is passed whole."""
    rank = max(x1.dim(), x2.dim())
    alternatives = []
    for back in range(rank, 0, -1):
        cut = {name: x.dim() - back for name, x in [("x1", x1), ("x2", x2)] if x.dim() >= back and x.shape[-back] > 1}
        if cut:
            alternatives.append((cut, [rank - back]))
    return alternatives
