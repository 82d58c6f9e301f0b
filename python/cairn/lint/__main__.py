"""Reads a request from the JSON file that is its first argument, and writes the reply, or an `error`, to the second."""

import json
import sys
from pathlib import Path
from typing import Any

from .compile_jobs import make_jobs
from .rules import Rules
from .sources import SourceError, list_files
from .survey import Surveyor


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def lint(request: dict[str, Any]) -> dict[str, Any]:
    rules = Rules(json.loads(Path(request["rules"]).read_text()), **request["chip"])
    survey = Surveyor(list_files(request["paths"]), rules).survey(request["entries"], request["schemas"])
    checked = [
        f"the chip's rules in {count(survey.kernel_count, 'Triton function')} of {count(survey.file_count, 'file')}"
    ]
    gaps = survey.gaps
    if survey.entries:
        checked.append(f"the purity of {', '.join(survey.entries)}")
    else:
        gaps.insert(0, "purity (there is no ModelNew or cann_bench; --entry names something else)")
    reply = {"findings": [finding.as_event() for finding in survey.findings], "checked": checked, "not_checked": gaps}
    return reply | {"compile_jobs": make_jobs(survey.analyses) if request["compile"] else []}


if __name__ == "__main__":
    sys.setrecursionlimit(5000)
    try:
        answer = lint(json.loads(Path(sys.argv[1]).read_text("utf-8")))
    except SourceError as error:
        answer = {"error": str(error)}
    Path(sys.argv[2]).write_bytes(json.dumps(answer, ensure_ascii=False).encode("utf-8", "replace"))
