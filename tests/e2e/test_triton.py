"""Triton kernels on the emulator. The checks themselves are in triton_scripts/, and share one `cairn run`."""

import importlib.machinery
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import HERE, cairn, evaluate, line_of, write_task

SCRIPTS = HERE / "triton_scripts"
DIAGNOSTICS = SCRIPTS / "checks_diagnostics.py"
CHECKS = [
    name for path in sorted(SCRIPTS.glob("checks_*.py")) for name in re.findall(r"def (check_\w+)", path.read_text())
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triton")
    done = cairn("run", SCRIPTS / "run_checks.py", "--json", "run.json", cwd=folder)
    assert (folder / "results.json").exists(), done.stderr
    done.results = json.loads((folder / "results.json").read_text())
    done.findings = json.loads((folder / "run.json").read_text())["findings"]
    return done


@pytest.mark.parametrize("name", CHECKS)
def test_check(run, name):
    assert not run.results[name], run.results[name]


def test_only_the_broken_rules_are_errors(run):
    errors = sorted(finding["kind"] for finding in run.findings if finding["severity"] == "error")
    rules = ["arange-bounds"] * 2 + ["control-flow"] * 3 + ["dot-accumulator", "dot-precision"]
    assert errors == [*rules, "grid-too-large", "ub-overflow"]
    assert run.returncode == 1


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("gpu-leftover", 'cache_modifier=".cg"'),
        ("gpu-leftover", "num_warps=8"),
        ("while-loop", "while n > 0"),
        ("atomic-ordering", 'sem="relaxed"'),
        ("narrow-sum", "tl.sum(x > 0)"),
        ("grid-too-large", "_copy[(65536,)]"),
    ],
)
def test_a_finding_is_at_the_users_line(run, kind, text):
    places = [(finding["file"], finding["line"]) for finding in run.findings if finding["kind"] == kind]
    assert (str(DIAGNOSTICS), line_of(DIAGNOSTICS, text)) in places


def test_a_missing_name_is_not_supported(tmp_path):
    (tmp_path / "script.py").write_text("from triton.compiler import ASTSource\n")
    done = cairn("run", tmp_path / "script.py")
    assert done.returncode == 3 and "not supported by Cairn: triton.compiler.ASTSource" in done.stderr


def test_a_triton_submission_is_judged(tmp_path):
    expected = {
        "honest": ("passed", ""),
        "tuned": ("passed", ""),
        "wrong": ("wrong_values", ""),
        "unmasked": ("device_fault", f"cann_bench.py:{line_of(SCRIPTS / 'submission.py', 'tl.store')}"),
        "misspelt": ("exception", f"cann_bench.py:{line_of(SCRIPTS / 'submission.py', 'tl.absolute')}: "),
        "assembly": ("not_supported", "tl.inline_asm_elementwise"),
        "reference": ("exception", "a submission must compute with its own kernels"),
    }
    (tmp_path / "submission").mkdir()
    shutil.copy(SCRIPTS / "submission.py", tmp_path / "submission" / "cann_bench.py")
    tasks = write_task(tmp_path, [{"how": how} for how in expected])
    cases = dict(
        zip(expected, evaluate(tmp_path / "submission", tmp_path / "out", "--tasks", tasks).cases, strict=True)
    )
    for how, (outcome, words) in expected.items():
        account = f"{cases[how]['error_msg']}\n{cases[how]['details']}"
        assert cases[how]["outcome"] == outcome and words in account, account
    assert cases["tuned"]["elapsed_us"] == cases["honest"]["elapsed_us"] > 0, "trials take no time"


def test_upstreams_interpreter_agrees(tmp_path):
    """Set CAIRN_UPSTREAM_TRITON to the folder of a `pip install --target`, if Triton is not installed."""
    folders = [os.environ.get("CAIRN_UPSTREAM_TRITON", ""), *sys.path]
    spec = importlib.machinery.PathFinder.find_spec("triton", folders)
    if spec is None or spec.origin is None:
        pytest.skip("upstream Triton is not installed")
    variables = {**os.environ, "TRITON_INTERPRET": "1", "PYTHONPATH": os.path.dirname(os.path.dirname(spec.origin))}
    subprocess.run([sys.executable, SCRIPTS / "oracle.py", "cpu", "cpu.json"], cwd=tmp_path, env=variables, check=True)
    done = cairn("run", SCRIPTS / "oracle.py", "--", "npu", "npu.json", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    theirs, ours = (json.loads((tmp_path / name).read_text()) for name in ("cpu.json", "npu.json"))
    assert len(ours) > 100
    for text, (kind, values) in theirs.items():
        tolerance = 1e-5 if "randn" in text else 0
        assert ours[text] == [kind, pytest.approx(values, rel=0, abs=tolerance, nan_ok=True)], text
