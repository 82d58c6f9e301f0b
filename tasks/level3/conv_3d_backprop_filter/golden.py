"""The reference for Conv3DBackpropFilter. desc.md specifies it."""

import math

import torch

UNFOLDED_ELEMENTS_LIMIT = 2**25


def conv_3d_backprop_filter(
    x: torch.Tensor,
    grad: torch.Tensor,
    strides: list[int],
    pads: list[int],
    dilations: list[int],
    groups: int,
    filter_size: list[int],
) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    # The channel counts come from the tensors, so that a piece of x gives a piece of the result.
    shape = [grad.shape[1], x.shape[1] // groups, *filter_size[2:]]
    y: torch.Tensor = torch.nn.grad.conv3d_weight(
        x.to(wide), shape, grad.to(wide), strides, pads[::2], dilations, groups
    )
    return y.to(x.dtype).contiguous()


def split_axes(
    x: torch.Tensor, grad: torch.Tensor, groups: int, filter_size: list[int], **_: object
) -> list[tuple[dict[str, int], list[int]]]:
    """Each piece reads all of grad, so cut only while the unfolded x would take much memory."""
    unfolded = x.shape[1] * math.prod(filter_size[2:]) * grad.numel() // grad.shape[1]
    return [({"x": 1}, [1])] if groups == 1 and unfolded > UNFOLDED_ELEMENTS_LIMIT else []
