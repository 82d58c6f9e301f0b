"""What lint can know of a value. None, bools, numbers and strings that it knows stand for themselves."""

import ast
import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any, NamedTuple

from ..sources import Source

Value = Any
Constant = (type(None), bool, int, float, str, type(...))
MOST_ALTERNATIVES = 12
MOST_ITEMS = 64
MOST_DEPTH = 2  # Of containers in a widened value.


class Argument(NamedTuple):
    """A parameter of an entry point whose kind is yet to be learnt, or an element of one."""

    name: str
    is_element: bool = False


@dataclass(frozen=True)
class Unknown:
    of_type: type | None = None  # int, float, bool or str, if that much is known.
    grows: bool = False  # It is a size of a tensor, or grows without bound as one does.
    argument: Argument | None = None  # It is a tensor if and only if that is.


UNKNOWN = Unknown()
SIZE = Unknown(int, grows=True)


@dataclass(frozen=True)
class External:
    """Something of a library or of Python itself, by its dotted name."""

    name: str


class Memory(Enum):
    DEVICE = "device"
    HOST = "host"  # Made on the host, from no input.
    FETCHED = "fetched"  # Copied from the device to the host, or computed from such a copy.


@dataclass(eq=False)
class Tensor:
    dtype: str | None = None  # By torch's name.
    shape: tuple[int, ...] | None = None
    memory: Memory = Memory.DEVICE
    has_host_results: bool = False  # Its values went by way of the host.


@dataclass(eq=False)
class Sequence:
    """A tuple, list, set or iterator."""

    items: list[Value] | None  # None if their number is unknown.
    element: Value = UNKNOWN  # Each of them, in that case.
    region: object = None  # Where a list was made. Only a change in the same region is sure to happen.
    is_list: bool = False


@dataclass(eq=False)
class Dictionary:
    entries: dict[Value, Value]
    others: list[Value] = field(default_factory=list)  # What may be there under keys that are not known.
    region: object = None


@dataclass(frozen=True)
class Slice:
    lower: Value
    upper: Value
    step: Value


@dataclass(eq=False)
class Scope:
    source: Source
    parent: "Scope | None" = None
    names: dict[str, Value] = field(default_factory=dict)
    outer_names: set[str] = field(default_factory=set)  # Declared global or nonlocal.
    star_imports: list[str] = field(default_factory=list)  # Of libraries.

    def holder_of(self, name: str) -> "Scope | None":
        scope: Scope | None = self
        while scope is not None and name not in scope.names:
            scope = scope.parent
        return scope


@dataclass(eq=False)
class Function:
    node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Value]
    binding: str = "method"  # Or staticmethod, classmethod or property.
    owner: "Class | None" = None
    wraps: "Function | None" = None  # What a decorator made it from.

    @property
    def name(self) -> str:
        return getattr(self.node, "name", "lambda")


@dataclass(eq=False)
class Class:
    node: ast.ClassDef
    source: Source
    bases: list[Value]
    names: dict[str, Value]

    def ancestors(self) -> Iterator[Value]:
        """Itself first. Those of libraries are Externals."""
        yield self
        for base in self.bases:
            yield from base.ancestors() if isinstance(base, Class) else [base]


@dataclass(eq=False)
class Instance:
    of: Class
    region: object
    names: dict[str, Value] = field(default_factory=dict)


@dataclass(frozen=True)
class Super:
    instance: Value
    after: Class


@dataclass(eq=False)
class Partial:
    """A callable with its first arguments, such as a bound method."""

    function: Value
    arguments: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Method:
    """A method of something that is not the user's own object."""

    receiver: Value
    name: str


@dataclass(eq=False)
class Kernel:
    """A function under triton.jit, with what its other decorators supply."""

    function: Function
    configs: Value = None  # What triton.autotune was given.
    heuristics: dict[Value, Value] = field(default_factory=dict)


@dataclass(eq=False)
class Either:
    """One of two values. Those of one origin, which stands for a condition, are all `first` or all `second`."""

    origin: object
    first: Value
    second: Value


def alternatives(value: Value) -> list[Value]:
    return [*alternatives(value.first), *alternatives(value.second)] if isinstance(value, Either) else [value]


def are_same(a: Value, b: Value) -> bool:
    if a is b:
        return True
    if type(a) is not type(b):
        return False
    if isinstance(a, Sequence) and a.items is not None and b.items is not None and not a.is_list:
        return len(a.items) == len(b.items) and all(x is y for x, y in zip(a.items, b.items, strict=True))
    return bool(a == b)


def common(a: Value, b: Value) -> Value:
    return a if a == b else None


def either(origin: object, first: Value, second: Value) -> Value:
    if are_same(first, second):
        return first
    if isinstance(first, Unknown) and isinstance(second, Unknown):
        argument = first.argument if second == UNKNOWN else second.argument if first == UNKNOWN else None
        return Unknown(common(first.of_type, second.of_type), first.grows and second.grows, argument)
    if isinstance(first, Tensor) and isinstance(second, Tensor) and first.memory is second.memory:
        has_host_results = first.has_host_results or second.has_host_results
        return Tensor(
            common(first.dtype, second.dtype), common(first.shape, second.shape), first.memory, has_host_results
        )
    both = Either(origin, first, second)
    return both if len(alternatives(both)) <= MOST_ALTERNATIVES else widen(both)


