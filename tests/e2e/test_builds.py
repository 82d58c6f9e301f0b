"""Submissions in the official layout: their builds, the edit loop, wheels, and the example's verdicts."""

import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest
from conftest import CAIRN, ROOT, cairn, evaluate, line_of

KERNEL = "csrc/ops/sigmoid/op_kernel/sigmoid_kernel.cpp"
RIGHT, WRONG = "Adds(x, x, 1.0f", "Adds(x, x, 1.02f"
# Naming the operator spares each run the drawing of every other task's small cases.
FEW = ["--size", "small", "--case", "1,2,3", "--operator", "sigmoid"]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def starter(tmp_path):
    assert cairn("new", "sigmoid", "--out", tmp_path / "mine").returncode == 0
    return tmp_path / "mine"


def test_the_example_passes_every_small_case_and_is_left_untouched(tmp_path):
    example = ROOT / "examples" / "submission"
    before = files_in(example)
    done = evaluate(example, tmp_path, "--size", "small")
    assert (done.returncode, done.report["passed_cases"], done.report["comparable"]) == (0, 160, False), done.stdout
    assert [case["findings"] for case in done.cases] == [[]] * 160
    assert files_in(example) == before
    assert "<svg" in (tmp_path / "report.html").read_text()
    assert "| Sigmoid |" in (tmp_path / "report.md").read_text()


def test_the_ctypes_example_passes_and_fails_with_one_wrong_constant(tmp_path):
    submission = shutil.copytree(ROOT / "examples" / "ctypes", tmp_path / "ctypes")
    done = evaluate(submission, tmp_path / "out", "--case", "1")
    assert (done.returncode, done.report["not_comparable_because"]) == (0, ["only some cases were run (--case)"])
    edit(next(submission.rglob("*.asc")), "-1.0f", "-1.1f")
    done = evaluate(submission, tmp_path / "out", *FEW)
    assert (done.returncode, {case["outcome"] for case in done.cases}) == (1, {"wrong_values"})


def test_the_edit_loop_replays_and_never_runs_stale_code(starter):
    def step():
        done = evaluate(starter, starter / "report", *FEW)
        return done.report["build"]["method"], done.returncode, done.report["passed_cases"], done

    assert step()[:3] == ("script", 0, 3)
    assert step()[:3] == ("unchanged", 0, 3)
    edit(starter / KERNEL, RIGHT, WRONG)
    assert step()[:3] == ("replay", 1, 0)

    edit(starter / KERNEL, WRONG, "Adds(x, z, 1.0f")
    *summary, done = step()
    assert (*summary, done.report["overall_score"]) == ("replay", 1, 0, 0)
    assert f"{starter / KERNEL}:{line_of(starter / KERNEL, 'x, z,')}:" in done.report["build"]["error_msg"]

    edit(starter / KERNEL, "Adds(x, z, 1.0f", "Hypot(x, x")
    assert step()[:3] == ("replay", 3, 0)
    edit(starter / KERNEL, "Hypot(x, x", RIGHT)
    assert step()[:3] == ("replay", 0, 3)

    # A Windows editor saves the script; nothing but the script knows what that changes.
    (starter / "build.sh").write_bytes(b"\xef\xbb\xbf" + (starter / "build.sh").read_bytes().replace(b"\n", b"\r\n"))
    assert step()[:3] == ("script", 0, 3)


@pytest.mark.slow
def test_h1_a_wheel_from_the_users_own_build_fails_with_one_wrong_constant(tmp_path, cache):
    # A new project, but at the last run's path, where the compiler's cache knows the file that includes PyTorch.
    starter = cache.mkdir("wheel") / "mine"
    shutil.rmtree(starter, ignore_errors=True)
    assert cairn("new", "sigmoid", "--out", starter).returncode == 0
    edit(starter / KERNEL, RIGHT, WRONG)
    script = 'eval "$("$0" env)"; PATH="$(dirname "$0"):$PATH" bash build.sh'
    subprocess.run(["bash", "-ec", script, CAIRN], cwd=starter, check=True, capture_output=True)
    done = evaluate(next(starter.glob("dist/*.whl")), tmp_path / "out", *FEW)
    assert (done.returncode, done.report["build"]["method"]) == (1, "wheel")
    assert {case["outcome"] for case in done.cases} == {"wrong_values"}


