"""The emulated Sigmoid on 16M float32, checks on, against torch.sigmoid on the same cores. Run it by `cairn run`."""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

HERE = Path(__file__).resolve().parent
EXAMPLE = HERE.parent / "examples" / "submission" / "csrc"
ELEMENTS = 16 << 20
TARGET_RATIO = 10


def median_seconds(call: Callable[[], object]) -> float:
    samples = []
    for _ in range(21):
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        sources = [f"{EXAMPLE}/ops/sigmoid/op_kernel/sigmoid_kernel.cpp", f"{HERE}/sigmoid_launcher.asc"]
        command = ["bisheng", "-shared", "-xasc", f"-I{EXAMPLE}", *sources, "-o", f"{folder}/sigmoid.so"]
        subprocess.run(command, check=True)
        kernel = ctypes.CDLL(f"{folder}/sigmoid.so").sigmoid
    kernel.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64]

    x = torch.rand(ELEMENTS) * 20 - 10
    y = torch.empty_like(x)
    device_x, device_y = x.to("npu"), y.to("npu")
    emulated = median_seconds(lambda: kernel(device_x.data_ptr(), device_y.data_ptr(), ELEMENTS))
    native = median_seconds(lambda: torch.sigmoid(x, out=y))
    torch.testing.assert_close(device_y.cpu(), y)
    print(
        f"emulated sigmoid {emulated * 1e3:.1f} ms, torch.sigmoid {native * 1e3:.1f} ms on {torch.get_num_threads()} "
        f"threads (measured): {emulated / native:.1f}x, target at most {TARGET_RATIO}x"
    )


main()
