"""The reference for Softmax. desc.md specifies it."""

import torch


def softmax(x: torch.Tensor, dim: int = -1) -> torch.Tensor:
    return x.to(torch.promote_types(x.dtype, torch.float32)).softmax(dim).to(x.dtype)


def split_axes(x: torch.Tensor, dim: int = -1, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis]) for axis in range(x.dim()) if axis != dim % x.dim()]
