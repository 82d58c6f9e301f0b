"""Time and peak memory of `cairn eval` on one operator, against another harness's command on the same task.

    against_harness.py TASKS OPERATOR -- COMMAND...

Memory is the rise of the machine's anonymous memory, shared memory and page tables, so it covers every process of
either harness. Run it on a machine that is otherwise idle.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

EXAMPLE = Path(__file__).resolve().parent.parent / "examples" / "submission"
CAIRN = Path(sys.executable).with_name("cairn")


def bytes_in_use() -> int:
    fields = dict(line.split()[:2] for line in Path("/proc/meminfo").read_text().splitlines())
    return 1024 * sum(int(fields[name]) for name in ("AnonPages:", "Shmem:", "PageTables:"))


def measure(command: list[str | Path]) -> tuple[float, int]:
    idle = peak = bytes_in_use()
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, bytes_in_use())
            time.sleep(0.01)
    if process.returncode != 0:
        sys.exit(f"{command[0]} exited with code {process.returncode}")
    return time.perf_counter() - start, peak - idle


def main() -> None:
    if len(sys.argv) < 5 or sys.argv[3] != "--":
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as out:
        evaluate = [CAIRN, "eval", EXAMPLE, "--tasks", sys.argv[1], "--operator", sys.argv[2], "--out", out]
        measure([*evaluate, "--size", "small"])  # Caches the build.
        our_seconds, our_bytes = measure(evaluate)
    their_seconds, their_bytes = measure(list(sys.argv[4:]))
    print(f"time {our_seconds:.1f} s against {their_seconds:.1f} s (measured): {our_seconds / their_seconds:.2f}")
    print(f"memory {our_bytes / 1e9:.2f} GB against {their_bytes / 1e9:.2f} GB: {our_bytes / their_bytes:.2f}")
    print("target at most 0.33 each")


main()
