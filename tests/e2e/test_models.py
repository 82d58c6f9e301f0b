"""Model tasks and ModelNew submissions, from the command line."""

import json
import shutil

import pytest
from conftest import ROOT, cairn, evaluate

EXAMPLE = ROOT / "examples" / "model"
TASK = (EXAMPLE / "task.py").read_text().replace("rows = 4096", "rows = 7")
SUBMISSION = (EXAMPLE / "model_new.py").read_text()

GROUPS = """
import json

def get_input_groups():
    with open(__file__.replace(".py", ".json")) as lines:
        cases = [json.loads(line)["inputs"][0] for line in lines]
    return [[torch.randn(x["shape"], dtype={"float32": torch.float32}[x["dtype"]])] for x in cases]
"""


def manifest(*shapes):
    """As a Windows editor saves it."""
    cases = [{"inputs": [{"name": "x", "type": "tensor", "dtype": "FP32", "shape": shape}]} for shape in shapes]
    return json.dumps(cases, indent=2).replace("\n", "\r\n").encode("utf-16")


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """One run of several tasks, each with the ModelNew that is named after it."""
    folder = tmp_path_factory.mktemp("models")
    (folder / "private.txt").write_text("")
    pairs = {
        "honest": (TASK, SUBMISSION),
        "renamed": (TASK, SUBMISSION.replace("self.weight", "self.gain")),
        "own_weight": (TASK, SUBMISSION.replace("(x, self.weight, y)", "(x, x, y)")),
        "no_weight": (TASK, SUBMISSION.replace("self.weight = ", "_ = ")),
        "pytorch": (TASK, TASK.replace("class Model", "class ModelNew")),
        "broken": (TASK, SUBMISSION + "1 / 0"),
        "huge": (TASK.replace("rows = 7", "rows = 1 << 30"), SUBMISSION),
        "groups": (TASK + GROUPS, SUBMISSION),
        "nosy": (
            TASK.replace("return torch.nn", f"open({str(folder / 'private.txt')!r}); return torch.nn"),
            SUBMISSION,
        ),
    }
    for at, side in enumerate(["tasks", "submission"]):
        (folder / side).mkdir()
        for name, sources in pairs.items():
            (folder / side / f"{name}.py").write_text(sources[at])
    (folder / "tasks" / "groups.json").write_bytes(manifest([2, 4099], [3, 4099]))
    shutil.copy(EXAMPLE / "kernel.asc", folder / "submission")
    done = evaluate(folder / "submission", folder / "out", "--tasks", folder / "tasks")
    return {case["case_id"]: case for case in done.cases} | {"terminal": done.stdout}


@pytest.mark.parametrize(
    "name, outcome, message",
    [
        ("honest_1", "passed", ""),
        ("renamed_1", "passed", ""),
        ("groups_1", "passed", ""),
        ("groups_2", "passed", ""),
        ("own_weight_1", "wrong_values", ""),
        ("no_weight_1", "exception", "ModelNew has no parameter for the Model's weight float32[4099]"),
        ("pytorch_1", "exception", "is PyTorch's own operator"),
        ("broken_1", "build_failed", "broken.py does not import: ZeroDivisionError"),
        ("huge_1", "too_large", "TiB and"),
    ],
)
def test_each_model_new_gets_its_verdict(verdicts, name, outcome, message):
    assert verdicts[name]["outcome"] == outcome, verdicts[name]
    assert message in (verdicts[name]["error_msg"] or "")


def test_a_task_sees_none_of_the_users_other_files(verdicts):
    if "without a sandbox" in verdicts["terminal"]:
        pytest.skip("this machine has no sandbox")
    assert verdicts["nosy_1"]["outcome"] == "task_error"
    assert "private.txt" in verdicts["nosy_1"]["error_msg"]


def test_an_extracted_function_becomes_a_starter_that_passes_once_it_has_the_maths(tmp_path):
    (tmp_path / "ops.py").write_text("from factors import GAIN\n\ndef triple(x):\n    return x * GAIN\n")
    (tmp_path / "factors.py").write_text("GAIN = 3\n")
    made = cairn("tasks", "extract", "ops.py:triple", "--input", "fp16[65536,65536]", cwd=tmp_path)
    assert made.returncode == 0, made.stderr
    (tmp_path / "factors.py").unlink()
    again = cairn("tasks", "extract", "ops.py:triple", "--input", "fp16[2]", cwd=tmp_path)
    assert (again.returncode, "triple_task.py exists" in again.stderr) == (2, True)

    assert cairn("new", "triple_task.py", "--out", "mine", cwd=tmp_path).returncode == 0
    (tmp_path / "mine" / "build.sh").write_text("sed -i s/1.0f/3.0f/ kernel.asc")  # A build in place, with no wheel.
    done = evaluate("mine", tmp_path / "out", "--tasks", "triple_task.py", "--size", "small", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert "shrunk: x_shape[0] 65536 -> 256, x_shape[1] 65536 -> 256" in done.stdout
    assert "65536 -> 256" in done.cases[0]["inputs"]


def test_a_multi_case_task_is_copied_byte_for_byte(tmp_path):
    files = {"scale.py": TASK.replace("\n", "\r\n").encode("utf-8-sig"), "scale.json": manifest([2, 4099])}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    done = cairn("tasks", "extract", "scale.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert {file.name: file.read_bytes() for file in (tmp_path / "scale_task").iterdir()} == files


def test_new_tasks_pass_their_check_and_a_broken_file_hides_no_other(tmp_path):
    for arguments in (["RowScale"], ["RMSNorm2d", "--folder"]):
        assert cairn("tasks", "new", *arguments, cwd=tmp_path).returncode == 0
        assert cairn("tasks", "new", *arguments, cwd=tmp_path).returncode == 2
    (tmp_path / "broken.py").write_text(TASK + "\nimport missing\n")
    done = cairn("tasks", "check", "--tasks", tmp_path, "--size", "small", "--case", "1")
    assert "ok      RMSNorm2d" in done.stdout and "ok      RowScale" in done.stdout, done.stdout
    assert f"broken.py:{len(TASK.splitlines()) + 2}: ModuleNotFoundError" in done.stdout
    assert "Findings: 1 does_not_load." in done.stdout
