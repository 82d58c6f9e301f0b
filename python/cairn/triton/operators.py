"""Python's operators on tensors. An operand is a `Tensor` or a literal number."""

from typing import Any

from .builder import Builder
from .conversions import as_tensor, convert, elementwise, is_number
from .errors import Mistake
from .types import dtype, float32, holds, int1, int8, int64, literal_type, promote
from .values import Tensor

_ON_BOOLS = {"add": "xor", "sub": "xor", "mul": "and", "min": "and", "max": "or"}
_RIGHT_IDENTITY = {"add": 0, "sub": 0, "mul": 1, "div": 1}


def promoted(b: Builder, left: Any, right: Any, divides: bool = False) -> tuple[Tensor, Tensor]:
    """Both in the type that an operator between them works in."""
    types = [literal_type(x) if is_number(x) else as_tensor(b, x).dtype for x in (left, right)]
    if types[0].is_ptr() or types[1].is_ptr():
        raise Mistake(f"this operation does not take {types[0]} and {types[1]}")
    common = promote(types[0], types[1], is_number(left), is_number(right), divides)
    return _operand(b, left, common), _operand(b, right, common)


def _operand(b: Builder, value: Any, element: dtype) -> Tensor:
    if isinstance(value, Tensor):
        return convert(b, value, element)
    if element.is_int() and not holds(element, value):
        raise Mistake(f"the literal {value} is outside the range of {element}, the other operand's type: cast that")
    return b.constant(value, element)


def combine(b: Builder, name: str, x: Tensor, y: Tensor, **attributes: Any) -> Tensor:
    """An arithmetic operation of the IR, on two tensors of one type."""
    if x.dtype.is_int():
        if not y.shape and y.constant is not None and y.constant == _RIGHT_IDENTITY.get(name) and not x.was_bool:
            return x
        if x.dtype == int1 and name in _ON_BOOLS:
            return elementwise(b, _ON_BOOLS[name], x, y)
        if x.dtype == int1 and name not in ("and", "or", "xor"):
            return convert(b, elementwise(b, name, convert(b, x, int8), convert(b, y, int8)), int1)
    return elementwise(b, name, x, y, **attributes)


def is_pointer(value: Any) -> bool:
    return isinstance(value, Tensor) and value.dtype.is_ptr()


def offset(b: Builder, pointer: Tensor, by: Any) -> Tensor:
    index = as_tensor(b, by)
    if not index.dtype.is_int():
        raise Mistake(f"a pointer's offset must be an integer, not {index}")
    if not index.dtype.is_int_signed():
        index = convert(b, index, int64)
    return elementwise(b, "offset", pointer, index, result=pointer.dtype)


def add(b: Builder, left: Any, right: Any) -> Tensor:
    if is_pointer(left):
        return offset(b, left, right)
    return offset(b, right, left) if is_pointer(right) else combine(b, "add", *promoted(b, left, right))


def subtract(b: Builder, left: Any, right: Any) -> Tensor:
    if is_pointer(left) and not is_pointer(right):
        return offset(b, left, -right if is_number(right) else negate(b, as_tensor(b, right)))
    return combine(b, "sub", *promoted(b, left, right))


def multiply(b: Builder, left: Any, right: Any) -> Tensor:
    return combine(b, "mul", *promoted(b, left, right))


def divide(b: Builder, left: Any, right: Any) -> Tensor:
    x, y = promoted(b, left, right, divides=True)
    if x.dtype.is_int():
        x, y = convert(b, x, float32), convert(b, y, float32)
    return combine(b, "div", x, y)


def divide_integers(b: Builder, left: Any, right: Any) -> Tensor:
    """`//`, which on tensors truncates as in C."""
    x, y = promoted(b, left, right, divides=True)
    if not x.dtype.is_int():
        raise Mistake(f"// takes integers, not {x.dtype}")
    return combine(b, "div", x, y)


def remainder(b: Builder, left: Any, right: Any) -> Tensor:
    return combine(b, "rem", *promoted(b, left, right, divides=True))


def bitwise(b: Builder, name: str, left: Any, right: Any) -> Tensor:
    x, y = promoted(b, left, right)
    if not x.dtype.is_int():
        raise Mistake(f"bitwise operators take integers or booleans, not {x.dtype}")
    return combine(b, name, x, y)


def compare(b: Builder, name: str, left: Any, right: Any) -> Tensor:
    """Here a literal keeps its own type, so float16 is compared with 0.1 in float32."""
    x, y = promoted(b, _narrowed(b, left, right), _narrowed(b, right, left))
    if x.dtype != int1:
        return elementwise(b, name, x, y, result=int1)
    with b.lowering():
        return elementwise(b, name, convert(b, x, int8), convert(b, y, int8), result=int1)


def _narrowed(b: Builder, value: Any, other: Any) -> Tensor:
    """A zero has the other side's floating type, which gives the same answer without a wider copy of the tile."""
    if is_number(value) and value == 0 and isinstance(other, Tensor) and other.dtype.is_floating():
        return b.constant(0, other.dtype)
    return as_tensor(b, value)


def truth(b: Builder, value: Any) -> Tensor:
    return convert(b, as_tensor(b, value), int1)


def logical(b: Builder, name: str, left: Any, right: Any) -> Tensor:
    return combine(b, name, truth(b, left), truth(b, right))


def negate(b: Builder, x: Tensor) -> Tensor:
    """Triton subtracts from zero, so the negative of 0.0 is 0.0."""
    if x.was_bool or x.dtype.is_ptr():
        raise Mistake(f"unary - does not take {'booleans' if x.was_bool else x.dtype}")
    return combine(b, "sub", b.constant(0, x.dtype), x)


def invert(b: Builder, x: Tensor) -> Tensor:
    """Both `~` and `not`: Triton-Ascend flips every bit of an integer for either."""
    if not x.dtype.is_int():
        raise Mistake(f"~ and `not` take integers or booleans, not {x.dtype}")
    return elementwise(b, "not", truth(b, x) if x.was_bool else x)


def select(b: Builder, condition: Any, chosen: Any, other: Any) -> Tensor:
    if is_pointer(chosen) and is_pointer(other) and chosen.dtype == other.dtype:
        return elementwise(b, "select", truth(b, condition), chosen, other)
    return elementwise(b, "select", truth(b, condition), *promoted(b, chosen, other))
