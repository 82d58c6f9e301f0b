"""Plans dense.asc."""

import math

import torch
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.views import require

from .packing import Channels, Product, best_packing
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
    cube_cores,
    divide_up,
    even_cuts,
    round_up,
    run,
)
from .staging import Images

MOST_TAPS = 121  # Three copies of 16 filters' plane fit UB.
_MOST_SIDE = STEP_BYTES // BLOCK_BYTES
_MOST_TILE_OUTPUTS = 512
_MOST_STAGES = 4
_PANEL_BYTES = 48 * 1024
_LEAST_CORE_BYTES = 64 * 1024  # Of packing.
_CORE_START_CYCLES = 170


class _Problem:
    def __init__(self, images: Images, weight: torch.Tensor, y: torch.Tensor, groups: int, copies: int) -> None:
        down, across = images.down, images.across
        self.down, self.across, self.groups = down, across, groups
        self.batch, self.outputs, self.channels = y.shape[0], y.shape[1] // groups, weight.shape[1]
        self.element_bytes, self.result_bytes = weight.element_size(), y.element_size()
        self.planes = divide_up(self.channels * self.element_bytes, BLOCK_BYTES)
        self.pixels, self.units = down.places * across.places, self.planes * across.taps
        self.phases, self.halo_rows = min(down.stride, down.reach), (down.reach - 1) // down.stride
        self.most_cores = cube_cores()
        pitch = across.places + (across.taps - 1) // copies * (copies * across.dilation // across.stride)
        self.packed = images._replace(
            down=Axis(down.size, down.places + self.halo_rows, self.phases, down.stride, 1, down.before),
            across=across._replace(places=pitch, taps=copies),
        )


