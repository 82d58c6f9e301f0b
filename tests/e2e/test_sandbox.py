"""What a submission's build and workers can reach in a whole run. The caps' tests are in tests/sandbox."""

import json
import os
import shutil
from pathlib import Path

import pytest
from conftest import CAIRN, KERNELS, cairn, evaluate, write_task

PROBE = """
import json, os, pathlib

def reachable():
    found = [path for path in json.loads(pathlib.Path("secrets.json").read_text()) if can(pathlib.Path(path).read_text)]
    found += [name for name in os.environ if name == "CAIRN_TEST_SECRET"] + list(pathlib.Path().rglob("golden.py"))
    shared = [pathlib.Path(os.environ["CAIRN_SHARED_HEADERS"], "planted")]
    return found + [path for path in shared if can(path.touch) and can(path.unlink)]

def can(attempt):
    try:
        attempt()
    except OSError:
        return False
    return True
"""

SUBMISSION = """
import ctypes, os, pathlib, subprocess, torch, helper
from probe import reachable

def scale(x, factor, how):
    assert not reachable(), reachable()
    note = pathlib.Path.home() / "note"
    assert not note.exists() or note.read_text() == "0.0", "another case's input"
    if not note.exists():
        note.write_text(str(x.view(-1)[0].item()))
    if not os.path.exists("libscale.so"):
        print("compiling")
        subprocess.run("bisheng -fPIC -shared -xasc scale_library.asc -o libscale.so".split(), check=True)
    y = torch.empty_like(x)
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (x, y)]
    launch = ctypes.CDLL("./libscale.so").launch_scale
    launch(*pointers, ctypes.c_int64(x.numel()), ctypes.c_float(factor), torch.npu.current_stream())
    return y
"""

BUILD = """set -e
python3 -c 'import helper, probe; assert not probe.reachable(), probe.reachable()'
mkdir dist && python3 -m zipfile -c dist/cann_bench-1.whl *.*
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    """A folder on PYTHONPATH that holds a helper module, and all that the submission must not read."""
    world = tmp_path_factory.mktemp("world")
    submission = shutil.copytree(KERNELS, tmp_path_factory.mktemp("a") / "submission")
    write_task(submission, [{}] * 3)
    installed = next(CAIRN.parent.parent.glob("lib/*/site-packages/cairn"))
    secrets = [installed / "tasks/level1/exp/golden.py", installed / "examples/add.asc"]
    for name in ("home/.netrc", "out/seeds", "helper.py"):
        (world / name).parent.mkdir(exist_ok=True)
        (world / name).write_text("")
    secrets += [world / "home/.netrc", world / "out/seeds", submission / "tasks/level1/scale/golden.py"]
    assert all(path.is_file() for path in secrets)
    files = {"probe.py": PROBE, "cann_bench.py": SUBMISSION, "build.sh": BUILD}
    for name, text in {**files, "secrets.json": json.dumps(list(map(str, secrets)))}.items():
        (submission / name).write_text(text)
    return world, submission


@pytest.mark.parametrize("sandbox", ["bubblewrap", "landlock"])
def test_a_submission_that_compiles_as_it_runs_passes_and_reaches_no_secret(world, sandbox):
    folder, submission = world
    caches = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    environment = {"XDG_CACHE_HOME": str(caches), **os.environ, "CAIRN_TEST_SECRET": "1", "CAIRN_THREADS": "1"}
    environment |= {"HOME": str(folder / "home"), "PYTHONPATH": f"{folder}:{submission.parent}"}
    (submission / "build.sh").write_text(f"{BUILD}# {sandbox}\n")
    arguments = ["--tasks", submission / "tasks", "--sandbox", sandbox, "--cap", "processes=50", "--memory", "1GB"]
    done = cairn("eval", submission, "--out", folder / "out", *arguments, env=environment)
    if "does not work here" in done.stderr:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr

    report = json.loads((folder / "out/report.json").read_text())
    assert report["build"]["method"] == "script"
    assert ["compiling" in case["log"] for case in report["operators"][0]["cases"]] == [True, False, False]
    isolation = report["isolation"]
    assert (isolation["mechanism"], isolation["filter"]) == (sandbox, "seccomp")
    assert (isolation["build_caps"]["processes"], isolation["case_caps"]["memory"]) == (50, 1 << 30)


def test_a_build_past_a_cap_fails_and_its_objects_reach_no_other_submission(tmp_path):
    script = 'ls "$CAIRN_OBJECT_CACHE"; touch "$CAIRN_OBJECT_CACHE/planted.object"; touch {{1..{}}}'
    builds = []
    for name, files in (("first", 10), ("second", 10), ("first", 30)):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "build.sh").write_text(script.format(files))
        done = evaluate(tmp_path / name, tmp_path / "out", "--operator", "exp", "--cap", "files=20")
        assert done.returncode == 1
        builds.append(done.report["build"])
    assert ["planted.object" in build["log"] for build in builds] == [False, False, True]
    assert builds[0]["error_msg"] == "build.sh left no dist/cann_bench*.whl"
    assert builds[2]["error_msg"] == "the build made more than 20 files (--cap files)"
