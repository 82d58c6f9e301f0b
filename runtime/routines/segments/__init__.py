"""Reorders segments of rows whose lengths only the device knows."""

import torch
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_COUNTS = (128, 128)
MOST_WIDE_COUNTS = 8192  # With more, UB has room only for int32.
MOST_ROWS = 2**24  # Counts are summed as floats.


def transpose_segments(
    rows: torch.Tensor, counts: torch.Tensor, scales: torch.Tensor | None
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
    """`rows` has a segment of counts[i, j] rows for each i and then j. They are put in the order of j and then i.

    Gives the rows, their scales or zeros, the place that each came from, and the sum of each column of `counts`.
    The counts must not be negative, and must add up to the rows.
    """
    require(rows.dim() == 2 and 0 < rows.shape[1] * rows.element_size() < 2**31, "the rows must form a matrix")
    require(len(rows) <= MOST_ROWS, f"there may be {MOST_ROWS} rows at most, not {len(rows)}")
    require(counts.dtype in (torch.int32, torch.int64), f"the counts must be int32 or int64, not {counts.dtype}")
    fits = counts.dim() == 2 and all(0 < size <= most for size, most in zip(counts.shape, MOST_COUNTS, strict=True))
    require(fits, f"the counts must be a matrix of at most {list(MOST_COUNTS)}, not {list(counts.shape)}")
    require(scales is None or scales.shape == rows.shape[:1], "there must be one scale for each row")

    counts = counts if counts.numel() <= MOST_WIDE_COUNTS else counts.int()
    inputs = rows.contiguous(), counts.contiguous(), None if scales is None else scales.float().contiguous()
    results = (
        rows.new_empty(rows.shape),
        rows.new_empty(len(rows), dtype=torch.float32),
        rows.new_empty(len(rows), dtype=torch.int32),
        rows.new_empty(counts.shape[1], dtype=torch.int64),
    )
    sizes = len(rows), rows.shape[1] * rows.element_size(), *counts.shape, counts.element_size()
    launch("launch_transpose_segments", *inputs, *results, *sizes)
    return results
