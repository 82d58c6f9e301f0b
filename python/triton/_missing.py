"""Names that Triton-Ascend may have, and the stand-in lacks."""

from collections.abc import Callable
from typing import NoReturn


def missing_attributes(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`. Cairn knows the words, and ends the run as "not supported"."""

    def refuse(name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        raise AttributeError(f"not supported by Cairn: {module}.{name}")

    return refuse
