"""Triton on the emulator, checks on, against upstream Triton's interpreter on the same kernels and cores.

triton_speed.py FOLDER    FOLDER holds upstream's `triton` package
"""

import json
import os
import subprocess
import sys
from pathlib import Path

KERNELS = Path(__file__).resolve().with_name("triton_kernels.py")
CAIRN = Path(sys.executable).with_name("cairn")
TARGET_RATIO = 30


def seconds_by_kernel(command: list[str | Path], **variables: str) -> dict[str, float]:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)
    seconds: dict[str, float] = json.loads(next(line for line in done.stdout.splitlines() if line.startswith("{")))
    return seconds


def main() -> None:
    stock = seconds_by_kernel([sys.executable, KERNELS, "cpu"], TRITON_INTERPRET="1", PYTHONPATH=sys.argv[1])
    emulated = seconds_by_kernel([CAIRN, "run", KERNELS, "--", "npu"])
    for name, seconds in emulated.items():
        print(
            f"{name}: emulator {seconds * 1e3:.1f} ms, interpreter {stock[name] * 1e3:.0f} ms (measured): "
            f"{stock[name] / seconds:.0f}x, target at least {TARGET_RATIO}x"
        )


main()
