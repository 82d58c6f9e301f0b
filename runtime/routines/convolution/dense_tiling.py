"""Chooses the tiles of a convolution that is a product. dense_plan.h explains the words."""

import torch
from cann_bench.routines.basics import cube_cores, divide_up, round_up

from .plans import (
    BLOCK_BYTES,
    CORE_BYTES_PER_CYCLE,
    FIXPIPE_BYTES_PER_CYCLE,
    L1_BYTES,
    LOAD_ISSUE_CYCLES,
    SIDE,
    STEP_BYTES,
    SUM_FRACTALS,
    Axis,
    even_cuts,
)
from .staging import Images

_MOST_SIDE = STEP_BYTES // BLOCK_BYTES
_MOST_TILE_OUTPUTS = 512
_MOST_STAGES = 4
_PANEL_BYTES = 48 * 1024
_CORE_START_CYCLES = 40


class Problem:
    """A convolution, with a layout for its packed images."""

    def __init__(
        self, images: Images, weight: torch.Tensor, y: torch.Tensor, groups: int, copies: int, is_padded: bool
    ) -> None:
        down, across = images.down, images.across
        self.across, self.groups, self.is_padded = across, groups, is_padded
        self.batch, self.outputs, self.channels = y.shape[0], y.shape[1] // groups, weight.shape[1]
        self.element_bytes, self.result_bytes = weight.element_size(), y.element_size()
        self.planes, self.taps = divide_up(self.channels * self.element_bytes, BLOCK_BYTES), down.taps * across.taps
        self.most_cores = cube_cores()

        phases, halo_rows = min(down.stride, down.reach), (down.reach - 1) // down.stride
        halo_columns = (across.taps - 1) // copies * (copies * across.dilation // across.stride)
        self.pitch = round_up(across.places + halo_columns, SIDE if is_padded else 1)
        self.packed = images._replace(
            down=Axis(down.size, down.places + halo_rows, phases, down.stride, 1, down.before),
            across=across._replace(places=self.pitch, taps=copies),
        )
        self.width = self.pitch if is_padded else across.places
        self.pixels = (down.places - 1) * self.width + across.places
        self.halo = halo_rows * self.width + (halo_columns if is_padded else 0)
        self.phases = phases * copies if is_padded else phases
        self.unit_taps = self.taps if is_padded else down.taps
        self.units = self.planes * self.taps // self.unit_taps


class Tiling:
    def __init__(self, problem: Problem, outputs: int, pixels: int) -> None:
        self.problem, self.outputs, self.pixels = problem, outputs, pixels
        self.shares_rows = problem.phases * (pixels + problem.halo) < problem.unit_taps * pixels
        self.halo = problem.halo if self.shares_rows else 0
        self.segments = problem.phases if self.shares_rows else problem.unit_taps
        self.output_tiles = divide_up(problem.outputs, outputs)
        self.tiles = problem.batch * problem.groups * self.output_tiles * divide_up(problem.pixels, pixels)
        self.waves = divide_up(self.tiles, problem.most_cores)
        self.sum_buffers = 2 if outputs * pixels <= SUM_FRACTALS * SIDE * SIDE // 2 else 1
        self.filter_bytes = problem.unit_taps * outputs * BLOCK_BYTES
        self._choose_panels(self.filter_bytes + self.segments * (pixels + self.halo) * BLOCK_BYTES)
        blocks = self.panel_units * problem.unit_taps
        self.steps = divide_up(blocks, _MOST_SIDE // max(outputs, pixels))
        self.step_blocks = divide_up(blocks, self.steps)

    def _choose_panels(self, unit_bytes: int) -> None:
        """A core keeps its filters in L1 if all its tiles have the same ones, each panel always in the same stage."""
        problem, bias_bytes = self.problem, self.outputs * BLOCK_BYTES
        quarter = divide_up(problem.units, _MOST_STAGES)
        stages = 3 if divide_up(problem.units, quarter) == 3 else _MOST_STAGES
        self.keeps_filters = (
            self.waves > 1
            and problem.groups == 1
            and problem.most_cores % self.output_tiles == 0
            and stages * (bias_bytes + quarter * unit_bytes) <= L1_BYTES
        )
        self.panel_units = quarter if self.keeps_filters else min(max(_PANEL_BYTES // unit_bytes, 1), quarter)
        self.stage_bytes = bias_bytes + self.panel_units * unit_bytes
        self.stages = stages if self.keeps_filters else min(_MOST_STAGES, L1_BYTES // self.stage_bytes)

    def _runs(self, count: int) -> float:
        """In how many rows so many pixels lie, on average."""
        width = self.problem.width
        return max(count / width + (self.pixels % width != 0 and width % self.pixels != 0), 1)

    def _segment_cycles(self) -> float:
        """Each run of bytes that is not aligned costs some more."""
        size = (self.pixels + self.halo) * BLOCK_BYTES
        runs = self._runs(self.pixels + self.halo) if self.problem.pitch > self.problem.width else 1
        return max(min(size + 512 * runs, 1.43 * size) / CORE_BYTES_PER_CYCLE, 35 * min(runs, 3), 4 * runs)

    def cycles(self) -> float:
        problem, steps = self.problem, self.steps
        rows, columns, blocks = self.outputs // SIDE, self.pixels // SIDE, self.panel_units * problem.unit_taps
        multiply = blocks * rows * columns * problem.element_bytes // 2 + steps * (10 if rows * columns >= 10 else 60)
        load = blocks * (2 * rows + 4 * columns) + LOAD_ISSUE_CYCLES * (steps + (blocks if self.shares_rows else steps))
        pixels, filters = self.segments * self._segment_cycles(), self.filter_bytes / CORE_BYTES_PER_CYCLE
        fetch = self.panel_units * (pixels + filters / (self.waves if self.keeps_filters else 1))
        tile = max(multiply, load, fetch) * problem.units / self.panel_units + 150
        runs = self._runs(self.pixels) if problem.width > problem.across.places else 1
        write = self.outputs * max(self.pixels * problem.result_bytes / FIXPIPE_BYTES_PER_CYCLE, 4 * runs)
        wave = max(tile, write) if self.sum_buffers == 2 else tile + write
        start = self.panel_units * (pixels + filters) + min(self.tiles, problem.most_cores) * _CORE_START_CYCLES
        return start + (self.waves - 1) * wave + tile + write


def best_tiling(problem: Problem) -> Tiling | None:
    """None if no unit fits L1 twice."""
    tilings = (
        Tiling(problem, outputs, pixels)
        for outputs in even_cuts(problem.outputs, _MOST_TILE_OUTPUTS, SIDE)
        for pixels in range(SIDE, min(SUM_FRACTALS * SIDE * SIDE // outputs, _MOST_SIDE) + 1, SIDE)
        if pixels < problem.pixels + SIDE
    )
    return min((tiling for tiling in tilings if tiling.stages >= 2), key=Tiling.cycles, default=None)
