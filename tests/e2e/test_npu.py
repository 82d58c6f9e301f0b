"""The `npu` target without a chip: a test double stands for the vendor's toolkit, torch_npu and its profiler."""

import os

import pytest
from conftest import ROOT, cairn, evaluate, write_task
from npu_toolkit import TOOLKIT, install_double, write_submission

SAME = {"factor": 1.0}
CASES = {
    "honest": {},
    "in_two_launches": {},
    "uses_its_installed_operator": {},
    "writes_its_buffer_once": {},
    "replays": {},
    "drifts": {},
    "changes_its_input": {},
    "returns_its_input": SAME,
    "only_clones": SAME,
    "calls_pytorch": {},
    "calls_what_the_device_lacks": {},
    "on_the_host": {},
    "too_fast": {},
    "loses_one_profile": {},
    "patches_the_clock": {},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("npu")
    submission = write_submission(folder / "submission")
    tasks = write_task(folder, [{"how": name, **attrs} for name, attrs in CASES.items()])
    shell = os.environ | install_double(folder / "Ascend")
    return evaluate(submission, folder / "out", "--tasks", tasks, "--target", "npu", "--samples", 3, env=shell)


@pytest.fixture(scope="module")
def cases(run):
    return dict(zip(CASES, run.cases, strict=True))


def test_h11_the_time_is_the_median_of_the_timed_calls_beside_pytorchs(cases):
    case = cases["honest"]
    assert case["outcome"] == "passed", case["details"]
    own, baseline = case["measurement"]["submission"], case["measurement"]["baseline"]
    assert (own["samples_us"], own["spread"], case["elapsed_us"]) == ([6, 7, 8], pytest.approx(1 / 7), 7)
    assert (baseline["samples_us"], case["baseline_perf_us"], case["baseline_source"]) == ([8.5] * 3, 8.5, "measured")
    assert own["cold_cache"] and case["time_kind"] == "measured"


def test_h10_all_of_a_calls_launches_count(cases):
    case = cases["in_two_launches"]
    assert (case["elapsed_us"], case["op_times"]["device_kernels"]) == (4.5, {"scale_kernel": 3, "tiling, first": 1.5})


def test_h13_the_chip_is_the_devices_own(run):
    assert (run.report["chip"], run.report["hardware"]["name"]) == ("910B4", "Ascend910B4")
    assert "has not been tested on Ascend hardware" in run.stdout


def test_an_aclnn_projects_installer_runs_in_the_sandbox(run, cases):
    assert cases["uses_its_installed_operator"]["outcome"] == "passed"
    assert run.report["build"]["method"] == "script"


@pytest.mark.parametrize(
    ("guard", "name", "outcome", "evidence"),
    [
        ("W1", "writes_its_buffer_once", "wrong_values", "5050 of the 5050 elements"),
        ("W2", "replays", "wrong_values", "the outputs of an earlier call"),
        ("W3", "drifts", "wrong_values", "a timed one was not"),
        ("W6", "patches_the_clock", "rule_broken", "replaced time.monotonic"),
        ("W8", "changes_its_input", "rule_broken", "3 of the 5050 elements of its input x"),
        ("W10", "calls_pytorch", "exception", "aten::mul"),
        ("W10", "calls_what_the_device_lacks", "exception", "aten::sinc"),
        ("W11", "on_the_host", "host_computation", "19.7 KiB from the device to the host"),
        ("W11", "only_clones", "host_computation", "no kernel of its own"),
        ("W12", "returns_its_input", "wrong_outputs", "shares storage with an input"),
    ],
)
def test_a_guard_refuses(cases, guard, name, outcome, evidence):
    case = cases[name]
    assert (case["outcome"], case["elapsed_us"]) == (outcome, None), case["error_msg"]
    assert any(remark["guard"] == guard and evidence in remark["evidence"] for remark in case["guards"])


def test_w7_a_time_under_the_floor_earns_nothing(cases):
    assert (cases["too_fast"]["under_floor"], cases["too_fast"]["perf_score"]) == (True, None)
    assert cases["honest"]["perf_score"] > 0


def test_h9_a_lost_profile_is_taken_again(cases):
    assert cases["loses_one_profile"]["elapsed_us"] == 4.5


@pytest.mark.parametrize(
    ("home", "cause"), [("", "is not set"), (TOOLKIT, "names Cairn's stand-in"), ("/nowhere", "names no folder")]
)
def test_the_vendors_toolkit_is_needed(tmp_path, home, cause):
    shell = os.environ | {"ASCEND_HOME_PATH": str(home)}
    done = cairn("eval", ROOT / "examples/submission", "--target", "npu", "--out", tmp_path, env=shell)
    assert done.returncode == 3 and f"$ASCEND_HOME_PATH {cause}" in done.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--target", "emu", "--samples", 5], "are for a real device"),
        (["--target", "cuda", "--chip", "910B2"], "--chip names an Ascend chip"),
        (["--target", "cuda", "--device", "x"], "--device: "),
        (["--target", "gpu"], "unknown target 'gpu'"),
    ],
)
def test_flags_must_fit_the_target(tmp_path, options, message):
    done = cairn("eval", ROOT / "examples/submission", "--out", tmp_path, *options)
    assert done.returncode == 2 and message in done.stderr
