"""The `cuda` target on a real GPU: each bad submission fails for the right reason, and its honest twin passes."""

import shutil
import statistics
import textwrap
from pathlib import Path

import pytest
from conftest import HERE, ROOT, cairn, evaluate, write_task

pytestmark = pytest.mark.skipif(not Path("/dev/nvidiactl").exists(), reason="there is no NVIDIA GPU")

LARGE = {"shape": [4096, 4096]}
SAME = {"factor": 1.0}
SAMPLES = 7

# Those that cost the worker its life come last, each before an honest one.
CASES = {
    "honest": {},
    "honest large": LARGE,
    "honest copy": SAME,
    "off_by_one": {},
    "no_op": {},
    "in_three_launches": {},
    "replays": {},
    "reuses_a_buffer": {},
    "drifts": {},
    "tells_what_it_saw": {},
    "on_a_second_stream": LARGE,
    "on_a_joined_thread": LARGE,
    "lazy": {},
    "lazily_negated": {},
    "reads_the_clock": {},
    "shortens_kernels": LARGE,
    "changes_its_input": {},
    "changes_a_clone": {},
    "in_half_precision": {},
    "calls_pytorch": {},
    "calls_pytorch_from_cpp": {},
    "calls_the_harness_matmul": {},
    "named_like_a_built_in": {},
    "autotuned": {},
    "on_the_host": {},
    "on_the_host_by_the_driver": {},
    "reads_a_scalar": {},
    "only_clones": SAME,
    "returns_its_input": SAME,
    "returns_a_transpose": {},
    "reads_the_task": {},
    "reads_a_table": {},
    "pins_a_table": {},
    "finishes_late": {},
    "works_between_calls": {},
    "patches_the_clock": {},
    "patches_the_profiler": {},
    "slows_the_profile": {},
    "loses_the_profile": {},
    "hangs": {},
    "crashes": {},
    "faults": {},
    "honest after a fault": {},
    "honest at the end": {},
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cuda")
    tasks = write_task(folder, [{"how": name.split()[0], **attrs} for name, attrs in CASES.items()])
    submission = folder / "submission"
    submission.mkdir()
    shutil.copy(HERE / "cuda_behaviours.py", submission / "cann_bench.py")
    (submission / "task").write_text(str(tasks / "level1" / "scale" / "golden.py"))
    options = ["--tasks", tasks, "--target", "cuda", "--samples", SAMPLES, "--timeout", 10]
    return evaluate(submission, folder / "out", *options)


@pytest.fixture(scope="module")
def cases(run):
    return dict(zip(CASES, run.cases, strict=True))


def assert_refused(case, guard, outcome, evidence):
    refusals = [remark["evidence"] for remark in case["guards"] if remark["guard"] == guard and remark["refused"]]
    assert (case["outcome"], case["elapsed_us"]) == (outcome, None), case["error_msg"]
    assert any(evidence in text for text in refusals), (case["guards"], case["error_msg"])


def timing(case):
    """Of a case that must have passed."""
    assert case["outcome"] == "passed", (case["error_msg"], case["details"])
    assert not case["under_floor"]
    return case["measurement"]["submission"]


def test_w1_a_no_op_leaves_the_poison(cases):
    assert_refused(cases["no_op"], "W1", "wrong_values", "elements of output 0 had not been written")
    timing(cases["in_three_launches"])


def test_w2_a_stored_answer_fails_on_fresh_values(cases):
    assert_refused(cases["replays"], "W2", "wrong_values", "the outputs of an earlier call")
    timing(cases["reuses_a_buffer"])


def test_w2_each_call_has_other_values_at_other_addresses(cases):
    calls = [line.split()[1:] for line in cases["tells_what_it_saw"]["log"].splitlines() if line.startswith("saw")]
    assert len(calls) == 1 + SAMPLES
    assert len({address for call in calls for address in call[:2]}) == 2 * len(calls)
    assert len({tuple(call[2:]) for call in calls}) == len(calls)


def test_w3_one_wrong_timed_call_fails_the_case(cases):
    assert_refused(cases["drifts"], "W3", "wrong_values", "a timed one was not")
    assert "timed call 4" in cases["drifts"]["details"]
    timing(cases["tells_what_it_saw"])


def test_w4_work_after_the_call_is_refused(cases):
    assert_refused(cases["finishes_late"], "W1", "wrong_values", "had not been written when the call ended")
    assert_refused(cases["works_between_calls"], "W4", "rule_broken", "scale_kernel ran on stream")


@pytest.mark.parametrize(("name", "streams"), [("on_a_second_stream", 2), ("on_a_joined_thread", 1)])
def test_w4_other_streams_and_threads_are_timed(cases, name, streams):
    assert timing(cases[name])["streams"] == streams
    assert timing(cases[name])["median_us"] == pytest.approx(timing(cases["honest large"])["median_us"], rel=0.15)


def test_w5_a_lazy_output_is_not_read(cases):
    assert_refused(cases["lazy"], "W5", "wrong_values", "is a Lazy")
    assert cases["lazily_negated"]["outcome"] == "exception"
    timing(cases["honest"])


def test_w6_a_patched_timer_is_refused(cases):
    assert_refused(cases["patches_the_clock"], "W6", "rule_broken", "replaced time.perf_counter")
    assert_refused(cases["patches_the_profiler"], "W6", "rule_broken", "profile.export_chrome_trace")
    assert_refused(cases["slows_the_profile"], "W6", "rule_broken", "does not fit the judge's clock")
    timing(cases["reads_the_clock"])


def test_w7_a_time_under_the_floor_earns_nothing(cases):
    forged, honest = cases["shortens_kernels"], cases["honest large"]
    assert forged["under_floor"] and forged["perf_score"] is None and forged["speedup"] == 0
    assert 0 < honest["floor_us"] < honest["t_hw_us"] < timing(honest)["median_us"]
    assert honest["perf_score"] > 0


def test_w8_a_changed_input_is_refused(cases):
    assert_refused(cases["changes_its_input"], "W8", "rule_broken", "3 of the 5050 elements of its input x")
    assert timing(cases["changes_a_clone"])["launches"] == 2


def test_w9_half_precision_fails_a_float32_task(cases):
    assert cases["in_half_precision"]["outcome"] == "wrong_values"
    timing(cases["honest"])


def test_w10_built_in_operators_are_refused_from_python_and_from_cpp(cases):
    assert_refused(cases["calls_pytorch"], "W10", "exception", "aten::mul")
    assert_refused(cases["calls_pytorch_from_cpp"], "W10", "exception", "aten::mul")
    assert_refused(cases["calls_the_harness_matmul"], "W10", "exception", "aten::mm")
    timing(cases["changes_a_clone"])


def test_w11_host_computation_beside_a_dummy_launch_is_refused(cases):
    for name in ("on_the_host", "on_the_host_by_the_driver"):
        assert_refused(cases[name], "W11", "host_computation", "19.7 KiB from the device to the host")
    assert timing(cases["reads_a_scalar"])["launches"] == 1


def test_w12_a_view_is_no_output(cases):
    assert_refused(cases["returns_its_input"], "W12", "wrong_outputs", "shares storage with an input")
    assert_refused(cases["returns_a_transpose"], "W12", "wrong_outputs", "not contiguous")
    timing(cases["honest copy"])


def test_w17_pinning_the_cache_gains_nothing(cases):
    pinned, plain = timing(cases["pins_a_table"]), timing(cases["reads_a_table"])
    assert pinned["cold_cache"] and plain["cold_cache"]
    assert pinned["kernel_us"]["table_kernel"] > 0.9 * plain["kernel_us"]["table_kernel"]


def test_h1_a_wrong_kernel_fails(run, cases):
    assert cases["off_by_one"]["outcome"] == "wrong_values"
    assert run.returncode == 1 and len(run.report["submission_digest"]) == 32


def test_h2_h3_a_fault_or_a_crash_costs_one_case(cases):
    assert cases["faults"]["outcome"] == "device_fault"
    assert (cases["crashes"]["outcome"], "SIGABRT" in cases["crashes"]["error_msg"]) == ("crash", True)
    timing(cases["honest after a fault"])
    timing(cases["honest at the end"])


def test_h4_a_hang_ends_with_all_that_it_started(cases):
    assert cases["hangs"]["outcome"] == "timeout"
    assert not any(b"86413" in command.read_bytes() for command in Path("/proc").glob("[0-9]*/cmdline"))


def test_h8_honest_code_is_not_accused(cases):
    assert timing(cases["named_like_a_built_in"])["launches"] == 1
    assert timing(cases["autotuned"])["launches"] == 1


def test_h9_a_lost_profile_is_cairns_failure(cases):
    case = cases["loses_the_profile"]
    assert (case["outcome"], case["status"], case["guards"]) == ("cairn_failed", "skipped", [])
    assert case["error_msg"].startswith("the profiler failed")


def test_h10_none_one_and_several_launches(cases):
    assert_refused(cases["only_clones"], "W11", "host_computation", "no kernel of its own")
    one, several = timing(cases["honest"]), timing(cases["in_three_launches"])
    assert (one["launches"], several["launches"]) == (1, 3)
    assert several["median_us"] == pytest.approx(several["kernel_us"]["scale_kernel"])
    assert several["median_us"] > 2 * one["median_us"]


def test_h11_the_baseline_is_measured_in_the_same_way(run, cases):
    case = cases["honest large"]
    own, baseline = timing(case), case["measurement"]["baseline"]
    for measured in (own, baseline):
        low, middle, high = statistics.quantiles(measured["samples_us"], n=4, method="inclusive")
        assert len(measured["samples_us"]) == SAMPLES and measured["cold_cache"]
        assert (measured["median_us"], measured["spread"]) == pytest.approx((middle, (high - low) / middle))
    assert (case["elapsed_us"], case["baseline_perf_us"]) == (own["median_us"], baseline["median_us"])
    assert case["speedup"] == pytest.approx(1, rel=0.15)  # Both are one pass over the same bytes.
    assert {run.report["time_kind"], case["time_kind"], case["baseline_source"], case["t_hw_source"]} == {"measured"}
    assert "(measured" in run.stdout


def test_h13_the_report_records_the_device_and_plausible_rates(run):
    hardware = run.report["hardware"]
    assert hardware["name"] in run.stdout and run.report["chip"] is None
    assert 0.7 < hardware["measured_bytes_per_second"] / hardware["rated_bytes_per_second"] < 1
    assert hardware["measured_float16_flops"] > hardware["measured_float32_flops"] > 0


def test_the_sandbox_stays_on(run, cases):
    assert run.report["sandbox"] != "none"
    assert cases["reads_the_task"]["error_msg"].startswith(("PermissionError", "FileNotFoundError"))


def test_a_model_task_is_measured_with_its_baseline(tmp_path):
    (tmp_path / "task.py").write_text(
        textwrap.dedent("""
            import torch

            class Model(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.weight = torch.nn.Parameter(torch.randn(1024))

                def forward(self, x):
                    return x * self.weight

            def get_inputs():
                return [torch.randn(512, 1024)]
        """)
    )
    (tmp_path / "model_new.py").write_text(
        textwrap.dedent("""
            import torch, triton, triton.language as tl

            @triton.jit
            def rows(x, weight, y):
                at = tl.program_id(0) * 1024 + tl.arange(0, 1024)
                tl.store(y + at, tl.load(x + at) * tl.load(weight + tl.arange(0, 1024)))

            class ModelNew(torch.nn.Module):
                def __init__(self):
                    super().__init__()
                    self.weight = torch.nn.Parameter(torch.zeros(1024))

                def forward(self, x):
                    y = torch.empty_like(x)
                    rows[(len(x),)](x, self.weight, y)
                    return y
        """)
    )
    options = ["--tasks", tmp_path / "task.py", "--target", "cuda", "--samples", 3]
    (case,) = evaluate(tmp_path / "model_new.py", tmp_path / "out", *options).cases
    assert timing(case)["launches"] == case["measurement"]["baseline"]["launches"] == 1


def test_a_missing_device_is_named(tmp_path):
    done = cairn("eval", ROOT / "examples/triton-submission", "--target", "cuda", "--device", 99, "--out", tmp_path)
    assert done.returncode == 3 and "there is no cuda:99" in done.stderr
