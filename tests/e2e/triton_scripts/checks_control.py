"""Control flow and calls. Random programs are run as a kernel and as plain Python."""

import random
from typing import NamedTuple

import torch
import triton
import triton.language as tl
from expressions import define

NAMES = ("a", "b", "c")


def _expression(chance):
    x, y = chance.choice(NAMES), chance.choice([*NAMES, str(chance.randint(0, 9))])
    forms = [f"({x} + {y}) & 255", f"({x} * 3 ^ {y}) & 255", f"{x} // 2", x, f"min({x}, {y})", f"{x} if b > c else {y}"]
    return chance.choice(forms)


def _block(chance, depth, in_loop):
    lines = []
    for _ in range(chance.randint(1, 3)):
        kind = chance.choice(["set", "swap"] + ["if", "if", "static if", "for", "unrolled", "while"] * (depth < 3))
        test = (
            f"{chance.choice(NAMES)} % 3 == {chance.randint(0, 2)}" if kind == "if" else chance.choice(["ON", "not ON"])
        )

        def nested(loops):
            return ["    " + line for line in _block(chance, depth + 1, loops)]

        if kind == "set":
            lines.append(f"{chance.choice(NAMES)} = {_expression(chance)}")
        elif kind == "swap":
            lines.append("{0}, {1} = {1}, {0}".format(*chance.sample(NAMES, 2)))
        elif kind.endswith("if"):
            lines += [f"if {test}:", *nested(in_loop)]
            lines += [f"    return {_expression(chance)}"] * (not in_loop and chance.random() < 0.4)
            lines += ["else:", *nested(in_loop)] if chance.random() < 0.5 else []
        elif kind == "for":
            bounds = chance.choice(["a % 4", "b % 3, 7, 2", "5, c % 5, -2"])
            lines += [f"for i{depth} in range({bounds}):", f"    c = (c + i{depth}) & 255", *nested(True)]
        elif kind == "unrolled":
            lines += [f"for u{depth} in tl.static_range(2):", f"    b = b ^ u{depth}", *nested(in_loop)]
        else:
            lines += [f"n{depth} = a % 3", f"while n{depth} > 0:", f"    n{depth} -= 1", *nested(True)]
    return lines


@triton.jit
def _call_for_each(inputs, out, function: tl.constexpr):
    row = inputs + 3 * tl.program_id(0)
    tl.store(out + tl.program_id(0), function(tl.load(row), tl.load(row + 1), tl.load(row + 2), True))


def check_random_programs_agree_with_python():
    inputs = torch.randint(0, 256, (24, 3), dtype=torch.int32)
    for seed in range(60):
        body = [*_block(random.Random(seed), 0, False), "return a + 256 * b + 65536 * c"]
        text = "def f(a, b, c, ON: tl.constexpr):\n" + "".join(f"    {line}\n" for line in body)
        scope = {"tl": tl}
        exec(text.replace("tl.static_range", "range"), scope)
        out = torch.empty(24, dtype=torch.int32, device="npu")
        _call_for_each[(24,)](inputs.npu(), out, define(text))
        assert out.tolist() == [scope["f"](*row, True) for row in inputs.tolist()], text


@triton.jit
def _leave_early(out):
    me = tl.program_id(0)
    value = 1
    if me % 2 == 0:
        if me == 2:
            return
        value = 2
    elif me == 3:
        tl.store(out + me, -1)
        return
    tl.store(out + me, value)


def check_return_ends_one_program():
    out = torch.zeros(5, dtype=torch.int32, device="npu")
    _leave_early[(5,)](out)
    assert out.tolist() == [2, 1, 0, -1, 2]


class Strided(NamedTuple):
    base: object
    step: object


SCALE = tl.constexpr(3)
LAST: tl.constexpr = -1


@triton.constexpr_function
def _twice(n):
    return 2 * n


def check_tuples_globals_and_closures():
    shift = tl.constexpr(100)

    @triton.jit
    def kernel(view, others, out, absent, SIZES: tl.constexpr, MODE: tl.constexpr = "add"):
        lanes = tl.arange(0, _twice(SIZES[LAST]))
        total = tl.load(view.base + lanes * view.step) * SCALE + shift
        tiles = [tl.load(each + lanes) for each in others]
        for i in tl.static_range(len(tiles)):
            if MODE == "add" and absent is None:
                total += tiles[i]
        tl.store(out + lanes, total)

    x, out = torch.arange(12.0), torch.empty(6, device="npu")
    kernel[(1,)](Strided(x.npu(), 2), (x.npu(), -2 * x.npu()), out, None, [1, 3])
    assert out.tolist() == (x[::2] * 3 + 100 - x[:6]).tolist()
