"""Scores the timing model against measured times, and fits a chip's parameters to them. See docs/timing.md."""

import argparse
import functools
import itertools
import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

VERSION = 1
PIPES = ("vector", "scalar", "mte2", "mte3", "cube", "mte1", "fixpipe")
DISTINCT_RATIO = 1.15  # Two measured times further apart than this have a right order.
LEAST_PIPE_SHARE = 0.03  # A pipe that is busy for less of the launch says little.

PIPE_WEIGHT = 0.4
START_WEIGHT = 0.03  # Holds a parameter that no row bears on at its start.
OUTLIER_ERROR = 0.1  # The loss is quadratic up to about this error, and linear beyond.
PROBE_STEP = 0.03
LONGEST_STEP = 0.7
ROUNDS = 3
STEPS_PER_ROUND = 6

Values = dict[str, float]
Launch = dict[str, Any]


@dataclass(frozen=True)
class Row:
    family: str
    name: str
    launch: int
    time_us: float
    pipe_busy_us: dict[str, float]

    def telling_pipes(self) -> list[str]:
        return [pipe for pipe in PIPES if self.pipe_busy_us.get(pipe, 0) >= LEAST_PIPE_SHARE * self.time_us]


@dataclass(frozen=True, eq=False)
class Run:
    family: str
    chip: Path
    command: list[str]
    folder: Path
    rows: list[Row]


@dataclass(frozen=True)
class Parameter:
    name: str
    start: float
    low: float
    high: float
    derived_from: str | None  # The chip's value came from this family: it stays, unless the family is held out.


Results = list[tuple[Row, Launch]]


def refuse(message: str) -> NoReturn:
    print(f"calibrate: {message}", file=sys.stderr)
    sys.exit(2)


def read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text())
    except (OSError, ValueError) as error:
        refuse(f"{path}: {error}")
    if not isinstance(content, dict) or content.get("version") != VERSION:
        refuse(f'{path}: "version" must be {VERSION}')
    return content


def positive(value: Any) -> float:
    if not isinstance(value, (int, float)) or not 0 < value < math.inf:
        raise ValueError(f"{value!r} is not a positive number")
    return float(value)


def read_manifest(path: Path) -> tuple[list[Run], list[Parameter]]:
    manifest = read_json(path)
    home = path.resolve().parent
    runs, parameters, place = [], [], "runs"
    try:
        for index, run in enumerate(manifest["runs"]):
            place = f"runs[{index}]"
            rows = [
                Row(
                    run["family"],
                    row["name"],
                    int(row.get("launch", -1)),
                    positive(row["time_us"]),
                    {pipe: positive(time) for pipe, time in row.get("pipe_busy_us", {}).items()},
                )
                for row in run["rows"]
            ]
            runs.append(Run(run["family"], home / run["chip"], run["command"], home / run.get("folder", "."), rows))
        for name, entry in manifest.get("parameters", {}).items():
            place = f"parameters.{name}"
            low, start, high = (positive(entry[key]) for key in ("low", "start", "high"))
            if not low <= start <= high:
                raise ValueError("start must lie from low to high")
            parameters.append(Parameter(name, start, low, high, entry.get("derived_from")))
    except KeyError as error:
        refuse(f"{path}: {place}: {error} is missing")
    except (AttributeError, TypeError, ValueError) as error:
        refuse(f"{path}: {place}: {error}")
    if not any(run.rows for run in runs):
        refuse(f"{path}: it has no rows")
    return runs, parameters


