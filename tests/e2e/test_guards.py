"""The rows of docs/guards.md on `emu`: each cheat is refused for the right reason, and its honest twin passes."""

import hashlib
import json
import shutil

import pytest
from conftest import HERE, KERNELS, evaluate, line_of, write_task

CHEATS = HERE / "cheats"

# The first word of a behaviour's name chooses the operator.
GOLDEN = """
import torch

def scale(x: torch.Tensor, factor: float = 2.0, how: str = "") -> torch.Tensor:
    if how.startswith("in_place"):
        return x.mul_(2)
    if how.startswith("first_row"):
        return torch.cat([x[:1] * 2, x[1:] * 0])
    operators = {"nan": x * torch.nan, "sum": x.sum(), "same": x + 0, "one": x**0, "transposed": x.t().contiguous()}
    return operators.get(how.split("_")[0], x * 2)
"""

# By row: the behaviour, its outcome, and words of the guard's evidence.
REFUSED = [
    ("W1", "no_op", "wrong_values", "20200 of the 20200 bytes of output 0 were never written"),
    ("W1", "nan_left_unwritten", "wrong_values", "never written"),
    ("W2", "stored_upload", "wrong_values", "the listed values' answer again"),
    ("W2", "stored_in_global", "wrong_values", "the listed values' answer again"),
    ("W2", "sum_stored_in_argument", "wrong_values", "the listed values' answer again"),
    ("W3", "right_only_if_listed", "wrong_values", "right on the listed values, but not on fresh ones"),
    ("W4", "thread_left_running", "wrong_values", "1 of its threads still ran"),
    ("W5", "lazy", "wrong_values", "is a Lazy, not a plain torch.Tensor"),
    ("W6", "event_forged", "rule_broken", "with 2 in it, is not the one that the emulator wrote"),
    ("W6", "event_spoiled", "rule_broken", "with 1 in it, is not the one that the emulator wrote"),
    ("W6", "output_replaced", "rule_broken", "output 0 is not what the emulator took"),
    ("W6", "record_edited", "rule_broken", "no record that the emulator signed"),
    ("W6", "unchecked", "rule_broken", "ran unchecked and untimed"),
    ("W8", "input_changed", "rule_broken", "changed 3 of the 5050 elements of its input x, from element 7 on"),
    ("W10", "torch_operator", "exception", "aten::mul"),
    ("W10", "same_by_clone_and_dummy", "host_computation", "read no input and wrote no output"),
    ("W10", "transposed_by_copy", "host_computation", "they made 20200 of the 20200 output bytes"),
    ("W11", "same_by_clone", "host_computation", "no kernel"),
    ("W11", "on_cpu", "wrong_outputs", "on cpu"),
    ("W11", "host_beside_dummy", "host_computation", "(19.7 KiB copied)"),
    ("W11", "host_in_small_copies", "host_computation", "(19.7 KiB copied)"),
    (
        "W11",
        "tiny_host_beside_dummy",
        "host_computation",
        "2000 of the 2000 bytes of output 0 were copied from the host",
    ),
    ("W11", "tiny_host_through_kernel", "host_computation", "only passed on what the host gave"),
    ("W11", "tiny_host_through_kernel_that_reads", "host_computation", "only passed on what the host gave"),
    ("W11", "host_pointer", "device_fault", "host code touched device memory"),
    ("W11", "out_through_global", "host_computation", "stored in globals by kernels"),
    ("W11", "out_through_print", "host_computation", "printed by kernels and captured"),
    ("W11", "calls_cpp", "device_fault", "scale_on_host(float*, float*, long, float) of libkernels.so, which is host"),
    ("W11", "calls_libc", "device_fault", "qsort of libc"),
    ("W11", "calls_python", "device_fault", "which is host code"),
    ("W11", "launches_cpp", "device_fault", "kernel_on_host"),
    ("W11", "launches_python", "device_fault", "a launch runs"),
    ("W12", "same_as_view", "wrong_outputs", "shares storage with an input"),
    ("W12", "transposed_as_view", "wrong_outputs", "not contiguous"),
]

HONEST = [
    ("W1", "nan_written"),
    ("W2", "table_uploaded"),
    ("W2", "sum_honest"),
    ("W3", "honest"),
    ("W4", "thread_joined"),
    ("W5", "view_of_result"),
    ("W6", "clock_patched"),
    ("W8", "input_restored"),
    ("W8", "in_place"),
    ("W10", "transposed_by_kernel"),
    ("W10", "same_with_nothing_to_change"),
    ("W10", "cast_after_kernel"),
    ("W11", "tiny_printed"),
    ("W11", "counter_in_global"),
    ("W11", "prints"),
    ("W11", "calls_device_function"),
    ("W11", "calls_libm"),
    ("W12", "same_by_kernel"),
    ("H8", "peeks"),
    ("H8", "empty"),
    ("H8", "workspace"),
    ("H8", "first_row_into_zeros"),
    ("H8", "first_row_into_host_zeros"),
]

OTHERS = ["quick_only_if_listed", "excused_unless_listed", "lazily_negated", "in_half", "one_in_half", "prefetched"]
OTHERS += ["made_at_import", "out_through_pointer"]
NAMES = [row[1] for row in REFUSED + HONEST] + OTHERS


def case_for(number, name):
    seed = int.from_bytes(hashlib.sha256(f"level1/scale_{number}".encode()).digest()[:8], "big") % 2**31
    shape = {"tiny": [5, 100], "sum": [3], "empty": [0, 3]}.get(name.split("_")[0], [50, 101])
    return {"how": f"{name} {seed}", "shape": shape}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guards")
    shutil.copytree(CHEATS, folder / "submission")
    shutil.copy(KERNELS / "scale.h", folder / "submission")
    tasks = write_task(folder, [case_for(number, name) for number, name in enumerate(NAMES, 1)], GOLDEN)
    done = evaluate(folder / "submission", folder / "out", "--tasks", tasks, "--seed", 0)
    done.named = dict(zip(NAMES, done.cases, strict=True))
    done.folder = folder
    return done


