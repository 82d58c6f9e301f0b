"""The reference for StridedSlice. desc.md specifies it."""

import torch


def strided_slice(
    x: torch.Tensor,
    begin: list[int],
    end: list[int],
    strides: list[int],
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    shrink_axis_mask: int = 0,
    new_axis_mask: int = 0,
) -> torch.Tensor:
    index = subscript(
        x.dim(), begin, end, strides, begin_mask, end_mask, ellipsis_mask, shrink_axis_mask, new_axis_mask
    )
    return x[tuple(index)].clone(memory_format=torch.contiguous_format)


def subscript(
    rank: int,
    begin: list[int],
    end: list[int],
    strides: list[int],
    begin_mask: int = 0,
    end_mask: int = 0,
    ellipsis_mask: int = 0,
    shrink_axis_mask: int = 0,
    new_axis_mask: int = 0,
) -> list[slice | int | None]:
    """The entries as a Python subscript, with a full slice for each axis that they leave over."""
    index: list[slice | int | None] = []
    left_over_at = len(begin)
    for i, (start, stop, stride) in enumerate(zip(begin, end, strides, strict=True)):
        if ellipsis_mask >> i & 1:
            left_over_at = i
        elif new_axis_mask >> i & 1:
            index.append(None)
        else:
            start = 0 if begin_mask >> i & 1 else start
            index.append(
                start if shrink_axis_mask >> i & 1 else slice(start, None if end_mask >> i & 1 else stop, stride)
            )
    index[left_over_at:left_over_at] = [slice(0, None, 1)] * (rank - sum(entry is not None for entry in index))
    return index


def split_axes(
    x: torch.Tensor, begin: list[int], end: list[int], strides: list[int], **masks: int
) -> list[tuple[dict[str, int], list[int]]]:
    """The axes that are kept whole, whatever their size."""
    index = subscript(x.dim(), begin, end, strides, **masks)
    return [
        ({"x": sum(e is not None for e in index[:i])}, [sum(not isinstance(e, int) for e in index[:i])])
        for i, entry in enumerate(index)
        if entry == slice(0, None, 1)
    ]
