"""Runs clang-tidy on the tracked sources, or on those whose path has one of the arguments in it.

Each gets the flags of the build, or else those that a user's build would give it.
"""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=ROOT).stdout


def user_flags() -> list[str]:
    torch = output_of(sys.executable, "python/torch_npu/_backend.py", "--cmake").strip().split(";")[3:]
    system = [*torch, sysconfig.get_path("include"), ROOT / "sdk/include", ROOT / "sdk/torch_npu/include"]
    return ["-xc++", "-std=c++20", *(f"-isystem{folder}" for folder in system), f"-I{ROOT}/examples/submission/csrc"]


def tidy(source: Path, built: set[Path], flags: list[str]) -> str:
    """The complaints about one file."""
    with tempfile.NamedTemporaryFile("w", dir=source.parent, prefix=".tidy-", suffix=source.name) as plain:
        if source in built:
            command = [*TIDY, "-p", str(ROOT / "build"), str(source)]
        else:
            # A launch is checked as the plain call that it stands for.
            pieces = source.read_text().split("<<<")
            plain.write(pieces[0] + "".join(piece.partition(">>>")[2] for piece in pieces[1:]))
            plain.flush()
            builtins = ["-include", "cairn/builtins.h"] if len(pieces) > 1 or source.suffix == ".asc" else []
            command = [*TIDY, plain.name, "--", *flags, *builtins]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if done.returncode == 0 else f"{source}:\n{done.stdout}{done.stderr}"


def main() -> int:
    built = {Path(entry["file"]) for entry in json.loads((ROOT / "build/compile_commands.json").read_text())}
    sources = [ROOT / name for name in output_of("git", "ls-files", "*.cpp", "*.asc").splitlines()]
    chosen = [source for source in sources if len(sys.argv) == 1 or any(part in str(source) for part in sys.argv[1:])]
    flags = user_flags()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        complaints = list(filter(None, pool.map(lambda source: tidy(source, built, flags), chosen)))
    print(*complaints, f"clang-tidy: {len(chosen)} files, {len(complaints)} with findings", sep="\n")
    return 1 if complaints else 0


if __name__ == "__main__":
    sys.exit(main())
