"""Model-written. The designer's sketch gives the same results in seven launches, and this in one."""

import torch
from cann_bench.routines.basics import FLOATS
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_EXPERTS = 4096  # A row and all its results fit UB.


def moe_gating_top_k_softmax(
    x: torch.Tensor, finished: torch.Tensor | None = None, k: int = 1
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    *rows, experts = x.shape
    require(x.dtype in FLOATS, f"x cannot be {x.dtype}")
    require(experts <= MOST_EXPERTS, f"there are {experts} experts, and there may be {MOST_EXPERTS}")
    require(1 <= k <= experts, f"k is {k}, but there are {experts} experts")
    require(x.numel() // experts * k < 2**31, "row_idx cannot count so many results")
    if finished is not None:
        require(finished.dtype == torch.bool and list(finished.shape) == rows, "finished must have a bool for each row")
    y = x.new_empty(*rows, k)
    expert_idx, row_idx = (x.new_empty(y.shape, dtype=torch.int32) for _ in range(2))
    if y.numel():
        flags = None if finished is None else finished.contiguous()
        sizes = (y.numel() // k, experts, k, DTYPES[x.dtype])
        launch("moe_gating_top_k_softmax_launch", x.contiguous(), flags, y, expert_idx, row_idx, *sizes)
    return y, expert_idx, row_idx
