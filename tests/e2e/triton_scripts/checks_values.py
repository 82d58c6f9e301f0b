"""Types and values of Triton's operators and functions, against PyTorch and NumPy."""

import itertools
import math

import numpy as np
import torch
import triton
import triton.language as tl
from expressions import function_of
from tiles import expect

F16, BF16, F32 = torch.float16, torch.bfloat16, torch.float32
I8, U8, I16, I32, I64 = torch.int8, torch.uint8, torch.int16, torch.int32, torch.int64
CLOSE = {"rtol": 2e-6, "atol": 1e-6}


def draw(dtype, *shape):
    """Never zero, and of both signs where the type has them."""
    shape = shape or (37,)
    sizes = torch.rand(shape) * 9 + 1 if dtype.is_floating_point else torch.randint(1, 100, shape)
    return (sizes * (torch.randint(0, 2, shape) * 2 - 1 if dtype.is_signed else 1)).to(dtype)


def run(expression, inputs, expected, **tolerances):
    expect(function_of(expression), inputs, expected, **tolerances)


def check_operators_promote_as_triton_does():
    rows = [(I8, I16, I16), (I8, U8, U8), (U8, I16, I16), (I32, I64, I64), (I64, F16, F16), (I32, BF16, F32)]
    rows += [(F16, BF16, F16), (BF16, BF16, BF16), (F16, F32, F32)]
    for (first, second, common), symbol in itertools.product(rows, "+-*"):
        x, y = draw(first), draw(second)
        run(f"x {symbol} y", [x, y], eval(f"x {symbol} y", {"x": x.to(common), "y": y.to(common)}))
        run(f"y {symbol} x", [x, y], eval(f"y {symbol} x", {"x": x.to(common), "y": y.to(common)}))


def check_literals_yield_to_tensors_in_operators_but_not_in_functions():
    half, byte = draw(F16), draw(I8)
    run("x * 0.1", [half], half * torch.tensor(0.1, dtype=F16).expand(37))
    run("x + 100", [byte], byte + 100)
    run("x * 0.5", [byte], byte.float() * 0.5)
    run("x / 3", [half], half.float() / 3)
    run("tl.maximum(x, 0.0)", [half], half.float().clamp(min=0))
    run("tl.where(x > 0, x, 0.0)", [half], half.clamp(min=0))
    run("(x == 0.1).to(tl.int8)", [torch.tensor([0.1, 1], dtype=F16)], torch.tensor([0, 0], dtype=I8))
    run("tl.sigmoid(x)", [half], half.float().sigmoid(), **CLOSE)


