"""What the planners share: the geometry of windows, the chip's sizes, and how a plan reaches its kernel."""

import ctypes
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from cann_bench.routines.basics import divide_up, round_up
from cann_bench.runtime.native import launch

BLOCK_BYTES = 32
SIDE = 16  # Of a fractal.
UB_BYTES = 184 * 1024
L1_BYTES = 510 * 1024
STEP_BYTES = 32 * 1024  # Half of L0A or L0B.
SUM_FRACTALS = 128  # L0C holds so many.

# Rough costs in cycles, which serve only to compare plans.
CORE_BYTES_PER_CYCLE = 75
SHARED_BYTES_PER_CYCLE = 800  # Of HBM.
FIXPIPE_BYTES_PER_CYCLE = 55
LOAD_ISSUE_CYCLES = 28


class TooLarge(ValueError):
    """The windows exceed a memory or an instruction's field. Nothing has been launched."""


def require_fit(condition: object, why: str) -> None:
    if not condition:
        raise TooLarge(why)


class Axis(NamedTuple):
    """As in geometry.h."""

    size: int
    places: int
    taps: int
    stride: int
    dilation: int
    before: int

    @property
    def reach(self) -> int:
        return (self.taps - 1) * self.dilation + 1

    def length(self, places: int) -> int:
        """What so many neighbouring places read, with the zeros."""
        return (places - 1) * self.stride + self.reach

    def count(self, places: int) -> int:
        """The most that they read without the zeros."""
        return min(self.length(places), self.size)

    def thinned(self) -> tuple["Axis", int, int]:
        """The axis without the elements that no window meets; the first one that is kept, and the step to the next."""
        step = self.stride if self.taps == 1 else math.gcd(self.stride, self.dilation)
        first = -self.before % step
        if first >= self.size:
            return self, 0, 1
        size, before = divide_up(self.size - first, step), divide_up(self.before, step)
        return (
            Axis(size, self.places, self.taps, self.stride // step, max(self.dilation // step, 1), before),
            first,
            step,
        )


def axis_of(size: int, taps: int, stride: int, dilation: int, before: int, after: int) -> Axis:
    dilation = dilation if taps > 1 else 1
    return Axis(size, (size + before + after - (taps - 1) * dilation - 1) // stride + 1, taps, stride, dilation, before)


def plain_axis(size: int) -> Axis:
    return Axis(size, size, 1, 1, 1, 0)


def even_cuts(size: int, most: int, unit: int = 1) -> Iterator[int]:
    """Lengths of pieces that cut `size` about evenly, from the longest down, and more sparsely as they shrink."""
    length = min(round_up(size, unit), most // unit * unit)
    while length > 0:
        length = round_up(divide_up(size, divide_up(size, length)), unit)
        yield length
        length = min(length - unit, length * 15 // 16 // unit * unit)


def run(symbol: str, *fields: Any) -> None:
    """Launches with a struct of these fields, which are integers or tuples of fields."""
    words = list(_flattened(fields))
    plan = (ctypes.c_int64 * len(words))(*words)
    launch(symbol, ctypes.addressof(plan))


def _flattened(fields: tuple[Any, ...]) -> Iterator[int]:
    for field in fields:
        yield from _flattened(field) if isinstance(field, tuple) else [int(field)]
