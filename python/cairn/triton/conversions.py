"""Changes of type and shape, and the checks that a library function makes of its arguments."""

import math
from typing import Any

from .builder import Builder
from .errors import Mistake
from .types import Shape, dtype, float32, float64, int1, int64, literal_type
from .values import Tensor, describe


def is_number(value: object) -> bool:
    return isinstance(value, (int, float))


def as_tensor(b: Builder, value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value
    if not is_number(value):
        raise Mistake(f"a tensor or a number is needed here, not {describe(value)}")
    return b.constant(value, literal_type(value))


def as_type(value: Any) -> dtype:
    if not isinstance(value, dtype) or not value.scalar.ir:
        raise Mistake(f"a type such as tl.float32 is needed here, not {describe(value)}")
    return value.scalar


def as_integer(value: Any, what: str) -> int:
    if not isinstance(value, int):
        hint = ": annotate it as tl.constexpr" if isinstance(value, Tensor) else ""
        raise Mistake(f"{what} must be an integer known at compile time, not {describe(value)}{hint}")
    return int(value)


def as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def as_shape(value: Any) -> Shape:
    if not isinstance(value, tuple):
        raise Mistake(f"a shape must be a tuple or a list, not {describe(value)}")
    shape = tuple(as_integer(size, "each size of a shape") for size in value)
    if any(size <= 0 for size in shape):
        raise Mistake(f"the sizes of a shape must be positive, not {list(shape)}")
    return shape


def as_axis(value: Any, rank: int) -> int:
    axis = as_integer(value, "an axis")
    if not -rank <= axis < rank:
        raise Mistake(f"there is no axis {axis} in a tensor of {rank} dimensions")
    return axis % rank


def as_choice(value: Any, what: str, choices: tuple[str, ...]) -> str:
    """One of `choices`, or "" if none was made."""
    if value is not None and value != "" and not (isinstance(value, str) and value in choices):
        raise Mistake(f"{what} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value or ""


def as_index(b: Builder, value: Any, element: dtype, what: str) -> Tensor:
    """A scalar of the integer type `element`."""
    index = as_tensor(b, value)
    if not index.dtype.is_int() or math.prod(index.shape) != 1:
        raise Mistake(f"{what} must be a scalar integer, not {describe(value)}")
    return convert(b, reshape(b, index, ()), element)


def as_mask(b: Builder, value: Any) -> Tensor:
    mask = as_tensor(b, value)
    if not mask.was_bool and mask.dtype != int1:
        raise Mistake(f"a mask must be boolean, not {mask}")
    return convert(b, mask, int1)


def cast(b: Builder, x: Tensor, to: dtype, **attributes: object) -> Tensor:
    """A cast that the kernel asks for."""
    source = x.dtype
    if source == to:
        return x
    if source.is_ptr() or to.is_ptr():
        return _cast_pointer(b, x, to)
    # A literal outside the range of float32 is a float64, which the chip lacks; folded, it never gets there.
    is_exact = source.is_int() or (source == float64 and to.is_floating())
    if x.constant is not None and is_exact and not any(attributes.values()):
        return b.constant(x.constant, to, x.shape)
    if source.is_int() and to.is_int() and source.int_bitwidth == to.int_bitwidth and not any(attributes.values()):
        return b.pure("bitcast", [x], to, x.shape)
    return b.pure("cast", [x], to, x.shape, **attributes)


def _cast_pointer(b: Builder, x: Tensor, to: dtype) -> Tensor:
    if x.dtype.is_int():
        x = convert(b, x, int64)
    elif to == int1:
        return convert(b, _cast_pointer(b, x, int64), int1)
    elif x.dtype.is_floating() or not (to.is_ptr() or (to.is_int() and to.int_bitwidth == 64)):
        raise Mistake(f"{x.dtype} cannot be cast to {to}")
    with b.lowering():
        return b.pure("cast", [x], to, x.shape)


def convert(b: Builder, x: Tensor, to: dtype) -> Tensor:
    """A cast that the language implies."""
    if x.dtype == to:
        return x
    with b.lowering():
        return cast(b, x, to)


def bitcast(b: Builder, x: Tensor, to: dtype) -> Tensor:
    if x.dtype == to or x.dtype.is_ptr() or to.is_ptr():
        return cast(b, x, to)
    if x.dtype.primitive_bitwidth != to.primitive_bitwidth:
        raise Mistake(f"{x.dtype} cannot be bitcast to {to}, which has another width")
    return b.pure("bitcast", [x], to, x.shape)


def widen_half(b: Builder, x: Tensor) -> Tensor:
    """float16 and bfloat16 become float32."""
    return convert(b, x, float32) if x.dtype.is_floating() and x.dtype.primitive_bitwidth < 32 else x


def reshape(b: Builder, x: Tensor, shape: Shape) -> Tensor:
    if math.prod(shape) != math.prod(x.shape):
        raise Mistake(f"{x} cannot be reshaped to {list(shape)}, which has another number of elements")
    if x.shape == shape:
        return x
    if x.constant is not None:
        return b.constant(x.constant, x.dtype, shape)
    return b.pure("reshape", [x], x.dtype, shape)


def along(b: Builder, line: Tensor, axis: int, rank: int) -> Tensor:
    """A tile of one dimension, turned to lie along `axis`."""
    return reshape(b, line, (1,) * axis + line.shape + (1,) * (rank - axis - 1))


def common_shape(*tensors: Tensor) -> Shape:
    shape: Shape = ()
    for tensor in tensors:
        if not shape or not tensor.shape or shape == tensor.shape:
            shape = shape or tensor.shape
            continue
        rank = max(len(shape), len(tensor.shape))
        pairs = list(zip(_padded(shape, rank), _padded(tensor.shape, rank), strict=True))
        if any(first != second and 1 not in (first, second) for first, second in pairs):
            raise Mistake(f"the shapes {list(shape)} and {list(tensor.shape)} do not broadcast")
        shape = tuple(map(max, pairs))
    return shape


def broadcast(b: Builder, x: Tensor, shape: Shape) -> Tensor:
    if x.shape == shape:
        return x
    padded = _padded(x.shape, len(shape))
    if len(padded) > len(shape) or any(size not in (1, goal) for size, goal in zip(padded, shape, strict=True)):
        raise Mistake(f"{x} cannot be broadcast to {list(shape)}")
    if x.constant is not None:
        return b.constant(x.constant, x.dtype, shape)
    x = reshape(b, x, padded) if x.shape else x
    return x if x.shape == shape else b.pure("broadcast", [x], x.dtype, shape)


def fit(b: Builder, x: Tensor, shape: Shape) -> Tensor:
    """As an operand of the IR's element-wise operations, where a scalar may stay one."""
    return broadcast(b, x, shape) if x.shape else x


def elementwise(b: Builder, name: str, *operands: Tensor, result: dtype | None = None, **attributes: Any) -> Tensor:
    """The result has the last operand's type, unless it is given."""
    shape = common_shape(*operands)
    return b.pure(name, [fit(b, x, shape) for x in operands], result or operands[-1].dtype, shape, **attributes)


def _padded(shape: Shape, rank: int) -> Shape:
    return (1,) * (rank - len(shape)) + shape
