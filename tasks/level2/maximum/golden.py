"""The reference for Maximum. desc.md specifies it."""

import torch


def maximum(x1: torch.Tensor, x2: torch.Tensor) -> torch.Tensor:
    return torch.maximum(x1, x2)


def split_axes(x1: torch.Tensor, x2: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    """An input that is repeated along an axis is passed whole."""
    rank = max(x1.dim(), x2.dim())
    alternatives = []
    for back in range(rank, 0, -1):
        cut = {name: x.dim() - back for name, x in [("x1", x1), ("x2", x2)] if x.dim() >= back and x.shape[-back] > 1}
        if cut:
            alternatives.append((cut, [rank - back]))
    return alternatives
