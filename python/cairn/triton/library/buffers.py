"""`triton.extension.buffer.language`. A buffer is a name for a tile, which `bind_buffer` can replace."""

import enum
from typing import Any

from ..builder import Builder
from ..conversions import as_shape, as_tensor, as_type
from ..errors import Mistake, NotSupported
from ..values import Tensor, describe, have_one_type
from .builtin import METHODS, builtin, method_of
from .extension import extract_slice, insert_slice

AddressSpace = enum.Enum("AddressSpace", "UB L1 L0A L0B L0C")


class Buffer:
    def __init__(self, b: Builder, contents: Tensor, space: Any) -> None:
        self.dtype, self.shape, self.space = contents.dtype, contents.shape, space
        self._contents = contents
        self._region = b.current_region

    def __repr__(self) -> str:
        return f"buffer of {self.dtype}{list(self.shape)}"

    def read(self, b: Builder) -> Tensor:
        return self._contents

    def write(self, b: Builder, contents: Tensor) -> None:
        if b.current_region is not self._region:
            raise NotSupported("bind_buffer inside a loop or a branch that the buffer was made outside")
        self._contents = contents


class _View(Buffer):
    def __init__(self, b: Builder, whole: Buffer, part: tuple[Any, Any, Any]) -> None:
        self._whole, self._part = whole, part
        super().__init__(b, self.read(b), whole.space)

    def read(self, b: Builder) -> Tensor:
        return as_tensor(b, extract_slice.apply(b, self._whole.read(b), *self._part))

    def write(self, b: Builder, contents: Tensor) -> None:
        self._whole.write(b, insert_slice.apply(b, self._whole.read(b), contents, *self._part))


def _buffer(value: Any) -> Buffer:
    if not isinstance(value, Buffer):
        raise Mistake(f"a buffer is needed here, not {describe(value)}")
    return value


@builtin
def alloc(b: Builder, etype: Any, shape: Any, _address_space: Any = None, is_mem_unique: Any = False) -> Buffer:
    return Buffer(b, b.constant(0, as_type(etype), as_shape(shape)), _address_space)


@builtin
def to_buffer(b: Builder, tensor: Any, space: Any = None, bind_buffer: Any = None) -> Buffer:
    contents = as_tensor(b, tensor)
    if not contents.shape:
        raise Mistake("a scalar cannot become a buffer")
    if bind_buffer is None:
        return Buffer(b, contents, space)
    if not have_one_type(_buffer(bind_buffer).read(b), contents):
        raise Mistake(f"{contents} does not fit a {bind_buffer}")
    bind_buffer.write(b, contents)
    return _buffer(bind_buffer)


@method_of(Buffer, "to_tensor")
def to_tensor(b: Builder, memref: Any, writable: Any = True, target_shape: Any = None) -> Tensor:
    contents = _buffer(memref).read(b)
    if target_shape is not None and as_shape(target_shape) != contents.shape:
        raise NotSupported("to_tensor with a change of layout")
    return contents


@method_of(Buffer, "subview")
def subview(b: Builder, src: Any, offsets: Any, sizes: Any, strides: Any) -> Buffer:
    return _View(b, _buffer(src), (offsets, sizes, strides))


for _name in ("to_tensor", "subview"):
    METHODS[_View, _name] = METHODS[Buffer, _name]
