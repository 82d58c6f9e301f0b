"""A test double of the vendor's toolkit, and a submission that needs it."""

import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from conftest import HERE

TOOLKIT = Path(find_spec("cairn").origin).parent / "toolkit"

# As an aclnn project's: it calls the toolkit's own compiler, and leaves an installer beside the wheel.
BUILD = """set -e
mkdir dist
bisheng > dist/cann_bench_ops.run
python -m zipfile -c dist/cann_bench-1.0-py3-none-any.whl cann_bench.py
"""
COMPILER = """#!/bin/sh
cat <<'END'
#!/bin/sh
vendor="${2#--install-path=}/vendors/custom_ops"
[ "$1" = --quiet ] && mkdir -p "$vendor" && echo 2 > "$vendor/factor"
END
"""


def install_double(vendor):
    """Gives the variables that its set_env.sh would set."""
    package = shutil.copytree(HERE / "npu_double", vendor / "python") / "torch_npu"
    stand_in = TOOLKIT / "python" / "torch_npu"
    backend = subprocess.run([sys.executable, stand_in / "_backend.py"], capture_output=True, text=True, check=True)
    shutil.copy(backend.stdout.strip(), package / "backend.so")
    (package / "emulated").symlink_to(stand_in)
    (vendor / "bin").mkdir()
    (vendor / "bin" / "bisheng").write_text(COMPILER)
    (vendor / "bin" / "bisheng").chmod(0o755)
    return {"ASCEND_HOME_PATH": str(vendor), "PYTHONPATH": str(vendor / "python")}


def write_submission(submission):
    submission.mkdir()
    shutil.copy(HERE / "npu_behaviours.py", submission / "cann_bench.py")
    (submission / "build.sh").write_text(BUILD)
    return submission
