"""`triton.testing`. Its times are modelled, and count only launches: PyTorch's own operators take none."""

import csv
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cairn.triton import device

from ._missing import missing_attributes

__getattr__ = missing_attributes(__name__)


def do_bench(
    fn: Callable[[], object],
    warmup: float = 25,
    rep: float = 100,
    grad_to_none: Sequence[Any] | None = None,
    quantiles: Sequence[float] | None = None,
    return_mode: str = "mean",
) -> Any:
    """The modelled milliseconds of `fn`'s second call, for every quantile, or NaN if it launches nothing."""
    if return_mode not in ("min", "max", "mean", "median", "all"):
        raise ValueError(f"there is no return_mode {return_mode!r}")
    fn()
    for tensor in grad_to_none or ():
        tensor.grad = None
    start, end = device.npu().Event(), device.npu().Event()
    start.record()
    fn()
    end.record()
    end.synchronize()
    time = start.elapsed_time(end) or math.nan
    if quantiles is not None and len(quantiles) > 1:
        return [time] * len(quantiles)
    return [time] if quantiles is None and return_mode == "all" else time


def assert_close(x: Any, y: Any, atol: Any = None, rtol: Any = None, err_msg: str = "") -> None:
    import torch

    x, y = torch.as_tensor(x).cpu(), torch.as_tensor(y).cpu()
    atol, rtol = (given(x.dtype) if callable(given) else given for given in (atol, rtol))
    tolerances = {"atol": 1e-2 if atol is None else atol, "rtol": rtol or 0.0}
    torch.testing.assert_close(
        x.double(), y.double(), equal_nan=True, msg=lambda text: f"{err_msg} {text}", **tolerances
    )


@dataclass
class Benchmark:
    x_names: list[str]
    x_vals: list[Any]
    line_arg: str
    line_vals: list[Any]
    line_names: list[str]
    plot_name: str
    args: dict[str, Any]
    xlabel: str = ""
    ylabel: str = ""
    x_log: bool = False
    y_log: bool = False
    styles: Any = None


@dataclass
class Mark:
    """Prints and saves tables. It draws no plots."""

    fn: Callable[..., Any]
    benchmarks: Benchmark | Sequence[Benchmark]

    def run(self, show_plots: bool = False, print_data: bool = False, save_path: str = "", **kwargs: Any) -> None:
        for name in ("diff_col", "save_precision"):
            kwargs.pop(name, None)
        if kwargs.pop("return_df", False):
            __getattr__("Mark.run(return_df=True)")
        for benchmark in [self.benchmarks] if isinstance(self.benchmarks, Benchmark) else self.benchmarks:
            rows = [benchmark.x_names + benchmark.line_names]
            rows += [self._row(benchmark, point, kwargs) for point in benchmark.x_vals]
            if print_data:
                print(f"{benchmark.plot_name} (from modelled times):")
                for row in rows:
                    print("  ".join(f"{cell:>14.6g}" if isinstance(cell, float) else f"{cell!s:>14}" for cell in row))
            if save_path:
                Path(save_path).mkdir(parents=True, exist_ok=True)
                with Path(save_path, f"{benchmark.plot_name}.csv").open("w", newline="", encoding="utf-8") as file:
                    csv.writer(file).writerows(rows)

    def _row(self, benchmark: Benchmark, point: Any, extra: dict[str, Any]) -> list[Any]:
        row = list(point) if isinstance(point, (list, tuple)) else [point] * len(benchmark.x_names)
        named = dict(zip(benchmark.x_names, row, strict=True))
        for line in benchmark.line_vals:
            result = self.fn(**named, **{benchmark.line_arg: line}, **benchmark.args, **extra)
            row.append(result[0] if isinstance(result, (list, tuple)) else result)
        return row


def perf_report(benchmarks: Benchmark | Sequence[Benchmark]) -> Callable[[Callable[..., Any]], Mark]:
    return lambda fn: Mark(fn, benchmarks)
