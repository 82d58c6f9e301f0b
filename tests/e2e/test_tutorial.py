"""The tutorial's commands and edits do what it says."""

import json
import re
import shlex

import pytest
from conftest import ROOT, cairn


def blocks(kind):
    return re.findall(rf"```{kind}\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)


def edited(text, diff):
    old, new = ("".join(line[1:] for line in diff.splitlines(True) if line[0] == sign) for sign in "-+")
    assert old in text
    return text.replace(old, new)


@pytest.mark.slow
def test_from_a_new_project_through_a_race_to_a_better_score(tmp_path):
    new, evaluate, profile, confirm = (shlex.split(line)[1:] for line in "".join(blocks("sh")).splitlines())
    race, cheaper = blocks("diff")
    finding, advice = (block.splitlines() for block in blocks("text"))

    def run(arguments, code=0):
        done = cairn(*arguments, cwd=tmp_path)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout

    def report():
        return json.loads((tmp_path / "cairn-report/report.json").read_text())

    run(new)
    kernel = tmp_path / "sigmoid_submission/csrc/ops/sigmoid/op_kernel/sigmoid_kernel.cpp"
    first = kernel.read_text()
    run(evaluate)
    score = report()["overall_score"]

    kernel.write_text(edited(first, race))
    output = run(evaluate, code=1)
    assert [line for line in finding if line not in output] == [] and report()["passed_cases"] == 3
    kernel.write_text(first)
    assert set(advice) <= set(run(profile).splitlines())

    kernel.write_text(edited(first, cheaper))
    run(evaluate)
    assert report()["overall_score"] > score + 1
    run(confirm)
