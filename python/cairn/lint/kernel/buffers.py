"""How much of the unified buffer a kernel needs, from the lifetimes of its tiles.

It errs low, so that an overflow is real: a result takes the place of an operand that dies, unless it is wider; a tile
that reaches no store takes nothing; and padding is left out. The compiler's scratch counts only toward warnings.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..findings import Place


@dataclass(eq=False)
class Buffer:
    place: Place
    description: str
    elements: int  # 0 if unknown.
    bits: int | None  # Of an element.
    made_from: list["Buffer"] = field(default_factory=list)
    born: int = 0
    dies: int = 0  # The first time at which its place is free.
    is_copied_in_loop: bool = False  # Multi-buffering doubles it.
    is_on_cube: bool = False  # It lies in L1 or L0C.
    is_scratch: bool = False  # The compiler is likely to add it, for one operation.
    loaded_from: frozenset[str] = frozenset()  # The kernel's parameter, if it comes from a load.

    def size(self, assumed_bits: int) -> int:
        return self.elements * (self.bits or assumed_bits) // 8


def with_ancestors(buffers: list[Buffer]) -> set[Buffer]:
    pending, reached = list(buffers), set()
    while pending:
        buffer = pending.pop()
        if buffer not in reached:
            reached.add(buffer)
            pending += buffer.made_from
    return reached


class Lifetimes:
    def __init__(self) -> None:
        self.buffers: list[Buffer] = []
        self.stored: list[Buffer] = []
        self.now = 0

    def make(self, buffer: Buffer, operands: list[Buffer]) -> Buffer:
        self.now += 1
        buffer.born, buffer.dies = self.now, self.now + 1
        buffer.made_from += operands
        for operand in operands:
            is_wider = buffer.elements == operand.elements and (buffer.bits or 0) > (operand.bits or 64)
            operand.dies = max(operand.dies, self.now + is_wider)
        self.buffers.append(buffer)
        return buffer

    def add_scratch(self, result: Buffer | None, elements: int, bits: int | None) -> None:
        if result and elements:
            result.made_from.append(Buffer(result.place, "scratch", elements, bits, is_scratch=True))
            result.made_from[-1].born, result.made_from[-1].dies = result.born, result.born + 1
            self.buffers.append(result.made_from[-1])

    def store(self, buffer: Buffer) -> None:
        self.now += 1
        buffer.dies = self.now
        self.stored.append(buffer)

    @contextmanager
    def loop(self, carried: list[Buffer]) -> Iterator[None]:
        """What one turn reads from before the loop, the next needs too, unless it is `carried` and so replaced."""
        start, outer = self.now + 1, list(self.buffers)
        self.now += 1
        yield
        self.now += 1
        for buffer in outer:
            if buffer.dies > start and buffer not in carried:
                buffer.dies = self.now

    def needed(self) -> list[Buffer]:
        reached = with_ancestors(self.stored)
        return [buffer for buffer in self.buffers if buffer in reached and not buffer.is_on_cube]

    def fullest(self, size: Callable[[Buffer], int]) -> list[Buffer]:
        """Those that are live when the most is."""
        needed = self.needed()
        changes = [(buffer.born, size(buffer)) for buffer in needed] + [(each.dies, -size(each)) for each in needed]
        total = most = when = 0
        for time, change in sorted(changes):
            total += change
            if total > most:
                most, when = total, time
        return [buffer for buffer in needed if buffer.born <= when < buffer.dies and size(buffer)]