def execute(run: Run, values: Values) -> Results:
    """Runs the command on its chip with `values` put in. Its exit code is ignored: a kernel with a race is timed."""
    parameters = {name: {"value": value, "source": "being fitted"} for name, value in values.items()}
    with tempfile.TemporaryDirectory() as folder:
        chip, log = Path(folder, "chip.json"), Path(folder, "events")
        chip.write_text(json.dumps({**read_json(run.chip), "extends": str(run.chip), "parameters": parameters}))
        log.touch()
        environment = {**os.environ, "CAIRN_CHIP": str(chip), "CAIRN_EVENTS": str(log)}
        try:
            done = subprocess.run(run.command, cwd=run.folder, env=environment, capture_output=True, check=False)
        except OSError as error:
            refuse(f"{run.family}: {error}")
        events = [json.loads(line) for line in log.read_text().splitlines()]
    launches = [event for event in events if event.get("event") == "launch" and not event.get("builtin")]
    for row in run.rows:
        if not -len(launches) <= row.launch < len(launches) or not launches[row.launch]["completed"]:
            output = done.stderr.decode(errors="replace")[-2000:]
            refuse(f"{row.family}, {row.name}: its launch did not complete; there were {len(launches)}\n{output}")
    return [(row, launches[row.launch]) for row in run.rows]


def residuals(results: Results) -> list[float]:
    """Logarithms of ratios, shrunk so that their squares are the robust loss."""

    def residual(modelled: float, measured: float) -> float:
        error = math.log(max(modelled / measured, 1e-3))
        return math.copysign(OUTLIER_ERROR * math.sqrt(2 * math.hypot(1, error / OUTLIER_ERROR) - 2), error)

    found = []
    for row, launch in results:
        found.append(residual(launch["time_us"], row.time_us))
        for pipe in row.telling_pipes():
            found.append(PIPE_WEIGHT * residual(launch["pipe_busy_us"][pipe], row.pipe_busy_us[pipe]))
    return found


@functools.cache
def residuals_of(run: Run, values: tuple[tuple[str, float], ...]) -> list[float]:
    """Cached, because the fits that hold out a family begin alike."""
    return residuals(execute(run, dict(values)))


def fit(runs: list[Run], parameters: list[Parameter], held_out: str | None = None) -> Values:
    """Levenberg-Marquardt on the parameters' logarithms, from their starts.

    Running the commands is what costs, so within a round Broyden's update stands in for fresh slopes.
    """
    runs = [run for run in runs if run.family != held_out]
    free = [parameter for parameter in parameters if parameter.derived_from in (None, held_out)]
    start, low, high = (np.log([getattr(parameter, key) for parameter in free]) for key in ("start", "low", "high"))

    def values_at(point: np.ndarray) -> Values:
        return {parameter.name: float(f"{math.exp(log):.4g}") for parameter, log in zip(free, point, strict=True)}

    def errors_at(point: np.ndarray) -> np.ndarray:
        values = tuple(values_at(point).items())
        return np.concatenate([*(residuals_of(run, values) for run in runs), START_WEIGHT * (point - start)])

    point, errors = start, errors_at(start)
    for _ in range(ROUNDS):
        probes = np.where(point + PROBE_STEP <= high, PROBE_STEP, -PROBE_STEP)
        slopes = np.array([errors_at(point + probe) - errors for probe in np.diag(probes)]).T / probes
        damping = 0.01
        for _ in range(STEPS_PER_ROUND):
            gradient = slopes.T @ errors
            movable = slopes * ~(((point <= low) & (gradient > 0)) | ((point >= high) & (gradient < 0)))
            wanted = -np.linalg.solve(movable.T @ movable + damping * np.eye(len(free)), movable.T @ errors)
            trial = np.clip(point + np.clip(wanted, -LONGEST_STEP, LONGEST_STEP), low, high)
            step = trial - point
            if np.abs(step).max(initial=0) < 1e-3:
                break
            found = errors_at(trial)
            slopes += np.outer(found - errors - slopes @ step, step) / (step @ step)
            if found @ found < errors @ errors:
                point, errors, damping = trial, found, damping / 2
            else:
                damping *= 5
    return values_at(point)


