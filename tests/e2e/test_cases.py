"""What becomes of each way that a case can go, with a ctypes submission."""

import json
import os
import signal
import subprocess
import time

import pytest
from conftest import CAIRN, GOLDEN, cairn, evaluate, line_of, write_task

# Each behaviour, with its outcome and words that must be in the account of it.
EXPECTED = {
    "wrong_constant": ("wrong_values", "ULP"),
    "slight_bias": ("wrong_values", ""),
    "no_tail": ("wrong_values", "last 7"),
    "overrun": ("device_fault", "bounds"),
    "right_by_luck": ("device_fault", "nothing orders MTE2 before V"),
    "unwritten_input": ("device_fault", "reads GM that nothing has written"),
    "none": ("wrong_outputs", "None"),
    "flat": ("wrong_outputs", "shape"),
    "raises": ("exception", "cann_bench.py"),
    "exits": ("exception", "SystemExit"),
    "vanishes": ("crash", "before it gave a result"),
    "aborts": ("crash", "SIGABRT"),
    "hoards": ("out_of_memory", "1.0 GiB"),
    "litters": ("over_limit", "the worker made more than 200 files (--cap files)"),
    "unsupported": ("not_supported", "npu.graph"),
    "honest": ("passed", ""),
    "honest_with_copy": ("passed", ""),
}


@pytest.fixture(scope="module")
def cases(behaviours, tmp_path_factory):
    """One run, so the honest cases also show that no fault before them reaches another case."""
    folder = tmp_path_factory.mktemp("run")
    tasks = write_task(folder, [{"how": how} for how in EXPECTED])
    done = evaluate(behaviours, folder / "out", "--tasks", tasks, "--memory", "1GB", "--cap", "files=200")
    assert done.returncode == 1
    return dict(zip(EXPECTED, done.cases, strict=True))


@pytest.mark.parametrize("how", EXPECTED)
def test_each_behaviour_gets_its_own_outcome(cases, how):
    outcome, words = EXPECTED[how]
    account = f"{cases[how]['error_msg']}\n{cases[how]['details']}"
    assert cases[how]["outcome"] == outcome, account
    assert words in account


def test_h2_good_cases_pass_after_crashes_and_faults(cases):
    outcomes = [case["outcome"] for case in cases.values()]
    assert {"crash", "device_fault", "out_of_memory", "over_limit"} <= set(outcomes[: outcomes.index("passed")])
    assert all(case["outcome"] == "passed" for how, case in cases.items() if how.startswith("honest"))


def test_a_fault_names_the_users_file_and_line(cases, behaviours):
    finding = next(finding for finding in cases["overrun"]["findings"] if finding["severity"] == "error")
    assert finding["file"] == str(behaviours / "scale.h")
    assert finding["line"] in (
        line_of(behaviours / "scale.h", "// store"),
        line_of(behaviours / "scale.h", "input[at]"),
    )


@pytest.mark.parametrize("how", ["slight_bias", "none"])
def test_both_standards_are_reported_where_they_differ(cases, how):
    assert cases[how]["standards"] == {"strict": False, "cann-bench": True}


def test_a_copy_on_the_device_is_timed(cases):
    assert [launch["builtin"] for launch in cases["honest_with_copy"]["launches"]] == [True, False]
    assert cases["honest_with_copy"]["elapsed_us"] > cases["honest"]["elapsed_us"] > 0


def test_h4_h5_a_hang_or_an_oversized_case_costs_only_itself(behaviours, tmp_path):
    tasks = write_task(tmp_path, [{"how": "hangs"}, {"shape": [1 << 20, 1 << 20]}, {}])
    done = evaluate(behaviours, tmp_path / "out", "--tasks", tasks, "--timeout", 6)
    assert [case["outcome"] for case in done.cases] == ["timeout", "too_large", "passed"]


def test_a_run_that_judged_nothing_does_not_pass(behaviours, tmp_path):
    done = evaluate(behaviours, tmp_path / "out", "--tasks", write_task(tmp_path, [{"shape": [1 << 20, 1 << 20]}]))
    assert (done.returncode, done.report["comparable"]) == (3, False)

    done = cairn("eval", behaviours, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert "has no function for" in done.stderr


def test_a_broken_reference_is_the_tasks_fault(behaviours, tmp_path):
    tasks = write_task(tmp_path, [{}], GOLDEN.replace("x * factor", "x * missing"))
    done = evaluate(behaviours, tmp_path / "out", "--tasks", tasks)
    assert done.returncode == 2
    assert "golden.py: NameError" in done.cases[0]["error_msg"]


def test_hooks_oracles_and_attribute_rules_are_followed(behaviours, tmp_path):
    golden = GOLDEN.replace("x * factor", "x * 0 + 7 * factor") + (
        "def get_input(x, **attrs): return [torch.full_like(x, 7)]\n"
        "def scale_oracle(x, factor, how): return x * factor if x.dtype == torch.float64 else None\n"
    )
    done = evaluate(behaviours, tmp_path / "a", "--tasks", write_task(tmp_path, [{"unknown": 1}], golden))
    assert done.returncode == 0, done.stdout
    done = evaluate(
        behaviours, tmp_path / "b", "--tasks", write_task(tmp_path, [{"factor": "1e-2"}, {"factor": "inf"}])
    )
    assert done.returncode == 0, done.stdout


def test_h3_a_killed_run_keeps_its_finished_cases_and_resumes(behaviours, tmp_path):
    tasks = write_task(tmp_path, [{}, {}, *[{"how": "slow"}] * 3])
    saved = tmp_path / "out" / ".cairn-progress.jsonl"
    command = [CAIRN, "eval", behaviours, "--tasks", tasks, "--out", saved.parent]
    with subprocess.Popen(command, env={**os.environ, "CAIRN_THREADS": "1", "TMPDIR": str(tmp_path)}) as run:
        while run.poll() is None and not (saved.exists() and saved.read_text().count("\n") >= 2):
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    earlier = [json.loads(line)["case"] for line in saved.read_text().splitlines()[1:3]]

    done = evaluate(behaviours, saved.parent, "--tasks", tasks)
    assert (done.returncode, done.report["passed_cases"]) == (0, 5)
    assert 2 <= done.report["resumed_cases"] < 5
    assert [case["timestamp"] for case in done.cases[:2]] == [case["timestamp"] for case in earlier]
    assert not saved.exists()


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["--operator", "sigmod"], 2, "Did you mean Sigmoid?"),
        (["--standard", "strikt"], 2, "Did you mean strict?"),
        (["--cap", "disc=1GB"], 2, "Did you mean disk?"),
        (["--cap", "files=0"], 2, "must be more than 0"),
        (["--chip", "910B9"], 2, "910B"),
        (["--size", "tiny"], 2, "small"),
        (["--tasks", "nowhere"], 2, "nowhere"),
        (["--target", "npu"], 3, "needs the vendor's toolkit"),
    ],
)
def test_bad_usage_is_named(behaviours, tmp_path, arguments, code, words):
    done = cairn("eval", behaviours, *arguments, cwd=tmp_path)
    assert (done.returncode, words in done.stderr) == (code, True), done.stderr
