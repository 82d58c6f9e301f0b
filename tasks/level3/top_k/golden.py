"""The reference for TopK. desc.md specifies it."""

import math
import zlib

import torch


def top_k(x: torch.Tensor, k: int, dim: int, largest: bool) -> tuple[torch.Tensor, torch.Tensor]:
    y, idx = x.topk(k, dim, largest)
    return y, idx


def split_axes(x: torch.Tensor, dim: int, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": a}, [a, a]) for a in range(x.dim()) if a != dim % x.dim()]


def get_input(x: torch.Tensor, dim: int, **_: object) -> list[torch.Tensor]:
    x = thin_out_special_values(x, dim)
    # Uniform 16-bit floats reach their bounds so often that all k values would be equal. A mean of two seldom does.
    if x.dtype in (torch.float16, torch.bfloat16):
        mean = x / 2 + x.roll(1009) / 2
        x = torch.where(mean.isfinite(), mean, x)
    return [x]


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
