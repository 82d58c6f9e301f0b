"""What a kernel that does not compile is told. test_triton.py looks at the findings that these leave."""

import pytest
import torch
import triton
import triton.language as tl
from expressions import define
from triton.compiler.errors import CompileTimeAssertionFailure, MLIRCompilationError

PRELUDE = "def f(p, n):\n    i = tl.arange(0, 16)\n    x = tl.load(p + i)\n    m = x[:, None] * x[None, :]\n"

# A kernel's last lines, of which the one marked `#` is at fault, and the cause.
MISTAKES = {
    "y = z #": "z is not defined",
    "if n > 0:\n    y = x\nx = y #": "y is not defined here: what a loop or only one branch defines ends with it",
    "y = LIMIT #": "a kernel cannot use the global LIMIT: pass it, or write LIMIT = tl.constexpr(...)",
    "y = tl.pow(x, x) #": "AttributeError: triton.language has no pow: use libdevice.pow",
    "y = tl.load(p, maks=i < n) #": "load(): got an unexpected keyword argument 'maks'",
    "y = x + tl.arange(0, 8) #": "the shapes [16] and [8] do not broadcast",
    "y = x ** 2 #": "** takes only compile-time constants: multiply, or use libdevice.pow",
    "y = x // 2 #": "// takes integers, not fp32",
    "y = tl.exp(i) #": "exp takes float16, bfloat16 or float32, not int32",
    "y = i.to(tl.int8) + 200 #": "the literal 200 is outside the range of int8, the other operand's type: cast that",
    "y = x[0] #": "a tensor is indexed only by `:` and None, not the constant 0: see extract_slice and get_element",
    "x[0] = 1 #": "a kernel can assign only to names, not to x[0]: see tl.where and tl.store",
    "y = 0 < i < n #": "Triton has no chained comparisons: write (a < b) & (b < c)",
    "y = float(n) #": "float is plain Python, and cannot take the run-time value int32",
    "y = tl.cumsum(p + i) #": "a scan does not take pointer<fp32>",
    "tl.load(p + x) #": "a pointer's offset must be an integer, not fp32[16]",
    "tl.store(p + i, x, i) #": "a mask must be boolean, not int32[16]",
    "tl.store(p, x) #": "the value, fp32[16], must be a scalar or have the rank of the pointer, pointer<fp32>",
    "y = tl.zeros((n,), tl.int8) #": (
        "each size of a shape must be an integer known at compile time, not int32: annotate it as tl.constexpr"
    ),
    "if x > 0: #\n    pass": "a condition must be a scalar, not int1[16]: use tl.where, or reduce it",
    "if n > 0: #\n    x = i": "x is fp32[16] before this `if`, but int32[16] in it",
    "s = 0\nfor k in range(n): #\n    s += x": "s is int32 before this loop, but fp32[16] after a turn of it",
    "try: #\n    pass\nfinally:\n    pass": "Triton has no such statement: try:",
    "y = tl.dot(m, x[None, :]) #": "tl.dot takes [M, K] and [K, N], or a batch of each, not [16, 16] and [1, 16]",
    "y = extension.extract_slice(x, (9,), (8,), (1,)) #": "along axis 0, this slice goes outside fp32[16]",
    "size = 8\ny = tl.arange(0, size) #": "the bounds of tl.arange must be integers known at compile time, not int32",
    "y = tl.arange(-1, 3) #": "tl.arange(-1, 3) needs 0 <= start < end, within int32",
    "for k in range(n):\n    break #": "Triton has no `break` inside a loop",
    "for k in range(n):\n    continue #": "Triton has no `continue` inside a loop",
    "for k in range(n):\n    if k > 2:\n        return #": "Triton has no `return` inside a loop",
    "y = tl.dot(m, m, input_precision='tf32x3') #": "Ascend's tl.dot has no input_precision 'tf32x3'",
    "y = tl.dot(m, m, m.to(tl.float16)) #": "this tl.dot gives fp32, but its accumulator is fp16",
}


