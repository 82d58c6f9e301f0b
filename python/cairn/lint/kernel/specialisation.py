"""A kernel with the types and constants of one launch, which is what Triton compiles."""

import ast
from dataclasses import dataclass

from ...model.source.scopes import parameters_of
from ..abstract.interpreter import Interpreter
from ..abstract.paths import Frame
from ..abstract.values import (
    Constant,
    External,
    Function,
    Kernel,
    Sequence,
    Tensor,
    Unknown,
    Value,
    integers_of,
    settle,
)
from ..findings import Findings, Note, Place
from ..rules import Rules
from .buffers import with_ancestors
from .checks import Checks
from .interpreter import KernelInterpreter
from .tiles import TYPE_NAMES, Tile, scalar_type


def definition_of(function: Function) -> Place:
    return Place(str(function.scope.source.path), function.node.lineno)


def constant_parameters(function: Function) -> list[str]:
    parameters = parameters_of(function.node.args)
    return [each.arg for each in parameters if each.annotation and "constexpr" in ast.unparse(each.annotation)]


def spell(value: Value) -> str:
    """The same text for values that compile alike."""
    if isinstance(value, Tile):
        return f"{'*' * value.is_pointer}{value.dtype}"
    if isinstance(value, Kernel):
        return value.function.name
    if isinstance(value, Sequence) and (integers := integers_of(value)) is not None:
        return str(integers)
    return value.name if isinstance(value, External) else repr(value) if isinstance(value, Constant) else "?"


@dataclass(eq=False)
class Specialisation:
    function: Function
    arguments: dict[str, Value]  # Tiles, and for constant parameters their values.
    is_multibuffered: bool
    launch: Place | None

    @staticmethod
    def of(
        function: Function, given: dict[str, Value], is_multibuffered: bool, launch: Place | None
    ) -> "Specialisation":
        constants, arguments = constant_parameters(function), {}
        for name, each in given.items():
            value = settle(each)
            is_one = type(value) is int and value == 1  # Triton makes a constant of it.
            if isinstance(value, Tensor):
                value = Tile(TYPE_NAMES.get(value.dtype or ""), (), is_pointer=True, bases=frozenset([name]))
            elif name not in constants and not is_one and isinstance(value, int | float | Unknown):
                value = Tile(scalar_type(value), (), bases=frozenset([] if scalar_type(value) else [name]))
            arguments[name] = value
        return Specialisation(function, arguments, is_multibuffered, launch)

    @property
    def definition(self) -> Place:
        return definition_of(self.function)

    @property
    def key(self) -> tuple[object, ...]:
        return self.function.node, self.is_multibuffered, *map(spell, self.arguments.values())

    @property
    def notes(self) -> tuple[Note, ...]:
        spelt = {name: spell(value) for name, value in self.arguments.items() if not isinstance(value, Tile)}
        known = ", ".join(f"{name}={text}" for name, text in spelt.items() if text != "?")
        return ((self.launch, f"launched here with {known}" if known else "launched here"),) if self.launch else ()


@dataclass
class Analysis:
    specialisation: Specialisation
    findings: Findings
    uses_cube: bool
    pointer_parameters: set[str]  # Those that it is seen to load from or store to.
    index_parameters: frozenset[str] = frozenset()  # Those whose values go into addresses.
    has_unknown_sizes: bool = False
    may_fail: bool = True  # No launch depends on this specialisation alone.


def analyse(specialisation: Specialisation, host: Interpreter, rules: Rules) -> Analysis:
    function = specialisation.function
    checks = Checks(rules, function.name, definition_of(function))
    checks.context = specialisation.notes
    walk = KernelInterpreter(host, checks)
    with walk.entering(Frame(function.scope, line=function.node.lineno)):
        walk.run(function, dict(specialisation.arguments))
        walk.doubts = walk.has_doubtful_tiles
        walk.checks.check_capacity(walk.lifetimes, walk.uses_cube, specialisation.is_multibuffered)
    indices = frozenset(name for buffer in with_ancestors(walk.offsets) for name in buffer.loaded_from)
    return Analysis(
        specialisation, checks.findings, walk.uses_cube, walk.pointer_parameters, indices, walk.has_unknown_sizes
    )
