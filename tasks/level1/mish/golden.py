"""The reference for Mish. desc.md specifies it."""

import torch


def mish(x: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.mish(x)


def split_axes(x: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis]) for axis in range(x.dim())]
