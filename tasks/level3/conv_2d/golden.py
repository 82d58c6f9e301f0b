"""The reference for Conv2D. desc.md specifies it."""

import torch


def conv_2d(
    x: torch.Tensor,
    filter: torch.Tensor,
    bias: torch.Tensor,
    strides: list[int],
    pads: list[int],
    dilations: list[int],
) -> torch.Tensor:
    top, bottom, left, right = pads
    if top != bottom or left != right:
        raise ValueError(f"pads must be symmetric, but is {pads}")
    wide = torch.promote_types(x.dtype, torch.float32)
    y = torch.nn.functional.conv2d(x.to(wide), filter.to(wide), bias.to(wide), strides, [top, left], dilations)
    return y.to(x.dtype).contiguous()


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    """Not by output channel, since each such piece would unfold all of x again."""
    return [({"x": 0}, [0])]