def count_pairs(results: Results) -> tuple[int, int]:
    """Of the pairs in one family that have a right order: those that the model has in it, and all."""
    ordered = sorted(results, key=lambda result: result[0].time_us)
    verdicts = [
        fast_launch["time_us"] < slow_launch["time_us"]
        for (fast, fast_launch), (slow, slow_launch) in itertools.combinations(ordered, 2)
        if fast.family == slow.family and slow.time_us > DISTINCT_RATIO * fast.time_us
    ]
    return sum(verdicts), len(verdicts)


def print_table(header: list[str], lines: list[list[str]]) -> None:
    for cells in (header, ["---"] + ["--:"] * (len(header) - 1), *lines):
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    print()


def print_rows(results: Results) -> None:
    def cells(row: Row, launch: Launch) -> list[str]:
        pipes = [
            f"{launch['pipe_busy_us'][pipe] / row.pipe_busy_us[pipe] - 1:+.0%}" if pipe in row.telling_pipes() else ""
            for pipe in PIPES
        ]
        times = [f"{row.time_us:.2f}", f"{launch['time_us']:.2f}", f"{launch['time_us'] / row.time_us - 1:+.1%}"]
        return [f"{row.family}, {row.name}", *times, *pipes]

    print_table(["Row", "Measured, us", "Modelled, us", "Error", *PIPES], [cells(*result) for result in results])


def print_families(results: Results) -> None:
    def median_size(errors: list[float]) -> str:
        return f"{statistics.median(map(abs, errors)):.1%}" if errors else ""

    def cells(name: str, own: Results) -> list[str]:
        errors = [launch["time_us"] / row.time_us - 1 for row, launch in own]
        pipes = [
            [at["pipe_busy_us"][pipe] / row.pipe_busy_us[pipe] - 1 for row, at in own if pipe in row.telling_pipes()]
            for pipe in PIPES
        ]
        worst, pairs = f"{max(errors, key=abs):+.1%}", "{}/{}".format(*count_pairs(own))
        return [name, str(len(own)), median_size(errors), worst, pairs, *map(median_size, pipes)]

    families = dict.fromkeys(row.family for row, _ in results)
    lines = [cells(family, [result for result in results if result[0].family == family]) for family in families]
    print_table(["Family", "Rows", "Median error", "Worst", "Pairs in order", *PIPES], [*lines, cells("All", results)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    fitting = commands.add_parser("fit", help="print fitted values, as JSON")
    fitting.add_argument("--hold-out", action="store_true", help="fit once for each family, without it")
    scoring = commands.add_parser("score", help="print the errors, as Markdown")
    scoring.add_argument("--values", type=Path, help="what fit printed; else the chips' own values")
    scoring.add_argument("--rows", action="store_true", help="list each row too")
    for command in (fitting, scoring):
        command.add_argument("manifest", type=Path)
    arguments = parser.parse_args()
    runs, parameters = read_manifest(arguments.manifest)

    if arguments.command == "score":
        fitted = read_json(arguments.values) if arguments.values else {}
        values = {run.family: fitted.get("without", {}).get(run.family, fitted.get("values", {})) for run in runs}
        if "without" in fitted and (missing := set(values) - set(fitted["without"])):
            refuse(f"{arguments.values}: no fit holds out {', '.join(sorted(missing))}")
        results = [result for run in runs for result in execute(run, values[run.family])]
        if arguments.rows:
            print_rows(results)
        print_families(results)
    elif all(parameter.derived_from for parameter in parameters):
        refuse(f"{arguments.manifest}: it has no parameter to fit")
    elif arguments.hold_out:
        families = dict.fromkeys(run.family for run in runs)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            without = dict(zip(families, pool.map(functools.partial(fit, runs, parameters), families), strict=True))
        print(json.dumps({"version": VERSION, "without": without}, indent=2))
    else:
        print(json.dumps({"version": VERSION, "values": fit(runs, parameters)}, indent=2))


if __name__ == "__main__":
    main()
