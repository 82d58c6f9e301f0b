"""Scatters into a new tensor, in whichever of three ways should be fastest."""

import math
from collections.abc import Sequence
from dataclasses import replace

import torch
from cann_bench.runtime.views import replaced, require, resolve, trim

from .masks import mask_plans
from .merging import merge_plans
from .problem import HBM_BYTES_PER_CYCLE, UPDATES, Problem, fastest
from .rows import row_plans

_MOST_ELEMENTS = 2**29  # Along a line, or from one of its elements to the next. A copy's gap has 32 bits.
_NARROW_INTEGERS = (torch.int8, torch.uint8, torch.int16)
_COPY_CYCLES = 3600  # To launch one.


def scatter_along(
    table: torch.Tensor | None,
    shape: Sequence[int],
    axis: int,
    index: torch.Tensor,
    updates: torch.Tensor,
    update: str,
    dtype: torch.dtype,
    stored_as: torch.dtype,
) -> torch.Tensor:
    """The table, which has that shape, after `table[index] = updates` or its like along the axis. None is all zeros.

    `index` broadcasts to `updates`, which may be smaller than the table on the other axes. One outside the table is
    ignored. Of several updates that overwrite an entry, the last stays. Values are combined as a kernel computes
    `dtype`, and then converted once, to `stored_as`.
    """
    require(update in UPDATES, f"the update must be one of {', '.join(UPDATES)}, not {update}")
    require(update != "mul" or dtype != torch.int64, "int64 cannot be multiplied")
    require(not index.is_floating_point(), f"the index must have integers, not {index.dtype}")
    sizes = list(shape) or [1]
    (axis,) = resolve(axis, len(sizes))
    updates = updates if updates.dim() else updates.view(1)
    fits = updates.dim() == len(sizes) and all(map(int.__le__, replaced(updates.shape, axis, 0), sizes))
    require(fits, f"updates of shape {list(updates.shape)} do not fit a table of shape {list(shape)}")
    longest = max(sizes[axis], updates.shape[axis], math.prod(sizes[axis + 1 :]))
    require(longest < _MOST_ELEMENTS, f"the shape {sizes} is too large to scatter along axis {axis}")
    if math.prod(sizes) == 0:
        return updates.new_empty(shape, dtype=stored_as)

    working = torch.int64 if dtype == torch.int64 else torch.int32
    if dtype.is_floating_point:
        working = stored_as if stored_as.is_floating_point else torch.float32
    table = None if table is None else _in_kind(table, working).expand(sizes)
    index = (index if index.dtype == torch.int64 else index.to(torch.int32)).expand(updates.shape)
    updates, result = _in_kind(updates, working), updates.new_empty(sizes, dtype=working)
    if updates.numel() > 0 and replaced(updates.shape, axis, sizes[axis]) == tuple(sizes):
        result = _scatter(table, axis, index, updates, result, update)
    else:
        _copy(table, result)
        if updates.numel() > 0:
            part = trim(result, updates.shape, axis)
            table = None if table is None else trim(table, updates.shape, axis)
            part.copy_(_scatter(table, axis, index, updates, part.new_empty(part.shape), update))
    if dtype.is_floating_point and stored_as in _NARROW_INTEGERS:  # As a kernel's store does, this saturates.
        floats, result = result, result.new_empty(sizes, dtype=stored_as)
        _copy(floats, result)
    return result.view(tuple(shape)).to(stored_as)


def _in_kind(x: torch.Tensor, working: torch.dtype) -> torch.Tensor:
    if not working.is_floating_point:
        return x.to(working)
    return x if x.is_floating_point() else x.float()


def _copy(table: torch.Tensor | None, result: torch.Tensor) -> None:
    """A scatter of nothing."""
    flat = None if table is None else table.contiguous().view(1, 1, -1)
    problem = Problem(flat, None, result.new_empty((1, 0, result.numel())), result.view(1, 1, -1), "set")
    fastest(mask_plans, problem).run(problem)


def _scatter(
    table: torch.Tensor | None, axis: int, index: torch.Tensor, updates: torch.Tensor, result: torch.Tensor, update: str
) -> torch.Tensor:
    """Returns `result`, or another tensor like it."""
    outer, inner = math.prod(result.shape[:axis]), math.prod(result.shape[axis + 1 :])

    def in_sheets(x: torch.Tensor) -> torch.Tensor:
        return x.contiguous().view(outer, -1, inner)

    problem = Problem(None if table is None else in_sheets(table), index, in_sheets(updates), in_sheets(result), update)
    # Plans need only the sizes, so nothing is copied for a way that is not taken.
    direct = min(filter(None, (fastest(mask_plans, problem), fastest(merge_plans, problem))))
    turned = fastest(merge_plans, _in_lines(problem, is_real=False)) if inner > 1 else direct
    turned_cycles = turned.cycles + _turning_cycles(problem)

    if inner > 1 and _repeats(index, range(axis + 1, index.dim())):
        of_rows = replace(problem, index=_row_index(index, axis))
        by_rows = fastest(row_plans, of_rows)
        if by_rows is not None and by_rows.cycles < min(direct.cycles, turned_cycles):
            by_rows.run(of_rows)
            return result
    if direct.cycles <= turned_cycles:
        direct.run(replace(problem, index=index.contiguous()))
        return result
    lines = _in_lines(replace(problem, index=index.reshape(outer, -1, inner)))
    turned.run(lines)
    return lines.result.view(outer, inner, -1).transpose(1, 2).contiguous().view(result.shape)


def _repeats(index: torch.Tensor, axes: range) -> bool:
    return all(index.shape[axis] == 1 or index.stride(axis) == 0 for axis in axes)


def _row_index(index: torch.Tensor, axis: int) -> torch.Tensor:
    rows = index[(..., *[0] * (index.dim() - 1 - axis))]
    if _repeats(index, range(axis)):
        return rows[(0,) * axis].contiguous()
    return rows.contiguous().view(-1, index.shape[axis])


def _in_lines(problem: Problem, is_real: bool = True) -> Problem:
    """With each line contiguous, and a new result. Unless it is real, its tensors have no memory."""
    outer, entries, steps, inner = problem.sizes

    def blank(x: torch.Tensor, length: int) -> torch.Tensor:
        return torch.empty((outer * inner, length, 1), dtype=x.dtype, device=x.device if is_real else "meta")

    def turned(x: torch.Tensor, length: int) -> torch.Tensor:
        return x.transpose(1, 2).contiguous().view(-1, length, 1) if is_real else blank(x, length)

    table = None if problem.table is None else turned(problem.table, entries)
    index = None if problem.index is None else turned(problem.index, steps)
    return Problem(table, index, turned(problem.updates, steps), blank(problem.result, entries), problem.update)


def _turning_cycles(problem: Problem) -> float:
    moved = problem.input_bytes + problem.result.numel() * problem.result.element_size()
    return 4 * _COPY_CYCLES + 2 * moved / HBM_BYTES_PER_CYCLE
