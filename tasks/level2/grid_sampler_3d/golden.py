"""The reference for GridSampler3D. desc.md specifies it."""

import torch


def grid_sampler_3d(
    x: torch.Tensor,
    grid: torch.Tensor,
    interpolation_mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool = False,
) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    y = torch.nn.functional.grid_sample(x.to(wide), grid.to(wide), interpolation_mode, padding_mode, align_corners)
    return y.to(x.dtype)


def get_input(x: torch.Tensor, grid: torch.Tensor, **_: object) -> list[torch.Tensor]:
    """Rounds the grid so that float32 holds each voxel coordinate exactly, and no choice of voxel hinges on rounding.

    Of float32's 24 bits, g + 1 takes two before the point, and the size that multiplies it takes its own.
    """
    steps = 2 ** (22 - max(x.shape[2:]).bit_length())
    return [x, ((grid.double() * steps).round() / steps).to(grid.dtype)]


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0, "grid": 0}, [0]), ({"x": 1}, [1])]
