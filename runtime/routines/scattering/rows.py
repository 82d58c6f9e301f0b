"""Plans and launches rows.asc. The index is [steps] or [outer, steps]."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cann_bench.routines.basics import divide_up, round_up, vector_cores

from .problem import (
    CALL_CYCLES,
    LANES,
    Problem,
    even_sizes,
    fastest,
    launch_cycles,
    launch_task,
    misalignment,
    ub_bytes,
)

# As in rows.asc.
_PIECE_BYTES = 16 * 1024
_SEARCHED = 2048
_FIXED_BYTES = 7 * _PIECE_BYTES + 2 * 4 * _SEARCHED
_PITCH_UNIT = 16
_CODE_BITS = 30

FOLD_CYCLES = 4000  # To wait for all parts and combine them, besides moving their bytes.


class RowPlan(NamedTuple):
    cycles: float
    parts: int
    width: int
    range: int
    block: int
    step_bits: int
    lists: bool

    def run(self, problem: Problem) -> None:
        first, rest = problem.in_parts(self.parts) if self.parts > 1 else (problem, problem)
        second = fastest(row_plans, rest) if self.parts > 1 else self
        words = [*self._words(first), *second._words(rest), _sum_bytes() // 4]
        launch_task("scatter_rows", words, self._jobs(first))

    def _words(self, problem: Problem) -> list[int]:
        index_stride = 0 if problem.index is None or problem.index.dim() == 1 else problem.index.shape[1]
        return [*problem.words(), index_stride, *self[2:]]

    def _jobs(self, problem: Problem) -> int:
        outer, entries, _, inner = problem.sizes
        return outer * divide_up(inner, self.width) * divide_up(entries, self.range) * self.parts


def row_plans(problem: Problem) -> Iterator[RowPlan]:
    """There are none for int64, unless it is added."""
    outer, entries, steps, inner = problem.sizes
    if problem.planes == 2 and problem.update != "add":
        return
    for width in even_sizes(inner, _PIECE_BYTES // 4 // problem.planes, _PITCH_UNIT):
        # Strips of whole lines of GM are worth a try too.
        for strip in {width, min(inner, round_up(width, 256))}:
            free_cores = max(vector_cores() // (outer * divide_up(inner, strip)), 1)
            may_split = problem.may_have_parts and problem.index is not None
            for parts in range(1, min(free_cores, steps) + 1 if may_split else 2):
                for ranges in {max(free_cores // parts, 1), vector_cores() if parts == 1 else 1}:
                    yield _plan(problem, strip, divide_up(entries, ranges), parts)


def _sum_bytes() -> int:
    return ub_bytes() - _FIXED_BYTES


def _plan(problem: Problem, width: int, most_entries: int, parts: int) -> RowPlan:
    outer, entries, all_steps, inner = problem.sizes
    table, _, update, result = problem.element_bytes
    steps, planes = divide_up(all_steps, parts), problem.planes
    step_bits = (steps - 1).bit_length()
    held = min(most_entries, 2 ** (_CODE_BITS - step_bits))
    blocks = divide_up(held, _sum_bytes() // (round_up(width, _PITCH_UNIT) * 4 * planes**2))
    block, ranges = divide_up(held, blocks), divide_up(entries, held)

    hits = steps * held / entries
    hits += 2.2 * math.sqrt(hits * (1 - held / entries))  # The busiest core counts.
    searches = 0 if problem.index is None else divide_up(steps, _SEARCHED)
    lists = searches > 0 and searches * blocks > 1 and hits + 4 * searches < _SEARCHED
    search = searches * 350 + 0.15 * steps
    search = search + blocks * 400 if lists else blocks * (search + searches * 500)

    slowness = misalignment(width * update, inner * update)
    issue = (18 if ranges == blocks == 1 else 30) + (0 if block == 1 else planes * CALL_CYCLES)
    row = max(issue, width * update * slowness / 75, width * 3 * planes**2 / LANES)
    written = 4 * planes if parts > 1 else result + (0 if problem.table is None else table)
    entry = max(9, width * written * misalignment(width * result, inner * result) / 50) + width * planes**4 / 32
    job = search + blocks * 700 + hits * row + held * entry
    cycles = launch_cycles(outer * divide_up(inner, width) * ranges * parts, job, problem.input_bytes * slowness)
    if parts > 1:
        cycles += FOLD_CYCLES + parts * (10 + problem.result.numel() * planes * 4 / (50 * vector_cores()))
    return RowPlan(cycles, parts, width, held, block, step_bits, lists)
