"""The reference for GroupedMatmul. desc.md specifies it."""

from collections.abc import Sequence

import torch

Split = tuple[dict[str, int], list[int]]


def grouped_matmul(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    group_list: Sequence[int] = (),
    split_item: int = 0,
    transpose_weight: bool = False,
) -> list[torch.Tensor]:
    compute = torch.promote_types(x.dtype, torch.float32)
    if transpose_weight:
        weight = weight.transpose(1, 2)
    results = []
    for group, (begin, end) in enumerate(zip([0, *group_list], group_list, strict=False)):
        y = x[begin:end].to(compute) @ weight[group].to(compute)
        if bias is not None:
            y = y + bias[group].to(compute)
        results.append(y.to(x.dtype))
    return results if split_item < 2 else [torch.cat(results)]


def split_axes(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None = None,
    split_item: int = 0,
    transpose_weight: bool = False,
    **_: object,
) -> list[Split]:
    """By columns, unless x, which every piece reads, is the larger operand."""
    columns = {"weight": 1 if transpose_weight else 2} | ({} if bias is None else {"bias": 1})
    outputs = len(weight) if split_item < 2 else 1
    return [(columns, [1] * outputs)] if weight.numel() > x.numel() else []
