"""The reference for Mish. desc.md specifies it."""

import torch


def mish(x: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.mish(x)
