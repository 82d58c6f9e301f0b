"""`torch.npu`. There is one device, and its launches end before they return, so streams need no ordering."""

import contextlib
import ctypes
import functools
import sys
from dataclasses import dataclass
from types import ModuleType, SimpleNamespace
from typing import NoReturn, TypeAlias

import torch

from . import _acl

Device: TypeAlias = torch.device | str | int | None

_HBM = 1
_CUBE_CORES = 102
_VECTOR_CORES = 201
_L2_BYTES = 302


def missing_attribute(module: str, name: str) -> AttributeError:
    if name.startswith("_"):
        return AttributeError(f"module {module!r} has no attribute {name!r}")
    return AttributeError(f"not supported by Cairn: {module}.{name}")


def __getattr__(name: str) -> NoReturn:
    raise missing_attribute(__name__, name)


def is_available() -> bool:
    return True


def is_initialized() -> bool:
    return True


def is_bf16_supported() -> bool:
    return True


def device_count() -> int:
    return 1


def current_device() -> int:
    return 0


def set_device(device: Device) -> None:
    index = device if device is None or isinstance(device, int) else torch.device(device).index
    if index is not None and index > 0:
        raise RuntimeError(f"there is no npu:{index}: Cairn emulates one device")


utils = SimpleNamespace(set_device=set_device)
# These steer only the vendor's built-in operators.
matmul = SimpleNamespace(allow_hf32=False)
conv = SimpleNamespace(allow_hf32=True)
config = SimpleNamespace(allow_internal_format=False)


def device(device: Device) -> contextlib.AbstractContextManager[None]:
    set_device(device)
    return contextlib.nullcontext()


def get_device_name(device: Device = None) -> str:
    return str(_acl.library.aclrtGetSocName().decode())


@dataclass(frozen=True)
class DeviceProperties:
    name: str
    total_memory: int
    cube_core_num: int
    vector_core_num: int
    L2_cache_size: int

    @property
    def multi_processor_count(self) -> int:
        return self.vector_core_num


def get_device_properties(device: Device = None) -> DeviceProperties:
    def attribute(number: int) -> int:
        value = ctypes.c_int64()
        _acl.call("aclrtGetDeviceInfo", 0, number, ctypes.byref(value))
        return value.value

    return DeviceProperties(
        get_device_name(), mem_get_info()[1], attribute(_CUBE_CORES), attribute(_VECTOR_CORES), attribute(_L2_BYTES)
    )


def get_device_limit(device: int) -> dict[str, int]:
    """The cores that a launch may use, which are always all."""
    set_device(device)
    properties = get_device_properties()
    return {"cube_core_num": properties.cube_core_num, "vector_core_num": properties.vector_core_num}


def get_stream_limit(stream: "Stream") -> dict[str, int]:
    return get_device_limit(0)


npu_config = sys.modules[f"{__name__}.npu_config"] = ModuleType(f"{__name__}.npu_config")
vars(npu_config).update(get_device_limit=get_device_limit, get_stream_limit=get_stream_limit, __getattr__=__getattr__)


def mem_get_info(device: Device = None) -> tuple[int, int]:
    """Free and total bytes."""
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    _acl.call("aclrtGetMemInfo", _HBM, ctypes.byref(free), ctypes.byref(total))
    return free.value, total.value


def memory_allocated(device: Device = None) -> int:
    free, total = mem_get_info()
    return total - free


memory_reserved = memory_allocated  # Freed tensors are never kept.


def empty_cache() -> None:
    """Freed tensors are never kept, so there is nothing to release."""


def set_compile_mode(jit_compile: bool = False) -> None:
    """It steers only the vendor's built-in operators, which do not run here."""


def synchronize(device: Device = None) -> None:
    """Raises RuntimeError if a kernel has faulted."""
    _acl.call("aclrtSynchronizeDevice")


def manual_seed(seed: int) -> None:
    """Random tensors are drawn on the CPU."""
    torch.default_generator.manual_seed(seed)


manual_seed_all = manual_seed


def _is_in_bad_fork() -> bool:
    return False


def get_amp_supported_dtype() -> list[torch.dtype]:
    return [torch.float16, torch.bfloat16]


class Event:
    """A point in the device's modelled time."""

    def __init__(self, enable_timing: bool = False, blocking: bool = False, interprocess: bool = False) -> None:
        self._handle = _acl.create("aclrtCreateEvent")

    def record(self, stream: "Stream | None" = None) -> None:
        _acl.call("aclrtRecordEvent", self._handle, stream or current_stream())

    def wait(self, stream: "Stream | None" = None) -> None:
        synchronize()

    def query(self) -> bool:
        return True

    def synchronize(self) -> None:
        synchronize()

    def elapsed_time(self, end: "Event") -> float:
        """Modelled milliseconds."""
        milliseconds = ctypes.c_float()
        _acl.call("aclrtEventElapsedTime", ctypes.byref(milliseconds), self._handle, end._handle)
        return milliseconds.value


class Stream:
    """Pass it, or its `npu_stream`, to a launcher loaded with ctypes."""

    def __init__(self, device: Device = None, priority: int = 0) -> None:
        self._as_parameter_ = _acl.create("aclrtCreateStream")
        self.npu_stream = self._as_parameter_.value
        self.device = torch.device("npu", 0)

    def query(self) -> bool:
        return True

    def synchronize(self) -> None:
        synchronize()

    def wait_stream(self, stream: "Stream") -> None:
        synchronize()

    def wait_event(self, event: Event) -> None:
        synchronize()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event


@functools.cache
def _only_stream() -> Stream:
    return Stream()


def current_stream(device: Device = None) -> Stream:
    return _only_stream()


default_stream = current_stream


def stream(stream: Stream | None) -> contextlib.AbstractContextManager[None]:
    return contextlib.nullcontext()
