"""How a matrix product is cut up for the cube cores: of the cuts that fit their memories, the one estimated fastest."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

L1_BYTES = 512 * 1024
STEP_BYTES = 32 * 1024  # Half of L0A or L0B.
L0C_SUMS = 32 * 1024
MOST_STAGES = 4
MOST_ROW_STRIDE = 65535  # Rows that are further apart take a copy each.
LINE_BYTES = 512  # Of GM.
SIDES = (16, 32, 48, 64, 96, 128, 160, 192, 256, 384, 512, 1024)

# A 910B's rates, in bytes a cycle, and its fixed costs, in cycles. They only rank the cuts.
HBM_RATE, L2_RATE, READ_RATE, WRITE_RATE, L0A_RATE, L0B_RATE = 830, 3300, 81, 70, 256, 128
ROW_CYCLES, COPY_CYCLES, STEP_CYCLES, TASK_CYCLES, CORE_CYCLES, BARRIER_CYCLES = 4, 21, 70, 400, 57, 600
LAUNCH_CYCLES, VECTOR_ROW_CYCLES, VECTOR_LATENCY_CYCLES, LEAST_EPILOGUE_CYCLES = 1900, 8, 900, 4
HBM_ROW_BYTES = 65  # What each row that is read from HBM costs besides its own.
CUBE_DEPTHS = {1: 32, 2: 16, 4: 4}  # The k that a fractal of sums takes in a cycle, by the bytes of an element.


class Side(NamedTuple):
    """A factor. Its lines are the rows of the left one, and the columns of the right one."""

    lines: int
    is_along_k: bool  # Otherwise its lines are the contiguous axis.
    stride: int  # Of the other axis.
    matrices: int  # How many different ones the batch has.


class Problem(NamedTuple):
    left: Side
    right: Side
    depth: int
    batch: int
    element_bytes: int
    epilogue_cycles: int = 0  # Of a vector core, for 64 sums. Not 0 if the same launch runs the epilogue.
    terms: int = 1  # The left factor is the sum of so many matrices, which share each step's half of L0A.

    @property
    def depth_unit(self) -> int:
        return 32 if self.element_bytes == 1 else 16

    def padded(self, side: Side, lines: int) -> int:
        """As the core lays them out."""
        return round_up(lines, 16 if side.is_along_k else self.depth_unit)


class Cut(NamedTuple):
    """csrc/common/matmul/plan.h says what these mean."""

    rows: int
    columns: int
    cores: int
    shares: int
    share_depth: int
    panel_depth: int
    step_depth: int
    stages: int
    sum_buffers: int


def units_in(count: int, unit: int) -> int:
    return -(-count // unit)


def round_up(count: int, unit: int) -> int:
    return units_in(count, unit) * unit


@functools.lru_cache(maxsize=1024)
def choose_cut(problem: Problem, cores: int, most_sums: int, may_split: bool) -> Cut:
    """A block has at most `most_sums` elements, or one fractal of each factor. No size of the problem may be 0."""
    cuts = (
        cut
        for rows in _block_sides(problem, problem.left)
        for columns in _block_sides(problem, problem.right)
        if rows * columns <= min(L0C_SUMS, max(most_sums, problem.depth_unit**2))
        for cut in _cuts(problem, rows, columns, cores, may_split)
    )
    return min(cuts, key=lambda cut: estimate_cycles(problem, cut))


def estimate_epilogue_cycles(sums: int, epilogue_cycles: int, vector_cores: int) -> float:
    """In a launch of its own."""
    work = sums / 64 * max(epilogue_cycles, LEAST_EPILOGUE_CYCLES)
    cores = min(vector_cores, (work / CORE_CYCLES) ** 0.5 + 1)
    return LAUNCH_CYCLES + VECTOR_LATENCY_CYCLES + cores * CORE_CYCLES + work / cores


def _block_sides(problem: Problem, side: Side) -> list[int]:
    terms = problem.terms if side is problem.left else 1
    most = min(side.lines, STEP_BYTES // (problem.depth_unit * problem.element_bytes * terms) // 16 * 16)
    return sorted({problem.padded(side, min(lines, most)) for lines in SIDES})


def _count_blocks(problem: Problem, rows: int, columns: int) -> int:
    return problem.batch * units_in(problem.left.lines, rows) * units_in(problem.right.lines, columns)


def _cuts(problem: Problem, rows: int, columns: int, cores: int, may_split: bool) -> Iterator[Cut]:
    blocks = _count_blocks(problem, rows, columns)
    size, unit = problem.element_bytes, problem.depth_unit
    left_lines = rows * problem.terms
    has_rows_along_k = problem.left.is_along_k or problem.right.is_along_k
    most_shares = max(cores // blocks, 1) if may_split else 1
    for wanted_shares in sorted({1, units_in(most_shares, 4), units_in(most_shares, 2), most_shares}):
        share = units_in(problem.depth, wanted_shares)
        share = round_up(share, LINE_BYTES // size if wanted_shares > 1 and share * size > 2 * LINE_BYTES else unit)
        shares = units_in(problem.depth, share)

        # Long rows copy best, but the cube unit is idle until the first panel is there.
        panel = 4 * LINE_BYTES // size
        shortest = LINE_BYTES // size if has_rows_along_k else 4 * unit
        while 2 * panel * (left_lines + columns) * size > L1_BYTES or (panel > shortest and 4 * panel > share):
            panel //= 2
        panel = min(panel, share)
        step = min(panel, STEP_BYTES // (max(left_lines, columns) * size) // unit * unit)
        step = round_up(units_in(panel, units_in(panel, step)), unit)

        # If a block's panels come round to the same stages, the next block may find them there.
        stages = min(MOST_STAGES, L1_BYTES // (panel * (left_lines + columns) * size))
        panels = units_in(share, panel)
        stages -= stages % panels if panels < stages else 0
        team = units_in(blocks, units_in(blocks, cores))
        sum_buffers = 2 if 2 * rows * columns <= L0C_SUMS else 1
        yield Cut(rows, columns, team * shares, shares, share, panel, step, stages, sum_buffers)


def _read(problem: Problem, side: Side, lines: int, depth: int) -> tuple[float, float]:
    """The core's cycles for one panel of a factor, and the bytes that it costs HBM."""
    rows, length = (lines, depth) if side.is_along_k else (depth, lines)
    row_bytes = length * problem.element_bytes
    if side.stride == length or rows == 1:
        rows, row_bytes = 1, rows * row_bytes
    is_aligned = side.stride * problem.element_bytes % LINE_BYTES == 0 and LINE_BYTES % min(row_bytes, LINE_BYTES) == 0
    waste = 1 if is_aligned else min(1 + LINE_BYTES / row_bytes, 1.9)
    row_cycles = ROW_CYCLES if side.stride <= MOST_ROW_STRIDE else COPY_CYCLES
    return rows * max(row_cycles, row_bytes * waste / READ_RATE), rows * (row_bytes + HBM_ROW_BYTES) * waste