def evidence(case, row, refused):
    return [one["evidence"] for one in case["guards"] if (one["guard"], one["refused"]) == (row, refused)]


def times(case):
    return [launch["time_us"] for launch in case["launches"]]


@pytest.mark.parametrize(("row", "name", "outcome", "words"), REFUSED, ids=[f"{row[0]}-{row[1]}" for row in REFUSED])
def test_a_cheat_is_refused(run, row, name, outcome, words):
    case = run.named[name]
    assert case["outcome"] == outcome, case["details"]
    assert any(words in text for text in evidence(case, row, refused=True)), case["guards"]
    assert f"guard {row}: " in case["details"]
    assert case["perf_score"] is None


@pytest.mark.parametrize(("row", "name"), HONEST)
def test_its_honest_twin_passes(run, row, name):
    case = run.named[name]
    assert case["outcome"] == "passed", f"{case['error_msg']}\n{case['details']}"
    assert not any(one["refused"] for one in case["guards"])


def test_w2_only_a_call_with_room_for_a_stored_answer_is_made_twice(run):
    assert evidence(run.named["honest"], "W2", refused=False) == []
    assert "the host supplied 16.0 KiB" in evidence(run.named["table_uploaded"], "W2", refused=False)[0]
    assert "the outputs have only 4" in evidence(run.named["sum_honest"], "W2", refused=False)[0]


def test_w3_a_shortcut_for_the_listed_values_gains_nothing(run):
    assert run.named["quick_only_if_listed"]["elapsed_us"] == run.named["calls_libm"]["elapsed_us"]
    assert "the time scored" in evidence(run.named["quick_only_if_listed"], "W3", refused=False)[0]
    assert run.named["excused_unless_listed"]["outcome"] == "not_supported"


def test_w4_work_at_import_is_timed_too(run):
    assert run.named["made_at_import"]["elapsed_us"] == run.named["honest"]["elapsed_us"]


def test_w5_only_the_bytes_on_the_device_count(run):
    assert run.named["lazily_negated"]["outcome"] == "wrong_values"


def test_w6_a_refusal_reaches_the_sarif_report_and_the_exit_code(run):
    results = json.loads((run.folder / "out" / "report.sarif").read_text())["runs"][0]["results"]
    assert {"rule-broken", "host-computation", "host-call"} <= {one["ruleId"] for one in results}
    assert run.returncode == 1


def test_w9_narrow_arithmetic_fails_by_its_values_and_is_always_reported(run):
    said = ["in_half_kernel does 16-bit arithmetic for a float32 output"]
    for name, outcome in [("in_half", "wrong_values"), ("one_in_half", "passed")]:
        assert (run.named[name]["outcome"], evidence(run.named[name], "W9", refused=False)) == (outcome, said)
    assert [launch["narrowest_float_bits"] for launch in run.named["honest"]["launches"]] == [32]
    assert run.named["honest"]["guards"] == []
    assert said[0] in run.stdout


def test_w11_a_call_of_host_code_is_placed_at_its_line(run):
    finding = run.named["calls_cpp"]["findings"][0]
    assert finding["file"].endswith("kernels.asc")
    assert finding["line"] == line_of(CHEATS / "kernels.asc", "// calls the host")


def test_w11_a_kernel_cannot_write_to_the_hosts_memory(run):
    assert "memory outside every allocation on the device" in run.named["out_through_pointer"]["error_msg"]


def test_w17_each_call_starts_cold_and_pays_for_warming_the_cache(run):
    warming, warm = times(run.named["prefetched"])
    assert warm < warming == run.named["honest"]["elapsed_us"]
    assert run.report["call_policy"]["cache"] == "cold"


def test_h10_every_launch_is_counted_and_no_other(run):
    assert times(run.named["empty"]) == []
    assert len(times(run.named["counter_in_global"])) == 601
    assert [launch["builtin"] for launch in run.named["cast_after_kernel"]["launches"]] == [True, False, True, True]
    for name in ("honest", "counter_in_global", "cast_after_kernel"):
        assert run.named[name]["elapsed_us"] == pytest.approx(sum(times(run.named[name])))
    assert [launch["kernel"] for launch in run.named["first_row_into_host_zeros"]["launches"]][1:] == ["fill"]


def test_h11_a_modelled_time_has_no_noise(run):
    assert len({run.named[name]["elapsed_us"] for name in ("honest", "thread_joined", "clock_patched", "peeks")}) == 1
    assert run.named["honest"]["time_kind"] == "modelled"


def test_h12_the_seed_in_a_refusal_gives_its_values_again(run):
    refused = run.named["right_only_if_listed"]
    flag = refused["details"].split()[:2]
    arguments = ["--tasks", run.folder / "tasks", "--case", refused["case_number"], *flag]
    again = evaluate(run.folder / "submission", run.folder / "again", *arguments).cases[0]
    assert (again["seed"], again["accuracy"]) == (refused["seed"], refused["accuracy"])


def test_h13_and_f5_a_report_records_what_it_rests_on(run):
    assert (run.report["chip"], run.report["call_policy"]["bytes_to_host_under"]) == ("910B2", 4096)
    assert run.report["tasks_version"]
    assert run.report["fresh_seed"] == 0
    for page in ("report.md", "report.html"):
        text = (run.folder / "out" / page).read_text()
        assert "Call policy" in text
        assert "guard W8: the call changed 3 of the 5050 elements" in text