class _Tiling:
    def __init__(self, problem: _Problem, outputs: int, pixels: int) -> None:
        self.problem, self.outputs, self.pixels = problem, outputs, pixels
        taps, halo = problem.down.taps, problem.halo_rows * problem.across.places
        self.shares_rows = problem.phases * (pixels + halo) < taps * pixels
        self.halo = halo if self.shares_rows else 0
        self.segments = problem.phases if self.shares_rows else taps
        self.output_tiles = divide_up(problem.outputs, outputs)
        self.tiles = problem.batch * problem.groups * self.output_tiles * divide_up(problem.pixels, pixels)
        self.waves = divide_up(self.tiles, problem.most_cores)
        self.step_blocks = _MOST_SIDE // max(outputs, pixels)
        self.sum_buffers = 2 if outputs * pixels <= SUM_FRACTALS * SIDE * SIDE // 2 else 1
        self.filter_bytes = taps * outputs * BLOCK_BYTES
        self.pixel_bytes = self.segments * (pixels + self.halo) * BLOCK_BYTES
        self._choose_panels()

    def _choose_panels(self) -> None:
        """A core keeps its filters in L1 if all its tiles have the same ones, each panel always in the same stage."""
        problem, unit_bytes = self.problem, self.filter_bytes + self.pixel_bytes
        bias_bytes = self.outputs * BLOCK_BYTES
        quarter = divide_up(problem.units, _MOST_STAGES)
        panels = divide_up(problem.units, quarter)
        stages = 3 if panels == 3 else _MOST_STAGES
        self.keeps_filters = (
            self.waves > 1
            and problem.groups == 1
            and problem.most_cores % self.output_tiles == 0
            and stages * (bias_bytes + quarter * unit_bytes) <= L1_BYTES
        )
        self.panel_units = quarter if self.keeps_filters else min(max(_PANEL_BYTES // unit_bytes, 1), quarter)
        self.stage_bytes = bias_bytes + self.panel_units * unit_bytes
        self.stages = stages if self.keeps_filters else min(_MOST_STAGES, L1_BYTES // self.stage_bytes)

    def _segment_cycles(self) -> float:
        """Each run of bytes that is not aligned costs some more."""
        width, count = self.problem.across.places, self.pixels + self.halo
        runs = 1.0
        if self.problem.packed.across.places > width:
            runs = count / width + (self.pixels % width != 0 and width % self.pixels != 0)
        size = count * BLOCK_BYTES
        return max(
            min(size + 512 * max(runs, 1), 1.43 * size) / CORE_BYTES_PER_CYCLE, 35 * min(max(runs, 1), 3), 4 * runs
        )

    def cycles(self) -> float:
        problem, taps = self.problem, self.problem.down.taps
        rows, columns, blocks = self.outputs // SIDE, self.pixels // SIDE, self.panel_units * taps
        steps = divide_up(blocks, self.step_blocks)
        multiply = blocks * rows * columns * problem.element_bytes // 2 + steps * (10 if rows * columns >= 10 else 60)
        load = blocks * (2 * rows + 4 * columns) + LOAD_ISSUE_CYCLES * (steps + (blocks if self.shares_rows else steps))
        pixels = self.segments * self._segment_cycles()
        filters = self.filter_bytes / CORE_BYTES_PER_CYCLE
        fetch = self.panel_units * (pixels + filters / (self.waves if self.keeps_filters else 1))
        tile = max(multiply, load, fetch) * problem.units / self.panel_units + 150
        write = self.outputs * max(self.pixels * problem.result_bytes / FIXPIPE_BYTES_PER_CYCLE, 4)
        wave = max(tile, write) if self.sum_buffers == 2 else tile + write
        start = self.panel_units * (pixels + filters) + min(self.tiles, problem.most_cores) * _CORE_START_CYCLES / 4
        return start + (self.waves - 1) * wave + tile + write


def _best_tiling(problem: _Problem) -> _Tiling:
    tilings = [
        _Tiling(problem, outputs, pixels)
        for outputs in even_cuts(problem.outputs, _MOST_TILE_OUTPUTS, SIDE)
        for pixels in range(SIDE, min(SUM_FRACTALS * SIDE * SIDE // outputs, _MOST_SIDE) + 1, SIDE)
        if pixels < problem.pixels + SIDE
    ]
    return min((tiling for tiling in tilings if tiling.stages >= 2), key=_Tiling.cycles)


class _Plan:
    """A tiling, and how the vector cores share the packing for it."""

    def __init__(self, problem: _Problem) -> None:
        self.problem, self.tiling = problem, _best_tiling(problem)
        tiling, down, across = self.tiling, problem.packed.down, problem.packed.across
        sets, taps = problem.groups * problem.planes, problem.down.taps * problem.across.taps
        self.image_bytes = problem.batch * sets * across.taps * down.taps * down.places * across.places * BLOCK_BYTES
        self.filter_bytes = sets * tiling.output_tiles * tiling.outputs * taps * BLOCK_BYTES
        image_work = self.image_bytes // 2 + problem.batch * sets * down.size * across.size * BLOCK_BYTES
        filter_work, chunk_share = 2 * self.filter_bytes, 1 / tiling.waves
        cores = max(divide_up(tiling.tiles, tiling.waves), (image_work + filter_work) // _LEAST_CORE_BYTES)
        self.cores = min(round_up(cores, tiling.output_tiles) if tiling.keeps_filters else cores, problem.most_cores)
        share = round(2 * self.cores * filter_work / (filter_work + image_work * chunk_share))
        self.filter_cores = max(min(share, divide_up(filter_work, _LEAST_CORE_BYTES), 3 * self.cores // 2), 1)

        channels = Channels(problem.groups * problem.channels, problem.groups, problem.channels, problem.planes)
        product = Product(
            tiling.cycles(), chunk_share, min(problem.planes, divide_up(problem.units, tiling.panel_units))
        )
        self.packing = best_packing(
            problem.packed, problem.batch, channels, 2 * self.cores - self.filter_cores, product
        )


def convolve_densely(
    images: Images, weight: torch.Tensor, bias: torch.Tensor | None, y: torch.Tensor, groups: int
) -> None:
    down, across = images.down, images.across
    taps = down.taps * across.taps
    require(taps <= MOST_TAPS, f"a filter has {taps} taps, and may have {MOST_TAPS}")
    # A copy for each tap across takes longer to pack, and one for each phase to load.
    choices = {across.taps, min(across.taps, across.stride // math.gcd(across.stride, across.dilation))}
    plans = [_Plan(_Problem(images, weight, y, groups, copies)) for copies in sorted(choices)]
    plan = min(plans, key=lambda one: one.packing.cycles())
    problem, tiling = plan.problem, plan.tiling

    packed_images = torch.empty(plan.image_bytes, dtype=torch.uint8, device=y.device)
    packed_filters = torch.empty(plan.filter_bytes, dtype=torch.uint8, device=y.device)
    filters = (groups, problem.outputs, problem.channels, problem.planes, taps, tiling.outputs, tiling.output_tiles)
    filter_tasks = _filter_tasks(problem, plan.filter_cores, plan.packing.rounds_for(1 / tiling.waves))
    run(
        "conv_dense",
        plan.packing.plan(packed_images.data_ptr()),
        (weight.data_ptr(), packed_filters.data_ptr(), filters, filter_tasks),
        (down, across),
        (0 if bias is None else bias.data_ptr(), y.data_ptr(), DTYPES[y.dtype], problem.batch, plan.cores),
        (tiling.pixels, tiling.halo, tiling.shares_rows, tiling.panel_units, tiling.step_blocks),
        (tiling.stages, tiling.stage_bytes, tiling.sum_buffers),
    )


def _filter_tasks(problem: _Problem, cores: int, rounds: int) -> tuple[int, tuple[int, int, int]]:
    """The planes of a task, and the Team that is done after so many rounds."""
    taps, sides = problem.down.taps * problem.across.taps, problem.groups * divide_up(problem.outputs, SIDE)

    def team(planes: int) -> tuple[int, int, int]:
        tasks = sides * divide_up(problem.planes, planes)
        return tasks, cores, divide_up(tasks, cores * rounds)

    most = min(MOST_TAPS // taps, divide_up(problem.planes, rounds))
    planes = min(even_cuts(problem.planes, most), key=lambda one: team(one)[2] * (700 + 20 * one * taps))
    return planes, team(planes)
