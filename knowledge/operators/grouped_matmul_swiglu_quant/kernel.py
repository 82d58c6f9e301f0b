"""Model-written. The cube cores multiply all groups into int32 sums, and a vector kernel does the rest."""

import ctypes
from collections.abc import Sequence

import torch
from cann_bench.routines.grouped_product import grouped_product
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_COLUMNS = 16384  # A row of sums and its scales must fit UB.


def grouped_matmul_swiglu_quant(
    x: torch.Tensor,
    weight: torch.Tensor,
    weight_scale: torch.Tensor,
    x_scale: torch.Tensor,
    group_list: Sequence[int],
) -> tuple[torch.Tensor, torch.Tensor]:
    (groups, _, columns), rows = weight.shape, len(x)
    require(x.dtype == torch.int8, f"x must be int8, not {x.dtype}")
    require(columns % 2 == 0 and 0 < columns <= MOST_COLUMNS, f"N must be even, and from 2 to {MOST_COLUMNS}")
    require(weight_scale.shape == (groups, columns) and x_scale.shape == (rows,), "the scales must be [E, N] and [M]")
    ends = [int(end) for end in group_list]
    sums = grouped_product(x, weight, None, ends)

    y, y_scale = x.new_empty(rows, columns // 2), x.new_empty(rows, dtype=torch.float32)
    scales = weight_scale.float().contiguous(), x_scale.float().contiguous()
    listed = (ctypes.c_int32 * groups)(*ends)
    launch("launch_grouped_swiglu_quant", sums, *scales, y, y_scale, ctypes.addressof(listed), groups, columns // 2)
    return y, y_scale
