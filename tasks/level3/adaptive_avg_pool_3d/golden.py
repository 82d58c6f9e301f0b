"""The reference for AdaptiveAvgPool3D. desc.md specifies it."""

import torch


def adaptive_avg_pool_3d(x: torch.Tensor, output_size: list[int]) -> torch.Tensor:
    depth, height, width = output_size
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    return torch.nn.functional.adaptive_avg_pool3d(wide, (depth, height, width)).to(x.dtype)


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0}, [0]), ({"x": 1}, [1])]
