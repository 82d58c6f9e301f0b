"""Measures how well the `cuda` target repeats, and how well it agrees with Nsight Compute.

It evaluates a submission, evaluates again each case whose time is over 20 us, and then times those cases' kernels
with ncu, from a cold cache and with the clocks left alone. It exits 1 if a case fails or a target is missed.
"""

import argparse
import collections
import csv
import importlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
LEAST_US = 20
REPEAT_TARGET = 0.02
NCU_TARGET = 0.05
NCU_CALLS = 7
EMPTY = "empty_kernel"

Case = dict[str, Any]


def evaluate(submission: Path, tasks: Path, out: Path, *options: str) -> dict[str, Case]:
    command = ["cairn", "eval", str(submission), "--tasks", str(tasks), "--target", "cuda", "--out", str(out), *options]
    done = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True, check=False)
    if not (out / "report.json").exists():
        sys.exit(done.stderr)
    report = json.loads((out / "report.json").read_text())
    print(
        f"{report['passed_cases']} of {report['total_cases']} cases passed on an {report['hardware']['name']}"
        f" in {report['measured_seconds']:.0f} s"
    )
    return {case["case_id"]: case for operator in report["operators"] for case in operator["cases"]}


def copy_tasks(cases: dict[str, Case], folder: Path) -> dict[str, Case]:
    """A suite of those cases alone. Gives each one's entry in cases.yaml."""
    import yaml

    entries = {}
    for rel_path in {case["rel_path"] for case in cases.values()}:
        shutil.copytree(ROOT / "tasks" / rel_path, folder / rel_path)
        listed = yaml.safe_load((folder / rel_path / "cases.yaml").read_text())["cases"]
        kept = {name: entry for entry in listed if (name := f"{rel_path}_{entry['case_id']}") in cases}
        (folder / rel_path / "cases.yaml").write_text(yaml.safe_dump({"cases": list(kept.values())}))
        inputs = yaml.safe_load((folder / rel_path / "proto.yaml").read_text())["operator"]["inputs"]
        for name, entry in kept.items():
            entries[name] = entry | {"function": Path(rel_path).name, "names": [one["name"] for one in inputs]}
    return entries


def launch_empty_kernels() -> None:
    import torch
    import triton

    @triton.jit
    def empty_kernel(x):
        pass

    x = torch.zeros(1, device="cuda")
    for _ in range(NCU_CALLS):
        empty_kernel[(1,)](x)
        torch.cuda.synchronize()


def profile_empty_kernel() -> float:
    """Its microseconds, by the profiler that Cairn reads."""
    import torch

    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profile:
        launch_empty_kernels()
    return statistics.median(event.device_time for event in profile.events() if event.name == EMPTY)


def run_under_ncu(submission: Path, entries: list[Case]) -> None:
    """Calls the submission without Cairn, on inputs of each case's shapes, types and range."""
    import torch

    sys.dont_write_bytecode = True
    sys.path.insert(0, str(submission))
    package = importlib.import_module("cann_bench")

    def make(shape: Any, dtype: str, bounds: Any) -> Any:
        if isinstance(shape[0], list):
            each = bounds if bounds and isinstance(bounds[0], list) else [None]
            return [make(member, dtype, each[min(at, len(each) - 1)]) for at, member in enumerate(shape)]
        low, high = bounds if bounds and all(abs(float(bound)) < 1e30 for bound in bounds) else (0, 1)
        return torch.empty(shape, device="cuda").uniform_(low, high).to(getattr(torch, dtype))

    for entry in entries:
        ranges = entry.get("value_range") or [0, 1]
        ranges = ranges if any(isinstance(one, list) for one in ranges) else [ranges]
        for _ in range(NCU_CALLS):
            inputs = {
                name: make(shape, entry["dtype"][min(at, len(entry["dtype"]) - 1)], ranges[min(at, len(ranges) - 1)])
                for at, (name, shape) in enumerate(zip(entry["names"], entry["input_shape"], strict=False))
            }
            getattr(package, entry["function"])(**inputs, **(entry.get("attrs") or {}))
    launch_empty_kernels()


