"""The reference for RmsNorm. desc.md specifies it."""

import torch


def rms_norm(x: torch.Tensor, gamma: torch.Tensor, epsilon: float = 1e-6) -> torch.Tensor:
    rows = x.to(torch.promote_types(x.dtype, torch.float32))
    mean_square = rows.square().mean(tuple(range(-gamma.dim(), 0)), keepdim=True)
    return (rows * (mean_square + epsilon).rsqrt() * gamma.to(rows.dtype)).to(x.dtype)


def split_axes(x: torch.Tensor, gamma: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": axis}, [axis]) for axis in range(x.dim() - gamma.dim())]
