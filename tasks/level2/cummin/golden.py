"""The reference for Cummin. desc.md specifies it."""

import math
import zlib

import torch


def cummin(input: torch.Tensor, dim: int) -> tuple[torch.Tensor, torch.Tensor]:
    values, indices = input.cummin(dim)
    return values, indices


def split_axes(input: torch.Tensor, dim: int, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"input": a}, [a, a]) for a in range(input.dim()) if a != dim % input.dim()]


def get_input(input: torch.Tensor, dim: int, **_: object) -> list[torch.Tensor]:
    """Averages each line with a falling ramp. Without it the minimum would settle early and the rest go untested."""
    input = thin_out_special_values(input, dim)
    low, high = input.nan_to_num(0, 0, 0).aminmax()
    ramp = torch.linspace(high.item() / 2, low.item() / 2, input.shape[dim], dtype=torch.float64)
    ramp = ramp.view(-1, *[1] * (input.dim() - 1 - dim % input.dim()))
    return [(input / 2 if input.is_floating_point() else input // 2) + ramp.to(input.dtype)]


def thin_out_special_values(x: torch.Tensor, dim: int) -> torch.Tensor:
    """Leaves NaN or infinities in some lines only, at random places. As drawn they would decide every line."""
    if not x.is_floating_point() or x.isfinite().all():
        return x
    generator = seeded_by(x)
    fresh = torch.rand(x.shape, generator=generator) * 2 - 1
    thinned = torch.where(x.isfinite(), x, fresh.to(x.dtype))
    lines = x.numel() // x.shape[dim]
    for special in [math.nan] if x.isnan().any() else [-math.inf, math.inf]:
        thinned.view(-1)[torch.randint(x.numel(), (lines // 2 + 1,), generator=generator)] = special
    return thinned


def seeded_by(x: torch.Tensor) -> torch.Generator:
    """A generator whose seed is the middle of x, where the drawn values are never all infinite."""
    sample = x.flatten()[x.numel() // 2 :][:256]
    return torch.Generator().manual_seed(zlib.crc32(bytes(sample.view(torch.uint8).tolist())))
