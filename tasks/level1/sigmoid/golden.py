"""The reference for Sigmoid. desc.md specifies it."""

import torch


def sigmoid(x: torch.Tensor) -> torch.Tensor:
    return x.sigmoid()


def split_axes(x: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis]) for axis in range(x.dim())]
