"""Chooses how an attention is cut into tasks, by a rough estimate of each cut's time on a 910B."""

import functools
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from cann_bench.routines.basics import divide_up, round_up

MOST_ROWS = 128
QUERY_LENGTH = MOST_ROWS * 576  # What L1 holds of a task's queries.
MOST_PART_KEYS = 4096
MERGED_FLOATS = 8192  # What a vector core holds of all parts' results.

# In bytes a cycle, for a cube core or for the chip.
_READ_RATE, _WRITE_RATE, _L2_RATE, _HBM_RATE = 81, 70, 3300, 800
# In cycles.
_ROW, _COPY, _LATENCY, _SIGNAL, _CORE_START, _MERGE = 3.9, 21, 500, 540, 170, 4500
_SCORE, _TILE, _INDEX = 0.17, 1000, 9  # On a vector core.


class Selection(IntEnum):
    ALL = 0
    MASKED = 1
    GATHERED = 2


class Problem(NamedTuple):
    sequences: int  # Batches times key heads.
    group: int
    queries: int
    keys: int
    listed: int  # The length of a list of indices, or 0 without any.
    diagonal: int
    depth: int  # The channels of a key, with each part padded to whole fractals.
    width: int  # Those of a value.


class Cut(NamedTuple):
    selection: Selection
    block_members: int
    block_positions: int
    parts: int
    part_keys: int
    tasks: int
    cores: int


@functools.lru_cache(maxsize=256)
def choose_cut(problem: Problem, cores: int) -> Cut:
    return min(_cuts(problem, cores), key=functools.partial(_estimate_cycles, problem))


def _cuts(problem: Problem, cores: int) -> Iterator[Cut]:
    for selection in _selections(problem):
        keys = problem.listed if selection == Selection.GATHERED else problem.keys
        for members, positions in _blocks(problem, selection):
            blocks = problem.sequences * (problem.group // members) * divide_up(problem.queries, positions)
            for part_keys in _part_lengths(problem, keys, blocks, cores):
                parts = divide_up(keys, part_keys)
                tasks = blocks * parts
                turns = divide_up(tasks, cores)
                for used in sorted({min(tasks, cores), divide_up(tasks, turns), divide_up(tasks, turns + 1)}):
                    yield Cut(selection, members, positions, parts, part_keys, tasks, used)


def _selections(problem: Problem) -> list[Selection]:
    if problem.listed == 0:
        return [Selection.ALL]
    if problem.listed > MOST_PART_KEYS:
        return [Selection.GATHERED]
    # A list with more indices than there are keys must repeat some, which only a mask counts once.
    return [Selection.MASKED] if problem.listed > problem.keys else [Selection.MASKED, Selection.GATHERED]


def _blocks(problem: Problem, selection: Selection) -> Iterator[tuple[int, int]]:
    """Members and positions."""
    row_counts = range(16, min(MOST_ROWS, QUERY_LENGTH // problem.depth) + 1, 16)
    for members in range(1, min(problem.group, row_counts[-1]) + 1):
        if problem.group % members == 0:
            limits = {1 if selection == Selection.GATHERED else rows // members for rows in row_counts} - {0}
            counts = {divide_up(problem.queries, limit) for limit in limits}
            yield from ((members, divide_up(problem.queries, count)) for count in sorted(counts))


def _part_lengths(problem: Problem, keys: int, blocks: int, cores: int) -> list[int]:
    """More parts than UB demands pay only while there are few blocks."""
    least = divide_up(keys, MOST_PART_KEYS)
    most = min(MERGED_FLOATS // round_up(problem.width, 64), 4 * cores // blocks, keys // 64)
    counts = {least, *(parts for parts in (2, 3, 4, 6, 8, 12, 16, 24, cores // blocks) if least < parts <= most)}
    return sorted({round_up(divide_up(keys, parts), 16) for parts in counts}, reverse=True)


def _mean_keys(problem: Problem, cut: Cut) -> float:
    """That a task multiplies."""
    if cut.selection == Selection.GATHERED:
        return problem.listed / cut.parts
    blocks = divide_up(problem.queries, cut.block_positions)
    sample = [blocks * (2 * i + 1) // 16 for i in range(8)] if blocks > 8 else range(blocks)
    ends = [problem.queries - block * cut.block_positions + problem.diagonal for block in sample]
    return sum(min(max(end, 1), problem.keys) for end in ends) / len(ends) / cut.parts


def _estimate_cycles(problem: Problem, cut: Cut) -> float:
    """The slowest unit sets the pace, and one task's way through the others comes on top."""
    keys = _mean_keys(problem, cut)
    turns = divide_up(cut.tasks, cut.cores)
    pace, way = _task_cycles(problem, cut, keys)
    pace = max(pace, (way + 2 * _SIGNAL) / 4)
    longest = cut.part_keys if cut.selection == Selection.GATHERED else min(cut.part_keys, problem.keys)
    is_gathered = cut.selection == Selection.GATHERED
    read_keys = min(problem.keys, problem.queries * problem.listed) if is_gathered else problem.keys
    read_bytes = read_keys * (2 * (problem.depth + problem.width) + 128)
    read_bytes += 2 * problem.group * problem.queries * problem.depth
    busy = max(turns * pace, problem.sequences * read_bytes / _HBM_RATE)
    cycles = max(busy + max(way - pace, 0) * (1 if turns == 1 else 0.7), _task_cycles(problem, cut, longest)[1])
    if cut.parts > 1:
        floats = cut.tasks * cut.block_members * cut.block_positions * problem.width
        cycles += _MERGE + floats / (2 * cut.cores) * 0.3
    return cycles + cut.cores * _CORE_START


def _task_cycles(problem: Problem, cut: Cut, keys: float) -> tuple[float, float]:
    """Those of the unit that it needs most, and those from its start to its end."""
    rows, depth, width = cut.block_members * cut.block_positions, problem.depth, problem.width
    least_key = _COPY if cut.selection == Selection.GATHERED else _ROW
    passes = divide_up(width, 512 if rows <= 64 else 256)
    result_bytes = rows * width * (2 if cut.parts == 1 else 4)
    result_copies = divide_up(width, 128) * (1 if cut.block_members == 1 else cut.block_positions)
    fractals = divide_up(rows, 16) * keys / 256

    # For each product: copies into L1, the cube unit with its loads, and copies out of L0C.
    scoring = (
        rows * max(_ROW, 2 * depth / _READ_RATE) + keys * max(least_key, 2 * depth / _READ_RATE),
        depth * max(fractals, keys / 45),
        rows * keys * 4 / _WRITE_RATE,
    )
    weighing = (
        passes * keys * (max(least_key, 2 * width / passes / _READ_RATE) + rows * 2 / _READ_RATE),
        width * max(fractals, keys / 45),
        max(result_bytes / _WRITE_RATE, result_copies * _COPY),
    )
    scores = divide_up(rows, 2) * round_up(int(keys) or 1, 64)
    softmax = scores * _SCORE + divide_up(scores, 8192 if problem.listed else 12288) * _TILE
    if cut.selection == Selection.MASKED:
        softmax += scores * _SCORE / 2 + divide_up(cut.block_positions, 2) * problem.listed * _INDEX
    moved_bytes = 2 * keys * (depth + width) + rows * (2 * depth + keys * (10 + 2 * passes)) + result_bytes
    pace = max(*map(sum, zip(scoring, weighing, strict=True)), softmax, moved_bytes * cut.cores / _L2_RATE)
    products = sum(0.75 * max(units) + 0.25 * sum(units) for units in (scoring, weighing))
    return pace, max(products + softmax, pace) + 3 * _LATENCY
