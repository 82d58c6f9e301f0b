"""How a function of the library is declared."""

import inspect
from collections.abc import Callable
from typing import Any, NoReturn

from ..builder import Builder
from ..errors import Mistake, NotSupported
from ..values import BlockPointer, Tensor

Implementation = Callable[..., Any]


class Builtin:
    def __init__(self, implementation: Implementation, name: str = "") -> None:
        self.implementation = implementation
        self.__name__ = name or implementation.__name__.rstrip("_")
        self.__doc__ = implementation.__doc__

    def __repr__(self) -> str:
        return f"<Triton function {self.__name__}>"

    def __call__(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise ValueError(f"{self.__name__} can be called only inside a @triton.jit function")

    def apply(self, b: Builder, /, *arguments: Any, **keywords: Any) -> Any:
        try:
            return self.implementation(b, *arguments, **keywords)
        except TypeError:
            try:
                inspect.signature(self.implementation).bind(b, *arguments, **keywords)
            except TypeError as error:
                raise Mistake(f"{self.__name__}(): {error}") from None
            raise


METHODS: dict[tuple[type, str], Builtin] = {}


def builtin(implementation: Implementation) -> Builtin:
    return Builtin(implementation)


def method(function: Builtin) -> Builtin:
    """Also offers it as a method of its first argument."""
    METHODS[Tensor, function.__name__] = METHODS[BlockPointer, function.__name__] = function
    return function


def method_of(owner: type, name: str) -> Callable[[Implementation], Builtin]:
    def declare(implementation: Implementation) -> Builtin:
        return METHODS.setdefault((owner, name), Builtin(implementation, name))

    return declare


def unsupported(name: str) -> Builtin:
    """A function of Triton-Ascend that Cairn lacks. It can be imported, and ends the kernel that calls it."""

    def refuse(*arguments: Any, **keywords: Any) -> NoReturn:
        raise NotSupported(name)

    return Builtin(refuse, name.rpartition(".")[2])
