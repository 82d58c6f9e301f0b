"""Stable sorting, and the best k of each line, on the chip's sort and merge instructions."""

import math

import torch
from cann_bench.routines.basics import ask
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

Pair = tuple[torch.Tensor, torch.Tensor]

WHOLE_VALUE = -1  # In place of a digit's number, as in keys.h.
MOST_POSITIONS = 2**30  # What one digit tells apart.
_DIGITS = {torch.int32: 2, torch.int64: 3}
_MOST_ELEMENTS = 2**29  # Along a line, or from one of its elements to the next. A copy's gap has 32 bits.


def take_best(x: torch.Tensor, k: int, axis: int, largest: bool) -> Pair:
    """The best k of each line in order, and their positions. NaN is the largest value, and ties keep their order."""
    require(x.dtype in DTYPES, f"a tensor of {x.dtype} cannot be sorted")
    sizes = list(x.shape) or [1]
    require(-len(sizes) <= axis < len(sizes), f"a tensor of rank {x.dim()} has no axis {axis}")
    axis %= len(sizes)
    outer, length, inner = math.prod(sizes[:axis]), sizes[axis], math.prod(sizes[axis + 1 :])
    require(0 <= k <= length, f"k is {k}, but a line has {length} elements")
    fits = max(length, inner) < _MOST_ELEMENTS or x.numel() == length <= MOST_POSITIONS
    require(fits, f"the shape {sizes} is too large to sort along axis {axis}")
    shape = [*sizes[:axis], k, *sizes[axis + 1 :]] if x.dim() else []
    if outer * k * inner == 0:
        return x.new_empty(shape), x.new_empty(shape, dtype=torch.int64)
    values, indices = _best(x.contiguous().view(outer, length, inner), k, bool(largest))
    return values.view(shape), indices.view(shape)


def merge_sort(
    x: torch.Tensor,
    values: torch.Tensor | None,
    carried: torch.Tensor | None,
    *,
    descending: bool = False,
    digit: int = WHOLE_VALUE,
    payload: torch.Tensor | None = None,
) -> None:
    """Sorts the rows of x as floats, or by one digit. The first of each go to `values`.

    Their payloads go to `carried`. Those are int64 below 2^31, by default the positions.
    """
    lines, length = x.shape
    work = x.new_empty(2 * x.numel(), dtype=torch.int64)
    k = next(result for result in (values, carried) if result is not None).shape[1]
    launch(
        "sorting_merge_sort", x, payload, work, values, carried, lines, length, k, DTYPES[x.dtype], descending, digit
    )


def take_along_rows(x: torch.Tensor, indices: torch.Tensor) -> torch.Tensor:
    taken = x.new_empty(indices.shape)
    launch("sorting_take", x, indices, taken, *x.shape, indices.shape[1], x.element_size())
    return taken


def _best(x: torch.Tensor, k: int, largest: bool) -> Pair:
    """Along the middle of three axes."""
    outer, length, inner = x.shape
    if _selected_length(x, k, has_origins=False):
        return _select_in_rounds(x, k, largest)
    if inner == 1:
        return _sort_long_rows(x.view(outer, length), k, largest)
    values, indices = _best(_transposed(x).view(outer * inner, length, 1), k, largest)
    return _transposed(values.view(outer, inner, k)), _transposed(indices.view(outer, inner, k))


def _selected_length(x: torch.Tensor, k: int, has_origins: bool) -> int:
    return ask("sorting_selected_length", *x.shape, k, DTYPES[x.dtype], has_origins)


def _select_in_rounds(x: torch.Tensor, k: int, largest: bool) -> Pair:
    """Each round keeps the best k of every chunk, until a line is one chunk."""
    origins = None
    while True:
        outer, _, inner = x.shape
        kept = _selected_length(x, k, origins is not None)
        values = x.new_empty(outer, kept, inner)
        indices = x.new_empty(outer, kept, inner, dtype=torch.int64 if kept == k else torch.int32)
        launch("sorting_select", x, origins, values, indices, *x.shape, k, DTYPES[x.dtype], largest)
        if kept == k:
            return values, indices
        x, origins = values, indices


def _sort_long_rows(x: torch.Tensor, k: int, largest: bool) -> Pair:
    lines, length = x.shape
    if x.dtype not in _DIGITS:
        values, indices = x.new_empty(lines, k), x.new_empty(lines, k, dtype=torch.int64)
        merge_sort(x, values, indices, descending=largest)
        return values, indices

    def sort_by(digit: int, kept: int, ranked: torch.Tensor, ranking: torch.Tensor | None) -> Pair:
        indices = x.new_empty(lines, kept, dtype=torch.int64)
        merge_sort(ranked, None, indices, descending=largest, digit=digit, payload=ranking)
        return take_along_rows(x, indices), indices

    pair, last = sort_by(0, length, x, None), _DIGITS[x.dtype] - 1
    for digit in range(1, last + 1):
        pair = sort_by(digit, k if digit == last else length, *pair)
    return pair


def _transposed(x: torch.Tensor) -> torch.Tensor:
    outer, rows, columns = x.shape
    if rows == 1 or columns == 1:
        return x.view(outer, columns, rows)
    result = x.new_empty(outer, columns, rows)
    launch("sorting_transpose", x, result, outer, rows, columns, x.element_size())
    return result
