"""Model-written. One kernel takes all iterations, while the matrices stay on the chip."""

import torch
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_SIDE = 31  # A repeat's stride, which is a row of a group in kernel.asc, has 8 bits.


def mhc_sinkhorn(comb: torch.Tensor, iter_step: int = 20, eps: float = 1e-6) -> torch.Tensor:
    require(comb.dtype == torch.float32, f"comb must be float32, not {comb.dtype}")
    require(comb.dim() >= 2 and comb.shape[-1] == comb.shape[-2], "comb must hold square matrices")
    side = comb.shape[-1]
    require(side <= MOST_SIDE, f"a matrix may have {MOST_SIDE} rows, not {side}")
    comb = comb.contiguous()
    result = torch.empty_like(comb)
    if comb.numel() > 0:
        launch("launch_sinkhorn", comb, result, comb.numel() // side**2, side, int(iter_step), float(eps))
    return result
