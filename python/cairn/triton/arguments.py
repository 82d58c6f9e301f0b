"""A launch's arguments: which of them a kernel is specialised on, and the words that carry the rest."""

import functools
import inspect
import struct
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from . import types
from .errors import NotSupported
from .source import Source
from .types import dtype, pointer_type
from .values import Descriptor, Tensor, const, constexpr, plain, tuple_like

_DOUBLE = struct.Struct("<d")
_WORD = (1 << 64) - 1

# The names that PyTorch and annotations have for each type, beside Triton's own.
_ALIASES = {
    **dict.fromkeys(("bool", "u1", "i1", "uint1"), "int1"),
    **{f"i{bits}": f"int{bits}" for bits in (8, 16, 32, 64)},
    **{f"u{bits}": f"uint{bits}" for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"fp{bits}" for bits in (16, 32, 64)},
    "int": "int32",
    "half": "fp16",
    "float": "fp32",
    "double": "fp64",
    "bfloat16": "bf16",
    "float8_e4m3fn": "fp8e4nv",
    "float8_e4m3fnuz": "fp8e4b8",
    "float8_e5m2": "fp8e5",
    "float8_e5m2fnuz": "fp8e5b16",
}


@functools.cache
def _type_named(name: str) -> dtype | None:
    if name.startswith("*"):
        element = _type_named(name[1:])
        return element and pointer_type(element)
    name = name.rpartition(".")[2]
    name = _ALIASES.get(name, name)
    return dtype(name) if dtype.is_dtype(name) else None


@functools.cache
def _pointer_to(element: Any, is_const: bool) -> pointer_type:
    found = _type_named(str(element))
    if found is None:
        raise TypeError(f"a kernel cannot take a tensor of {element}")
    return pointer_type(found, const=is_const)


class MockTensor:
    """Stands for a tensor in `warmup`."""

    def __init__(self, dtype: Any, shape: Any = None) -> None:
        self.dtype = dtype
        self.shape = [1] if shape is None else shape

    @staticmethod
    def wrap_dtype(argument: Any) -> Any:
        is_torch_dtype = (type(argument).__module__, type(argument).__name__) == ("torch", "dtype")
        return MockTensor(argument) if is_torch_dtype else argument

    @staticmethod
    def data_ptr() -> int:
        return 0


class TensorWrapper:
    """A tensor's memory, as another type."""

    def __init__(self, base: Any, dtype: Any) -> None:
        self.base = base
        self.dtype = dtype

    def __getattr__(self, name: str) -> Any:
        return getattr(self.base, name)


@dataclass
class TensorDescriptor:
    """A descriptor made on the host."""

    base: Any
    shape: Sequence[int]
    strides: Sequence[int]
    block_shape: Sequence[int]
    padding: str = "zero"

    @staticmethod
    def from_tensor(tensor: Any, block_shape: Sequence[int], padding: str = "zero") -> "TensorDescriptor":
        return TensorDescriptor(tensor, tensor.shape, tensor.stride(), block_shape, padding)


class Parameter:
    def __init__(self, num: int, declared: inspect.Parameter, do_not_specialize: bool) -> None:
        self.num = num
        self.name = declared.name
        self.default = declared.default
        self.has_default = declared.default is not declared.empty
        self.do_not_specialize = do_not_specialize
        note = declared.annotation
        self.annotation = "" if note is declared.empty else note.__name__ if isinstance(note, type) else str(note)
        self.is_constexpr = "constexpr" in self.annotation
        self.is_const = note is const or self.annotation.endswith(".const")
        self.forced_type = note if isinstance(note, dtype) else _type_named(self.annotation)


def _constant_key(value: Any) -> Hashable:
    """1, 1.0 and True compile differently, and a NaN must equal itself."""
    if isinstance(value, tuple):
        return type(value), *map(_constant_key, value)
    return type(value), value if isinstance(value, Hashable) and not isinstance(value, float) else repr(value)


class Specialisation:
    """Sorts the arguments of one launch."""

    def __init__(self, parameters: Sequence[Parameter], values: dict[str, Any]) -> None:
        self.key: list[Hashable] = []
        self.words: list[int] = []
        self.models: dict[str, Any] = {}  # As `compile_kernel` takes them.
        self.host_tensor = ""  # The first parameter whose tensor is not on the device.
        for parameter in parameters:
            value = values[parameter.name]
            self.models[parameter.name] = (
                self._constant(value) if parameter.is_constexpr else self._sort(value, parameter)
            )

    def _constant(self, value: Any) -> Any:
        value = plain(value)
        self.key.append(_constant_key(value))
        return value

    def _word(self, element: dtype, value: Any) -> Tensor:
        self.key.append(element.name)
        if element.is_floating():
            self.words.append(int.from_bytes(_DOUBLE.pack(value), "little"))
        else:
            self.words.append(int(value) & _WORD)
        return Tensor("", element, ())

    def _pointer(self, tensor: Any, parameter: Parameter) -> Tensor:
        address = tensor.data_ptr()
        if address and not self.host_tensor and getattr(getattr(tensor, "device", None), "type", "npu") != "npu":
            self.host_tensor = parameter.name
        forced = parameter.forced_type
        return self._word(
            forced if forced and forced.is_ptr() else _pointer_to(tensor.dtype, parameter.is_const), address
        )

    def _sort(self, value: Any, parameter: Parameter) -> Any:
        if isinstance(value, (int, float)):
            if parameter.forced_type:
                return self._word(parameter.forced_type, value)
            if isinstance(value, (bool, float)):
                return self._word(types.int1 if isinstance(value, bool) else types.float32, value)
            if value == 1 and not parameter.do_not_specialize:
                return self._constant(1)
            if not -(1 << 63) <= value <= _WORD:
                raise OverflowError(f"the argument {parameter.name} does not fit in 64 bits: {value}")
            wide = types.int64 if value < 1 << 63 else types.uint64
            return self._word(types.int32 if -(1 << 31) <= value < 1 << 31 else wide, value)
        if hasattr(value, "data_ptr"):
            return self._pointer(value, parameter)
        if value is None or isinstance(value, (constexpr, Source)):
            return self._constant(value)
        if isinstance(value, tuple):
            self.key.append((type(value), len(value)))
            return tuple_like(value, [self._sort(item, parameter) for item in value])
        if isinstance(value, TensorDescriptor):
            return self._descriptor(value, parameter)
        raise TypeError(
            f"the argument {parameter.name} is a {type(value).__name__}, which a kernel takes only as a tl.constexpr"
        )

    def _descriptor(self, value: TensorDescriptor, parameter: Parameter) -> Descriptor:
        if not len(value.shape) == len(value.strides) == len(value.block_shape):
            raise ValueError(f"the shape, strides and block_shape of {parameter.name} must have one length")
        base = self._pointer(value.base, parameter)
        if base.dtype == pointer_type(types.int1):
            raise NotSupported("a TensorDescriptor of bools")
        shape = tuple(self._word(types.int32, size) for size in value.shape)
        strides = tuple(self._word(types.int64, stride) for stride in value.strides)
        return Descriptor(base, shape, strides, (), self._constant(value.block_shape), self._constant(value.padding))
