"""How a grouped product is cut into blocks and shared out: of the ways that fit, the one estimated fastest."""

import bisect
import functools
import heapq
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from cann_bench.runtime import matmul_blocks as chip
from cann_bench.runtime.matmul_blocks import Cut, round_up, units_in

PANEL_ROOM_BYTES = 507 * 1024  # Of L1. The rest is for the bias.
MOST_BIAS_COLUMNS = 256
PANEL_ROW_BYTES = (64, 128, 256, 512, 1024, 2048)
LATENCY_CYCLES = 400  # Of a read from HBM.
MOST_WASTE = 1.9
FINALISTS = 32  # So many cuts are shared out block by block. The others are judged by their mean block alone.

Corner = tuple[int, int]  # The row and the column of a block's first element.


class Factor(NamedTuple):
    is_along_k: bool  # Whether k is the contiguous axis.
    stride: int  # Of the other axis.


class Problem(NamedTuple):
    sizes: tuple[int, ...]  # The rows of each group. Not all are 0.
    depth: int
    columns: int
    left: Factor
    right: Factor
    element_bytes: int
    result_bytes: int
    has_bias: bool

    @property
    def depth_unit(self) -> int:
        return 32 if self.element_bytes == 1 else 16


class Cycles(NamedTuple):
    """Of one block."""

    reading: float
    computing: float
    writing: float
    whole: float  # With its pipes overlapped, among other blocks.


@functools.lru_cache(maxsize=256)
def choose_cut(problem: Problem, cores: int) -> tuple[Cut, list[Corner]]:
    """With it, the first block of each core of a team, and the corner after the last block."""
    finalists = heapq.nsmallest(FINALISTS, _cuts(problem, cores), key=lambda cut: _estimate_roughly(problem, cut))
    return min(_share_out(problem, cut) for cut in finalists)[1:]


@functools.lru_cache(maxsize=64)
def strips_of(sizes: tuple[int, ...], most_rows: int) -> list[int]:
    """Their heights, as GroupBlocks in grouped_product.asc finds them."""
    heights = []
    for size in sizes:
        rest = size
        while rest:
            heights.append(min(rest, round_up(units_in(rest, units_in(rest, most_rows)), 16)))
            rest -= heights[-1]
    return heights


def _sides(lines: int, unit: int, most: int) -> set[int]:
    """Round sizes, and those that cut the lines into as many equal pieces."""
    sides = {min(side, lines, most) for side in chip.SIDES}
    return {round_up(each, unit) for side in sides for each in (side, units_in(lines, units_in(lines, side)))}


