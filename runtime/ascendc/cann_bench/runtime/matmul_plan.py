"""Describes a matrix product to the cube cores, as csrc/common/matmul/plan.h does."""

import functools
import math
import struct

import torch

from .launch import DTYPES, library
from .matmul_blocks import L0C_SUMS, Cut, Problem, Side, choose_cut, estimate_cycles, units_in
from .space import Schedule, Space

MOST_BATCH_AXES = 8
MOST_RESULT_STRIDE = 2**32 - 1
MOST_RUN_DEPTH = 32768  # Rounding errors grow with the length of a running sum, so longer ones are cut into runs.
RESULT, LEFT, RIGHT = 0, -2, -1  # Their places among the tensors of a space.


def has_rows(matrices: torch.Tensor) -> bool:
    """Whether each row is contiguous, and has a place of its own."""
    *_, rows, columns = matrices.shape
    return (columns == 1 or matrices.stride(-1) == 1) and (rows == 1 or matrices.stride(-2) > 0)


@functools.cache
def cube_cores() -> int:
    return int(library().count_cube_cores())


class Product:
    """The result has rows. The factors have one dtype of the cube unit's, and rows or columns. No size is 0."""

    def __init__(self, space: Space, schedule: Schedule, epilogue_cycles: int = 0, terms: int = 1) -> None:
        self.space, left = space, space.tensors[LEFT]
        self.depth = left.shape[-1]
        self.sum_dtype = torch.float32 if left.is_floating_point() else torch.int32
        self.result_stride = space.rows.strides[RESULT] or space.columns.size
        self.sides = self._side(LEFT), self._side(RIGHT)

        batch = math.prod(axis.size for axis in space.outer)
        problem = Problem(*self.sides, self.depth, batch, left.element_size(), epilogue_cycles, terms)
        cores = min(schedule.cores or cube_cores(), cube_cores())
        self.cut: Cut = choose_cut(problem, cores, schedule.tile or L0C_SUMS, schedule.split and not epilogue_cycles)
        self.cycles = estimate_cycles(problem, self.cut)
        self.run_panels = units_in(MOST_RUN_DEPTH if left.is_floating_point() else self.depth, self.cut.panel_depth)

    @property
    def is_readable(self) -> bool:
        """Single rows of a batch, folded into one matrix, may be contiguous in neither direction."""
        left, rows = self.sides[0], self.space.rows
        return left.is_along_k or rows.size == 1 or rows.strides[LEFT] == 1

    @property
    def is_writable(self) -> bool:
        """Fixpipe rounds floats to 16 bits, but then nothing more can be added to them."""
        dtype = self.space.tensors[RESULT].dtype
        adds_in_gm = self.cut.shares > 1 or self.depth > self.run_panels * self.cut.panel_depth
        may_round = self.sum_dtype == torch.float32 and dtype in (torch.float16, torch.bfloat16) and not adds_in_gm
        fits = self.result_stride <= MOST_RESULT_STRIDE and len(self.space.outer) <= MOST_BATCH_AXES
        return fits and (dtype == self.sum_dtype or may_round)

    def pack(self) -> bytes:
        tensors, batch, cut = self.space.tensors, self.space.outer, self.cut
        unused = [0] * (MOST_BATCH_AXES - len(batch))
        words = [DTYPES[tensors[LEFT].dtype], DTYPES[tensors[RESULT].dtype]]
        for at, side, block_lines in zip((LEFT, RIGHT), self.sides, (cut.rows, cut.columns), strict=True):
            words += [tensors[at].data_ptr(), side.lines, block_lines, side.is_along_k, side.stride]
            words += [*(axis.strides[at] for axis in batch), *unused]
        words += [self.depth, len(batch), *(axis.size for axis in batch), *unused]
        words += [*(axis.strides[RESULT] for axis in batch), *unused, tensors[RESULT].data_ptr(), self.result_stride]
        words += [cut.cores, cut.shares, cut.share_depth, cut.panel_depth, cut.step_depth, cut.stages]
        words += [self.run_panels, cut.sum_buffers]
        return struct.pack(f"={len(words)}Q", *words)

    def _side(self, at: int) -> Side:
        axis = self.space.rows if at == LEFT else self.space.columns
        depth_stride = self.space.tensors[at].stride(-1 if at == LEFT else -2)
        line_stride = axis.strides[at] if axis.size > 1 else self.depth
        matrices = math.prod(outer.size for outer in self.space.outer if outer.strides[at])
        if (depth_stride == 1 and line_stride > 0) if self.depth > 1 else line_stride > 1:
            return Side(axis.size, True, line_stride, matrices)
        return Side(axis.size, False, depth_stride if self.depth > 1 else axis.size, matrices)
