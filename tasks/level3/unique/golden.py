"""The reference for Unique. desc.md specifies it."""

import torch


def unique(x: torch.Tensor, return_inverse: bool) -> torch.Tensor | tuple[torch.Tensor, torch.Tensor]:
    return torch.unique(x, sorted=True, return_inverse=return_inverse)


def get_input(x: torch.Tensor, **_: object) -> list[torch.Tensor]:
    if x.is_floating_point():
        return [x.masked_fill(x == 0, 0)]  # -0 equals +0, so the bits of y would depend on which one a sort keeps.
    # As drawn, a narrow range is full and y is the same for every seed. Drawing again from x leaves gaps.
    span = x.max().item() - x.min().item() + 1
    return [x.flatten()[x.long() % min(span, x.numel())]]
