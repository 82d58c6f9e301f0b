"""Block pointers and tensor descriptors. Both become tiles of pointers with masks, in a form that stays affine."""

import functools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from .. import operators
from ..builder import Builder
from ..conversions import along, as_axis, as_choice, as_index, as_shape, as_tensor, as_tuple, broadcast, convert, fit
from ..errors import Mistake
from ..types import Shape, dtype, int1, int8, int32, int64, pointer_type
from ..values import BlockPointer, Descriptor, Tensor, Window, describe
from .builtin import METHODS, Builtin, builtin, method, method_of, unsupported
from .creation import iota


def scalars(b: Builder, values: Any, element: dtype, rank: int, what: str) -> tuple[Tensor, ...]:
    if len(as_tuple(values)) != rank:
        raise Mistake(f"{what} must have {rank} entries, one for each dimension, not {len(as_tuple(values))}")
    return tuple(as_index(b, value, element, f"each entry of {what}") for value in as_tuple(values))


def base_pointer(b: Builder, base: Any) -> Tensor:
    if not operators.is_pointer(base) or base.shape:
        raise Mistake(f"a scalar pointer is needed here, not {describe(base)}")
    return convert(b, base, pointer_type(int8)) if base.dtype.element_ty == int1 else as_tensor(b, base)


def positions(b: Builder, start: Tensor, axis: int, shape: Shape) -> Tensor:
    """start, start + 1, ... as int64, along one axis of a tile of this shape."""
    return along(b, operators.add(b, convert(b, iota(b, shape[axis]), int64), start), axis, len(shape))


def places_of(b: Builder, base: Tensor, indices: Sequence[Tensor], strides: Sequence[Tensor], shape: Shape) -> Tensor:
    steps = [operators.multiply(b, index, stride) for index, stride in zip(indices, strides, strict=True)]
    return broadcast(b, operators.offset(b, base, functools.reduce(functools.partial(operators.add, b), steps)), shape)


def all_of(b: Builder, conditions: Iterable[Tensor], shape: Shape) -> list[Tensor]:
    """The mask operand of a load or a store, or none if there are no conditions."""
    masks = [fit(b, condition, shape) for condition in conditions]
    return [functools.reduce(functools.partial(operators.logical, b, "and"), masks)] if masks else []


def within(b: Builder, index: Tensor, end: Any) -> Tensor:
    return operators.logical(b, "and", operators.compare(b, "ge", index, 0), operators.compare(b, "lt", index, end))


def _locate(b: Builder, window: Window, checked: Iterable[int]) -> tuple[Tensor, list[Tensor]]:
    shape = window.block_shape
    with b.lowering():
        indices = [positions(b, start, axis, shape) for axis, start in enumerate(window.offsets)]
        mask = all_of(b, (within(b, indices[axis], window.shape[axis]) for axis in checked), shape)
        return places_of(b, window.base, indices, window.strides, shape), mask


def checked_axes(window: Window, boundary_check: Any) -> list[int]:
    """As in Triton, a bare 0 names no axis."""
    return sorted({as_axis(axis, len(window.shape)) for axis in as_tuple(boundary_check or ())})


def _padding(option: Any, element: dtype) -> str:
    padding = as_choice(option, "padding_option", ("zero", "nan")) or "zero"
    if padding == "nan" and element.is_int():
        raise Mistake(f"{element} cannot be padded with NaN")
    return padding


def read(b: Builder, window: Window, checked: Iterable[int], padding: Any) -> Tensor:
    places, extras = _locate(b, window, checked)
    if _padding(padding, window.element) == "nan" and extras:
        extras.append(b.constant(math.nan, window.element))
    result = b.new_value(window.element, window.block_shape)
    b.emit("load", [places, *extras], [result])
    return result


