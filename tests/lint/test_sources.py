"""Files as people save them, and files made to be hard."""

import ast
import random

import pytest
from cairn.lint.sources import SourceError
from linting import IMPORTS, LAUNCH, ROOT, run

TEXT = f"""# 核函数
{IMPORTS}{LAUNCH}
class ModelNew(nn.Module):
    def forward(self, x):
        return launch(x) + 1
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(tmp_path, encoding, ending):
    (tmp_path / "model.py").write_bytes(TEXT.replace("\n", ending).encode(encoding))
    assert [(each["kind"], each["line"]) for each in run(tmp_path)["findings"]] == [("torch-computation", 15)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ndef f(:\n", "bad.py:2: SyntaxError"),
        ("x\0", "SyntaxError"),
        ("x = " + "+".join("1" * 500), "bad.py:1: is nested over 400 deep"),
        ("#" * 2**21 + "\n", "bad.py: is over 2 MiB"),
    ],
    ids=["syntax", "binary", "deep", "large"],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, text, message):
    (tmp_path / "bad.py").write_text(text)
    with pytest.raises(SourceError, match=message):
        run(tmp_path)


def test_code_that_would_not_end_or_not_fit_is_followed_quickly(tmp_path):
    text = """
import bad
def f(n): return f(n + 1) + f(n + 2)
f(0), 9 ** 9 ** 9, 1 << 10**12, "x" * 10**12, [0] * 10**12, "%999999999999d" % 1, list(range(10**30)), 1 // 0
cycle = []
cycle.append(cycle)
while True:
    cycle = [cycle, cycle] + cycle
"""
    (tmp_path / "bad.py").write_text(text)
    assert run(tmp_path)["findings"] == []


def test_mutated_programs_never_crash_it(tmp_path):
    """Each has some of its expressions swapped, which makes calls and indices of every wrong kind."""
    package = ROOT / "examples" / "triton-submission" / "cann_bench"
    shared = "".join((package / name).read_text() for name in ("tiling.py", "blocks.py"))
    for seed in range(30):
        draw = random.Random(seed)
        name = draw.choice(["swi_glu", "foreach_norm", "masked_scale"])
        own = (package / f"{name}.py").read_text().replace("from .", "# ").replace("tiling.", "")
        tree = ast.parse(shared + own)
        calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
        spare = [
            ast.unparse(argument) for call in calls for argument in call.args if not isinstance(argument, ast.Starred)
        ]
        for call in draw.sample(calls, 12):
            call.args[draw.randrange(len(call.args))] = ast.parse(draw.choice(spare), mode="eval").body
        (tmp_path / "cann_bench.py").write_text(ast.unparse(tree))
        assert run(tmp_path, entries=[name])["checked"][1] == f"the purity of {name}"
