"""Builds the `npu` backend for the installed PyTorch, once, and keeps it in Cairn's cache.

It never imports torch, which takes seconds, and also runs as a script:

    _backend.py            build if need be, and print the library's path
    _backend.py --path     only print that path
    _backend.py --cmake    print PyTorch's version, folder, compiler flag and include folders as a CMake list
"""

import fcntl
import hashlib
import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
TOOLKIT = PACKAGE.parent.parent
SOURCE = PACKAGE / "csrc" / "backend.cpp"
OLDEST_TORCH = (2, 7)  # The first whose every build has the C++11 string ABI.
ABI_FLAG = "-D_GLIBCXX_USE_CXX11_ABI=1"


def torch_folder() -> Path:
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        raise ImportError(f"PyTorch is not installed for {sys.executable}")
    return Path(spec.origin).parent


def torch_version() -> str:
    match = re.search(r"__version__ = '((\d+)\.(\d+)[^']*)'", (torch_folder() / "version.py").read_text())
    if match is None or (int(match[2]), int(match[3])) < OLDEST_TORCH:
        raise ImportError("Cairn needs PyTorch {}.{} or later".format(*OLDEST_TORCH))
    return match[1]


def include_folders() -> list[Path]:
    own = torch_folder() / "include"
    # Conda keeps the headers, as it does the libraries, in its prefix.
    shared = (torch_folder() / "lib" / "libc10.so").resolve().parent.parent / "include"
    root = own if (own / "ATen").is_dir() else shared
    return [root, root / "torch" / "csrc" / "api" / "include"]


def cache_folder() -> Path:
    """The same folder as the C++ side's cache_root()."""
    if chosen := os.environ.get("CAIRN_CACHE"):
        return Path(chosen).resolve()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "cairn"


def library_path() -> Path:
    identity = hashlib.sha256(os.fsencode(f"{torch_folder().resolve()}\n{TOOLKIT}"))
    for file in [torch_folder() / "version.py", SOURCE, TOOLKIT / "include" / "cairn" / "device.h"]:
        identity.update(file.read_bytes())
    return cache_folder() / "backends" / f"npu-{torch_version()}-{identity.hexdigest()[:16]}.so"


def build() -> Path:
    """The backend library. Raises ImportError if it cannot be built."""
    library = library_path()
    if library.exists():
        return library

    library.parent.mkdir(parents=True, exist_ok=True)
    with library.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not library.exists():
            print(f"Compiling the npu device for PyTorch {torch_version()}. This happens once.", file=sys.stderr)
            partial = library.with_suffix(".partial")
            command = [str(TOOLKIT / "bin" / "bisheng"), "-shared", "-w", ABI_FLAG, str(SOURCE), "-o", str(partial)]
            command += [f"-isystem{folder}" for folder in include_folders()]
            command += [f"-L{torch_folder() / 'lib'}", "-ltorch_cpu", "-lc10"]
            done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
            if done.returncode != 0:
                raise ImportError(f"the npu device does not compile with PyTorch {torch_version()}:\n{done.stderr}")
            partial.replace(library)
    return library


if __name__ == "__main__":
    try:
        if sys.argv[1:] == ["--cmake"]:
            print(torch_version().partition("+")[0], torch_folder(), ABI_FLAG, *include_folders(), sep=";")
        else:
            print(library_path() if sys.argv[1:] == ["--path"] else build())
    except (ImportError, OSError) as error:
        sys.exit(str(error))
