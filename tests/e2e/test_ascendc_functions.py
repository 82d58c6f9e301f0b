"""The functions, scans, gathers and scatters of generated Ascend C agree with PyTorch. The checks share one process."""

import json
import os
import re
import subprocess

import pytest
from conftest import CAIRN, HERE, cairn

pytestmark = pytest.mark.slow

FOLDER = HERE / "ascendc_functions"
SCRIPT = FOLDER / "function_checks.py"
CHECKS = re.findall(r"def check_(\w+)", SCRIPT.read_text())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("functions")
    done = cairn("sketch", "lower", *sorted(FOLDER.glob("*.sketch")), "--lang", "ascendc", "--out", folder / "lowered")
    assert done.returncode == 0, done.stderr
    environment = {**os.environ, "PATH": f"{CAIRN.parent}:{os.environ['PATH']}"}
    command = ["bash", "-c", 'eval "$(cairn env)" && bash lowered/build.sh']
    built = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    done = cairn("run", SCRIPT, "--json", "run.json", "--", "lowered", cwd=folder)
    assert (folder / "results.json").exists(), done.stderr
    done.results = json.loads((folder / "results.json").read_text())
    done.findings = json.loads((folder / "run.json").read_text())["findings"]
    return done


@pytest.mark.parametrize("name", CHECKS)
def test_check(run, name):
    assert not run.results[name], run.results[name]


def test_the_checker_finds_nothing_but_loads_that_a_scatter_turned_out_not_to_need(run):
    assert [each for each in run.findings if each["kind"] != "unread-load"] == []
