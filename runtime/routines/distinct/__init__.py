"""The distinct values of a tensor: from a table where their range is narrow, and otherwise by sorting.

The host reads back how many there are, and for int32 and int64 their range.
"""

import math

import torch
from cann_bench.routines.basics import ask
from cann_bench.routines.sorting import MOST_POSITIONS, merge_sort, take_along_rows, take_best
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

_CODES = {  # The least and the greatest, as in codes.h.
    torch.bool: (0, 1),
    torch.int8: (-128, 127),
    torch.uint8: (0, 255),
    torch.int16: (-32768, 32767),
    torch.float16: (-32767, 32767),
    torch.bfloat16: (-32767, 32767),
}
_WINDOW_CODES = 65535
_MOST_WINDOWS = 12  # Each is a pass over the tensor. With more, sorting is quicker.
_EXACT_CODES = 2**24 - 2**17  # A float holds all codes up to these, and the rest of their windows.


def distinct_values(x: torch.Tensor, has_inverse: bool) -> tuple[torch.Tensor, torch.Tensor | None]:
    """In ascending order, and if asked each element's place among them. x may hold no NaN."""
    require(x.dtype in DTYPES, f"a tensor of {x.dtype} cannot be sorted")
    require(x.numel() <= MOST_POSITIONS, f"{x.numel()} elements are too many to sort")
    inverse = x.new_empty(x.shape, dtype=torch.int64) if has_inverse else None
    if x.numel() == 0:
        return x.new_empty(0), inverse
    row = x.contiguous().view(1, -1)
    if x.dtype == torch.float32:
        return _by_sorting(row, inverse, is_exact_as_float=True), inverse
    low, high = _CODES.get(x.dtype) or _range_of(row)
    is_exact = max(-low, high) < _EXACT_CODES
    if is_exact and high - low < _MOST_WINDOWS * _WINDOW_CODES:
        return _by_table(row, inverse, low, high - low + 1), inverse
    return _by_sorting(row, inverse, is_exact), inverse


def _range_of(row: torch.Tensor) -> tuple[int, int]:
    ranges = row.new_empty(ask("distinct_range_cores", row.numel()), 2, dtype=torch.float32)
    launch("distinct_find_range", row, ranges, row.numel(), DTYPES[row.dtype])
    lows, highs = zip(*ranges.cpu().tolist(), strict=True)
    return int(min(lows)), int(max(highs))


def _by_table(row: torch.Tensor, inverse: torch.Tensor | None, low: int, codes: int) -> torch.Tensor:
    windows = math.ceil(codes / _WINDOW_CODES)
    entries = 512 if codes < 512 else 2048 * math.ceil((math.ceil(codes / windows) + 1) / 2048)
    domain = (DTYPES[row.dtype], low, windows, entries)
    tables = row.new_empty(windows * entries, dtype=torch.int16)
    counts, total = row.new_empty(tables.numel() // 512, dtype=torch.int32), row.new_empty(1, dtype=torch.int32)
    values = row.new_empty(min(codes, row.numel()))
    launch("distinct_list_by_table", row, tables, counts, values, total, row.numel(), *domain, inverse is not None)
    if inverse is not None:
        launch("distinct_look_up_ranks", row, tables, inverse, row.numel(), *domain)
    return values[: total.cpu().tolist()[0]]


def _by_sorting(row: torch.Tensor, inverse: torch.Tensor | None, is_exact_as_float: bool) -> torch.Tensor:
    order, ranks = (None if inverse is None else row.new_empty(row.shape, dtype=torch.int64) for _ in range(2))
    if is_exact_as_float:
        ordered = row.new_empty(row.shape)
        merge_sort(row, ordered, order)
    else:
        ordered, order = take_best(row, row.numel(), 1, False)
    counts, total = row.new_empty(64, dtype=torch.int32), row.new_empty(1, dtype=torch.int32)
    found = row.new_empty(row.shape)
    launch("distinct_list_by_neighbours", ordered, counts, found, ranks, total, row.numel(), DTYPES[row.dtype])
    if inverse is not None:  # Sorting the ranks by their positions is quicker than scattering them.
        merge_sort(order, None, inverse.view(1, -1), digit=0, payload=ranks)
    found = found[:, : total.cpu().tolist()[0]]
    return (take_along_rows(ordered, found) if row.dtype == torch.int64 else found)[0]
