"""Plans and launches merging.asc, and for long lines chunks.asc before it."""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import torch
from cann_bench.routines.basics import divide_up, round_up, vector_cores

from .problem import LANES, Problem, even_sizes, fastest, launch_cycles, launch_task, ub_bytes
from .rows import FOLD_CYCLES, row_plans

_MOST_HELD = 4094  # With one more, a list of MrgSort.
_MOST_WAITING = 3 * 2048  # Its other three lists.
_LEAST_HELD = 32
_MOST_CHUNK = 8192
_BLOCK_BYTES = 32
_SLACK_BYTES = 4096  # For rounding buffers up.
_BOUNDS_BYTES = 8192  # As in update_stream.h.
_ENTRIES_FOR_STEP = 40  # As in merged_table.h.
_TILES = (512, 1024, 1536, 2048)
_ROW_CYCLES = 8.3  # Of a strided copy.
_PASS_CYCLES = 0.5  # For each record, in each pass of a sort.


class MergePlan(NamedTuple):
    cycles: float
    parts: int
    chunk_steps: int  # 0 if the updates are not sorted in chunks first.
    sheets: int
    width: int
    range: int
    tile_rows: int
    room: int

    @property
    def held(self) -> int:
        return self.sheets * self.range * self.width

    @property
    def tile(self) -> int:
        return self.tile_rows * self.width

    def jobs(self, problem: Problem) -> int:
        outer, entries, _, inner = problem.sizes
        strips, ranges = divide_up(inner, self.width), divide_up(entries, self.range)
        return divide_up(outer, self.sheets) * strips * ranges * self.parts

    def run(self, problem: Problem) -> None:
        outer, entries, steps, _ = problem.sizes
        first, rest = problem.in_parts(self.parts) if self.parts > 1 else (problem, None)
        words = [*first.words(), *self[3:]]
        if self.chunk_steps:
            count = divide_up(steps, self.chunk_steps)
            rows = problem.result.new_empty((outer, count, 1 + problem.planes, self.chunk_steps), dtype=torch.int32)
            starts = rows.new_empty((outer, count, divide_up(entries, self.range) + 1))
            words += [count, self.chunk_steps, rows.data_ptr(), starts.data_ptr()]
            launch_task("scatter_sort_chunks", words, outer * count)
        else:
            words += [0, 0, 0, 0]
        launch_task("scatter_by_merging", words, self.jobs(problem))
        if rest is not None:
            fastest(row_plans, rest).run(rest)


