"""The reference for Sigmoid. desc.md specifies it."""

import torch


def sigmoid(x: torch.Tensor) -> torch.Tensor:
    return x.sigmoid()
