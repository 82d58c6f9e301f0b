"""Compares the elementwise functions, scans, gathers and scatters of generated Ascend C with PyTorch in float64.

It takes the arguments of ascendc_lowering/checks.py, whose helpers it uses, and prints the functions' largest errors.
"""

import math
import sys
from pathlib import Path

import torch
from torch.nn import functional

sys.path.insert(0, str(Path(__file__).parents[1] / "ascendc_lowering"))

from checks import FLOATS, cann_bench, chance, expect, main, on_device

INF, NAN = math.inf, math.nan
SPECIAL = [0.0, 1.0, 0.5, 2.0, 3.0, 2.5, 0.2, 0.25, 14.0, 88.0, 104.0, 65536.0, 2.0**24, 1e-40, 1e-20, 3e38, INF, NAN]
SPECIAL += [-value for value in SPECIAL]
LEAST_NORMAL = 2.0**-126


def rounded_in_the_tail(x, y):
    """Where exp(-x) overflows, float32 gives 0 for what is below 1e-36."""
    return torch.where((x < -88) & y.isfinite(), y.abs(), 0)


# The largest relative error of each, and what else it may be off by.
OF_ONE = {
    "exp": (torch.exp, 2e-7, None),
    "expm1": (torch.expm1, 6e-7, None),
    "log": (torch.log, 2e-7, None),
    "log1p": (torch.log1p, 3e-7, None),
    "sqrt": (torch.sqrt, 1e-7, None),
    "rsqrt": (torch.rsqrt, 2e-7, None),
    "sin": (torch.sin, 3e-7, lambda x, _: x.abs().clamp(max=1) * 1e-11),
    "cos": (torch.cos, 3e-7, lambda x, _: x.abs().clamp(max=1) * 1e-11),
    "tanh": (torch.tanh, 6e-7, None),
    "erf": (torch.erf, 5e-7, None),
    "sigmoid": (torch.sigmoid, 3e-7, None),
    "silu": (functional.silu, 3e-7, rounded_in_the_tail),
    "softplus": (lambda x: torch.logaddexp(x, x.new_zeros(())), 4e-7, None),
    "mish": (functional.mish, 6e-7, lambda x, _: x.abs() * 1e-44),
    "gelu": (lambda x: x * torch.erfc(-x / math.sqrt(2)) / 2, 1e-5, lambda x, _: (x < -4) * 5e-10),
    "gelu_tanh": (lambda x: x * torch.sigmoid(math.sqrt(8 / math.pi) * (x + 0.044715 * x**3)), 2e-5, lambda *_: 1e-37),
}
POWER_ERROR = 2e-5
largest_errors = {}


def spread_floats(count, least_exponent, most_exponent):
    sizes = 2 ** (torch.rand(count, dtype=torch.float64) * (most_exponent - least_exponent) + least_exponent)
    return (sizes * torch.randn(count).sign()).float()


def assert_near(name, x, actual, due, relative, slack=0):
    """Infinities and NaN must match, but one that float32 reaches only by rounding may go either way."""
    actual, edge = actual.double(), (due.abs() / torch.finfo(torch.float32).max - 1).abs() < relative
    special = ~due.float().isfinite()
    error = ((actual - due).abs() - slack).clamp(min=0) / due.abs().clamp(min=LEAST_NORMAL)
    error = torch.where(special | edge | (due.abs() < LEAST_NORMAL) & (actual.abs() < LEAST_NORMAL), 0, error)
    wrong = ~(error <= relative) | special & ~edge & ~torch.isclose(actual, due.float().double(), equal_nan=True)
    assert not wrong.any(), (
        f"{name} of {x[wrong][:4].tolist()}: {actual[wrong][:4].tolist()}, {due[wrong][:4].tolist()}"
    )
    largest_errors[name] = max(largest_errors.get(name, 0), error.max().item())


def exact_remainders(x, z):
    """torch.fmod overflows on some processors where the quotient does."""
    pairs = zip(x.flatten().tolist(), z.flatten().tolist(), strict=True)
    rests = [math.fmod(a, b) if math.isfinite(a) and b != 0 else NAN for a, b in pairs]
    return torch.tensor(rests, dtype=torch.float64).view(x.shape)


