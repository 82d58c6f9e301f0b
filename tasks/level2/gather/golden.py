"""The reference for Gather. desc.md specifies it."""

import torch


def gather(x: torch.Tensor, index: torch.Tensor, dim: int = 0) -> torch.Tensor:
    return x.gather(dim, index.long())


def split_axes(
    x: torch.Tensor, index: torch.Tensor, dim: int = 0, **_: object
) -> list[tuple[dict[str, int], list[int]]]:
    shared = [a for a in range(x.dim()) if a != dim % x.dim() and x.shape[a] == index.shape[a]]
    return [({"x": a, "index": a}, [a]) for a in shared]