def distinct(values: Iterable[Value]) -> list[Value]:
    found: list[Value] = []
    for value in values:
        if not any(are_same(value, other) for other in found):
            found.append(value)
    return found


def any_of(values: Iterable[Value]) -> Value:
    """Unknown for none."""
    found = distinct(values)
    if sum(len(alternatives(value)) for value in found) > MOST_ALTERNATIVES:
        return widen_all(found, MOST_DEPTH)
    return functools.reduce(lambda a, b: either(object(), a, b), found) if found else UNKNOWN


def widen(value: Value, depth: int = MOST_DEPTH) -> Value:
    """Forgets all that a loop could change: a number's value, a tensor's shape, a list's length."""
    if isinstance(value, bool | int | float | str):
        return Unknown(type(value))
    if isinstance(value, Unknown):
        return replace(value, grows=False)
    if isinstance(value, Tensor):
        return replace(value, shape=None)
    if isinstance(value, Either):
        return widen_all([value], depth)
    if not isinstance(value, Sequence):
        return value
    if depth == 0:
        return UNKNOWN
    if value.items is not None and not value.is_list:
        return Sequence([widen(item, depth - 1) for item in value.items])
    items = [value.element] if value.items is None else value.items
    return Sequence(None, UNKNOWN if are_mixed(items) else widen_all(items, depth - 1), is_list=value.is_list)


def widen_all(values: list[Value], depth: int) -> Value:
    """Any of them, widened. It keeps few alternatives, so that the work stays small even if a list holds itself."""
    every = [each for value in values for each in alternatives(value)]
    tensors = [each for each in every if isinstance(each, Tensor)][:1]
    lists = [each for each in every if isinstance(each, Sequence)]
    others = distinct(widen(each) for each in every if not isinstance(each, Tensor | Sequence))
    if tensors:
        dtype = functools.reduce(common, (each.dtype for each in every if isinstance(each, Tensor)))
        tensors = [replace(tensors[0], dtype=dtype, shape=None)]
    room = MOST_ALTERNATIVES - 4
    kept = [*tensors, *(widen(each, depth) for each in lists[:2]), *others[:room]]
    return any_of([*kept, UNKNOWN] if len(lists) > 2 or len(others) > room else kept)


def are_mixed(values: list[Value]) -> bool:
    return len({may_be_tensor(value) for value in values if value is not None}) > 1


def settle(value: Value) -> Value:
    """One value that is no Either, at the cost of knowing less."""
    wide = widen(value) if isinstance(value, Either) else value
    return (
        next((each for each in alternatives(wide) if isinstance(each, Tensor)), UNKNOWN)
        if isinstance(wide, Either)
        else wide
    )


def one_among(values: list[Value]) -> Value:
    """What an unknown index picks. Among tensors and other things it must not pass for a tensor."""
    return UNKNOWN if are_mixed(values) else any_of(values)


def element_of(value: Value) -> Value:
    """What iterating over it gives."""
    if isinstance(value, Sequence):
        return value.element if value.items is None else one_among(value.items)
    if isinstance(value, Dictionary):
        return any_of([*value.entries, *[UNKNOWN][: len(value.others)]])
    if isinstance(value, Tensor):
        return replace(value, shape=None)
    if isinstance(value, Either):
        filled = [each for each in alternatives(value) if each is not None and items_of(each) != []]
        return any_of(map(element_of, filled))
    if isinstance(value, Unknown) and value.argument and not value.argument.is_element:
        return Unknown(argument=Argument(value.argument.name, is_element=True))
    return UNKNOWN


def items_of(value: Value) -> list[Value] | None:
    """All that iterating over it gives, if that is known."""
    if isinstance(value, Sequence):
        return value.items
    if isinstance(value, Dictionary) and not value.others:
        return list(value.entries)
    if isinstance(value, Instance) and External("typing.NamedTuple") in value.of.bases:
        return list(value.names.values())
    return None


def integers_of(value: Value) -> tuple[int, ...] | None:
    items = items_of(value)
    return tuple(items) if items is not None and all(type(item) is int for item in items) else None


def may_be_tensor(value: Value) -> bool:
    """True only if it is known to be one on some path."""
    return any(isinstance(each, Tensor) for each in alternatives(value))


def contents(values: Iterable[Value]) -> Iterator[Value]:
    """The values, with alternatives and containers opened."""
    pending, seen = list(values), set()
    while pending:
        value = pending.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, Either):
            pending += [value.first, value.second]
        elif isinstance(value, Sequence):
            pending += [value.element] if value.items is None else value.items
        elif isinstance(value, Dictionary):
            pending += [*value.entries.values(), *value.others]
        else:
            yield value


def truth(value: Value) -> bool | None:
    if isinstance(value, Constant):
        return bool(value)
    if isinstance(value, Either):
        first = truth(value.first)
        return first if first == truth(value.second) else None
    if isinstance(value, Function | Class | Kernel | Partial):
        return True
    items = items_of(value)
    return None if items is None else bool(items)


def type_of(value: Value) -> type | None:
    """Of a number or a string."""
    if isinstance(value, Either):
        return first if (first := type_of(value.first)) is type_of(value.second) else None
    return (
        value.of_type if isinstance(value, Unknown) else type(value) if isinstance(value, int | float | str) else None
    )


def grows(value: Value) -> bool:
    return isinstance(value, Unknown) and value.grows