def merge_plans(problem: Problem) -> Iterator[MergePlan]:
    for cut in _cuts(problem):
        room = _room(problem, cut)
        if room < cut.tile:
            continue
        may_split = problem.may_have_parts and cut.sheets == 1 and not cut.chunk_steps
        most_parts = min(vector_cores() // cut.jobs(problem), problem.sizes[2]) if may_split else 1
        for parts in {1, max(most_parts, 1)}:
            plan = cut._replace(parts=parts, room=room)
            yield plan._replace(cycles=_cycles(problem, plan))


def _cuts(problem: Problem) -> Iterator[MergePlan]:
    """They have no room yet, and one part."""
    outer, entries, steps, inner = problem.sizes
    most_sheets = min(_MOST_HELD // (entries * inner), _TILES[-1] // (steps * inner))
    for sheets in even_sizes(outer, most_sheets) if most_sheets > 1 else ():
        yield MergePlan(0, 1, 0, sheets, inner, entries, sheets * steps, 0)

    unit = _BLOCK_BYTES // min(problem.element_bytes)
    strips = [width for width in (unit, 2 * unit, 4 * unit, 8 * unit) if width < inner]
    for width in [*strips, inner] if inner <= _TILES[0] else strips:
        least = min(entries, divide_up(_LEAST_HELD, width))
        ranges = itertools.takewhile(least.__le__, even_sizes(entries, _MOST_HELD // width))
        for held, tile in itertools.product(ranges, _TILES):
            rows = divide_up(steps, divide_up(steps, tile // width))
            yield MergePlan(0, 1, 0, 1, width, held, rows, 0)
            if inner == 1 and held < entries:
                yield MergePlan(0, 1, _chunk_steps(problem), 1, 1, held, tile, 0)


def _chunk_steps(problem: Problem) -> int:
    """As long as UB allows, but such that the cores have equal shares."""
    outer, _, steps, _ = problem.sizes
    most = min(_MOST_CHUNK, ub_bytes() // (16 + problem.updates.element_size()) // 256 * 256)
    chunks = round_up(outer * divide_up(steps, most), vector_cores()) // outer
    return round_up(divide_up(steps, chunks), 256)


def _room(problem: Problem, plan: MergePlan) -> int:
    """For as many waiting updates as fit beside the other buffers."""
    table, index, update, result = problem.element_bytes
    planes, is_set = problem.planes, problem.update == "set"
    is_direct = planes == 1 and not is_set
    record_bytes = 4 * planes + (16 if is_set or is_direct else 24) + 1
    entry_bytes = record_bytes + 8 + table + (4 * planes if problem.may_have_parts else result)
    tile_bytes = 2 * (4 + 4 * planes if plan.chunk_steps else index + update) + 4 * (plan.sheets * plan.width > 1)
    taken = round_up(plan.held + 1, LANES) * entry_bytes + round_up(plan.tile, LANES) * tile_bytes
    free = ub_bytes() - _SLACK_BYTES - taken - (_BOUNDS_BYTES if plan.chunk_steps else 0)
    return min(free // (record_bytes + (4 if is_direct else 8)) // LANES * LANES, _MOST_WAITING)


def _cycles(problem: Problem, plan: MergePlan) -> float:
    outer, entries, steps, inner = problem.sizes
    ranges, rows = divide_up(entries, plan.range), plan.sheets * divide_up(steps, plan.parts)
    seen = rows * plan.width
    hits, job, others = seen * plan.range / entries, 400 + 0.08 * plan.held * problem.planes**3, 0.0
    if plan.chunk_steps:
        chunks = divide_up(steps, plan.chunk_steps)
        seen = round(hits + 4 * chunks)
        job += 600 + 45 * chunks
        sort = 4000 + plan.chunk_steps * (1 + _PASS_CYCLES * _passes(plan.chunk_steps, 1)) + 3.5 * ranges
        others = launch_cycles(outer * chunks, sort, problem.input_bytes)
    elif plan.parts > 1:
        others = FOLD_CYCLES + 3000 + plan.parts * problem.result.numel() / (10 * vector_cores())
    tiles = divide_up(seen, plan.tile)
    job += tiles * 400 + seen * 0.16 * problem.planes

    most_hits = hits + (3 * math.sqrt(hits) + 4 * tiles if ranges > 1 else 0)
    flushes = math.ceil(tiles / (plan.room // (most_hits / tiles) or 1))
    job += flushes * _flush_cycles(problem, plan.held, hits / flushes, most_hits / flushes)
    if plan.width < inner:  # Only a job's first tile and its table are fetched during a merge.
        job = max(job + (tiles - 1) / tiles * rows * _ROW_CYCLES, (2 * rows + plan.range) * _ROW_CYCLES)
    return others + launch_cycles(plan.jobs(problem), job, problem.input_bytes)


def _passes(count: float, runs: int) -> int:
    return 1 + max(0, math.ceil(math.log(count / (32 * runs), 4) - 1e-9))


def _flush_cycles(problem: Problem, held: int, hits: float, most_hits: float) -> float:
    if hits * _ENTRIES_FOR_STEP < held:
        return 200 + 55 * hits * problem.planes
    cycles = 600 + _PASS_CYCLES * _passes(most_hits, 3) * hits + 0.72 * (held + hits)
    if problem.update == "set":
        return cycles + 0.22 * problem.planes * held
    rounds = math.log2(6 + 2 * hits / held)
    return cycles + (rounds * (200 + 0.14 * (held + hits)) + 0.1 * held) * (1 if problem.planes == 1 else 3)
