"""All that differs between the `cuda` and `npu` targets inside a worker."""

import ctypes
import importlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import torch

# It profiles until it is left, and then gives the profiler's own file to the callback.
Profiler = Callable[[Callable[[bytes], object]], AbstractContextManager[None]]


@dataclass(frozen=True)
class Target:
    dispatch_key: str
    module: str  # Importing it gives PyTorch the device.
    profile: Profiler
    profiler_modules: tuple[str, ...]
    profile_shows_copies: bool
    warm_up_share_of_l2: float  # The size of the matrix whose square raises the clocks.
    reset_cache_policy: Callable[[], bool]  # False if some data may still outlast a flush.
    driver_facts: Callable[[int], dict[str, object]]


@contextmanager
def profile_cuda(deliver: Callable[[bytes], object]) -> Iterator[None]:
    with torch.autograd.profiler.profile(use_device="cuda", use_kineto=True) as profile:
        yield
    with tempfile.TemporaryDirectory() as folder:
        trace = os.path.join(folder, "trace.json")
        profile.export_chrome_trace(trace)
        deliver(Path(trace).read_bytes())


@contextmanager
def profile_npu(deliver: Callable[[bytes], object]) -> Iterator[None]:
    profiler = importlib.import_module("torch_npu.profiler")
    with tempfile.TemporaryDirectory() as folder:
        with profiler.profile(
            activities=[profiler.ProfilerActivity.CPU, profiler.ProfilerActivity.NPU],
            on_trace_ready=profiler.tensorboard_trace_handler(folder),
            experimental_config=profiler._ExperimentalConfig(profiler_level=profiler.ProfilerLevel.Level1),
        ):
            yield
        # This profiler prints its errors and raises none.
        tables = list(Path(folder).glob("*_ascend_pt/ASCEND_PROFILER_OUTPUT/kernel_details.csv"))
        if len(tables) != 1:
            raise RuntimeError("the profiler wrote no kernel_details.csv")
        deliver(tables[0].read_bytes())


def cuda_driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def reset_persisting_l2() -> bool:
    not_supported = 801  # Such a GPU has no persisting lines.
    return cuda_driver().cuCtxResetPersistingL2Cache() in (0, not_supported)


def cuda_facts(index: int) -> dict[str, object]:
    driver, device, version = cuda_driver(), ctypes.c_int(), ctypes.c_int()
    driver.cuDeviceGet(ctypes.byref(device), index)
    driver.cuDriverGetVersion(ctypes.byref(version))

    def attribute(number: int) -> int:
        value = ctypes.c_int()
        driver.cuDeviceGetAttribute(ctypes.byref(value), number, device)
        return value.value

    memory_khz, bus_bits = attribute(36), attribute(37)
    return {
        "rated_bytes_per_second": 2 * 1e3 * memory_khz * bus_bits / 8,
        "software": f"CUDA {torch.version.cuda}, driver for {version.value // 1000}.{version.value % 1000 // 10}",
    }


def npu_facts(index: int) -> dict[str, object]:
    return {"software": f"torch_npu {importlib.import_module('torch_npu').__version__}"}


TARGETS = {
    "cuda": Target(
        dispatch_key="CUDA",
        module="torch.cuda",
        profile=profile_cuda,
        profiler_modules=("torch.autograd.profiler", "torch._C._autograd"),
        profile_shows_copies=True,
        warm_up_share_of_l2=0.25,
        reset_cache_policy=reset_persisting_l2,
        driver_facts=cuda_facts,
    ),
    "npu": Target(
        dispatch_key="PrivateUse1",
        module="torch_npu",
        profile=profile_npu,
        profiler_modules=("torch_npu.profiler",),
        profile_shows_copies=False,
        warm_up_share_of_l2=1,
        reset_cache_policy=lambda: True,  # Its runtime has no such policy.
        driver_facts=npu_facts,
    ),
}


def load_backend(name: str) -> ModuleType:
    """torch.cuda or torch.npu. No device is opened."""
    module = importlib.import_module(TARGETS[name].module)
    if getattr(module, "__version__", "").endswith("+cairn"):
        raise RuntimeError(f"{module.__file__} is Cairn's stand-in. Use a shell in which `cairn env` has not run")
    backend: ModuleType = getattr(torch, name)
    return backend
