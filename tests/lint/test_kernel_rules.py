"""The chip's rules, each with a kernel that breaks it and a near twin that does not."""

import pytest
from linting import ROOT, check, run

KERNEL = """
@triton.jit
def kernel(floats, ints, longs, n, BLOCK: tl.constexpr, MODE: tl.constexpr):
    lanes = tl.arange(0, BLOCK)
    f, i, l = tl.load(floats + lanes), tl.load(ints + lanes), tl.load(longs + lanes)
    square = tl.reshape(f, (16, 16))
    {}

def main(n: int, mode):
    f, i, l = (torch.empty(256, dtype=each).npu() for each in (torch.float32, torch.int32, torch.int64))
    kernel[(1,)](f, i, l, n + 0, 256, mode)
"""

LINES = """
f.to(tl.float64)  # error unsupported-type
tl.zeros((4,), dtype=tl.float8e4nv)  # error unsupported-type
tl.cast(f, tl.uint32)  # error unsupported-type
tl.cast(i, tl.uint32)  # warning undocumented-type
i.to(tl.uint32, bitcast=True), i.to(tl.uint8), f.to(floats.dtype.element_ty)
if MODE: f.to(tl.float64)  # warning unsupported-type
if n > 0: f.to(tl.float64)  # error unsupported-type
if BLOCK > 256 or floats.dtype.element_ty != tl.float32: f.to(tl.float64)
tl.exp(i)  # error unsupported-type
tl.exp(i * 0.5), tl.math.sqrt(i / 2)
tl.sort(i)  # error unsupported-type
tl.gather(i, i, 0)  # error unsupported-type
tl.sort(f), tl.gather(f, i, 0), tl.atomic_add(ints + lanes, i)
tl.atomic_add(longs + lanes, l)  # warning undocumented-type
tl.atomic_add(ints + lanes, i, sem="relaxed")  # warning atomic-ordering
tl.dot(square.to(tl.int64), square.to(tl.int64))  # error unsupported-type
tl.dot(square, square, out_dtype=tl.float16)  # warning dot-accumulator
tl.dot(square, square, square.to(tl.float16))  # error dot-accumulator
tl.dot(square, square, input_precision="tf32x3")  # error dot-precision
tl.dot(square, square.T, input_precision="hf32", out_dtype=tl.float32)
tl.dot(tl.zeros((256, 16), tl.float16), tl.zeros((16, 256), tl.float16))  # error cube-overflow
tl.sort(f.reshape(2, 2, 2, 2, 2, 8))  # error unsupported-rank
tl.arange(0, n)  # error arange-bounds
tl.arange(-4, 4)  # error arange-bounds
tl.zeros((n, 4), tl.float32)  # error run-time-shape
tl.arange(3, 1000), tl.arange(0, MODE)
tl.arange(0, 2048)[:, None] + tl.arange(0, 1024)[None, :]  # error tile-too-large
tl.arange(0, 1024)[:, None] + tl.arange(0, 1024)[None, :]
tl.load(floats + tl.arange(0, 4)[:, None] * n + tl.arange(0, 3)[None, :])  # warning unaligned-row
tl.load(floats + tl.arange(0, 3)[:, None] * n + tl.arange(0, 8)[None, :])
tl.load(floats + i)  # warning slow-scalar
tl.load(floats + i[:, None] * 8 + tl.arange(0, 8)[None, :]), n.to(tl.uint32)
l + 1  # warning slow-scalar
tl.sum(l)  # warning slow-scalar
i < 3  # warning slow-scalar
lanes % n  # warning slow-scalar
tl.where(lanes < n, f, 0.0)  # warning slow-scalar
tl.load(floats + lanes.to(tl.int64) * n, mask=(lanes < n) & (lanes >= 2))
i == 3, f < 3, n % 4, tl.program_id(0).to(tl.int64) * n
tl.argmax(i, 0)  # warning slow-scalar
tl.cumsum(square, 1)  # warning slow-scalar
tl.cumsum(square, 0), tl.argmax(square, 1)
tl.load(floats, cache_modifier=".cg")  # warning gpu-leftover
for _ in range(n): break  # error control-flow
for _ in tl.range(4): continue  # error control-flow
for _ in range(n): return  # error control-flow
if n == 0: return
while n > 0: n -= 1  # warning while-loop
""".strip().splitlines()

ADD = """
{decorators}
@triton.jit
def add(x, y, z, n, BLOCK: tl.constexpr = {default}):{mark}
    for start in range(0, {turns}, BLOCK):
        at = start + tl.arange(0, BLOCK)
        unused = tl.load(z + at)
        tl.store(z + at, tl.load(x + at, mask=at < n) + tl.load(y + at, mask=at < n), mask=at < n)

SIZE = 2**15
def main(x, flag):
    x = {tensor}
    add[(1,)](x, x, x, x.numel(), {arguments})
"""


