"""Cuts images into the patches that staging.h brings into UB."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import torch
from cann_bench.routines.basics import divide_up, round_up
from cann_bench.runtime.launch import DTYPES

from .plans import BLOCK_BYTES, CORE_BYTES_PER_CYCLE, SHARED_BYTES_PER_CYCLE, SIDE, Axis, even_cuts, plain_axis

MOST_BLOCKS = 2040  # 255 repeats.
_LEAST_THINNED_ROW_BYTES = 96  # Shorter rows cost more to skip than to read.
_ROW_CYCLES = 8


class Images(NamedTuple):
    """Planes in GM, and the windows over them."""

    address: int
    dtype: torch.dtype
    down: Axis
    across: Axis
    row_stride: int
    plane_stride: int


def images_of(x: torch.Tensor, down: Axis, across: Axis) -> Images:
    """`x` is contiguous."""
    plane, width = down.size * across.size, across.size
    if all(axis == plain_axis(axis.size) for axis in (down, across)):
        return Images(x.data_ptr(), x.dtype, plain_axis(1), plain_axis(plane), plane, plane)
    first, step = 0, 1
    if width * x.element_size() >= _LEAST_THINNED_ROW_BYTES:
        down, first, step = down.thinned()
    return Images(x.data_ptr() + first * width * x.element_size(), x.dtype, down, across, step * width, plane)


class Patches:
    """Those of one size, in places of the filter. With `shares_zeros`, a row's last zeros are the next one's first."""

    def __init__(self, images: Images, rows: int, columns: int, shares_zeros: bool = False) -> None:
        down, across = images.down, images.across
        self.images, self.rows, self.columns = images, rows, columns
        self.bands, self.strips = divide_up(down.places, rows), divide_up(across.places, columns)
        self.takes_whole_rows = self.strips == 1 and images.row_stride == across.size
        raw_pitch = across.size if self.takes_whole_rows else round_up(across.count(columns), SIDE)
        self.raw_blocks = round_up(down.count(rows) * raw_pitch, SIDE)
        width = across.length(columns)
        if shares_zeros and self.strips == 1:
            width = max(min(width, across.before + across.size), width - across.before, columns * across.stride)
        self.pitch = divide_up(width, across.stride)
        self.phase_rows = divide_up(down.length(rows), down.stride)
        blocks = min(down.stride, down.length(rows)) * self.phase_rows * self.pitch * across.stride
        self.image_blocks = round_up(blocks + across.reach + 8 * across.stride + SIDE, SIDE)  # Last repeats overrun.

    @property
    def count(self) -> int:
        return self.bands * self.strips

    def fetch_cycles(self, lanes: int, cores: int) -> float:
        rate = min(CORE_BYTES_PER_CYCLE, SHARED_BYTES_PER_CYCLE / cores)
        down, across = self.images.down, self.images.across
        runs = 1 if self.takes_whole_rows else down.count(self.rows)
        run_bytes = down.count(self.rows) * across.count(self.columns) * self.images.dtype.itemsize / runs
        return lanes * runs * max(_ROW_CYCLES, min(run_bytes + 256, 1.4 * run_bytes) / rate)

    def plan(self, raw_at: int, wide_at: int, turned_at: int, image_at: int) -> tuple[Any, ...]:
        """A StagingPlan."""
        address, dtype, *geometry = self.images
        sizes = (self.rows, self.columns, self.bands, self.strips, self.pitch, self.phase_rows)
        places = (raw_at, wide_at, turned_at, image_at)
        return (address, DTYPES[dtype], *geometry, *sizes, self.image_blocks * BLOCK_BYTES, *places)


def patch_choices(images: Images, shares_zeros: bool = False, column_unit: int = SIDE) -> Iterator[Patches]:
    """Those that one instruction can cover."""
    down, across = images.down, images.across
    for columns in even_cuts(across.places, MOST_BLOCKS, column_unit):
        columns = min(columns, across.places)
        for rows in even_cuts(down.places, MOST_BLOCKS // columns):
            patches = Patches(images, rows, columns, shares_zeros)
            if max(patches.raw_blocks, rows * patches.pitch) <= MOST_BLOCKS:
                yield patches