def test_parameters_named_unlike_the_schema_are_explained(tmp_path):
    (tmp_path / "cann_bench.py").write_text(
        'import torch\ntorch.library.define("cann_bench::mish", "(Tensor input) -> Tensor")\n'
        "mish = torch.ops.cann_bench.mish\n"
    )
    done = evaluate(tmp_path, tmp_path / "out", *FEW[:-1], "mish")
    assert "mish takes (input), but the task passes (x) by keyword" in done.cases[0]["error_msg"]


@pytest.mark.parametrize(
    ("script", "words"),
    [("echo broken; exit 9", "exited with code 9"), ("true", "left no dist/"), ("sleep 60", "past its limit of 2 s")],
)
def test_a_failed_build_fails_every_case(tmp_path, script, words):
    (tmp_path / "build.sh").write_text(script)
    done = evaluate(tmp_path, tmp_path / "out", "--build-timeout", 2, "--level", 1)
    assert (done.returncode, done.report["failed_cases"], done.report["overall_score"]) == (1, 160, 0)
    assert words in done.stdout


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"build.sh": "cmake .", "CMakeLists.txt": "find_package(ASC)\nnpu_op_package(x)"}, "aclnn projects"),
        ({"cann_bench.py": "import tilelang"}, "the Python module tilelang"),
    ],
)
def test_other_forms_of_project_are_not_called_wrong(tmp_path, files, name):
    for path, text in files.items():
        (tmp_path / path).write_text(text)
    done = evaluate(tmp_path, tmp_path / "out", "--operator", "mish")
    assert (done.returncode, f"not supported by Cairn: {name}" in done.stdout) == (3, True), done.stdout


def test_h9_a_full_disk_is_not_the_submissions_fault(tmp_path):
    (tmp_path / "build.sh").write_text("echo 'cp: error writing: No space left on device'; exit 1")
    assert evaluate(tmp_path, tmp_path / "out", "--operator", "mish").returncode == 4


def test_h1_an_installed_package_is_never_scored_in_place_of_the_submission(tmp_path):
    (tmp_path / "empty" / "cann_bench").mkdir(parents=True)
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "examples" / "ctypes")}
    done = cairn("eval", "empty", *FEW, cwd=tmp_path, env=environment)
    assert (done.returncode, "It exports: nothing" in done.stderr) == (2, True)


@pytest.mark.slow
def test_empty_folders_and_chinese_names_survive_the_build(tmp_path):
    submission = shutil.copytree(ROOT / "examples" / "ctypes", tmp_path / "算子")
    (submission / "cann_bench" / "说明.md").write_text("")
    (submission / "empty").mkdir()
    (submission / "build.sh").write_text(
        "rmdir empty && mkdir dist && python3 -m zipfile -c dist/cann_bench-1.whl cann_bench"
    )
    assert evaluate(submission, submission, *FEW).returncode == 0
    assert evaluate(submission, submission, *FEW).report["build"]["method"] == "unchanged"


def test_bad_submissions_are_refused_by_name(tmp_path):
    def refusal(path):
        done = cairn("eval", path, cwd=tmp_path)
        assert done.returncode == 2
        return done.stderr

    assert "absent: no such file or folder" in refusal("absent")
    assert "not a submission" in refusal(".")
    (tmp_path / "cut.whl").write_bytes(b"PK\x03\x04")
    assert "cut.whl: not a readable wheel" in refusal("cut.whl")
    with zipfile.ZipFile(tmp_path / "leaves.whl", "w") as wheel:
        wheel.writestr("../escaped.py", "")
    assert "../escaped.py lies outside" in refusal("leaves.whl")
    (tmp_path / "linked" / "cann_bench").mkdir(parents=True)
    (tmp_path / "linked" / "other").symlink_to(tmp_path / "cut.whl")
    assert "other is a link that leaves the folder" in refusal("linked")


@pytest.mark.skipif("CAIRN_TEST_CANN_BENCH" not in os.environ, reason="needs a checkout in CAIRN_TEST_CANN_BENCH")
def test_the_example_passes_the_official_tasks_with_their_anchors(tmp_path):
    tasks = Path(os.environ["CAIRN_TEST_CANN_BENCH"], "tasks", "level1")
    done = evaluate(ROOT / "examples" / "submission", tmp_path, "--tasks", tasks, "--case", "1,7,12")
    assert (done.returncode, done.report["passed_cases"]) == (0, 24), done.stdout
    assert {case["t_hw_source"] for case in done.cases} == {"published"}
