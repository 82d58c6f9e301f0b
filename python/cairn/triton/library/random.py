"""Triton's random numbers: Philox 4x32 and 4x64 (Salmon and others, "Parallel random numbers", 2011)."""

import math
from typing import Any

from .. import operators
from ..builder import Builder
from ..conversions import as_integer, as_tensor, bitcast, convert, elementwise
from ..errors import Mistake
from ..types import float32, get_int_dtype, uint32, uint64
from ..values import Tensor
from .arithmetic import floating, maximum
from .builtin import builtin

ROUNDS = 10

# By width: the two multipliers, and the two steps of the key.
_CONSTANTS = {
    32: (0xD2511F53, 0xCD9E8D57, 0x9E3779B9, 0xBB67AE85),
    64: (0xD2E7470EE14C6C93, 0xCA5A826395121157, 0x9E3779B97F4A7C15, 0xBB67AE8584CAA73B),
}
# The largest float32 that keeps every product with a non-negative integer of that width below 1.
_UNIT = {32: 2.0**-31 * (1 - 2.0**-24), 64: 1.0842020432385337e-19}


def _word(b: Builder, value: Any) -> Tensor:
    x = as_tensor(b, value)
    if not x.dtype.is_int() or x.dtype.int_bitwidth not in _CONSTANTS:
        raise Mistake(f"random numbers are made from integers of 32 or 64 bits, not {x.dtype}")
    return bitcast(b, x, get_int_dtype(x.dtype.int_bitwidth, signed=False))


def _halves(b: Builder, x: Tensor) -> tuple[Tensor, Tensor]:
    """The low and the high 32 bits."""
    high = operators.bitwise(b, "shr", x, 32) if x.dtype.int_bitwidth > 32 else b.constant(0, uint32)
    return convert(b, x, uint32), convert(b, high, uint32)


@builtin
def philox_impl(b: Builder, c0: Any, c1: Any, c2: Any, c3: Any, k0: Any, k1: Any, n_rounds: Any = ROUNDS) -> Any:
    counter = [_word(b, each) for each in (c0, c1, c2, c3)]
    word = counter[0].dtype
    if any(each.dtype != word for each in counter):
        raise Mistake("the four counters of Philox must have one width")
    key = [convert(b, as_tensor(b, each), word) for each in (k0, k1)]
    first, second, *steps = (b.constant(value, word) for value in _CONSTANTS[word.int_bitwidth])

    def half_round(multiplier: Tensor, x: Tensor, other: Tensor, key_word: Tensor) -> list[Tensor]:
        mixed = elementwise(b, "xor", elementwise(b, "mulhi", x, multiplier), other)
        return [elementwise(b, "xor", mixed, key_word), elementwise(b, "mul", x, multiplier)]

    with b.lowering():
        for _ in range(as_integer(n_rounds, "n_rounds")):
            counter = half_round(second, counter[2], counter[1], key[0]) + half_round(
                first, counter[0], counter[3], key[1]
            )
            key = [elementwise(b, "add", each, step) for each, step in zip(key, steps, strict=True)]
    return tuple(counter)


@builtin
def philox(b: Builder, seed: Any, c0: Any, c1: Any, c2: Any, c3: Any, n_rounds: Any = ROUNDS) -> Any:
    if not as_tensor(b, seed).dtype.is_int():
        raise Mistake(f"a seed must be an integer, not {as_tensor(b, seed).dtype}")
    with b.lowering():
        wide = convert(b, as_tensor(b, seed), uint64)
        key = _halves(b, wide) if _word(b, c0).dtype == uint32 else (wide, b.constant(0, uint64))
    return philox_impl.apply(b, c0, c1, c2, c3, *key, n_rounds)


@builtin
def randint4x(b: Builder, seed: Any, offset: Any, n_rounds: Any = ROUNDS) -> Any:
    if as_tensor(b, offset).dtype.is_ptr():
        raise Mistake("the offset of a random number cannot be a pointer")
    with b.lowering():
        low, high = _halves(b, as_tensor(b, offset))
    zero = b.constant(0, uint32, low.shape)
    return philox.apply(b, seed, low, high, zero, zero, n_rounds)


@builtin
def randint(b: Builder, seed: Any, offset: Any, n_rounds: Any = ROUNDS) -> Any:
    return randint4x.apply(b, seed, offset, n_rounds)[0]


@builtin
def uint_to_uniform_float(b: Builder, x: Any) -> Tensor:
    """In [0, 1)."""
    bits = _word(b, x).dtype.int_bitwidth
    with b.lowering():
        signed = bitcast(b, as_tensor(b, x), get_int_dtype(bits, signed=True))
        folded = elementwise(b, "max", signed, elementwise(b, "not", signed))
        return operators.multiply(b, convert(b, folded, float32), _UNIT[bits])


@builtin
def rand(b: Builder, seed: Any, offset: Any, n_rounds: Any = ROUNDS) -> Any:
    return uint_to_uniform_float.apply(b, randint.apply(b, seed, offset, n_rounds))


@builtin
def rand4x(b: Builder, seed: Any, offsets: Any, n_rounds: Any = ROUNDS) -> Any:
    return tuple(uint_to_uniform_float.apply(b, each) for each in randint4x.apply(b, seed, offsets, n_rounds))


@builtin
def pair_uniform_to_normal(b: Builder, u1: Any, u2: Any) -> Any:
    """The Box-Muller transform."""
    logarithm = elementwise(b, "log", maximum.apply(b, 1e-7, u1))
    radius = elementwise(b, "sqrt", operators.multiply(b, -2.0, logarithm))
    angle = operators.multiply(b, math.tau, floating(b, u2, "pair_uniform_to_normal"))
    return tuple(operators.multiply(b, radius, elementwise(b, name, angle)) for name in ("cos", "sin"))


@builtin
def randn4x(b: Builder, seed: Any, offset: Any, n_rounds: Any = ROUNDS) -> Any:
    uniform = rand4x.apply(b, seed, offset, n_rounds)
    return pair_uniform_to_normal.apply(b, *uniform[:2]) + pair_uniform_to_normal.apply(b, *uniform[2:])


@builtin
def randn(b: Builder, seed: Any, offset: Any, n_rounds: Any = ROUNDS) -> Any:
    return randn4x.apply(b, seed, offset, n_rounds)[0]
