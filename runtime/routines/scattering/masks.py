"""Plans and launches masks.asc."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cann_bench.routines.basics import divide_up, round_up

from .problem import CALL_CYCLES, LANES, Problem, even_sizes, launch_cycles, launch_task, misalignment, ub_bytes

_MOST_HELD = 8128  # So that a call on both halves of int64 has at most 255 repeats.


class MaskPlan(NamedTuple):
    cycles: float
    width: int
    pitch: int
    tile_steps: int

    def run(self, problem: Problem) -> None:
        outer, _, _, inner = problem.sizes
        launch_task("scatter_by_masks", [*problem.words(), *self[1:]], outer * divide_up(inner, self.width))


def mask_plans(problem: Problem) -> Iterator[MaskPlan]:
    """There are none if the table is long."""
    outer, entries, steps, inner = problem.sizes
    table, index, update, result = problem.element_bytes
    planes, unit = problem.planes, 256 if problem.update == "set" else LANES
    entry_bytes = 2 * table + result + 4 * planes + 8 * (planes - 1)
    step_bytes = 2 * (index + update) + 8 * planes + 4.5 + 4 * (planes - 1)
    for width in even_sizes(inner, _MOST_HELD, LANES):
        pitch = round_up(width, unit)
        most_steps = int(((ub_bytes() - 2048) / pitch - entries * entry_bytes) / step_bytes)
        if most_steps < 1 or entries * pitch > _MOST_HELD:
            continue
        tiles = divide_up(steps, most_steps)
        tile_steps = divide_up(steps, tiles) if tiles else 1
        repeats = tile_steps * pitch / LANES
        if problem.update == "set":
            entry = CALL_CYCLES + repeats + planes * (tile_steps * 24 + 2 * repeats)
        else:
            entry = (3 + math.log2(tile_steps)) * CALL_CYCLES * planes**3 + repeats * 4 * planes**2
        job = 400 + entries * pitch * 4 * planes**3 / LANES + tiles * (150 + 4 * repeats + entries * entry)
        read_bytes = problem.input_bytes * misalignment(width * index, inner * index)
        yield MaskPlan(launch_cycles(outer * divide_up(inner, width), job, read_bytes), width, pitch, tile_steps)
