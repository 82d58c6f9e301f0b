"""Model-written. One launch multiplies all groups, and their results are views of one tensor."""

import itertools
from collections.abc import Sequence

import torch
from cann_bench.routines.grouped_product import grouped_product


def grouped_matmul(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    group_list: Sequence[int] = (),
    split_item: int = 0,
    transpose_weight: bool = False,
) -> list[torch.Tensor]:
    y = grouped_product(x, weight.mT if transpose_weight else weight, bias, group_list)
    return [y[begin:end] for begin, end in itertools.pairwise([0, *group_list])] if split_item < 2 else [y]