def launch(body, **options):
    text = PRELUDE + "".join(f"    {line}\n" for line in body.splitlines())
    define(text, LIMIT=4)[(1,)](torch.zeros(16, device="npu"), 2, **options)


def check_mistakes_name_the_line_and_the_cause():
    for body, cause in MISTAKES.items():
        with pytest.raises(triton.CompilationError) as caught:
            launch(body)
        number, line = next(each for each in enumerate(body.splitlines(), 5) if each[1].endswith("#"))
        assert str(caught.value).partition(">")[2] == f":{number}: {cause}\n    {line.strip()}"


@triton.jit
def _needs_even(SIZE: tl.constexpr):
    tl.static_assert(SIZE % 2 == 0, f"{SIZE} is odd")


@triton.jit
def _calls_it(SIZE: tl.constexpr):
    _needs_even(SIZE)


def check_a_mistake_in_a_helper_names_its_caller():
    with pytest.raises(CompileTimeAssertionFailure) as caught:
        _calls_it[(1,)](3)
    lines = str(caught.value).splitlines()
    assert lines[0] == f"{__file__}:{_needs_even.first_line + 2}: static assertion failed: 3 is odd"
    assert lines[2] == f"called from {__file__}:{_calls_it.first_line + 2}"


def check_what_cairn_lacks_is_not_a_mistake():
    lacks = {
        "tl.inline_asm_elementwise('', '', [x], tl.int32, True, 1)": "tl.inline_asm_elementwise",
        "extension.sync_block_all('all', 0)": "sync_block_all",
        "y = extension.MODE.SIMT": "triton.language.extra.cann.extension.MODE",
        "for k in tl.static_range(10**9):\n    x += 1": "kernels that unroll to more than 500,000 operations",
    }
    for body, name in lacks.items():
        with pytest.raises(Exception, match=f"^not supported by Cairn: {name}$") as caught:
            launch(body)
        assert not isinstance(caught.value, triton.CompilationError)


@triton.jit
def _has_leftovers(p, n):
    lanes = tl.arange(0, 16)
    x = tl.load(p + lanes, cache_modifier=".cg")
    while n > 0:
        n -= 1
    tl.atomic_add(p, tl.sum(x > 0), sem="relaxed")


def check_warnings_do_not_stop_a_kernel():
    x = torch.ones(16, device="npu")
    _has_leftovers[(1,)](x, 2, num_warps=8)
    assert x[0].item() == 2


@triton.jit
def _copy(x, y, n, BLOCK: tl.constexpr):
    for start in range(tl.program_id(0) * BLOCK, n, tl.num_programs(0) * BLOCK):
        places = start + tl.arange(0, BLOCK)
        tl.store(y + places, tl.load(x + places, places < n), places < n)


def check_k11_a_grid_past_65535_fails_and_its_twin_passes():
    x = torch.rand(65536 * 8)
    y = torch.empty_like(x, device="npu")
    with pytest.raises(RuntimeError, match="65,?535"):
        _copy[(65536,)](x.npu(), y, len(x), 8)
    _copy[(65535,)](x.npu(), y, len(x), 8)
    assert torch.equal(y.cpu(), x)


def check_a_tile_past_ub_is_refused():
    x = torch.zeros(1 << 16, device="npu")
    with pytest.raises(MLIRCompilationError, match="UB"):
        _copy[(1,)](x, torch.empty_like(x), len(x), 1 << 16)


def check_a_file_saved_with_a_bom_and_crlf_or_in_gbk():
    text = "import triton\nfrom triton import language as tl\n"
    text += "@triton.jit\ndef f(p):\n    # 注释\n    tl.store(p, len('长度'))\n"
    files = {"bom": text.replace("\n", "\r\n").encode("utf-8-sig"), "gbk": f"# coding: gbk\n{text}".encode("gbk")}
    for name, contents in files.items():
        with open(f"{name} 内核.py", "wb") as file:
            file.write(contents)
        scope, out = {}, torch.zeros(1, device="npu")
        exec(compile(contents, file.name, "exec"), scope)
        scope["f"][(1,)](out)
        assert out.item() == 2
