"""The reference for MoeGatingTopKSoftmax. desc.md specifies it."""

import math
import zlib

import torch


def moe_gating_top_k_softmax(
    x: torch.Tensor, finished: torch.Tensor | None = None, k: int = 1
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    y, expert_idx = x.to(torch.promote_types(x.dtype, torch.float32)).softmax(-1).topk(k)
    if finished is not None:
        expert_idx = expert_idx.masked_fill(finished[..., None], x.shape[-1])
    row_idx = torch.arange(y.numel(), dtype=torch.int32, device=x.device).view(k, -1).T.contiguous().view(y.shape)
    return y.to(x.dtype), expert_idx.int(), row_idx


def get_input(
    x: torch.Tensor, finished: torch.Tensor | None = None, k: int = 1, **_: object
) -> list[torch.Tensor | None]:
    """Makes the order of the float32 probabilities that of the logits, so that no choice hinges on rounding."""
    if x.isinf().any():
        x = mask_experts(x, k)
    on_grid = (x.float() * 2**16).round() / 2**16
    return [torch.where(x.abs() < 256, on_grid.to(x.dtype), x), finished]  # Larger floats are on the grid already.


def mask_experts(x: torch.Tensor, k: int) -> torch.Tensor:
    """Replaces the drawn infinities, which fill whole rows, by -inf for a quarter of the experts not chosen."""
    generator = torch.Generator().manual_seed(zlib.crc32(str(x.flatten()[x.numel() // 2 :][:256].tolist()).encode()))
    fresh, chance = torch.rand(2, *x.shape, generator=generator)
    x = torch.where(x.isinf(), (fresh * 2 - 1).to(x.dtype), x)
    return x.masked_fill((x < x.topk(k).values[..., -1:]) & (chance < 0.25), -math.inf)