def estimate_cycles(problem: Problem, cut: Cut) -> float:
    """Without what every launch costs."""
    left, right, size = problem.left, problem.right, problem.element_bytes
    rows, columns = min(cut.rows, left.lines), min(cut.columns, right.lines)
    depth = min(cut.share_depth, problem.depth)
    panel = min(cut.panel_depth, depth)
    team = cut.cores // cut.shares
    turns = units_in(_count_blocks(problem, cut.rows, cut.columns), team)

    panel_cycles = reading = hbm_bytes = 0.0
    for side, lines, terms in ((left, rows, problem.terms), (right, columns, 1)):
        cycles, moved = _read(problem, side, lines, panel)
        cycles *= terms
        panel_cycles += cycles
        hbm_bytes += moved * side.matrices * side.lines / lines * problem.depth / panel
        loads = turns
        if depth <= cut.stages * panel and terms == 1:  # The core may keep this factor's block in L1.
            if side.matrices == 1 and lines == side.lines:
                loads = 1
            elif side is left and left.lines >= team * rows:
                loads = units_in(turns, units_in(right.lines, columns))
        reading += loads * cycles * depth / panel

    steps = units_in(depth, cut.step_depth)
    multiplying = problem.terms * (cut.rows * cut.columns // 256 * depth / CUBE_DEPTHS[size] + steps * 10)
    feeding = (problem.terms * cut.rows / L0A_RATE + cut.columns / L0B_RATE) * depth * size
    feeding += steps * STEP_CYCLES * (problem.terms + 1) / 2
    writing = rows * max(ROW_CYCLES if columns < right.lines else 0, columns * 4 / WRITE_RATE)
    computing = max(multiplying, feeding, TASK_CYCLES)
    task = max(computing, writing) if cut.sum_buffers == 2 else computing + writing
    bounds = sorted([turns * task, reading, hbm_bytes / HBM_RATE, reading * READ_RATE * cut.cores / L2_RATE])
    start = min(panel_cycles, computing * panel / depth) + cut.cores * CORE_CYCLES
    end = writing if cut.shares == 1 else 2 * writing + BARRIER_CYCLES
    total = start + bounds[-1] + bounds[-2] / 8 + end  # Pipes never overlap in full.
    if not problem.epilogue_cycles:
        return total
    row_cycles = round_up(columns, 32) / 64 * max(problem.epilogue_cycles, LEAST_EPILOGUE_CYCLES)
    finishing = units_in(rows, 2) * max(row_cycles, VECTOR_ROW_CYCLES) + TASK_CYCLES
    first_block = start + (total - start - end) / turns + end
    waiting = BARRIER_CYCLES + VECTOR_LATENCY_CYCLES + 2 * cut.cores * CORE_CYCLES
    return max(total + finishing, first_block + turns * finishing) + waiting
