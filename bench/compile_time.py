"""The processor time to compile a small vector kernel, against that of an earlier installation of Cairn.

compile_time.py OTHER/.venv/bin/cairn
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A kernel alone, and one with its host program.
SOURCES = ["bench/mutation_kernels/ping_pong.asc", "examples/add.asc"]
TARGET_RATIO = 1.2
ROUNDS = 15


def compiler_of(cairn: Path) -> Path:
    script = 'eval "$("$0" env)"; command -v bisheng'
    return Path(subprocess.check_output(["bash", "-ec", script, cairn], text=True).strip())


def seconds_used() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_compilation(compiler: Path, source: Path) -> float:
    """With an empty cache."""
    with tempfile.TemporaryDirectory() as cache:
        start = seconds_used()
        command = [compiler, "-c", source, "-o", Path(cache, "kernel.o")]
        subprocess.run(command, check=True, env={**os.environ, "CAIRN_CACHE": cache})
        return seconds_used() - start


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compilers = [compiler_of(Path(sys.executable).with_name("cairn")), compiler_of(Path(sys.argv[1]))]
    for source in SOURCES:
        rounds = [[time_compilation(compiler, ROOT / source) for compiler in compilers] for _ in range(ROUNDS)]
        now, before = (statistics.median(times) for times in zip(*rounds, strict=True))
        print(
            f"{source}: {now * 1000:.0f} ms, before {before * 1000:.0f} ms (measured): {now / before:.2f}x, "
            f"target at most {TARGET_RATIO}x"
        )


main()
