"""An emulated half matmul, checks on, against torch.matmul in float32 on the same cores. Run it by `cairn run`."""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import torch

HERE = Path(__file__).resolve().parent
SIZE = 2048
TARGET_RATIO = 4


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["bisheng", "-shared", f"{HERE}/emulated_matmul.asc", "-o", f"{folder}/matmul.so"], check=True)
        kernel = ctypes.CDLL(f"{folder}/matmul.so").multiply
    kernel.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int32]

    halves = [(torch.rand(SIZE, SIZE) * 2 - 1).half() for _ in range(2)]
    a, b = (matrix.float() for matrix in halves)
    c = torch.empty(SIZE, SIZE)
    on_device = [matrix.to("npu") for matrix in (*halves, c.half())]
    pointers = [matrix.data_ptr() for matrix in on_device]
    # The two take turns, so that a change in the machine's load reaches both.
    samples = [
        (seconds(lambda: kernel(*pointers, SIZE)), seconds(lambda: torch.matmul(a, b, out=c))) for _ in range(11)
    ]
    emulated, native = (statistics.median(column) for column in zip(*samples, strict=True))
    torch.testing.assert_close(on_device[2].cpu().float(), c, rtol=1e-3, atol=1e-3)
    print(
        f"emulated matmul {emulated * 1e3:.0f} ms, torch.matmul {native * 1e3:.0f} ms on {torch.get_num_threads()} "
        f"threads (measured): {emulated / native:.1f}x, target at most {TARGET_RATIO}x"
    )


main()
