"""`torch_npu.profiler` under `cairn run`. It writes kernel_details.csv, with the modelled time of each launch."""

import csv
import enum
import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from . import _unscored, npu

if not _unscored.IS_ON or "CAIRN_EVENTS" not in os.environ:
    raise ImportError("not supported by Cairn: torch_npu.profiler outside `cairn run`")

ProfilerActivity = enum.Enum("ProfilerActivity", "CPU NPU")
ProfilerAction = enum.Enum("ProfilerAction", "NONE WARMUP RECORD RECORD_AND_SAVE")
ProfilerLevel = enum.Enum("ProfilerLevel", "Level0 Level1 Level2 Level_none")
ExportType = enum.Enum("ExportType", "Text Db")
AiCMetrics = enum.Enum(
    "AiCMetrics",
    "AiCoreNone PipeUtilization ArithmeticUtilization Memory MemoryL0 MemoryUB "
    "ResourceConflictRatio L2Cache MemoryAccess",
)


def __getattr__(name: str) -> NoReturn:
    raise npu.missing_attribute(__name__, name)


class _ExperimentalConfig:
    """It chooses hardware counters, of which there are none."""

    def __init__(self, *settings: Any, **named: Any) -> None:
        pass


def schedule(wait: int, active: int, warmup: int = 0, repeat: int = 0, skip_first: int = 0) -> Callable[[int], Any]:
    def action_at(step: int) -> Any:
        cycle, position = divmod(step - skip_first, wait + warmup + active)
        if cycle < 0 or (repeat and cycle >= repeat) or position < wait:
            return ProfilerAction.NONE
        if position < wait + warmup:
            return ProfilerAction.WARMUP
        return ProfilerAction.RECORD_AND_SAVE if position == wait + warmup + active - 1 else ProfilerAction.RECORD

    return action_at


def tensorboard_trace_handler(
    dir_name: str | None = None, worker_name: str | None = None, analyse_flag: bool = True, async_mode: bool = False
) -> Callable[["profile"], None]:
    def save(finished: "profile") -> None:
        run = f"{worker_name or 'cairn'}_{os.getpid()}_{time.time_ns()}_ascend_pt"
        folder = Path(dir_name or ".", run, "ASCEND_PROFILER_OUTPUT")
        folder.mkdir(parents=True)
        with (folder / "kernel_details.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.writer(file)
            table.writerow(["Step Id", "Name", "Type", "Start Time(us)", "Duration(us)", "Block Dim", "Time Source"])
            start = 0.0
            for step, launch in finished.launches:
                name, duration = launch["kernel"], launch["time_us"]
                table.writerow([step, name, name, f"{start:.3f}", f"{duration:.3f}", launch["blocks"], "modelled"])
                start += duration

    return save


class profile:
    def __init__(
        self,
        *,
        schedule: Callable[[int], Any] | None = None,
        on_trace_ready: Callable[["profile"], None] | None = None,
        **what_to_record: Any,
    ) -> None:
        self.launches: list[tuple[int, dict[str, Any]]] = []  # Each with its step.
        self.step_num = 0
        self._action_at = schedule or (lambda step: ProfilerAction.RECORD)
        self._on_trace_ready = on_trace_ready
        self._log = Path(os.environ["CAIRN_EVENTS"])
        self._position = 0

    def __enter__(self) -> "profile":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def __getattr__(self, name: str) -> NoReturn:
        raise npu.missing_attribute(f"{__name__}.profile", name)

    def start(self) -> None:
        self._position = self._log.stat().st_size if self._log.exists() else 0

    def step(self) -> None:
        if self._collect() is ProfilerAction.RECORD_AND_SAVE:
            self._save()
        self.step_num += 1

    def stop(self) -> None:
        if self._collect() in (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE):
            self._save()

    def _collect(self) -> Any:
        """Takes this step's launches from the emulator's log, and gives the step's action."""
        action, since = self._action_at(self.step_num), self._position
        self.start()
        if action in (ProfilerAction.RECORD, ProfilerAction.RECORD_AND_SAVE) and self._position > since:
            with self._log.open("rb") as log:
                log.seek(since)
                events = map(json.loads, log.read(self._position - since).splitlines())
            self.launches += [(self.step_num, event) for event in events if event["event"] == "launch"]
        return action

    def _save(self) -> None:
        if self._on_trace_ready:
            self._on_trace_ready(self)
        self.launches = []
