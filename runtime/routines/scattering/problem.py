"""A scatter as the kernels take it, and what their plans share. Costs are rough counts of a core's cycles."""

import ctypes
import functools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import torch
from cann_bench.routines.basics import ask, divide_up, round_up, vector_cores
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.native import launch

UPDATES = ("set", "add", "mul", "max", "min")  # Numbered as in problem.h.
LANES = 64
CALL_CYCLES = 40
HBM_BYTES_PER_CYCLE = 830
_CORE_CYCLES = 57  # What each core adds to a launch.
_LINE_BYTES = 512
_MOST_PLANS = 1024

_plans: dict[tuple[Any, ...], Any] = {}  # A search takes far longer than a launch.


@functools.cache
def ub_bytes() -> int:
    return ask("scatter_ub_bytes")


@dataclass(frozen=True)
class Problem:
    """All tensors are contiguous. A table that is None has zeros."""

    table: torch.Tensor | None  # [outer, entries, inner], like the result.
    index: torch.Tensor | None
    updates: torch.Tensor  # [outer, steps, inner]
    result: torch.Tensor
    update: str
    parts: int = 1

    @property
    def sizes(self) -> tuple[int, int, int, int]:
        """Outer, entries, steps and inner."""
        outer, steps, inner = self.updates.shape
        return outer, self.result.shape[-2], steps, inner

    @property
    def dtypes(self) -> list[torch.dtype]:
        """Of the table, the index, the updates and the result."""
        table = self.result if self.table is None else self.table
        return [
            table.dtype,
            torch.int32 if self.index is None else self.index.dtype,
            self.updates.dtype,
            self.result.dtype,
        ]

    @property
    def element_bytes(self) -> list[int]:
        return [dtype.itemsize for dtype in self.dtypes]

    @property
    def planes(self) -> int:
        return 2 if self.result.dtype == torch.int64 else 1

    @property
    def input_bytes(self) -> int:
        return sum(x.numel() * x.element_size() for x in (self.table, self.index, self.updates) if x is not None)

    @property
    def may_have_parts(self) -> bool:
        return self.update == "add" or (self.update != "set" and self.planes == 1)

    def words(self) -> list[int]:
        addresses = [0 if x is None else x.data_ptr() for x in (self.table, self.index, self.updates, self.result)]
        dtypes = [DTYPES[dtype] for dtype in self.dtypes]
        return [*addresses, *dtypes, UPDATES.index(self.update), *self.sizes, self.parts]

    def in_parts(self, parts: int) -> tuple["Problem", "Problem"]:
        """One that gives a result for each part of the steps, and one of rows that combines those."""
        dtype = torch.float32 if self.result.is_floating_point() else self.result.dtype
        partial = self.result.new_empty((parts, *self.result.shape), dtype=dtype)
        table = None if self.table is None else self.table.view(1, 1, -1)
        rest = Problem(table, None, partial.view(1, parts, -1), self.result.view(1, 1, -1), self.update)
        return replace(self, table=None, result=partial, parts=parts), rest


def fastest(planner: Callable[[Problem], Iterator[Any]], problem: Problem) -> Any:
    """The plan with the least `cycles`, or None. Plans rest only on sizes and dtypes."""
    tensors = (problem.table, problem.index, problem.updates, problem.result)
    key = (planner, problem.update, *(x if x is None else (x.shape, x.dtype) for x in tensors))
    if key not in _plans:
        if len(_plans) == _MOST_PLANS:
            _plans.clear()
        _plans[key] = min(planner(problem), default=None)
    return _plans[key]


def launch_task(symbol: str, words: list[int], jobs: int) -> None:
    packed = (ctypes.c_int64 * len(words))(*words)
    launch(symbol, ctypes.addressof(packed), min(jobs, vector_cores()))


def launch_cycles(jobs: int, job_cycles: float, read_bytes: float) -> float:
    own, shared = divide_up(jobs, vector_cores()) * job_cycles, read_bytes / HBM_BYTES_PER_CYCLE
    return 2000 + min(jobs, vector_cores()) * _CORE_CYCLES + max(own, shared) + 0.25 * min(own, shared)


def misalignment(row_bytes: int, stride_bytes: int) -> float:
    """How much longer rows take where they spread over more lines of GM than they need."""
    if stride_bytes % _LINE_BYTES == 0 and (row_bytes % _LINE_BYTES == 0 or _LINE_BYTES % row_bytes == 0):
        return 1
    return min(1.43, 1 + ((row_bytes - 1) % _LINE_BYTES + 1) / row_bytes)


def even_sizes(total: int, most: int, unit: int = 1) -> Iterator[int]:
    """Ever smaller sizes, up to `most`, that cut `total` into nearly equal pieces. Several pieces have whole units."""
    pieces, last = divide_up(total, max(most // unit, 1) * unit), 0
    while last != min(total, unit):
        size = min(total, round_up(divide_up(total, pieces), unit))
        if size != last:
            yield size
        last = size
        pieces = math.ceil(pieces * 1.06)
