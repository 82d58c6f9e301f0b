"""Runs seeded kernels that mix types, and saves what they give: `oracle.py DEVICE OUTPUT`.

The same file runs on Cairn and on upstream Triton's interpreter, so it keeps to what the two compilers agree on.
"""

import json
import random
import runpy
import sys
from pathlib import Path

import torch

INTEGERS = ["int8", "int16", "int32", "int64", "uint8"]
FLOATS = ["float16", "float32"]
LANES = 64


def expression(chance, depth, is_integer):
    if depth == 0:
        return chance.choice(INTEGERS if is_integer else FLOATS)
    x = expression(chance, depth - 1, is_integer)
    y = expression(chance, depth - 1, is_integer or chance.random() < 0.4)
    forms = ["({} + {})", "({1} - {0})", "({} * {})", "tl.where({0} < {1}, {0}, {1})", "tl.maximum({}, {})", "(7 - {})"]
    if is_integer:
        forms += [
            "({} ^ {})",
            "({} >> 2)",
            "(~{}.to(tl.int32))",
            "({} // 5)",
            "({} % 7)",
            "tl.abs({})",
            "{}.to(tl.int16)",
        ]
    else:
        forms += ["({} / 3)", "({} * 0.3)", "tl.minimum({}, 2)", "(-{})", "{}.to(tl.float16)", "tl.flip({}, 0)"]
    return chance.choice(forms).format(x, y)


def run(device):
    chance = random.Random(1)
    expressions = [expression(chance, 3, number % 2 == 0) for number in range(120)]
    expressions += ["tl.randint(2**40 + 3, int64 * 2**30).to(tl.int32, bitcast=True)", "tl.rand(5, lanes)"]
    expressions += ["tl.rand4x(5, lanes)[3]", "tl.randn(5, lanes)", "tl.swizzle2d(lanes // 8, lanes % 8, 8, 8, 3)[0]"]
    lines = ["import triton", "import triton.language as tl"]
    for number, text in enumerate(expressions):
        lines += ["@triton.jit", f"def kernel{number}(out, kind, {', '.join(INTEGERS + FLOATS)}):"]
        lines += [f"    lanes = tl.arange(0, {LANES})"]
        lines += [f"    {name} = tl.load({name} + lanes)" for name in INTEGERS + FLOATS]
        lines += [f"    result = {text}", "    tl.store(out + lanes, result)"]
        lines += ["    tl.store(kind, result.dtype.primitive_bitwidth + result.dtype.is_int_signed())"]
    file = Path(f"kernels_{device}.py").resolve()
    file.write_text("\n".join(lines) + "\n")
    kernels = runpy.run_path(str(file))

    torch.manual_seed(1)
    inputs = [torch.randint(0 if name == "uint8" else -99, 99, (LANES,)).to(getattr(torch, name)) for name in INTEGERS]
    inputs = [x.to(device) for x in inputs + [torch.randn(LANES).to(getattr(torch, name)) for name in FLOATS]]
    results = {}
    for number, text in enumerate(expressions):
        out = torch.empty(
            LANES,
            dtype=torch.float32 if "float" in text or ".rand" in text and "int" not in text else torch.int64,
            device=device,
        )
        kind = torch.empty(1, dtype=torch.int32, device=device)
        kernels[f"kernel{number}"][(1,)](out, kind, *inputs)
        results[text] = kind.item(), out.tolist()
    return results


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(run(sys.argv[1])))
