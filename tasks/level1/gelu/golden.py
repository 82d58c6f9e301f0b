"""The reference for Gelu. desc.md specifies it."""

import torch


def gelu(x: torch.Tensor, approximate: str = "none") -> torch.Tensor:
    return torch.nn.functional.gelu(x, approximate=approximate)
