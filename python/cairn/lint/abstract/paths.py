"""The state of the walk: where it stands, and which way it has assumed that undecided conditions go."""

import ast
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from ..findings import Place
from .values import Either, Function, Scope, Value, alternatives, either, settle, truth

MOST_STEPS = 300_000
MOST_COMBINATIONS = 64


class OutOfSteps(Exception):
    """The code takes too long to follow."""


@dataclass(eq=False)
class Frame:
    scope: Scope
    function: Function | None = None
    call: Place | None = None
    results: list[Value] = field(default_factory=list)
    yielded: list[Value] = field(default_factory=list)
    line: int = 0


class Paths:
    def __init__(self) -> None:
        self.frames: list[Frame] = []
        self.assumed: dict[object, bool] = {}  # For the origins of Eithers: whether they are `first`.
        self.region = object()  # New for each stretch of code that may run any number of times, or not at all.
        self.steps = 0

    @property
    def frame(self) -> Frame:
        return self.frames[-1]

    @property
    def place(self) -> Place:
        return Place(str(self.frame.scope.source.path), self.frame.line)

    def step(self, node: ast.stmt | ast.expr) -> None:
        self.frame.line = node.lineno
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise OutOfSteps

    @contextmanager
    def entering(self, frame: Frame) -> Iterator[Frame]:
        self.frames.append(frame)
        try:
            yield frame
        finally:
            self.frames.pop()

    @contextmanager
    def assuming(self, origin: object, is_first: bool = True) -> Iterator[None]:
        outer = self.region, self.assumed
        self.region, self.assumed = object(), {**self.assumed, origin: is_first}
        try:
            yield
        finally:
            self.region, self.assumed = outer

    def resolve(self, value: Value) -> Value:
        while isinstance(value, Either) and value.origin in self.assumed:
            value = value.first if self.assumed[value.origin] else value.second
        return value

    def join(self, origin: object, first: Value, second: Value) -> Value:
        return either(origin, first, second)

    def each(self, compute: Callable[..., Value], *values: Value) -> Value:
        """The result of `compute` for all alternatives of the values."""
        values = tuple(map(self.resolve, values))
        split = next((value for value in values if isinstance(value, Either)), None)
        if split is None:
            return compute(*values)
        if math.prod(len(alternatives(value)) for value in values) > MOST_COMBINATIONS:
            return compute(*map(settle, values))
        results = []
        for is_first in (True, False):
            with self.assuming(split.origin, is_first):
                results.append(self.each(compute, *values))
        return self.join(split.origin, *results)

    def sides(self, test: Value) -> tuple[object, bool]:
        """An origin for a test of unknown outcome, and whether it holds for that origin's first values."""
        if isinstance(test, Either) and {truth(test.first), truth(test.second)} == {True, False}:
            return test.origin, bool(truth(test.first))
        return object(), True

    def choose(self, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value]) -> Value:
        holds = truth(test)
        if holds is not None:
            return then() if holds else otherwise()
        origin, holds_first = self.sides(test)
        results = []
        for is_first in (True, False):
            with self.assuming(origin, is_first):
                results.append(self.resolve(then() if is_first == holds_first else otherwise()))
        return self.join(origin, *results)

    def branch(self, test: Value, then: Callable[[], bool], otherwise: Callable[[], bool]) -> bool:
        """As `choose`, for statements. Each side, and the result, says whether control goes on after it."""
        holds = truth(test)
        if holds is not None:
            return then() if holds else otherwise()
        origin, holds_first = self.sides(test)
        scope = self.frame.scope
        before, endings = scope.names, []
        for is_first in (True, False):
            scope.names = dict(before)
            with self.assuming(origin, is_first):
                if then() if is_first == holds_first else otherwise():
                    endings.append({name: self.resolve(value) for name, value in scope.names.items()})
        if endings:
            first, second = endings[0], endings[-1]
            changed = [name for name in first if name in second and first[name] is not second[name]]
            scope.names = first | second | {name: self.join(origin, first[name], second[name]) for name in changed}
        return bool(endings)
