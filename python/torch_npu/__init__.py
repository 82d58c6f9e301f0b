"""Cairn's stand-in for torch_npu: importing it gives PyTorch an emulated `npu` device.

It is on the path only in Cairn's workers, under `cairn run`, and after `cairn env`.
"""

import ctypes
import json
import os
import sys
from types import TracebackType


def _autoload() -> None:
    """PyTorch's entry point for device plug-ins. The import does the work.

    It comes before `import torch`, which calls it while this module is still loading.
    """


import torch  # noqa: E402

from . import _backend, _unscored, npu  # noqa: E402

__version__ = torch.__version__.partition("+")[0] + "+cairn"


def __getattr__(name: str) -> object:
    if _unscored.has(name):
        return _unscored.get(name)
    if name.startswith("npu_"):
        raise AttributeError(f"torch_npu.{name} is built in: a submission must compute with its own kernels.")
    raise npu.missing_attribute(__name__, name)


def _report_unsupported(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    """Tells `cairn run` when a script has ended for want of something that Cairn lacks."""
    name = str(error).partition("not supported by Cairn: ")[2]
    if isinstance(error, ModuleNotFoundError) and str(error.name).startswith(f"{__name__}."):
        name = str(error.name)
    is_reported = getattr(error, "place", None)  # By the Triton front end, with its line.
    if name and not is_reported and (log := os.environ.get("CAIRN_EVENTS")):
        with open(log, "a", encoding="utf-8") as events:
            print(json.dumps({"event": "unsupported", "name": name, "file": "", "line": 0}), file=events)
    _previous_hook(kind, error, trace)


_previous_hook, sys.excepthook = sys.excepthook, _report_unsupported
torch.utils.rename_privateuse1_backend("npu")
ctypes.CDLL(str(_backend.build()))
# The vendor's libtorch_npu.so leads to PyTorch's libraries, so extensions may link nothing else.
ctypes.CDLL("libtorch_python.so", os.RTLD_GLOBAL | os.RTLD_NOLOAD)
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend(for_storage=True)
torch.utils.cmake_prefix_path = str(_backend.PACKAGE / "cmake")
_widened = _unscored.widen_references()
