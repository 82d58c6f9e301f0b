"""How many seeded faults in Cairn's own kernels fail the verdict, and how many of those a finding names."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cairn
from mutants import KINDS, Mutant, all_mutants

ROOT = Path(__file__).resolve().parent.parent
TARGET_SHARE = 0.98

CSRC = Path("examples/submission/csrc")
OWN = Path("bench/mutation_kernels")
PIPELINE = CSRC / "common/pipeline.h"
OPERATORS = ["sigmoid", "mish", "masked_scale", "exp", "gelu", "swi_glu", "foreach_addcdiv_scalar", "foreach_norm"]
SUBJECTS = {
    **{name: CSRC / f"ops/{name}/op_kernel/{name}_kernel.cpp" for name in OPERATORS},
    **{name: OWN / f"{name}.asc" for name in ["ping_pong", "normalise", "column_sums"]},
    "add": Path("examples/add.asc"),
    "ctypes": Path("examples/ctypes/cann_bench/sigmoid.asc"),
    "model": Path("examples/model/kernel.asc"),
    "starter": Path("examples/starter/kernel.cpp.in"),
    "model_starter": Path("examples/starter/model_kernel.asc"),
}

FINDING, WRONG_RESULT, WARNED, SURVIVED = OUTCOMES = ("error finding", "wrong result", "warning only", "unseen")


def read(file: Path) -> str:
    return (ROOT / file).read_text().replace("@FUNCTION@", "starter")


class Judge:
    def __init__(self, toolkit: Path, folder: Path) -> None:
        self.folder = folder
        self.environment = {**os.environ, "CAIRN_OBJECT_CACHE": str(folder / "objects"), "CAIRN_THREADS": "1"}
        self.compiler = [toolkit / "bin/bisheng", "-w", "-I."]
        self.host = folder / "host.o"
        self.compile(folder, "-O1", "-c", ROOT / OWN / "host.cpp", "-o", self.host)

    def compile(self, folder: Path, *arguments: str | Path) -> None:
        command = [*self.compiler, f"-I{ROOT / CSRC}", *arguments]
        subprocess.run(command, cwd=folder, env=self.environment, check=True)

    def verdict(self, subject: str, changed: dict[Path, str]) -> tuple[str, str]:
        """The outcome, and the kinds of the findings behind it."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        files = {
            "kernel.asc": SUBJECTS[subject],
            "common/pipeline.h": PIPELINE,
            "ops/starter/op_kernel/starter_launch.h": Path("examples/starter/launch.h.in"),
        }
        for name, file in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(changed.get(file) or read(file))
        self.compile(folder, "kernel.asc", *([] if subject == "add" else [self.host]), "-o", "program")
        log = folder / "events"
        environment = {**self.environment, "CAIRN_EVENTS": str(log)}
        done = subprocess.run([folder / "program", subject], env=environment, capture_output=True, timeout=300)
        events = [json.loads(line) for line in log.read_text().splitlines()]
        shutil.rmtree(folder)
        if done.returncode not in (0, 1) or any(event["event"] in ("fatal", "unsupported") for event in events):
            raise RuntimeError(f"{subject} ended with no verdict: {done.returncode}, {events[-1]}")
        errors, warnings = (
            ", ".join(sorted({event["kind"] for event in events if event.get("severity") == severity}))
            for severity in ("error", "warning")
        )
        if errors:
            return FINDING, errors
        return (WRONG_RESULT if done.returncode else WARNED if warnings else SURVIVED), warnings

    def mutant_verdict(self, mutant: Mutant) -> tuple[str, str]:
        """The shared header is judged with each operator in turn, until one fails."""
        subjects = [name for name, file in SUBJECTS.items() if file == mutant.file] or OPERATORS
        verdicts = []
        for subject in subjects:
            verdicts.append(self.verdict(subject, {mutant.file: mutant.apply(read(mutant.file))}))
            if verdicts[-1][0] in (FINDING, WRONG_RESULT):
                break
        return min(verdicts, key=lambda verdict: OUTCOMES.index(verdict[0]))


def print_table(mutants: list[Mutant], verdicts: list[tuple[str, str]]) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for mutant, (outcome, kinds) in zip(mutants, verdicts, strict=True):
        column = "wrong + warning" if outcome == WRONG_RESULT and kinds else outcome
        counts.update([(mutant.kind, column), ("all", column)])
    columns = [FINDING, "wrong + warning", WRONG_RESULT, WARNED, SURVIVED]
    print(" " * 16 + "".join(f"{column:>17}" for column in columns))
    for kind in (*KINDS, "all"):
        print(f"{kind:16}" + "".join(f"{counts[kind, column]:17}" for column in columns))
    caught = sum(outcome in (FINDING, WRONG_RESULT) for outcome, _ in verdicts)
    print(f"{caught} of {len(mutants)} mutants caught: {caught / len(mutants):.1%}, target at least {TARGET_SHARE:.0%}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=50, help="mutants of each kind")
    parser.add_argument("--toolkit", type=Path, default=Path(cairn.__file__).with_name("toolkit"))
    parser.add_argument("--verbose", action="store_true", help="list the caught mutants too")
    options = parser.parse_args()

    draw = random.Random(options.seed)
    possible = [mutant for file in (*SUBJECTS.values(), PIPELINE) for mutant in all_mutants(file, read(file), draw)]
    mutants = []
    for kind in KINDS:
        of_kind = [mutant for mutant in possible if mutant.kind == kind and not mutant.harmless_because]
        mutants += draw.sample(of_kind, min(options.each, len(of_kind)))
    print(f"{len(mutants)} of {len(possible)} possible mutants, from seed {options.seed}")
    for mutant in possible:
        if mutant.harmless_because:
            print(f"left out, as {mutant.harmless_because}: {mutant.describe(read(mutant.file))}")

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        judge = Judge(options.toolkit.resolve(), Path(folder))
        for subject, verdict in zip(SUBJECTS, pool.map(lambda name: judge.verdict(name, {}), SUBJECTS), strict=True):
            if verdict != (SURVIVED, ""):
                sys.exit(f"{subject} is not clean before any mutation: {verdict}")
        verdicts = []
        for mutant, (outcome, kinds) in zip(mutants, pool.map(judge.mutant_verdict, mutants), strict=True):
            verdicts.append((outcome, kinds))
            if options.verbose or outcome in (WARNED, SURVIVED):
                print(f"{outcome}{kinds and f' ({kinds})'}: {mutant.describe(read(mutant.file))}", flush=True)
    print_table(mutants, verdicts)


if __name__ == "__main__":
    main()
