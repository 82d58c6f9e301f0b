"""The reference for ArgMax. desc.md specifies it."""

import math
import zlib

import torch


def arg_max(input: torch.Tensor, dim: int, keepdim: bool = False) -> torch.Tensor:
    return input.argmax(dim, keepdim)


def split_axes(
    input: torch.Tensor, dim: int, keepdim: bool = False, **_: object
) -> list[tuple[dict[str, int], list[int]]]:
    dim %= input.dim()
    return [({"input": a}, [a if keepdim or a < dim else a - 1]) for a in range(input.dim()) if a != dim]


def get_input(input: torch.Tensor, dim: int, **_: object) -> list[torch.Tensor]:
    input = thin_out_special_values(input, dim)
    # Uniform 16-bit floats reach their maximum so often that the start of a line would do. A mean of two seldom does.
    if input.dtype in (torch.float16, torch.bfloat16):
        mean = input / 2 + input.roll(1009) / 2
        input = torch.where(mean.isfinite(), mean, input)
    return [input]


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
