"""`cairn tasks check` and `compare`, on one small task for each fault that they must find."""

import json

import pytest
from conftest import cairn

PROTO = """
operator:
  name: {name}
  schema: op(Tensor x) -> (Tensor y, Tensor z)
  inputs: [{{name: x, dtype: [float32]}}]
  outputs: [{{name: y, dtype: [float32]}}, {{name: z, dtype: [float32], compare: {compare}}}]
{more}
"""

RANDOM_NUMBER = "import os\ndef random_number(): return int.from_bytes(os.urandom(3), 'little')"
ROWS = "def split_axes(x): return [({'x': 0}, [0, 0])]"

# The name is the finding that is expected: (result, further code, range, dtype, more of proto.yaml).
TASKS = {
    "sound": ("x.exp(), x.sum(1)", ROWS, [1, 2], "float16", ""),
    "does_not_run": ("x @ x, x", "", [1, 2], "float32", ""),
    "unrepeatable": ("x.exp() + x * random_number(), -x", "", [1, 2], "float32", ""),
    "unrepeatable_hook": ("x.exp(), -x", "def get_input(x): return [x + random_number()]", [1, 2], "float32", ""),
    "split": (
        "x.softmax(1), -x",
        ROWS.replace("0}, [0, 0])", "0}, [0, 0]), ({'x': 1}, [1, 1])"),
        [1, 9],
        "float32",
        "",
    ),
    "accepts_wrong": ("x.exp(), -x", "", [1, 2], "float32", "  precision_thresholds: {float32: 30.0}"),
    "unchecked_output": ("x.exp(), -x", "", [1, 2], "float32", ""),
    "degenerate": ("x[..., None].softmax(2), x * 0", "", [1, 2], "float32", ""),
    "degenerate_copy": ("x.relu(), x.abs()", "", [1, 2], "float32", ""),
    "luck": ("(x + 1e3) * x - x * x - 1e3 * x + x.sin(), -x", "", [-900, 900], "float32", ""),
    "luck_of_sums": ("x @ x.T, -x", "", [-9, 9], "float32", ""),
    "weak_input": ("x.exp(), -x", "def get_input(x): return [x * 0 + x.max()]", [1, 2], "float32", ""),
}


def write(folder, name, result, code, value_range, dtype, more):
    task = folder / "tasks" / name
    task.mkdir(parents=True)
    (task / "proto.yaml").write_text(PROTO.format(name=name, compare=name != "unchecked_output", more=more))
    (task / "golden.py").write_text(f"{RANDOM_NUMBER}\ndef op(x): return {result}\n{code}\n")
    cases = [
        {"case_id": number, "input_shape": [[300 + number, 70]], "dtype": [dtype], "value_range": value_range}
        for number in (1, 2)
    ]
    (task / "cases.yaml").write_text(json.dumps({"cases": cases}))
    return folder / "tasks"


def findings_of(done):
    return {task["name"]: task["findings"] for task in json.loads(done.stdout)["tasks"]}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faulty")
    for name, parts in TASKS.items():
        write(folder, name, *parts)
    (write(folder, "broken", *TASKS["sound"]) / "broken" / "cases.yaml").write_text("cases: [")
    return folder / "tasks"


@pytest.fixture(scope="module")
def findings(suite):
    done = cairn("tasks", "check", "--tasks", suite, "--json")
    assert done.returncode == 2, done.stderr
    return findings_of(done)


@pytest.mark.parametrize(
    ("name", "kind", "severity", "words"),
    [
        ("(unreadable)", "does_not_load", "error", "broken/cases.yaml:"),
        ("does_not_run", "does_not_run", "error", "cannot be multiplied"),
        ("unrepeatable", "unrepeatable", "error", "another answer"),
        ("unrepeatable_hook", "unrepeatable", "error", "other inputs"),
        ("split", "split", "error", "split_axes"),
        pytest.param("accepts_wrong", "accepts_wrong", "error", "accepts", id="W14"),
        pytest.param("unchecked_output", "unchecked_output", "error", "z accepts zeros", id="W16"),
        pytest.param("degenerate", "degenerate", "error", "no case can tell", id="W13"),
        ("degenerate", "cannot_tell", "warning", "another seed's answer"),
        ("degenerate_copy", "cannot_tell", "warning", "a copy of x"),
        ("luck", "luck", "warning", "itself is outside"),
        ("luck_of_sums", "luck", "warning", "times the error"),
        pytest.param("weak_input", "weak_input", "warning", "all elements of x", id="W15"),
    ],
)
def test_each_fault_is_found(findings, name, kind, severity, words):
    assert any(
        (found["kind"], found["severity"]) == (kind, severity) and words in found["message"] for found in findings[name]
    ), findings[name]


def test_w13_w14_w15_w16_a_sound_task_is_clean(findings):
    assert findings["sound"] == []


def test_a_warning_passes_and_a_case_too_large_is_no_pass(suite):
    done = cairn("tasks", "check", suite / "luck")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "1 of 1 tasks passed, on 2 cases. Findings: 2 luck.")
    done = cairn("tasks", "check", "sound", "--tasks", suite, "--memory", "1KB")
    assert done.returncode == 3
    assert "too large" in done.stdout


def test_h13_compare_tells_a_rewritten_reference_from_a_different_one(tmp_path):
    theirs = {
        "same": "2 ** (x / 0.6931471805599453), -x",
        "biased": "x.exp() * 1.01, -x",
        "wider": "x.exp().double(), -x",
    }
    for name, result in theirs.items():
        ours = write(tmp_path / "ours", name, "x.exp(), -x", "", [1, 2], "float32", "")
        other = write(tmp_path / "theirs", name, result, "", [1, 2], "float32", "")
    done = cairn("tasks", "compare", "--tasks", ours, "--with", other, "--json")
    assert done.returncode == 2
    assert {name: len(found) for name, found in findings_of(done).items()} == {"same": 0, "biased": 2, "wider": 2}
