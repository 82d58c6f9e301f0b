"""Printing, assertions, and hints to the chip's compiler."""

from typing import Any

from .. import operators
from ..builder import Builder, quoted
from ..conversions import as_integer, as_tensor, as_tuple
from ..errors import FailedAssertion, Mistake
from ..values import Tensor, describe
from .builtin import Builtin, builtin


@builtin
def static_print(
    b: Builder, *values: Any, sep: str = " ", end: str = "\n", file: Any = None, flush: Any = False
) -> None:
    print(*values, sep=sep, end=end, file=file, flush=flush)


@builtin
def static_assert(b: Builder, cond: Any, msg: Any = "") -> None:
    if isinstance(cond, Tensor):
        raise Mistake("the condition of tl.static_assert must be known at compile time")
    if not cond:
        raise FailedAssertion(f"static assertion failed: {msg}" if msg else "static assertion failed")


@builtin
def device_print(b: Builder, prefix: Any, *args: Any, hex: Any = False) -> None:
    if not isinstance(prefix, str) or not prefix.isascii():
        raise Mistake(f"printing in a kernel starts with an ASCII string, not {describe(prefix)}")
    b.emit("print", [as_tensor(b, value) for value in args], text=quoted(prefix), hex=1 if hex else None)


@builtin
def device_assert(b: Builder, cond: Any, msg: Any = "", mask: Any = None) -> None:
    """As on the device, it is compiled only with debug=True or TRITON_DEBUG=1."""
    if b.options.debug:
        holds = operators.truth(b, cond)
        if mask is not None:
            holds = operators.logical(b, "or", holds, operators.invert(b, operators.truth(b, mask)))
        b.emit("assert", [holds], text=quoted(str(msg)))


@builtin
def debug_barrier(b: Builder) -> None:
    b.emit("barrier")


@builtin
def assume(b: Builder, cond: Any) -> None:
    as_tensor(b, cond)


def _promise(name: str) -> Builtin:
    def promise(b: Builder, input: Any, values: Any) -> Any:
        sizes = [as_integer(value, f"each value of tl.{name}") for value in as_tuple(values)]
        if len(sizes) != max(1, len(as_tensor(b, input).shape)):
            raise Mistake(f"tl.{name} needs one value for each dimension of {describe(input)}")
        return input

    return Builtin(promise, name)


multiple_of, max_contiguous, max_constancy = map(_promise, ("multiple_of", "max_contiguous", "max_constancy"))
