"""The reference for DepthwiseConv2D. desc.md specifies it."""

import torch


def depthwise_conv_2d(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor,
    kernelSize: list[int],
    stride: list[int],
    padding: list[int],
    dilation: list[int],
    groups: int,
) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    # The number of groups comes from x, so that a piece of its channels gives a piece of the result.
    y = torch.nn.functional.conv2d(
        x.to(wide), weight.to(wide).unsqueeze(1), bias.to(wide), stride, padding, dilation, groups=x.shape[1]
    )
    return y.to(x.dtype).contiguous()


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 1, "weight": 0, "bias": 0}, [1]), ({"x": 0}, [0])]