def add(arguments="", mark="", decorators="", default=1024, tensor="torch.empty(9, device='npu')"):
    return ADD.format(mark=f"  # {mark}", turns="n", **{k: v for k, v in locals().items() if k != "mark"})


def tuned(*blocks):
    return f"@triton.autotune(configs=[triton.Config({{'BLOCK': b}}) for b in {blocks}], key=['n'])"


@pytest.mark.parametrize("line", LINES)
def test_rules_within_a_kernel(tmp_path, line):
    check(tmp_path, KERNEL.format(line))


# For float32 the makers' compiler needs 8 bytes for each element of the block, and 24 with second buffers.
CAPACITY = {
    "fits twice": add("8192"),
    "fits once": add("24576", "warning no-double-buffer"),
    "asked to fit once": add("24576, multibuffer=False"),
    "literal": add("24584", "error ub-overflow"),
    "constant": add("BLOCK=SIZE", "error ub-overflow"),
    "default": add("", "error ub-overflow", default=32768),
    "computed": add("**dict(BLOCK=min(triton.next_power_of_2(20000), 2 * SIZE))", "error ub-overflow"),
    "halved to fit": add("BLOCK=SIZE, multibuffer=False", tensor="torch.empty(9).half().npu()"),
    "unknown type": add("SIZE", "warning ub-overflow", tensor="x"),
    "any type": add("4 * SIZE", "error ub-overflow", tensor="x"),
    "unknown block": add("triton.next_power_of_2(flag)"),
    "one branch": add("SIZE if flag else 1024", "warning ub-overflow"),
    "both branches": add("SIZE if flag else 2 * SIZE", "error ub-overflow"),
    "one config": add("", "warning ub-overflow", tuned(1024, 32768)),
    "all configs": add("", "error ub-overflow", tuned(32768, 65536)),
    "unknown configs": add("", "", "@triton.autotune(eval('configs'), ['n'])", default=32768),
    "heuristic": add("", "error ub-overflow", "@triton.heuristics({'BLOCK': lambda given: given['n'] * 4096})"),
}


@pytest.mark.parametrize("name", CAPACITY)
def test_capacity_of_the_unified_buffer(tmp_path, name):
    check(tmp_path, CAPACITY[name])


def test_an_overflow_names_its_tiles_and_its_launch(tmp_path):
    (finding,) = check(tmp_path, CAPACITY["constant"])["findings"]
    assert finding["message"] == "the tiles need at least 262144 bytes of the unified buffer, which has 196608"
    notes = [note["message"] for note in finding["notes"]]
    assert notes == [*["float32[32768], 131072 bytes"] * 2, "launched here with BLOCK=32768"]


def test_sizes_that_go_together_or_are_cut_down_raise_no_alarm(tmp_path):
    text = """
        @triton.jit
        def fill(x, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
            at = tl.arange(0, ROWS)[:, None] * COLUMNS + tl.arange(0, COLUMNS)[None, :]
            tl.store(x + at, tl.load(x + at) + 1)

        def main(x, is_wide, limit):
            rows, columns = (8, 2048) if is_wide else (2048, 8)
            fill[(1,)](x, rows, columns)
            if rows < 100:
                fill[(1,)](x, rows, 2048)
            block = 2**20
            while block > limit:
                block //= 2
            fill[(1,)](x, 8, block)
    """
    assert check(tmp_path, text)["not_checked"][-1] == "tiles of unknown size in fill"


def test_grids_and_leftovers_of_a_gpu(tmp_path):
    text = """
        LAUNCH
        @triton.jit
        def product_whose_name_is_longer_than_a_profile_can_show(x, N: tl.constexpr):  # warning long-kernel-name
            tl.dot(tl.zeros((N, N), tl.float16), tl.zeros((N, N), tl.float16))

        def main(x: torch.Tensor):
            n = x.shape[0]
            copy[(48,)](x, x, n)
            copy[7, 7](x, x, n)  # warning oversubscribed-grid
            copy[(65535,)](x, x, n)  # warning oversubscribed-grid
            copy[(256, 256, 1)](x, x, n)  # error grid-too-large
            copy[(triton.cdiv(n, 64),)](x, x, n)  # warning oversubscribed-grid
            copy[(min(triton.cdiv(n, 64), 48),)](x, x, n)
            product = product_whose_name_is_longer_than_a_profile_can_show
            product[lambda meta: (384 // meta["N"],)](x, 16)
            product[lambda meta: (400 // meta["N"],)](x, 16)  # warning oversubscribed-grid
            copy[(1,)](x, x, n, num_warps=8)  # warning gpu-leftover
            triton.Config({}, num_stages=2)  # warning gpu-leftover
            x.cuda()  # warning gpu-leftover
            torch.empty(1, device="cuda:0")  # warning gpu-leftover
            torch.cuda.is_available()
    """
    check(tmp_path, text)


def test_the_example_submission_is_clean():
    reply = run(ROOT / "examples" / "triton-submission")
    assert reply["findings"] == []
    assert reply["checked"][1].count(",") == 7
