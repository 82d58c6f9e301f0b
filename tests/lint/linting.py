"""Lints source text in this process. A line that should have a finding ends with `# error KIND` or `# warning KIND`."""

import re
import textwrap
from pathlib import Path

from cairn.lint.__main__ import lint

ROOT = Path(__file__).parents[2]
CHIP = {"ub_bytes": 196608, "l1_bytes": 524288, "l0c_bytes": 131072, "vector_cores": 48, "cube_cores": 24}
IMPORTS = """\
import functools, math, operator, torch, triton, torch.nn as nn, torch.nn.functional as F, triton.language as tl
"""
LAUNCH = """
@triton.jit
def copy(source, target, n):
    tl.store(target + tl.arange(0, 64), tl.load(source + tl.arange(0, 64)) + n)

def launch(x):
    y = torch.empty_like(x)
    copy[(1,)](x, y, x.numel())
    return y
"""


def run(*paths, entries=(), schemas=None):
    request = {"paths": list(map(str, paths)), "entries": list(entries), "schemas": schemas or {}, "compile": False}
    return lint(request | {"rules": str(ROOT / "chips" / "triton" / "rules.json"), "chip": CHIP})


def check(folder, files, **options):
    """Requires the findings that the text marks, and no others. `files` is a text, or texts by path."""
    expected = set()
    for name, text in ({"model.py": files} if isinstance(files, str) else files).items():
        text = IMPORTS + textwrap.dedent(text).replace("LAUNCH\n", LAUNCH)
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
        for number, line in enumerate(text.splitlines(), 1):
            expected |= {
                (str(folder / name), number, *mark) for mark in re.findall(r"# (error|warning) ([\w-]+)", line)
            }
    reply = run(folder, **options)
    found = {(each["file"], each["line"], each["severity"], each["kind"]) for each in reply["findings"]}
    assert found == expected, f"missed {expected - found}, and wrongly found {found - expected}"
    return reply