def time_with_ncu(submission: Path, cases: dict[str, Case], entries: dict[str, Case], out: Path) -> dict[str, float]:
    """Each case's time, and under EMPTY that of a kernel which does nothing."""
    kernels = {EMPTY} | {kernel for case in cases.values() for kernel in case["op_times"]["device_kernels"]}
    (out / "entries.json").write_text(json.dumps([entries[name] for name in cases]))
    command = ["ncu", "--clock-control", "none", "--cache-control", "all", "--metrics", "gpu__time_duration.sum"]
    command += ["--kernel-name", f"regex:^({'|'.join(kernels)})$", "--csv", "--log-file", str(out / "ncu.csv")]
    subprocess.run([*command, sys.executable, __file__, submission, "--entries", out / "entries.json"], check=True)
    rows = csv.DictReader(line for line in (out / "ncu.csv").read_text().splitlines() if line.startswith('"'))
    launches_us = collections.deque(float(row["Metric Value"].replace(",", "")) / 1000 for row in rows)
    times_us = {}
    for name, case in cases.items():
        launches = case["measurement"]["submission"]["launches"]
        calls_us = [sum(launches_us.popleft() for _ in range(launches)) for _ in range(NCU_CALLS)]
        times_us[name] = statistics.median(calls_us)
    times_us[EMPTY] = statistics.median(launches_us.popleft() for _ in range(NCU_CALLS))
    assert not launches_us, "ncu saw more launches than Cairn"
    return times_us


def summarise(what: str, differences: list[float], target: float) -> bool:
    within = sum(abs(difference) <= target for difference in differences)
    print(
        f"{what}: {within} of {len(differences)} within {target:.0%};"
        f" median {statistics.median(map(abs, differences)):.2%}, worst {max(map(abs, differences)):.2%}"
    )
    return within == len(differences)


def compare(runs: list[dict[str, Case]], long: dict[str, Case], ncu_us: dict[str, float]) -> bool:
    """Prints the table. True if every case passed and both targets are met."""
    empty_us = profile_empty_kernel()
    repeats, of_long_kernels, of_short_kernels, unexplained = [], [], [], []
    print(f"{'Case':34} Launches  {'Measured us':>{9 * len(runs)}}  Apart    ncu us  From ncu")
    for name, case in long.items():
        times_us = [run[name]["elapsed_us"] or float("nan") for run in runs]
        launches = case["measurement"]["submission"]["launches"]
        repeats.append(max(times_us) / min(times_us) - 1)
        from_ncu = max((time_us / ncu_us[name] - 1 for time_us in times_us), key=abs)
        (of_long_kernels if times_us[0] / launches > LEAST_US else of_short_kernels).append(from_ncu)
        unexplained.append((times_us[0] + launches * (ncu_us[EMPTY] - empty_us)) / ncu_us[name] - 1)
        shown = "".join(f"{time_us:9.2f}" for time_us in times_us)
        print(f"{name:34} {launches:8}  {shown} {repeats[-1]:6.2%} {ncu_us[name]:9.2f}  {from_ncu:+8.2%}")
    met = [all(case["outcome"] == "passed" for run in runs for case in run.values())]
    met.append(summarise(f"Repeats of cases over {LEAST_US} us", repeats, REPEAT_TARGET))
    met.append(summarise(f"Against ncu, kernels over {LEAST_US} us", of_long_kernels, NCU_TARGET))
    if of_short_kernels:  # The target is for kernels, not for sums of them.
        summarise(f"Against ncu, cases over {LEAST_US} us made of shorter kernels", of_short_kernels, NCU_TARGET)
    print(f"An empty kernel takes {empty_us:.2f} us by the profiler, and {ncu_us[EMPTY]:.2f} us by ncu")
    summarise("For information, all cases with that difference allowed for each launch", unexplained, NCU_TARGET)
    return all(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("submission", nargs="?", type=Path, default=ROOT / "examples" / "triton-submission")
    parser.add_argument("--repeats", type=int, default=1, help="evaluations after the first")
    parser.add_argument("--out", type=Path, help="keep the reports here")
    parser.add_argument("--entries", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.entries:
        return run_under_ncu(options.submission, json.loads(options.entries.read_text()))

    with tempfile.TemporaryDirectory() as scratch:
        out = options.out or Path(scratch)
        first = evaluate(options.submission, ROOT / "tasks", out / "first", "--level", "1")
        long = {name: case for name, case in first.items() if (case["elapsed_us"] or 0) > LEAST_US}
        entries = copy_tasks(long, Path(scratch) / "tasks")
        runs = [first]
        runs += [
            evaluate(options.submission, Path(scratch) / "tasks", out / f"again{n}") for n in range(options.repeats)
        ]
        ncu_us = time_with_ncu(options.submission, long, entries, out)

    sys.exit(0 if compare(runs, long, ncu_us) else 1)


if __name__ == "__main__":
    main()