def _cuts(problem: Problem, cores: int) -> Iterator[Cut]:
    longest = chip.STEP_BYTES // (problem.depth_unit * problem.element_bytes)
    widths = _sides(problem.columns, problem.depth_unit, MOST_BIAS_COLUMNS if problem.has_bias else longest)
    for rows, columns in itertools.product(sorted(_sides(max(problem.sizes), 16, longest)), sorted(widths)):
        blocks = len(strips_of(problem.sizes, rows)) * units_in(problem.columns, columns)
        if rows * columns > chip.L0C_SUMS:
            continue
        most_shares = max(cores // blocks, 1) if problem.result_bytes == 4 else 1  # Rounded sums cannot be added to.
        for shares in sorted({1, units_in(most_shares, 2), most_shares}):
            yield from _cuts_along_k(problem, rows, columns, min(blocks, cores), shares)


def _cuts_along_k(problem: Problem, rows: int, columns: int, team: int, wanted_shares: int) -> Iterator[Cut]:
    size, unit = problem.element_bytes, problem.depth_unit
    share = round_up(units_in(problem.depth, wanted_shares), unit)
    shares = units_in(problem.depth, share)
    room = PANEL_ROOM_BYTES // ((rows + columns) * size)  # In places of k.
    panels = {min(row_bytes // size, share) for row_bytes in PANEL_ROW_BYTES}
    for panel in sorted(each for each in panels if 2 * each <= room)[-3:]:
        step = min(panel, chip.STEP_BYTES // (max(rows, columns) * size) // unit * unit)
        step = round_up(units_in(panel, units_in(panel, step)), unit)
        stages, sum_buffers = min(chip.MOST_STAGES, room // panel), 2 if 2 * rows * columns <= chip.L0C_SUMS else 1
        yield Cut(rows, columns, team * shares, shares, share, panel, step, stages, sum_buffers)


def _waste(row_bytes: int, stride_bytes: int) -> float:
    """What a copy's time is multiplied by, because its rows spread over more lines of GM than they need."""
    grain = math.gcd(row_bytes, stride_bytes, chip.LINE_BYTES)
    spreading = 1 - (-row_bytes % chip.LINE_BYTES + grain) / chip.LINE_BYTES
    return min(1 + spreading * chip.LINE_BYTES / row_bytes, MOST_WASTE)


@functools.lru_cache(maxsize=4096)
def _read(factor: Factor, lines: int, depth: int, size: int) -> tuple[float, float]:
    """The core's cycles for a panel, and what each of its bytes costs HBM."""
    rows, length = (lines, depth) if factor.is_along_k else (depth, lines)
    if factor.stride == length:
        rows, length = 1, rows * length
    waste = _waste(length * size, factor.stride * size)
    row_cycles = chip.ROW_CYCLES if factor.stride <= chip.MOST_ROW_STRIDE else chip.COPY_CYCLES
    cycles = rows * max(row_cycles, length * size * waste / chip.READ_RATE)
    return cycles, waste * (1 + chip.HBM_ROW_BYTES / (length * size))


def _block_cycles(problem: Problem, cut: Cut, rows: int, columns: int) -> Cycles:
    size, depth = problem.element_bytes, min(cut.share_depth, problem.depth)
    panel = min(cut.panel_depth, depth)
    reading = (
        (_read(problem.left, rows, panel, size)[0] + _read(problem.right, columns, panel, size)[0]) * depth / panel
    )

    steps, high, wide = units_in(depth, cut.step_depth), round_up(rows, 16), round_up(columns, 16)
    multiplying = high * wide // 256 * depth / chip.CUBE_DEPTHS[size] + steps * 10
    feeding = (high / chip.L0A_RATE + wide / chip.L0B_RATE) * depth * size + steps * chip.STEP_CYCLES
    computing = max(multiplying, feeding, chip.TASK_CYCLES)

    row_bytes = columns * problem.result_bytes
    writing = row_bytes / chip.WRITE_RATE * rows
    if columns < problem.columns:
        waste = min(_waste(row_bytes, problem.columns * problem.result_bytes), 1.4)
        writing = max(writing * waste, chip.ROW_CYCLES * rows)

    summing = max(computing, writing) if cut.sum_buffers == 2 else computing + writing
    circling = (reading + computing + units_in(depth, panel) * LATENCY_CYCLES) / cut.stages
    return Cycles(reading, computing, writing, max(reading, summing, circling) + min(reading, summing) / 8)


def _mean_block_cycles(problem: Problem, cut: Cut) -> tuple[int, Cycles]:
    """And before them, how many blocks there are."""
    strips, across = len(strips_of(problem.sizes, cut.rows)), units_in(problem.columns, cut.columns)
    rows = units_in(sum(problem.sizes), strips)
    return strips * across, _block_cycles(problem, cut, rows, min(cut.columns, problem.columns))


def _launch_cycles(problem: Problem, cut: Cut, blocks: int, mean: Cycles, busiest: float) -> float:
    """`busiest` is what the blocks of one core take at most."""
    size, panel = problem.element_bytes, min(cut.panel_depth, problem.depth)
    rows, groups = sum(problem.sizes), len(problem.sizes) - problem.sizes.count(0)
    left_cost = _read(problem.left, cut.rows, panel, size)[1]
    right_cost = _read(problem.right, min(cut.columns, problem.columns), panel, size)[1]
    hbm = (rows * left_cost + groups * problem.columns * right_cost) * problem.depth * size / chip.HBM_RATE

    turns = units_in(blocks * cut.shares, cut.cores)
    filling = min(max(mean.reading, hbm / turns), mean.computing) * panel / min(cut.share_depth, problem.depth)
    end = mean.writing if cut.shares == 1 else 2 * mean.writing + chip.BARRIER_CYCLES
    return cut.cores * chip.CORE_CYCLES + filling + max(busiest, hbm) + min(busiest, hbm) / 8 + end


def _estimate_roughly(problem: Problem, cut: Cut) -> float:
    blocks, mean = _mean_block_cycles(problem, cut)
    tallest = _block_cycles(problem, cut, min(cut.rows, max(problem.sizes)), min(cut.columns, problem.columns))
    turns = blocks * cut.shares / cut.cores
    busiest = max((turns + math.ceil(turns)) / 2 * mean.whole, tallest.whole)
    return _launch_cycles(problem, cut, blocks, mean, busiest)


def _share_out(problem: Problem, cut: Cut) -> tuple[float, Cut, list[Corner]]:
    """The launch's cycles, the cut with the cores that it needs, and their first blocks."""
    heights = strips_of(problem.sizes, cut.rows)
    widths = [min(cut.columns, problem.columns - column) for column in range(0, problem.columns, cut.columns)]
    cycles = {shape: _block_cycles(problem, cut, *shape).whole for shape in itertools.product({*heights}, {*widths})}
    totals = [0.0, *itertools.accumulate(cycles[shape] for shape in itertools.product(heights, widths))]
    firsts = list(range(len(totals))) if cut.shares > 1 else _even_runs(totals, cut.cores)

    cut = cut._replace(cores=(len(firsts) - 1) * cut.shares)
    busiest = max(totals[end] - totals[first] for first, end in itertools.pairwise(firsts))
    tops = [0, *itertools.accumulate(heights)]
    corners = [(tops[block // len(widths)], block % len(widths) * cut.columns) for block in firsts]
    return _launch_cycles(problem, cut, *_mean_block_cycles(problem, cut), busiest), cut, corners


def _even_runs(totals: list[float], most_runs: int) -> list[int]:
    """The bounds of runs of blocks, of which the longest is about as short as can be. `totals` are running sums."""
    count = len(totals) - 1
    best, too_short, enough = [0, count], 0.0, totals[-1]
    while enough > 1.005 * too_short:
        limit, bounds = (too_short + enough) / 2, [0]
        while bounds[-1] < count and len(bounds) <= most_runs:
            bounds.append(bisect.bisect_right(totals, totals[bounds[-1]] + limit) - 1)
        if bounds[-1] == count:
            best, enough = bounds, limit
        else:
            too_short = limit
    return best
