"""The emulator's calls for the tile IR (sdk/include/cairn/tile.h). Nothing is loaded until a kernel needs it."""

import ctypes
import functools
import json
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from .errors import Finding, NotSupported, Place


class _Kernel(ctypes.Structure):
    _fields_ = (("handle", ctypes.c_uint64), ("ub_bytes", ctypes.c_uint64), ("refusal", ctypes.c_char_p))


class _Launch(ctypes.Structure):
    _fields_ = (
        ("handle", ctypes.c_uint64),
        ("grid", ctypes.c_int64 * 3),
        ("arguments", ctypes.POINTER(ctypes.c_uint64)),
        ("file", ctypes.c_char_p),
        ("line", ctypes.c_uint32),
        ("allows_any_grid", ctypes.c_uint32),
        ("is_trial", ctypes.c_uint32),
    )


class Loaded(NamedTuple):
    handle: int
    ub_bytes: int
    refusal: str


@functools.cache
def _torch_npu() -> Any:
    import torch_npu  # Not at the top: PyTorch imports triton while it is itself loading.

    return torch_npu


def _call(name: str, *arguments: object) -> None:
    _torch_npu()._acl.call(name, *arguments)


def npu() -> Any:
    """`torch.npu`."""
    return _torch_npu().npu


def chip_name() -> str:
    return str(npu().get_device_name())


@functools.cache
def core_counts() -> tuple[int, int]:
    """Cube cores and vector cores."""
    properties = npu().get_device_properties()
    return properties.cube_core_num, properties.vector_core_num


def load(text: str) -> Loaded:
    kernel = _Kernel()
    try:
        _call("cairnTileLoad", text.encode(), ctypes.byref(kernel))
    except RuntimeError as error:
        raise SystemError(f"Cairn failed: it compiled a kernel to IR that it cannot read: {error}") from None
    return Loaded(kernel.handle, kernel.ub_bytes, (kernel.refusal or b"").decode(errors="replace"))


def launch(handle: int, grid: tuple[int, ...], words: Sequence[int], place: Place, is_trial: bool) -> float:
    """Gives the modelled microseconds. Raises RuntimeError if the launch is refused, or if a trial has an error."""
    allows_any_grid = os.environ.get("TRITON_ALL_BLOCKS_PARALLEL", "").lower() in ("1", "true")
    arguments = (ctypes.c_uint64 * len(words))(*words)
    request = _Launch(handle, grid, arguments, os.fsencode(place.file), place.line, allows_any_grid, is_trial)
    time_us = ctypes.c_double()
    _call("cairnTileLaunch", ctypes.byref(request), ctypes.byref(time_us))
    return time_us.value


def _report(place: Place | None, **event: object) -> None:
    text = json.dumps(
        {**event, "file": place.file if place else "", "line": place.line if place else 0}, ensure_ascii=False
    )
    _call("cairnTileReport", text.encode(errors="replace"))


def report_finding(finding: Finding, kernel: str) -> None:
    kind, severity, place, message, fix = finding
    details = {"message": message, "fix": fix, "kernel": kernel, "core": -1, "count": 1, "rule": "", "notes": []}
    _report(place, event="finding", kind=kind, severity=severity, on_cube_core=False, **details)


def report_lack(lack: NotSupported) -> None:
    _report(lack.place, event="unsupported", name=lack.name)