def compare_floats(x, z, s):
    y = cann_bench.float_functions(on_device(x), on_device(z), s).cpu()
    x, z, s = x.double(), z.double(), torch.tensor(s).double()
    for row, (name, (function, relative, slack)) in zip(y, OF_ONE.items(), strict=False):
        due = function(x)
        assert_near(name, x, row, due, relative, slack(x, due) if slack else 0)
    assert_near("pow", torch.stack([x, z], -1), y[16], x**z, POWER_ERROR)
    assert_near("pow", torch.stack([x, s.expand(x.shape)], -1), y[17], x ** s.item(), POWER_ERROR)
    assert_near("pow", x, y[18], s.expand(x.shape).contiguous() ** x, POWER_ERROR)
    assert_near("pow", x, y[30], x.abs() ** s.item(), POWER_ERROR)
    exact = [exact_remainders(x, z), x / s, s / x, torch.minimum(s - x, torch.maximum(z - s, -x.abs()))]
    exact += [x.floor(), x.ceil(), x.trunc(), -x.round(), torch.where(x < z, s, torch.where(s <= x, z, s))]
    exact += [(x == z) + 2 * (x != z) + 4 * (x > s) + 8 * (x >= z) + 16 * x.bool()]
    low, other = x < 1, z < 1
    exact += [(low ^ other) + 2 * torch.where(x < z, low, ~other) + 4 * (low & other | (x < z))]
    torch.testing.assert_close(y[19:30], torch.stack([e.float() for e in exact]), rtol=0, atol=0, equal_nan=True)


def check_float_functions():
    pairs = torch.cartesian_prod(torch.tensor(SPECIAL), torch.tensor(SPECIAL))
    for s in [0, 1, 2, -1, 0.5, -0.5, 3, -7, 32, 33, -40, 1.5, -0.3, INF, -INF, NAN]:
        compare_floats(pairs[:, 0].contiguous(), pairs[:, 1].contiguous(), float(s))
    compare_floats(spread_floats(20_000, -140, 128), spread_floats(20_000, -140, 128), 0.1)
    compare_floats(torch.linspace(-15, 15, 30_001), spread_floats(30_001, -3, 4), 7.0)
    # These stay on the vector unit. Their rows have padding, which must not steer it.
    compare_floats(
        spread_floats(400 * 45, -10, 16).view(400, 45)[:, :37], spread_floats(400 * 37, -7, 3).view(400, 37), 2.0
    )
    near_zeros = (torch.randint(1, 40_000, (5000,)) * (math.pi / 2)).float()
    compare_floats(near_zeros, near_zeros / torch.randint(1, 5000, (5000,)), 3.0)
    print({name: f"{error:.1e}" for name, error in largest_errors.items()})


def spread_integers(count, bits):
    """Of every size up to that many bits, with the sign."""
    return torch.randint(-(2**63), 2**63 - 1, (count,)) >> torch.randint(64 - bits, 64, (count,))


def by_python(function, dtype, *tensors):
    """With exact integers, wrapped afterwards."""
    results = [function(*values) for values in zip(*(each.flatten().tolist() for each in tensors), strict=True)]
    return torch.tensor([(value + 2**63) % 2**64 - 2**63 for value in results]).to(dtype).view(tensors[0].shape)


def truncated_quotient(a, b):
    return 0 if b == 0 else abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def compare_integers(x, z):
    dtype, limits = x.dtype, torch.iinfo(x.dtype)
    s = chance.choice(x.flatten().tolist())
    real = torch.cat([torch.tensor(SPECIAL), spread_floats(x.numel(), -2, 70)])[: x.numel()].view(x.shape)
    quotient = by_python(truncated_quotient, dtype, x, z)
    due = [x + z - s, (s - x) * z, quotient, x - quotient * z, by_python(math.gcd, dtype, x, z)]
    due += [torch.maximum(x, z).clamp(max=s), (x.abs() ^ -z) & (~x | z)]
    due += [torch.where(x < z, x, torch.where(s <= x, s, z))]
    due += [(x == z) + 2 * (x != s) + 4 * (x > z) + 8 * (x >= s) + 16 * x.bool()]
    due += [by_python(lambda value: min(max(int(value), limits.min), limits.max), dtype, real.nan_to_num())]
    due += [x * 3 if dtype == torch.int32 else x.int()]
    expect("integer_functions", [x, z, real, s], (torch.stack([e.to(dtype) for e in due]), x.float()), rtol=0, atol=0)


