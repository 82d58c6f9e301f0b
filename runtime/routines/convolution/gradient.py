"""Plans gradient.asc. gradient_plan.h explains the words."""

import math
from collections.abc import Iterator, Sequence

import torch
from cann_bench.routines.basics import cube_cores, divide_up, round_up
from cann_bench.runtime.launch import DTYPES

from .packing import Channels, Product, best_packing
from .plans import (
    BLOCK_BYTES,
    CORE_BYTES_PER_CYCLE,
    L1_BYTES,
    LOAD_ISSUE_CYCLES,
    SHARED_BYTES_PER_CYCLE,
    SIDE,
    STEP_BYTES,
    SUM_FRACTALS,
    Axis,
    even_cuts,
    plain_axis,
    require_fit,
    run,
)
from .staging import images_of

_MOST_REACH = 255  # The 3-D load has a byte for a filter's side, and for each padding.
_MOST_STRIDE = 63
_MOST_FINISHED_ROWS = 960
_MOST_PATCH_PLACES = 4096
_MOST_PATCH_ROWS = 1024
_MOST_STAGES = 6  # The IDs of an event.
_EARLY_CYCLES = 3500  # About how long the first round of packing takes.
_MOST_TILE_OUTPUTS = 256


class _Problem:
    def __init__(self, x: torch.Tensor, grad: torch.Tensor, axes: Sequence[Axis], groups: int) -> None:
        self.deep, self.down, self.across = axes
        self.batch, self.element_bytes = x.shape[0], x.element_size()
        self.lanes = BLOCK_BYTES // self.element_bytes
        self.group_inputs, self.group_outputs = x.shape[1] // groups, grad.shape[1] // groups
        self.bundle_groups = min(max(self.lanes // self.group_inputs, 1), groups)
        self.bundles = divide_up(groups, self.bundle_groups)
        self.planes = divide_up(self.bundle_groups * self.group_inputs, self.lanes)
        self.outputs = self.bundle_groups * self.group_outputs
        self.sheet_taps = self.down.taps * self.across.taps
        self.blocks = self.planes * self.deep.taps * self.sheet_taps
        self.most_cores = cube_cores()


class _Tiling:
    def __init__(self, problem: _Problem, blocks: int, outputs: int, rows: int, columns: int) -> None:
        self.problem, self.blocks, self.outputs, self.rows, self.columns = problem, blocks, outputs, rows, columns
        down, across, taps = problem.down, problem.across, problem.sheet_taps
        self.sheets = divide_up(blocks + taps - math.gcd(blocks, taps), taps)
        self.sheet_bytes = down.count(rows) * across.count(columns) * BLOCK_BYTES
        self.grad_at = round_up(self.sheets * self.sheet_bytes, 512)
        self.stage_bytes = self.grad_at + round_up(rows * columns, SIDE) * outputs * problem.element_bytes
        self.stages = min(_MOST_STAGES, L1_BYTES // self.stage_bytes)
        self.height = round_up(blocks * problem.lanes, SIDE)
        self.step_places = STEP_BYTES // (max(self.height, outputs) * problem.element_bytes) // SIDE * SIDE
        self.tiles = problem.bundles * divide_up(problem.blocks, blocks) * divide_up(problem.outputs, outputs)
        self.patches = problem.batch * problem.deep.places * divide_up(down.places, rows)
        self.patches *= divide_up(across.places, columns)
        choices = {min(max(waves * problem.most_cores // self.tiles, 1), self.patches) for waves in (1, 2, 3)}
        self.cycles, self.shares = min((self._cycles(shares), shares) for shares in choices)

    def _cycles(self, shares: int) -> float:
        problem, places = self.problem, self.rows * self.columns
        rows, columns = self.height // SIDE, self.outputs // SIDE
        depth, steps = divide_up(places, SIDE) * problem.element_bytes // 2, divide_up(places, self.step_places)
        multiply = depth * rows * columns * problem.element_bytes // 2 + steps * (10 if rows * columns >= 10 else 60)
        load = depth * (2 * rows + 4 * columns) + 2 * steps * LOAD_ISSUE_CYCLES
        row_bytes = places * problem.element_bytes
        readers = divide_up(problem.blocks, self.blocks)  # All but the first find the gradient in L2.
        rate = min(CORE_BYTES_PER_CYCLE, SHARED_BYTES_PER_CYCLE * readers / problem.most_cores)
        grad = min(self.outputs, problem.outputs) * max(4, (min(2 * row_bytes, row_bytes + 400) + 64) / rate)
        sheets = self.sheets * max(25, 1.1 * self.sheet_bytes / CORE_BYTES_PER_CYCLE)
        patches, compute = divide_up(self.patches, shares), max(multiply, load, 400)
        early = min(min(self.stages, patches) * grad, _EARLY_CYCLES)
        task = max(patches * compute + sheets, patches * (sheets + grad) - early + compute)
        task += self.height * self.outputs * 4 / CORE_BYTES_PER_CYCLE
        return divide_up(self.tiles * shares, problem.most_cores) * task + max(grad - early, 0)


def _tilings(problem: _Problem) -> Iterator[_Tiling]:
    down, across, taps = problem.down, problem.across, problem.sheet_taps
    patches = [(rows, across.places) for rows in even_cuts(down.places, _MOST_PATCH_PLACES // across.places)]
    patches = [patch for patch in patches if down.length(patch[0]) <= _MOST_PATCH_ROWS or patch[0] == 1]
    patches += [(1, columns) for columns in even_cuts(across.places, min(across.places - 1, 1024), SIDE)][::3]
    for outputs in list(even_cuts(problem.outputs, _MOST_TILE_OUTPUTS, SIDE))[:4]:
        height = min(SUM_FRACTALS * SIDE // outputs * SIDE, STEP_BYTES // SIDE // problem.element_bytes)
        most = height // problem.lanes
        whole_sheets = [taps * count for count in even_cuts(problem.blocks // taps, most // taps)]
        for blocks in sorted({*whole_sheets[:6], *list(even_cuts(problem.blocks, most))[:4], 1}):
            yield from (_Tiling(problem, blocks, outputs, *patch) for patch in patches)


def _first_share(tiling: _Tiling) -> float:
    """Of the images, what the cores' first patches read."""
    problem = tiling.problem
    ahead = max(problem.deep.reach - 1 - problem.deep.before, 0) / (problem.batch * problem.deep.size)
    return min(tiling.shares / tiling.patches + ahead, 1)


def sum_gradient(x: torch.Tensor, grad: torch.Tensor, y: torch.Tensor, axes: Sequence[Axis], groups: int) -> None:
    require_fit(
        all(max(axis.reach, axis.before) <= _MOST_REACH and axis.stride <= _MOST_STRIDE for axis in axes),
        f"a filter's reach and its padding may be {_MOST_REACH} at most, and a stride {_MOST_STRIDE}",
    )
    if all(axis == plain_axis(axis.size) for axis in axes[1:]):  # Then a slice is one long row.
        axes = [axes[0], plain_axis(1), plain_axis(axes[1].size * axes[2].size)]
    deep, down, across = axes
    thinned, first_row, row_step = down.thinned() if SIDE <= across.size < 2**16 // down.stride else (down, 0, 1)
    problem = _Problem(x, grad, (deep, thinned, across), groups)
    taps = math.prod(axis.taps for axis in axes)
    require_fit(taps <= _MOST_FINISHED_ROWS, f"a filter has {taps} taps, and may have {_MOST_FINISHED_ROWS}")
    require_fit(problem.down.taps == 1 or problem.across.size < 2**16, "a row may have 65,535 elements at most")
    fitting = [tiling for tiling in _tilings(problem) if tiling.stages >= 2]
    require_fit(fitting, "the filter reaches too far for its windows to fit L1")
    tiling = min(fitting, key=lambda one: one.cycles)

    pixels, sets = math.prod(x.shape[2:]), problem.batch * problem.bundles * problem.planes
    packed = torch.empty(sets * pixels * BLOCK_BYTES, dtype=torch.uint8, device=y.device)
    sum_count = problem.bundles * problem.blocks * problem.lanes * round_up(problem.outputs, SIDE)
    sums = torch.empty(sum_count, dtype=torch.float32, device=y.device)
    cores = min(max(tiling.tiles * tiling.shares, packed.numel() // (64 * 1024)), problem.most_cores)
    channels = Channels(x.shape[1], problem.bundles, problem.bundle_groups * problem.group_inputs, problem.planes)
    product = Product(tiling.cycles, _first_share(tiling), 1)
    packing = best_packing(images_of(x, plain_axis(1), plain_axis(pixels)), problem.batch, channels, 2 * cores, product)
    chunks = max(2 * cores // (groups * divide_up(problem.group_outputs, SIDE)), 1)
    task_channels = min(divide_up(problem.group_inputs, chunks), _MOST_FINISHED_ROWS // taps)
    run(
        "conv_filter_gradient",
        packing.plan(packed.data_ptr()),
        (deep, thinned, across, down.size, first_row, row_step),
        (grad.data_ptr(), sums.data_ptr(), y.data_ptr(), DTYPES[y.dtype]),
        (problem.batch, groups, problem.bundle_groups, problem.group_inputs, problem.group_outputs, cores),
        (tiling.blocks, tiling.outputs, tiling.shares, tiling.rows, tiling.columns, tiling.step_places),
        (tiling.stages, tiling.stage_bytes, tiling.grad_at, task_channels),
    )
