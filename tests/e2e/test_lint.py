"""`cairn lint` as a program. tests/lint has its analysis."""

import json
import os
import subprocess
import sys

import pytest
from conftest import CAIRN, ROOT, cairn, line_of

EXAMPLE = ROOT / "examples" / "triton-submission"
COMPILER_PYTHON = os.environ.get("CAIRN_TEST_COMPILER_PYTHON")
needs_compiler = pytest.mark.skipif(
    not COMPILER_PYTHON, reason="$CAIRN_TEST_COMPILER_PYTHON names no Python with triton-ascend and ascendnpu-ir"
)

MODEL = """\
import torch, triton, triton.language as tl
open("ran", "w")

@triton.jit
def add(x, y, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(y + at, tl.load(x + at) + tl.load(y + at))

class ModelNew(torch.nn.Module):
    def forward(self, x):
        y = torch.zeros_like(x)
        add[(24,)](x, y, 1024)
        return x + y
"""


def test_findings_as_text_json_and_sarif_without_running_anything(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    (tmp_path / "json.py").write_text('open("ran", "w")')

    text = cairn("lint", "model.py", cwd=tmp_path)
    assert text.returncode == 1
    assert text.stdout == (
        "model.py:13: error: `+` on a tensor leaves work of ModelNew.forward to PyTorch [torch-computation]\n"
        "  rule: A call may allocate, take views, fill, copy and cast. Its own kernels must do all arithmetic.\n"
        "  fix: Do it in a kernel.\n"
        "Checked: the chip's rules in 1 Triton function of 1 file; the purity of ModelNew.forward.\n"
        "Not checked: values, bounds and races, which need a run.\n"
        "cairn: errors 1, warnings 0, for a 910B2.\n"
    )
    report = json.loads(cairn("lint", ".", "--json", cwd=tmp_path).stdout)
    assert (report["format_version"], report["passed"]) == (1, False)
    assert [(each["file"], each["line"], each["severity"]) for each in report["findings"]] == [
        ("model.py", 13, "error")
    ]
    (result,) = json.loads(cairn("lint", "model.py", "--sarif", cwd=tmp_path).stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["locations"][0]["physicalLocation"]["region"]) == (
        "torch-computation",
        {"startLine": 13},
    )
    assert not (tmp_path / "ran").exists()


def test_warnings_pass_and_follow_the_chip(tmp_path):
    (tmp_path / "model.py").write_text(MODEL.replace("x + y", "y").replace("(24,)", "(48,)"))
    done = cairn("lint", tmp_path, EXAMPLE, "--chip", "910B4")
    assert done.returncode == 0
    assert "the grid has 48 programs, more than the 40 vector cores" in done.stdout
    assert done.stdout.endswith("errors 0, warnings 1, for a 910B4.\n")


EXPRESSIONS = (
    """
x + x; x.sum(); x[x.long()]; x > 0; torch.cat([x, x]); x.flip(0); F.relu(x); F.dropout(x); F.pad(x, (1, 1), "reflect")
torch.arange(4, device=x.device); torch.rand_like(x); x.index_select(0, x[0].long()); x.masked_fill(x.bool(), 0)
x.t().contiguous(); x.half(); x.clone(); x.repeat(2, 1); F.pad(x, (1, 1)); F.dropout(x, 0.5, False); x.unbind()
x.new_zeros(3); torch.full_like(x, 2); x[1:, None].expand(3, 2, 4); (torch.arange(4) * 2).to(x.device); x[0, 0].item()
""".strip()
    .replace("\n", "; ")
    .split("; ")
)

ON_THE_DEVICE = """
import sys, torch, torch_npu, torch.nn.functional as F
x = torch.zeros(4, 4).npu()
for expression in sys.argv[1:]:
    try:
        eval(expression)
    except NotImplementedError:
        print(expression)
"""


def test_it_refuses_what_the_device_refuses(tmp_path):
    path = tmp_path / "calls.py"
    path.write_text("import torch, torch.nn.functional as F\ndef f(x):\n" + "".join(f"  {e}\n" for e in EXPRESSIONS))
    findings = json.loads(cairn("lint", path, "--entry", "f", "--json").stdout)["findings"]
    refused = [EXPRESSIONS[each["line"] - 3] for each in findings if each["kind"] == "torch-computation"]

    start = 'eval "$("$0" env)"; unset CAIRN_CPU_FALLBACK; exec "$@"'
    command = ["bash", "-c", start, CAIRN, sys.executable, "-c", ON_THE_DEVICE, *EXPRESSIONS]
    assert refused == subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    assert 0 < len(refused) < len(EXPRESSIONS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.py"], "missing.py: no such file or folder"),
        (["bad.py"], "bad.py:1: SyntaxError"),
        (["good.py", "--entry", "Net"], "no file defines a class or function Net"),
        (["good.py", "--compiler-python", "./good.py"], "--compiler-python: ./good.py is no program"),
    ],
)
def test_bad_input(tmp_path, arguments, message):
    (tmp_path / "bad.py").write_text("def (")
    (tmp_path / "good.py").write_text("")
    done = cairn("lint", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert message in done.stderr


@needs_compiler
def test_the_makers_compiler_plans_memory_and_names_the_line_that_it_refuses(tmp_path):
    path = tmp_path / "kernels.py"
    path.write_text(f"""\
import torch, triton, triton.language as tl

@triton.jit
def add(x, y, BLOCK: tl.constexpr):
    tl.store(y + tl.arange(0, BLOCK), tl.load(x + tl.arange(0, BLOCK)) + tl.load(y + tl.arange(0, BLOCK)))

@triton.jit
def mismatch():
    return tl.arange(0, 4) + tl.arange(0, 8)

@triton.jit
def caller(x):
    tl.store(x, tl.sum(mismatch()))

@triton.jit
def prying(x, NAME: tl.constexpr = open({str(path)!r}).name):
    tl.store(x, 0)

x = torch.empty(8).npu()
add[(1,)](x, x, 1024)
add[(1,)](x, x, 32768)
caller[(1,)](x)
prying[(1,)](x, "")
""")
    done = cairn("lint", path, "--json", "--compiler-python", COMPILER_PYTHON)
    report = json.loads(done.stdout)
    assert done.returncode == 1
    reached = [(each["stage"], each["ub_bytes"]) for each in report["compilations"]]
    assert reached == [("memory planning", 8192), ("linalg", None), ("nothing", None), ("nothing", None)]
    estimate, overflow, refusal, prying = report["findings"]
    assert "262144 bytes" in estimate["message"] and "262144 bytes" in overflow["message"]
    assert (refusal["kind"], refusal["line"]) == ("compile-error", line_of(path, "return tl.arange"))
    assert "No such file" in prying["message"] or "Permission denied" in prying["message"]


@needs_compiler
def test_the_example_compiles():
    report = json.loads(cairn("lint", EXAMPLE, "--json", "--compiler-python", COMPILER_PYTHON).stdout)
    assert report["findings"] == []
    assert len({each["kernel"] for each in report["compilations"] if each["stage"] == "memory planning"}) >= 7
