"""Plans dense.asc."""

import math

import torch
from cann_bench.routines.basics import divide_up, round_up
from cann_bench.runtime.launch import DTYPES

from .dense_tiling import Problem, Tiling, best_tiling
from .packing import Channels, Product, best_packing
from .plans import BLOCK_BYTES, SIDE, even_cuts, require_fit, run
from .staging import Images

_MOST_TAPS = 121  # Three copies of a plane of 16 filters fit UB.
_LEAST_CORE_BYTES = 64 * 1024  # Of packing.
_TASK_BYTES = 24 * 1024  # What could be packed in the time that a task takes to start.


class _Plan:
    """A tiling, and how the vector cores share the packing for it."""

    def __init__(self, tiling: Tiling) -> None:
        self.tiling, problem = tiling, tiling.problem
        down, across, sets = problem.packed.down, problem.packed.across, problem.groups * problem.planes
        self.sides = problem.groups * divide_up(problem.outputs, SIDE)
        self.image_bytes = problem.batch * sets * across.taps * down.taps * down.places * across.places * BLOCK_BYTES
        self.filter_bytes = sets * tiling.output_tiles * tiling.outputs * problem.taps * BLOCK_BYTES
        image_work = self.image_bytes // 2 + problem.batch * sets * down.size * across.size * BLOCK_BYTES
        filter_work = 2 * self.filter_bytes + self.sides * min(problem.planes, 4) * _TASK_BYTES
        cores = max(divide_up(tiling.tiles, tiling.waves), (image_work + filter_work) // _LEAST_CORE_BYTES)
        self.cores = min(round_up(cores, tiling.output_tiles) if tiling.keeps_filters else cores, problem.most_cores)
        share = math.ceil(2 * self.cores * filter_work / (filter_work + image_work / tiling.waves))
        self.filter_cores = min(share, divide_up(filter_work, _LEAST_CORE_BYTES), 3 * self.cores // 2)

        channels = Channels(problem.groups * problem.channels, problem.groups, problem.channels, problem.planes)
        steps = min(problem.planes, divide_up(problem.units, tiling.panel_units))
        product = Product(tiling.cycles(), 1 / tiling.waves, steps)
        self.packing = best_packing(
            problem.packed, problem.batch, channels, 2 * self.cores - self.filter_cores, product
        )

    def filter_tasks(self) -> tuple[int, tuple[int, int, int]]:
        """The planes of a task, and a Team that is done as soon as the images of the first tiles are."""
        problem, rounds = self.tiling.problem, self.packing.rounds_for(1 / self.tiling.waves)

        def team(planes: int) -> tuple[int, int, int]:
            tasks = self.sides * divide_up(problem.planes, planes)
            return tasks, self.filter_cores, divide_up(tasks, self.filter_cores * rounds)

        def round_bytes(planes: int) -> int:
            return team(planes)[2] * (_TASK_BYTES + 2 * planes * problem.taps * SIDE * BLOCK_BYTES)

        most = min(_MOST_TAPS // problem.taps, divide_up(problem.planes, rounds))
        planes = min(even_cuts(problem.planes, most), key=round_bytes)
        return planes, team(planes)


def convolve_densely(
    images: Images, weight: torch.Tensor, bias: torch.Tensor | None, y: torch.Tensor, groups: int
) -> None:
    """`weight` is [outputs, channels of a group, taps]."""
    down, across = images.down, images.across
    taps = down.taps * across.taps
    require_fit(taps <= _MOST_TAPS, f"a filter has {taps} taps, and may have {_MOST_TAPS}")
    # A copy for each tap across takes longest to pack. With one for each phase, rows have ends to skip or multiply.
    phases = across.stride // math.gcd(across.stride, across.dilation)
    layouts = [(across.taps, False), *([(phases, False), (phases, True)] if phases < across.taps else [])]
    tilings = (best_tiling(Problem(images, weight, y, groups, *layout)) for layout in layouts)
    plans = [_Plan(tiling) for tiling in tilings if tiling]
    require_fit(plans, "the filter reaches too far for its windows to fit L1")
    plan = min(plans, key=lambda one: one.packing.cycles())
    tiling, problem = plan.tiling, plan.tiling.problem

    packed_images = torch.empty(plan.image_bytes, dtype=torch.uint8, device=y.device)
    packed_filters = torch.empty(plan.filter_bytes, dtype=torch.uint8, device=y.device)
    filters = (groups, problem.outputs, problem.channels, problem.planes, taps, tiling.outputs, tiling.output_tiles)
    run(
        "conv_dense",
        plan.packing.plan(packed_images.data_ptr()),
        (weight.data_ptr(), packed_filters.data_ptr(), filters, plan.filter_tasks()),
        (down, across),
        (0 if bias is None else bias.data_ptr(), y.data_ptr(), DTYPES[y.dtype], problem.batch, plan.cores),
        (problem.is_padded, tiling.pixels, tiling.halo, tiling.shares_rows, tiling.segments),
        (tiling.panel_units, tiling.step_blocks, tiling.stages, tiling.stage_bytes, tiling.sum_buffers),
    )
