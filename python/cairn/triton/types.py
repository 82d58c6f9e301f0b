"""Triton's types, under its names, and how they combine."""

import enum
import math
from collections.abc import Sequence

from .errors import Mistake

# Name: the tile IR's name, bits, and for a float its mantissa's bits and exponent's bias.
_ELEMENTS = {
    "void": ("", 0, 0, 0),
    "int1": ("i1", 1, 0, 0),
    **{f"int{bits}": (f"i{bits}", bits, 0, 0) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": (f"u{bits}", bits, 0, 0) for bits in (8, 16, 32, 64)},
    "fp8e4nv": ("f8e4m3", 8, 3, 7),
    "fp8e4b8": ("f8e4m3", 8, 3, 8),
    "fp8e4b15": ("f8e4m3", 8, 3, 15),
    "fp8e5": ("f8e5m2", 8, 2, 15),
    "fp8e5b16": ("f8e5m2", 8, 2, 16),
    "fp16": ("f16", 16, 10, 15),
    "bf16": ("bf16", 16, 7, 127),
    "fp32": ("f32", 32, 23, 127),
    "fp64": ("f64", 64, 52, 1023),
}

Shape = tuple[int, ...]


class dtype:
    """Beside the methods here, each element has its own test, such as `is_fp16()`."""

    class SIGNEDNESS(enum.Enum):
        SIGNED = 0
        UNSIGNED = 1

    class KIND(enum.Enum):
        BOOLEAN = 0
        INTEGRAL = 1
        FLOATING = 2

    def __init__(self, name: str) -> None:
        if name not in _ELEMENTS:
            raise ValueError(f"there is no dtype {name!r}")
        self.name = name
        self.ir, self.primitive_bitwidth, self.fp_mantissa_width, self.exponent_bias = _ELEMENTS[name]
        self.itemsize = self.primitive_bitwidth // 8
        self.int_bitwidth = self.primitive_bitwidth
        self.int_signedness = dtype.SIGNEDNESS.SIGNED if self.is_int_signed() else dtype.SIGNEDNESS.UNSIGNED

    def __eq__(self, other: object) -> bool:
        other = getattr(other, "value", other)  # A constexpr.
        return isinstance(other, dtype) and self.name == other.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return "triton.language." + self.name.replace("fp", "float").replace("bf", "bfloat")

    @property
    def scalar(self) -> "dtype":
        return self

    @staticmethod
    def is_dtype(name: object) -> bool:
        return name in _ELEMENTS

    def is_floating(self) -> bool:
        return self.name.startswith(("fp", "bf"))

    def is_fp8(self) -> bool:
        return self.name.startswith("fp8")

    def is_standard_floating(self) -> bool:
        return self.is_floating() and not self.is_fp8()

    def is_int(self) -> bool:
        return self.name.startswith(("int", "uint"))

    def is_bool(self) -> bool:
        return self.name == "int1"

    def is_int_signed(self) -> bool:
        return self.name.startswith("int") and not self.is_bool()

    def is_int_unsigned(self) -> bool:
        return self.name.startswith("uint") or self.is_bool()

    def is_block(self) -> bool:
        return isinstance(self, block_type)

    def is_ptr(self) -> bool:
        return isinstance(self, pointer_type)

    def is_const(self) -> bool:
        return isinstance(self, pointer_type) and self.const

    def kind(self) -> "dtype.KIND":
        return dtype.KIND.BOOLEAN if self.is_bool() else dtype.KIND.INTEGRAL if self.is_int() else dtype.KIND.FLOATING

    def get_int_min_value(self) -> int:
        return -(1 << self.int_bitwidth - 1) if self.is_int_signed() else 0

    def get_int_max_value(self) -> int:
        return self.get_int_min_value() + (1 << self.int_bitwidth) - 1


for _name in _ELEMENTS:
    setattr(dtype, f"is_{_name}", lambda self, name=_name: self.name == name)


class pointer_type(dtype):
    def __init__(self, element_ty: dtype, address_space: int = 1, const: bool = False) -> None:
        if not isinstance(element_ty, dtype):
            raise TypeError(f"a pointer needs a dtype, not {element_ty!r}")
        self.element_ty = element_ty
        self.address_space = address_space
        self.const = const
        self.name = f"{'const_' if const else ''}pointer<{element_ty}>"
        self.ir = "*" + element_ty.ir

    def __repr__(self) -> str:
        return self.name


class block_type(dtype):
    def __init__(self, element_ty: dtype, shape: Sequence[int]) -> None:
        self.element_ty = element_ty
        self.shape = tuple(shape)
        self.numel = math.prod(self.shape)
        self.name = f"<{list(self.shape)}, {element_ty}>"
        self.ir = ""

    def __repr__(self) -> str:
        return self.name

    @property
    def scalar(self) -> dtype:
        return self.element_ty

    def get_block_shapes(self) -> Shape:
        return self.shape


void, int1 = dtype("void"), dtype("int1")
int8, int16, int32, int64 = (dtype(f"int{bits}") for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (dtype(f"uint{bits}") for bits in (8, 16, 32, 64))
float16, bfloat16, float32, float64 = map(dtype, ("fp16", "bf16", "fp32", "fp64"))
float8e4nv, float8e4b8, float8e4b15 = map(dtype, ("fp8e4nv", "fp8e4b8", "fp8e4b15"))
float8e5, float8e5b16 = map(dtype, ("fp8e5", "fp8e5b16"))

_SMALLEST_FLOAT32 = 2.0**-126
_LARGEST_FLOAT32 = (2 - 2.0**-23) * 2.0**127


def get_int_dtype(bitwidth: int, signed: bool) -> dtype:
    return dtype(f"{'' if signed or bitwidth == 1 else 'u'}int{bitwidth}")


def holds(integers: dtype, value: float) -> bool:
    return integers.get_int_min_value() <= value <= integers.get_int_max_value()


def literal_type(value: float) -> dtype:
    """The type that a number has by itself."""
    if isinstance(value, bool):
        return int1
    if isinstance(value, float):
        is_narrow = value == 0 or not math.isfinite(value) or _SMALLEST_FLOAT32 <= abs(value) <= _LARGEST_FLOAT32
        return float32 if is_narrow else float64
    for candidate in (int32, uint32, int64, uint64):
        if holds(candidate, value):
            return candidate
    raise Mistake(f"the integer {value} does not fit in 64 bits")


def promote_integers(a: dtype, b: dtype) -> dtype:
    """The wider one, or of equal widths the unsigned one."""
    return max(a, b, key=lambda each: (each.int_bitwidth, each.is_int_unsigned()))


def promote(a: dtype, b: dtype, a_is_literal: bool, b_is_literal: bool, divides: bool) -> dtype:
    """The type in which an operator works. A literal yields to a tensor of its own kind or a higher one."""
    if a_is_literal != b_is_literal:
        literal, other = (a, b) if a_is_literal else (b, a)
        if literal.kind().value <= other.kind().value:
            a = b = other
    if a.is_int() and b.is_int():
        if divides and a.int_signedness != b.int_signedness:
            raise Mistake(f"/, // and % cannot mix the signs of {a} and {b}: cast one of them")
        return promote_integers(a, b)
    if float64 in (a, b):
        return float64
    if float32 in (a, b) or (divides and not (a.is_fp8() and b.is_fp8())):
        return float32
    if a == b:
        return a
    return float32 if bfloat16 in (a, b) and float16 not in (a, b) else float16
