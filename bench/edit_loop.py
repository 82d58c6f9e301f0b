"""From a one-line edit of a kernel to the verdict on its 20 small cases, against `python -c "import torch"`."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "submission"
CAIRN = Path(sys.executable).with_name("cairn")
TARGET_RATIO = 4


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        submission, out = Path(folder, "submission"), Path(folder, "report")
        shutil.copytree(EXAMPLE, submission)
        evaluate = [CAIRN, "eval", submission, "--operator", "Sigmoid", "--size", "small", "--out", out]
        seconds(*evaluate)
        kernel = submission / "csrc/ops/sigmoid/op_kernel/sigmoid_kernel.cpp"
        source = kernel.read_text()
        loops, imports = [], []
        for _ in range(7):
            # The same value in new digits, so that no cache has seen this source.
            kernel.write_text(source.replace("1.0f", f"1.0000000000{time.time_ns()}f", 1))
            loops.append(seconds(*evaluate))
            report = json.loads((out / "report.json").read_text())
            assert (report["build"]["method"], report["passed_cases"]) == ("replay", 20)
            imports.append(seconds(sys.executable, "-c", "import torch"))
    loop, imported = statistics.median(loops), statistics.median(imports)
    print(
        f"edit to verdict {loop:.2f} s, import torch {imported:.2f} s (measured): {loop / imported:.1f}x, "
        f"target at most {TARGET_RATIO}x"
    )


main()
