"""The reference for MhcSinkhorn. desc.md specifies it."""

import torch


def mhc_sinkhorn(comb: torch.Tensor, iter_step: int = 20, eps: float = 1e-6) -> torch.Tensor:
    matrix = comb.to(torch.promote_types(comb.dtype, torch.float32)).softmax(-1) + eps
    matrix = matrix / (matrix.sum(-2, keepdim=True) + eps)
    for _ in range(iter_step - 1):
        matrix = matrix / (matrix.sum(-1, keepdim=True) + eps)
        matrix = matrix / (matrix.sum(-2, keepdim=True) + eps)
    return matrix.to(comb.dtype)


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"comb": 0}, [0])]
