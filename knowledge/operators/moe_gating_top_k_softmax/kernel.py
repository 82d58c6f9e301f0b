"""Model-written. The designer's sketch gives the same results in seven launches, and this in one."""

import torch
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch

MOST_EXPERTS = 2016  # A vector instruction steps at most 255 blocks from row to row.


def moe_gating_top_k_softmax(
    x: torch.Tensor, finished: torch.Tensor | None = None, k: int = 1
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    *rows, experts = x.shape
    if x.dtype not in (torch.float32, torch.float16, torch.bfloat16):
        raise ValueError(f"x cannot be {x.dtype}")
    if not 1 <= k <= experts <= MOST_EXPERTS:
        raise ValueError(f"k is {k} and there are {experts} experts, but 1 <= k <= experts <= {MOST_EXPERTS} must hold")
    if finished is not None and (finished.dtype != torch.bool or list(finished.shape) != rows):
        raise ValueError("finished must have a bool for each row")
    y = x.new_empty(*rows, k)
    expert_idx, row_idx = (x.new_empty(y.shape, dtype=torch.int32) for _ in range(2))
    if y.numel():
        flags = None if finished is None else finished.contiguous()
        sizes = (y.numel() // k, experts, k, DTYPES[x.dtype])
        launch("moe_gating_top_k_softmax_launch", x.contiguous(), flags, y, expert_idx, row_idx, *sizes)
    return y, expert_idx, row_idx
