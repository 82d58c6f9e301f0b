"""Names that Triton-Ascend may have, and the stand-in lacks."""

import sys
from collections.abc import Callable
from types import TracebackType
from typing import NoReturn

from cairn.triton import device
from cairn.triton.errors import NotSupported, lacking_import


def missing_attributes(module: str) -> Callable[[str], NoReturn]:
    """A module's `__getattr__`. Cairn knows the words, and ends the run as "not supported"."""

    def refuse(name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        raise AttributeError(f"not supported by Cairn: {module}.{name}")

    return refuse


def _report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Tells `cairn run` when a script has ended for want of such a name. torch_npu's hook knows only the words."""
    name = lacking_import(error)
    if "torch_npu" not in sys.modules:
        name = name or str(error).partition("not supported by Cairn: ")[2]
    if name:
        device.report_lack(NotSupported(name))
    _previous_hook(kind, error, trace)


_previous_hook, sys.excepthook = sys.excepthook, _report