def check_integer_division_truncates():
    for dtype in (I8, I16, I32, I64):
        x, y = draw(dtype), draw(dtype)
        run("x // y", [x, y], torch.div(x, y, rounding_mode="trunc"))
        run("x % y", [x, y], torch.fmod(x, y))
        run("x / y", [x, y], x.float() / y.float())
    run("x * 0 + -7 // 2", [x], torch.full_like(x, -4))  # Constants divide as Python does.
    run("tl.cdiv(x, 8)", [x.abs()], (x.abs() + 7) // 8)


def check_bits_and_logic():
    x, y = draw(I32), draw(I32)
    run("(x << 3) ^ (y >> 2) | ~x & y", [x, y], (x << 3) ^ (y >> 2) | ~x & y)
    run("x >> 1", [x.to(U8)], x.to(U8) >> 1)
    run("tl.umulhi(x * 7654321, y)", [x, y], torch.from_numpy(_high_half(x * 7654321, y)))
    run("(x > 0 and y > 0 or not x < 50).to(tl.int8)", [x, y], ((x > 0) & (y > 0) | (x >= 50)).to(I8))
    run("(~x).to(tl.int8)", [x > 0], (x <= 0).to(I8))
    run("x + y", [x > 0, y > 0], (x > 0).to(I8) + (y > 0).to(I8))  # Bools are loaded as int8.


def _high_half(x, y):
    wide = [each.numpy().view(np.uint32).astype(np.uint64) for each in (x, y)]
    return (wide[0] * wide[1] >> np.uint64(32)).astype(np.uint32).view(np.int32)


def check_casts():
    x = draw(F32) * 10
    for name, dtype in {"float16": F16, "bfloat16": BF16, "int8": I8, "int64": I64}.items():
        run(f"x.to(tl.{name})", [x], x.to(dtype))
    run("x.to(tl.int32, bitcast=True)", [x], x.view(I32))
    run("x.to(tl.bfloat16, fp_downcast_rounding='rtz')", [x], (x.view(I32) >> 16).to(I16).view(BF16))
    wide = draw(I32) * 5
    run("x.to(tl.int8)", [wide], wide.to(I8))
    run("extension.cast(x, tl.int8, overflow_mode='saturate')", [wide], wide.clamp(-128, 127).to(I8))


def check_nan_is_ignored_unless_it_is_asked_for():
    x, y = torch.tensor([math.nan, 1, 2]), torch.tensor([0, math.nan, 3])
    run("tl.maximum(x, y)", [x, y], torch.fmax(x, y))
    run("tl.minimum(x, y, propagate_nan=tl.PropagateNan.ALL)", [x, y], torch.minimum(x, y))
    run("tl.clamp(x, 0.0, 1.5, tl.PropagateNan.ALL)", [x], x.clamp(0, 1.5))
    run("tl.max(x)", [x], torch.tensor(2.0))
    run("tl.max(x, propagate_nan=True)", [x], torch.tensor(math.nan))


def check_math_and_libdevice():
    x = torch.rand(41) * 0.98 + 0.01
    for name in ("exp", "exp2", "log", "log2", "cos", "sin", "sqrt", "rsqrt", "erf", "sigmoid"):
        run(f"tl.{name}(x)", [x], getattr(torch, name)(x), **CLOSE)
    names = "tan asin acos atan sinh cosh tanh asinh atanh expm1 log1p log10 erfinv lgamma reciprocal"
    for name in names.split():
        run(f"libdevice.{name}(x)", [x], getattr(torch, name)(x), **CLOSE)
    x, y = draw(F32), draw(F32)
    for name in ("atan2", "hypot", "copysign", "nextafter", "fmod"):
        run(f"libdevice.{name}(x, y)", [x, y], getattr(torch, name)(x, y), **CLOSE)
    run("libdevice.pow(tl.abs(x), y)", [x, y], x.abs() ** y, rtol=1e-5)
    run("tl.fma(x, y, 1)", [x, y], (x.double() * y.double() + 1).float())
    run("libdevice.ilogb(x)", [x], torch.frexp(x).exponent.float() - 1)
    powers = torch.tensor([200, -200, 3, -1000], dtype=I32)
    sizes = torch.tensor([1e-30, 1e30, -1.5, 1.0])
    run("libdevice.ldexp(x, y)", [sizes, powers], torch.from_numpy(np.ldexp(sizes.numpy(), powers.numpy())))
    edges = torch.tensor([-2.5, -0.0, 0.5, 1.5, math.inf, math.nan])
    run("libdevice.round(x)", [edges], torch.tensor([-3, -0.0, 1, 2, math.inf, math.nan]))
    for name, reference in {"nearbyint": torch.round, "trunc": torch.trunc, "relu": torch.relu}.items():
        run(f"libdevice.{name}(x)", [edges], reference(edges))
    for name in ("isnan", "isinf", "isfinited", "signbit"):
        run(f"libdevice.{name}(x).to(tl.int8)", [edges], getattr(torch, name.replace("ited", "ite"))(edges).to(I8))


def check_reductions_and_scans():
    for dtype, axis in itertools.product((F32, I32), (0, 1, -1)):
        x = draw(dtype, 5, 3, 7)
        run(f"tl.sum(x, {axis})", [x], x.sum(axis).to(dtype), rtol=1e-5, atol=1e-5)
        run(f"x.min({axis}, keep_dims=True)", [x], x.amin(axis, keepdim=True))
        run(f"tl.argmax(x, {axis})", [x], x.argmax(axis).int())
        run(
            f"tl.cumsum(x, {axis}, reverse=True)",
            [x],
            x.flip(axis).cumsum(axis).flip(axis).to(dtype),
            rtol=1e-5,
            atol=1e-5,
        )
    run("tl.max(x, keep_dims=True)", [x], x.max().reshape(1, 1, 1))
    run("tl.xor_sum(x, 2)", [x], torch.from_numpy(np.bitwise_xor.reduce(x.numpy(), 2)))
    run("tl.max(x)", [x.half()], x.max().float())
    run("tl.sum(x)", [torch.ones(4096, dtype=F16)], torch.tensor(4096, dtype=F16))
    run("tl.cumsum(x)", [torch.full((5,), 100, dtype=I8)], torch.arange(100, 600, 100, dtype=I32))
    ties = torch.tensor([3.0, 1, 1, 2])
    run("tl.min(x, 0, return_indices=True)[1]", [ties], torch.tensor(1, dtype=I32))
    run("tl.argmin(x, 0, tie_break_left=False)", [ties], torch.tensor(2, dtype=I32))
    run("tl.softmax(x, 1, keep_dims=True)", [x[0].float()], x[0].float().softmax(1), **CLOSE)
    bins = torch.randint(0, 6, (50,), dtype=I32)
    run("tl.histogram(x, 6, x != 2)", [bins], bins[bins != 2].bincount(minlength=6).int())


@triton.jit
def _merge_moments(count, mean, other_count, other_mean):
    total = count + other_count
    return total, mean + (other_mean - mean) * other_count / total


@triton.jit
def _compose(scale, shift, next_scale, next_shift):
    return scale * next_scale, shift * next_scale + next_shift


@triton.jit
def _product(a, b):
    return a * b


@triton.jit
def _sign_of_difference(a, b):
    if a < b:
        return -1
    elif a == b:
        return 0
    return 1


def check_combiners_that_the_kernel_defines():
    x, y = draw(F32, 3, 9), torch.rand(3, 9)
    mean = function_of("tl.reduce((tl.zeros_like(x) + 1, x), 1, merge)[1]", merge=_merge_moments)
    expect(mean, [x], x.mean(1), rtol=1e-5, atol=1e-5)
    expect(function_of("tl.reduce(x, 0, product)", product=_product), [x], x.prod(0), **CLOSE)
    state = [x[:, 0]]
    for step in range(1, 9):
        state.append(state[-1] * y[:, step] + x[:, step])
    recurrence = function_of("tl.associative_scan((y, x), 1, compose)[1]", compose=_compose)
    expect(recurrence, [x, y], torch.stack(state, 1), rtol=1e-5, atol=1e-5)
    signs = function_of("tl.map_elementwise(sign, x, y)", sign=_sign_of_difference)
    expect(signs, [x.round(), x.floor()[:1]], (x.round() - x.floor()[:1]).sign().int())


def check_shapes():
    x, y = draw(F32, 4, 8), draw(F32, 4, 8)
    run("x.T", [x], x.T)
    run("tl.permute(x.reshape(2, 2, 8), (2, 0, 1))", [x], x.reshape(2, 2, 8).permute(2, 0, 1))
    run("x[:, None, :] + y[None, :, :]", [x, y], x[:, None] + y[None])
    run("x + y", [x, y[0]], x + y[0])
    run("tl.expand_dims(x, (0, -1)).broadcast_to(3, 4, 8, 2)", [x], x[None, ..., None].expand(3, 4, 8, 2))
    run("tl.join(x, y)", [x, y], torch.stack([x, y], -1))
    run("tl.interleave(x, y)", [x, y], torch.stack([x, y], -1).flatten(1))
    run("tl.split(x.reshape(4, 4, 2))[1]", [x], x[:, 1::2])
    run("tl.cat(x, y, can_reorder=True)", [x[0], y[0, :3]], torch.cat([x[0], y[0, :3]]))
    run("tl.flip(x, 0)", [x], x.flip(0))
    run("tl.sort(x, descending=True)", [x], x.sort(descending=True).values)
    run("extension.sort(x)", [x[:, :7]], x[:, :7].sort().values)
    run("tl.topk(x, 2)", [x], x.topk(2).values)
    index = torch.randint(0, 8, (4, 11), dtype=I32)
    run("tl.gather(x, y, 1)", [x, index], x.gather(1, index.long()))
    run("extension.extract_slice(x, (1, 1), (2, 3), (2, 2))", [x], x[1::2, 1:7:2])
    run("extension.get_element(x, (2, 5))", [x], x[2, 5])
    patched = x.clone()
    patched[1:3, 4:7] = y[:2, :3]
    run("extension.insert_slice(x, y, (1, 4), (2, 3), (1, 1))", [x, y[:2, :3]], patched)


def check_dot():
    for dtype in (F16, BF16, F32):
        x, y = draw(dtype, 17, 33), draw(dtype, 33, 5)
        run("tl.dot(x, y)", [x, y], (x.double() @ y.double()).float(), rtol=1e-5, atol=1e-3)
    x, y = draw(I8, 2, 16, 32), draw(I8, 2, 32, 16)
    run("tl.dot(x, y, tl.dot(x, y), out_dtype=tl.int32)", [x, y], 2 * (x.int() @ y.int()))


def check_philox_gives_the_published_answers():
    """The known-answer test of Random123 for Philox 4x32-10, with the digits of pi."""
    counter = np.array([0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344], np.uint32).view(np.int32)
    answers = np.array([0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1], np.uint32).view(np.int32)
    words = ", ".join(f"extension.get_element(x, ({i},))" for i in range(4))
    for i, answer in enumerate(answers):
        expression = f"tl.philox(0x299F31D0A4093822, {words})[{i}].to(tl.int32, bitcast=True)"
        run(expression, [torch.from_numpy(counter)], torch.tensor(answer))


@triton.jit
def _draw_normals(out, seed, SIZE: tl.constexpr):
    places = tl.program_id(0) * SIZE + tl.arange(0, SIZE)
    tl.store(out + places, tl.randn(seed, places))


def check_normal_numbers_have_their_moments():
    out = torch.empty(32 * 1024, device="npu")
    _draw_normals[(32,)](out, 7, 1024)
    assert abs(out.cpu().mean()) < 0.02 and abs(out.cpu().std() - 1) < 0.02