def check_integer_functions():
    # The sizes at which division and gcd change their ways.
    for dtype, sizes in [(torch.int32, [8, 32]), (torch.int64, [12, 30, 33, 50, 64])]:
        for bits in sizes:
            edges = {0, 1, 2, 6, *(2**bit + step for bit in (24, 31, 32, bits - 1) for step in (-1, 0, 1))}
            edges = [
                value for size in edges for value in (size, -size) if -(2 ** (bits - 1)) <= value < 2 ** (bits - 1)
            ]
            x, z = torch.cartesian_prod(torch.tensor(edges), torch.tensor(edges)).T
            common = spread_integers(1000, bits // 2)
            x, z = (
                torch.cat([each, spread_integers(3000, bits), common * spread_integers(1000, bits // 2)])
                for each in (x, z)
            )
            rows = len(x) // 37
            compare_integers(*(each[: rows * 37].view(rows, 37).to(dtype) for each in (x, z)))


SCAN_SHAPES = [(1,), (5, 3), (700, 9), (9, 700), (3, 65, 130), (20_011,), (9000, 2), (0, 4)]


def check_scans():
    for shape in SCAN_SHAPES:
        for dtype in [chance.choice(FLOATS), torch.int32, torch.int64]:
            axis, count = chance.randrange(len(shape)), math.prod(shape)
            if dtype.is_floating_point:
                x, factor = torch.randn(count), 1 + torch.randn(count) / 300
                x[torch.rand(count) < 1 / 5000] = chance.choice([NAN, INF, -INF])
            else:
                x, factor = spread_integers(count, 64), spread_integers(count, 64) | 1
            x, factor = x.to(dtype).view(shape), factor.to(dtype).view(shape)
            wide = torch.float64 if dtype.is_floating_point else dtype
            due = (x.to(wide).cumsum(axis), factor.to(wide).cumprod(axis), x.cummax(axis)[0], x.cummin(axis)[0])
            expect("scans", [x, factor, axis], due, rtol=2e-5, atol=1e-9)


def check_long_running_sums():
    """Where they cross 0, plain float32 sums have no right digit."""
    for shape in [(200_000,), (20_000, 8), (600, 300)]:
        x = torch.randn(shape) * 100
        due = (x.double().cumsum(0), torch.ones(shape), x.cummax(0)[0], x.cummin(0)[0])
        expect("scans", [x, torch.ones(shape), 0], due, rtol=1.2e-7, atol=1e-7, schedule={"cores": 2})


def draw_table(shape, dtype):
    return (
        (torch.randn(shape) * 50).to(dtype)
        if dtype.is_floating_point
        else spread_integers(math.prod(shape), 64).view(shape).to(dtype)
    )


def draw_index(shape, size, dtype):
    """Some are negative, and some outside the table."""
    index = torch.randint(-size - 1, size + 1, shape)
    return torch.where(torch.rand(shape) < 0.02, 2**32 if dtype == torch.int64 else -(2**31), index).to(dtype)


def gathered(x, index, axis):
    size, index = x.shape[axis], index.long()
    lines = torch.broadcast_shapes(index.shape, (*x.shape[:axis], 1, *x.shape[axis + 1 :]))
    padded = torch.cat([x, x.new_zeros((*x.shape[:axis], 1, *x.shape[axis + 1 :]))], axis)
    places = torch.where((index >= -size) & (index < size), index % max(size, 1), size)
    return padded.expand(*lines[:axis], -1, *lines[axis + 1 :]).gather(axis, places.expand(lines))


# A table's shape, an index's shape, and the axis.
INDEXED = [
    ((50,), (3000,), 0),
    ((200_000,), (700,), 0),
    ((2, 70_001), (2, 30_000), 1),  # In strips of entries.
    ((40, 131), (40, 77), 1),
    ((40, 131), (1, 300), 1),
    ((90, 70), (200, 70), 0),
    ((3000, 45), (150, 1), 0),
    ((7, 2100), (30, 1), 0),
    ((3, 1200), (9, 1200), 0),
    ((5, 6, 7, 9), (5, 11, 7, 9), 1),
    ((300, 5), (300, 1), 1),
    ((0, 4), (3, 4), 0),
]


def check_gathers():
    dtypes = [torch.int8, torch.bfloat16, torch.float32, torch.int64]
    for table_shape, index_shape, axis in INDEXED:
        for dtype in dtypes:
            x = draw_table(table_shape, dtype)
            index = draw_index(index_shape, table_shape[axis], chance.choice([torch.int32, torch.int64]))
            expect("gathers", [x, index, axis, False], gathered(x, index, axis), rtol=0, atol=0)
        x, index = draw_table(table_shape, torch.int8).to(chance.choice([torch.int8, *FLOATS])), index.int()
        picked = gathered(x, index, axis).double()
        due = picked.sum(axis, keepdim=True) + 2 * picked.narrow(axis, 0, 1)
        expect("gathers", [x, index, axis, True], due)


def scattered(x, index, values, axis, how):
    size, index = x.shape[axis], index.long().expand(values.shape)
    padded = torch.cat([x, x.new_zeros((*x.shape[:axis], 1, *x.shape[axis + 1 :]))], axis)
    places = torch.where((index >= -size) & (index < size), index % max(size, 1), size)
    if how == "set":  # The last update of each entry stays.
        turns = torch.arange(values.shape[axis]).view(-1, *[1] * (x.dim() - 1 - axis)).expand(values.shape)
        last = torch.full(padded.shape, -1).scatter_reduce(axis, places, turns, "amax")
        return torch.where(last < 0, padded, values.gather(axis, last.clamp(min=0))).narrow(axis, 0, size)
    wide = torch.float64 if x.is_floating_point() else torch.int64
    reduce = {"add": "sum", "max": "amax", "min": "amin", "mul": "prod"}[how]
    terms = values.to(wide) * (2 if how == "add" else 1)
    return padded.to(wide).scatter_reduce(axis, places, terms, reduce).narrow(axis, 0, size)


def compare_scatter(table_shape, index_shape, axis, how, dtype, **options):
    x = draw_table(table_shape, dtype)
    values = draw_table((*table_shape[:axis], index_shape[axis], *table_shape[axis + 1 :]), dtype)
    if how == "add":  # Whole numbers, so that float32 sums are exact.
        x, values = x.round(), values.round()
    if how == "max":
        values[torch.rand(values.shape) < 0.01] = NAN
    index = draw_index(index_shape, table_shape[axis], torch.int64 if how == "set" else torch.int32)
    expect("scatters", [x, index, values, axis, how], scattered(x, index, values, axis, how), 0, 0, **options)


def check_scatters():
    for case in INDEXED:
        compare_scatter(*case, "set", chance.choice([torch.int8, torch.bfloat16, torch.float32]))
        compare_scatter(*case, chance.choice(["set", "mul"]), torch.int64)
        compare_scatter(*case, chance.choice(["add", "max"]), chance.choice(FLOATS))
    compare_scatter((300, 5), (300, 1), 1, "min", torch.int32)


def check_scatters_in_groups():
    """The tables have more ranges than there are cores."""
    compare_scatter((2, 150_000), (2, 140_000), 1, "set", torch.int64, schedule={"cores": 3})
    compare_scatter((200_001,), (140_003,), 0, "add", torch.bfloat16, schedule={"cores": 2})


def check_refused_scatters():
    x, index = on_device(torch.ones(4, dtype=torch.int64)), on_device(torch.zeros(4, dtype=torch.int32))
    try:
        cann_bench.scatters(x, index, x, 0, "max")
    except ValueError as error:
        assert str(error) == "y is torch.int64, so a scatter of f32 would change its other entries"
    else:
        raise AssertionError("float32 cannot hold every int64")


main({name.removeprefix("check_"): check for name, check in globals().items() if name.startswith("check_")})
