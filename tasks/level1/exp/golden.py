"""The reference for Exp. desc.md specifies it."""

import math

import torch


def exp(x: torch.Tensor, base: float = -1.0, scale: float = 1.0, shift: float = 0.0) -> torch.Tensor:
    exponent = x.to(torch.promote_types(x.dtype, torch.float32)) * scale + shift
    if base > 0:
        exponent = exponent * math.log(base)
    return exponent.exp().to(x.dtype)


def split_axes(x: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis]) for axis in range(x.dim())]
