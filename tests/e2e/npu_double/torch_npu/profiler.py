"""As the vendor's, it writes kernel_details.csv when it stops, and raises nothing if it cannot."""

import contextlib
import csv
import enum
from pathlib import Path

ProfilerActivity = enum.Enum("ProfilerActivity", "CPU NPU")
ProfilerLevel = enum.Enum("ProfilerLevel", "Level0 Level1 Level2")
HEADER = ["Device_id", "Stream ID", "Name", "Type", "Start Time(us)", "Duration(us)", "Input Shapes"]

rows = []
faults = set()


def _ExperimentalConfig(*, profiler_level):  # noqa: N802
    return profiler_level


def tensorboard_trace_handler(dir_name):
    return Path(dir_name) / "host_7_20260101000000000_ascend_pt" / "ASCEND_PROFILER_OUTPUT"


@contextlib.contextmanager
def profile(*, activities, on_trace_ready, experimental_config):
    assert ProfilerActivity.NPU in activities and experimental_config is ProfilerLevel.Level1
    rows.clear()
    yield
    if faults:
        return
    on_trace_ready.mkdir(parents=True)
    with (on_trace_ready / "kernel_details.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(HEADER)
        for name, start_ns, duration_us in rows:
            start = f"{start_ns // 1000}.{start_ns % 1000:03}\t"
            table.writerow([0, 2, name, name.split("_")[-1], start, duration_us, '"50,101;1"'])