def write(b: Builder, window: Window, checked: Iterable[int], value: Tensor, atomic: str | None = None) -> None:
    if value.shape not in ((), window.block_shape):
        raise Mistake(f"the value {value} does not have the block's shape, {list(window.block_shape)}")
    if window.base.dtype.is_const():
        raise Mistake("a tl.const pointer cannot be written through")
    places, mask = _locate(b, window, checked)
    operands = [places, convert(b, value, window.element), *mask]
    if atomic:
        b.emit("atomic", operands, [b.new_value(window.element, window.block_shape)], kind=atomic)
    else:
        b.emit("store", operands)


def _offsets(b: Builder, offsets: Any, rank: int) -> tuple[Tensor, ...]:
    if any(isinstance(each, Tensor) and each.dtype == int64 for each in as_tuple(offsets)):
        raise Mistake("the offsets of a block must be 32-bit: add .to(tl.int32), or move the base pointer")
    return scalars(b, offsets, int32, rank, "offsets")


@builtin
def make_block_ptr(b: Builder, base: Any, shape: Any, strides: Any, offsets: Any, block_shape: Any, order: Any) -> Any:
    block = as_shape(as_tuple(block_shape))
    rank = len(block)
    if sorted(as_axis(axis, rank) for axis in as_tuple(order)) != list(range(rank)):
        raise Mistake(f"order must list each of the block's {rank} axes once, not {order}")
    sizes, steps = scalars(b, shape, int64, rank, "shape"), scalars(b, strides, int64, rank, "strides")
    return BlockPointer(base_pointer(b, base), sizes, steps, _offsets(b, offsets, rank), block)


@method
@builtin
def advance(b: Builder, base: Any, offsets: Any) -> BlockPointer:
    if not isinstance(base, BlockPointer):
        raise Mistake(f"tl.advance takes a block pointer, not {describe(base)}")
    moves = zip(base.offsets, _offsets(b, offsets, len(base.offsets)), strict=True)
    return replace(base, offsets=tuple(operators.add(b, start, move) for start, move in moves))


@builtin
def make_tensor_descriptor(
    b: Builder, base: Any, shape: Any, strides: Any, block_shape: Any, padding_option: Any = "zero"
) -> Descriptor:
    block = as_shape(block_shape)
    rank = len(block)
    if not 1 <= rank <= 5:
        raise Mistake(f"a tensor descriptor has 1 to 5 dimensions, not {rank}")
    sizes, steps = scalars(b, shape, int32, rank, "shape"), scalars(b, strides, int64, rank, "strides")
    made = Descriptor(base_pointer(b, base), sizes, steps, (), block)
    if steps[-1].constant != 1:
        raise Mistake("the last stride of a tensor descriptor must be the constant 1")
    if (row_bytes := block[-1] * made.element.itemsize) < 16:
        raise Mistake(f"a row of a tensor descriptor's block must have at least 16 bytes, not {row_bytes}")
    return replace(made, padding=_padding(padding_option, made.element))


def _placed(b: Builder, desc: Any, offsets: Any) -> tuple[Descriptor, range]:
    """The descriptor's block at these offsets, and its axes, which are all checked."""
    if not isinstance(desc, Descriptor):
        raise Mistake(f"a tensor descriptor is needed here, not {describe(desc)}")
    return replace(desc, offsets=_offsets(b, offsets, len(desc.shape))), range(len(desc.shape))


@method_of(Descriptor, "load")
def load_tensor_descriptor(b: Builder, desc: Any, offsets: Any) -> Tensor:
    return read(b, *_placed(b, desc, offsets), desc.padding)


def _descriptor_write(name: str, atomic: str | None) -> Builtin:
    @method_of(Descriptor, name)
    def apply(b: Builder, desc: Any, offsets: Any, value: Any) -> None:
        write(b, *_placed(b, desc, offsets), as_tensor(b, value), atomic)

    return apply


store_tensor_descriptor = _descriptor_write("store", None)
for _kind in ("add", "min", "max", "and", "or", "xor"):
    _descriptor_write(f"atomic_{_kind}", _kind)
for _name in ("gather", "scatter"):
    METHODS[Descriptor, _name] = unsupported(f"tensor_descriptor.{_name}")
