"""What the names of a kernel hold."""

import numbers
import operator
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from .errors import Mistake
from .types import Shape, block_type, dtype, pointer_type


class Tensor:
    """A value of the IR: a tile, or with no shape a scalar. Its identity is the value's."""

    __slots__ = ("_name", "constant", "dtype", "shape", "was_bool")

    def __init__(self, ir_name: str, element: dtype, shape: Shape) -> None:
        self._name: str | Tensor = ir_name
        self.dtype = element
        self.shape = shape
        self.constant: float | None = None  # Every element's value, where it is known.
        self.was_bool = False  # Triton-Ascend loads bools as int8, and remembers that for the logical operators.

    def become(self, other: "Tensor") -> None:
        """Every use of it, past and future, is a use of `other`."""
        self._name = other

    @property
    def ir_name(self) -> str:
        return self._name if isinstance(self._name, str) else self._name.ir_name

    @property
    def type(self) -> dtype:
        return block_type(self.dtype, self.shape) if self.shape else self.dtype

    @property
    def ir_type(self) -> str:
        return f"{self.dtype.ir}{list(self.shape)}" if self.shape else self.dtype.ir

    def __repr__(self) -> str:
        return f"{self.dtype}{list(self.shape)}" if self.shape else str(self.dtype)

    def __bool__(self) -> bool:
        raise Mistake(f"a compile-time constant is needed here, not a run-time {self}")


@dataclass(frozen=True, eq=False, repr=False)
class Window:
    """A block of a strided tensor in GM."""

    base: Tensor
    shape: tuple[Tensor, ...]
    strides: tuple[Tensor, ...]
    offsets: tuple[Tensor, ...]
    block_shape: Shape
    padding: str = "zero"

    @property
    def element(self) -> dtype:
        assert isinstance(self.base.dtype, pointer_type)
        return self.base.dtype.element_ty

    @property
    def block_type(self) -> block_type:
        return block_type(self.element, self.block_shape)

    def __repr__(self) -> str:
        return f"{type(self).__name__} to {self.element}{list(self.block_shape)}"


class BlockPointer(Window):
    @property
    def type(self) -> pointer_type:
        return pointer_type(self.block_type)

    dtype = type


class Descriptor(Window):
    """It has no offsets: each access gives them."""

    @property
    def dtype(self) -> dtype:
        return self.element


class constexpr:
    """Marks a parameter or a global as known at compile time. On the host it acts as its value."""

    def __init__(self, value: Any) -> None:
        self.value: Any = value.value if isinstance(value, constexpr) else value

    def __repr__(self) -> str:
        return f"constexpr[{self.value}]"

    def __hash__(self) -> int:
        return hash(self.value)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.value(*arguments, **keywords)


def _forward_operators() -> None:
    for name in "add sub mul truediv floordiv mod pow and or xor lshift rshift eq ne lt le gt ge getitem".split():  # noqa: SIM905
        apply = getattr(operator, f"__{name}__")
        setattr(constexpr, f"__{name}__", lambda self, other, apply=apply: constexpr(apply(self.value, plain(other))))
        setattr(constexpr, f"__r{name}__", lambda self, other, apply=apply: constexpr(apply(plain(other), self.value)))
    for apply in (operator.neg, operator.pos, operator.invert):
        setattr(constexpr, f"__{apply.__name__}__", lambda self, apply=apply: constexpr(apply(self.value)))
    for apply in (bool, int, float, iter, operator.index):
        setattr(constexpr, f"__{apply.__name__}__", lambda self, apply=apply: apply(self.value))


_forward_operators()


class const:
    """Annotates a pointer that the kernel may not store through."""


def tuple_like(model: Any, items: Iterable[Any]) -> tuple[Any, ...]:
    """A tuple, with the field names of `model` if that has any."""
    made: tuple[Any, ...] = type(model)(*items) if hasattr(model, "_fields") else tuple(items)
    return made


def plain(value: Any) -> Any:
    """A host's value as the compiler keeps it: no constexpr, lists as tuples, and NumPy's numbers as Python's."""
    if isinstance(value, constexpr):
        return plain(value.value)
    if isinstance(value, (tuple, list)):
        return tuple_like(value, map(plain, value))
    if isinstance(value, numbers.Real) and type(value).__module__ == "numpy":
        return int(value) if isinstance(value, numbers.Integral) else float(value)
    return value


def map_tensors(value: Any, change: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, tuple):
        return tuple_like(value, [map_tensors(item, change) for item in value])
    if isinstance(value, Window):
        base, shape, strides, offsets = map_tensors((value.base, value.shape, value.strides, value.offsets), change)
        return replace(value, base=base, shape=shape, strides=strides, offsets=offsets)
    return value


def tensors_in(value: Any) -> list[Tensor]:
    found: list[Tensor] = []
    map_tensors(value, found.append)
    return found


def with_tensors(value: Any, tensors: Iterator[Tensor]) -> Any:
    """The inverse of `tensors_in`."""
    return map_tensors(value, lambda _: next(tensors))


def have_one_type(a: Any, b: Any) -> bool:
    """True if one name can hold either at run time. Compile-time parts must be equal."""
    if isinstance(a, Tensor) or isinstance(b, Tensor):
        return isinstance(a, Tensor) and isinstance(b, Tensor) and a.dtype == b.dtype and a.shape == b.shape
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(have_one_type, a, b))
    if isinstance(a, Window) and isinstance(b, Window):
        return repr(a) == repr(b) and a.padding == b.padding
    return a is b or (type(a) is type(b) and bool(a == b))


def describe(value: Any) -> str:
    """For messages."""
    if isinstance(value, tuple):
        return f"({', '.join(map(describe, value))})"
    return repr(value) if value is None or isinstance(value, (Tensor, Window)) else f"the constant {value!r}"
