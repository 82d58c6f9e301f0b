"""Each operator is traced on one example, and then compared with PyTorch at other ranks, shapes and attributes."""

import inspect
import math

import pytest
import torch
import torch.nn.functional as F
from tracing import assert_same, check, integers, outputs_of, reals, traced

SPECIAL = torch.tensor([math.nan, math.inf, -math.inf, 0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, 1e-5, 30.0, -30.0, 1e30])
TIES = torch.tensor([[1.0, 3, 3, 0, 0], [2, math.nan, 5, math.nan, 1], [-math.inf] * 5, [math.inf, 1, math.inf, 1, 0]])
ALL_KINDS = (torch.float32, torch.int32, torch.uint8, torch.int64, torch.bool)


def each(*functions):
    """The tests are named by their lines."""
    return pytest.mark.parametrize("function", functions, ids=lambda f: inspect.getsourcelines(f)[1])


UNARY = """abs neg sign frac floor ceil trunc round exp log sqrt rsqrt sin cos expm1 log1p erf tanh sigmoid reciprocal
exp2 log2 log10 tan sinh cosh atan asin acos asinh acosh atanh deg2rad logit square relu selu isnan isinf isfinite
isposinf isneginf nan_to_num logical_not F.relu6 F.hardtanh F.leaky_relu F.elu F.celu F.silu F.mish F.softplus F.rrelu
F.logsigmoid F.hardsigmoid F.hardswish F.softsign F.tanhshrink F.hardshrink F.softshrink"""
BINARY = """add sub mul div maximum minimum fmax fmin atan2 hypot logaddexp xlogy copysign eq ne lt le gt ge logical_and
logical_or logical_xor heaviside pow"""


@pytest.mark.parametrize("name", UNARY.split())
def test_functions_of_one_tensor(name):
    def function(x):
        return getattr(F if name.startswith("F.") else torch, name.removeprefix("F."))(x)

    check(function, [reals(4, 5)], [SPECIAL], [reals(2, 3, 7, dtype=torch.float16)], [reals()])


@pytest.mark.parametrize("name", BINARY.split())
def test_functions_of_two_tensors(name):
    def function(x, y):
        return getattr(torch, name)(x, y)

    check(function, [reals(4, 5), reals(4, 5)], [SPECIAL[:, None], SPECIAL], [reals(3), reals(2, 1, 1)])


@each(
    lambda x, y: (x + y, x * y, torch.maximum(x, y), x == y, x < y),
    lambda x, y: (torch.where(x > 0, x, y), x * 2, x * 2.5, y + True, x / 2),
    lambda x, y: (torch.cat([x, y]), x.sum(), y.cumsum(0), x.amax(0), x.any(), y.all(0)),
    lambda x, y: (x.to(y.dtype), x.float(), x.long(), x.bool(), torch.zeros_like(y), x.masked_fill(y.bool(), 1)),
)
def test_dtypes_are_promoted_as_in_pytorch(function):
    dtypes = (torch.float32, torch.bfloat16, torch.float16, torch.int8, torch.uint8, torch.int64, torch.bool)
    pairs = [[integers(6, dtype=a), integers(6, dtype=b)] for a in dtypes for b in dtypes]
    check(function, *pairs, dtypes=ALL_KINDS)


@each(
    lambda x, y: (x // y, x % y, torch.fmod(x, y), torch.div(x, y, rounding_mode="trunc"), x**3, -x, abs(x)),
    lambda x, y: (x & y, x | y, x ^ y, ~x, x << 2, x >> 1, torch.gcd(x, y), x.clamp(-2, 3), x.sign()),
    lambda x, y: ((x * 40).view(-1, 2).to(torch.int8).int(), (x * 40).abs().to(torch.uint8) > 100),
    lambda x, y: ((x * 40).to(torch.int8).float(), (x.to(torch.uint8) + y.to(torch.uint8)).int()),
)
def test_integers(function):
    def arguments(dtype):
        return [integers(40, low=-9, high=9, dtype=dtype), torch.tensor([[3], [-4]], dtype=dtype)]

    check(function, arguments(torch.int32), arguments(torch.int64), dtypes=ALL_KINDS)


@pytest.mark.parametrize("dtype", [torch.int32, torch.int64], ids=str)
def test_shifts_to_the_sign_and_beyond(dtype):
    def function(x, by):
        return x >> 30, x >> 31, x >> 40, x >> 63, x << 31, x << 32, x << 64, x >> by, x << by

    limits = torch.iinfo(dtype)
    x = torch.tensor([5, -5, 0, limits.min, limits.max], dtype=dtype)
    check(function, [x, 2], [x, 30], dtypes=ALL_KINDS)


@each(
    lambda x: (torch.vstack([x[0], x]), torch.hstack([x[0, 0], x[1]]), torch.vstack([x[0], x[1]])),
    lambda x: (F.pad(x, (-1, 2), "circular"), F.pad(x, (2, -1), "circular")),
)
def test_mixed_ranks_and_negative_margins(function):
    check(function, [reals(4, 5)], [reals(2, 7)])


def test_any_and_all_of_no_axes_reduce_nothing():
    check(lambda x: ((x > 0).any(dim=()), (x > 0).all(dim=[]), (x > 0).any(dim=(1,))), [reals(4, 5)], [reals(2, 7)])


def test_chunks_that_run_out_early():
    def function(x):
        first, second, third = x.chunk(4)
        return first, second, third, x.chunk(4)[-1]

    check(function, [reals(5, 3)], [reals(6, 2)], [reals(9, 2)])


def test_a_scalar_has_the_axes_0_and_minus_1():
    check(lambda x: (x.argmax(0), *x.min(-1), x.mean(0), x.var(-1, correction=0)), [reals()])


@pytest.mark.parametrize("mode", ["nearest", "nearest-exact"])
@pytest.mark.parametrize("sides", [(9,), (9, 5), (9, 130), (9, 5, 7)], ids=str)
def test_a_nearest_factor_that_keeps_or_doubles_a_size(mode, sides):
    def function(x, factor):
        return F.interpolate(x, scale_factor=factor, mode=mode)

    x = reals(1, 2, *sides)
    check(function, [x, 1.5], [x, 1.1], [x, 2.1])


def test_hyperbolic_functions_are_finite_wherever_their_values_are():
    x = torch.tensor([0.0, 1e-6, 79.0, 81.0, 89.0, 89.3, 90.0, math.inf])
    x = torch.cat([x, -x])
    # In float32, PyTorch's vectorised kernels overflow early.
    expected = x.double().sinh().float(), x.double().cosh().float()
    assert_same(outputs_of(traced(lambda x: (x.sinh(), x.cosh()), [x]), x), expected)


@each(
    lambda x, a: (x // a, x % a, x**a, a**x, a - x, a / x, torch.add(x, x, alpha=a), torch.lerp(x, x * x, a)),
    lambda x, a: (x**2, x**5, x**-1, x**0.5, x**-0.5, x**-2, x**0, x.round(decimals=1), x.clamp(min=-a, max=a)),
    lambda x, a: (F.leaky_relu(x, a), F.elu(x, a), F.softplus(x, a, 2), F.threshold(x, a, -a), F.softshrink(x, a)),
    lambda x, a: (x * math.sqrt(a) + math.log(a, 3), x * min(a, 2) / max(1, a), x + int(a) + math.ceil(a) - -(a**2)),
    lambda x, a: (torch.full_like(x, a), x + torch.tensor(a), torch.addcmul(x, x, x, value=a), x.addcdiv(x, x + 9)),
    lambda x, a: (torch.linalg.vector_norm(x, a), F.normalize(x, a, -1), F.gelu(x, approximate="tanh")),
)
def test_numbers_stay_symbolic(function):
    check(function, [reals(4, 5), 1.5], [reals(2, 3, 4), 2.0], [reals(7), 1.0], [reals(7), 0.75])


@each(
    lambda x, d: (x.sum(d), x.mean(d, True), x.prod(d), x.amax(d), torch.amin(x, dim=d, keepdim=True), x.nansum(d)),
    lambda x, d: (*x.max(d), *torch.min(x, d, keepdim=True), x.argmax(d), x.argmin(d, True), x.argmax(), x.max()),
    lambda x, d: (x.var(d), x.std(d, False), *torch.var_mean(x.tanh(), d, correction=0), x.var(), *x.aminmax(dim=d)),
    lambda x, d: (x.norm(), x.norm(1, d), torch.norm(x, math.inf, d), torch.linalg.norm(x, 3, d), x.count_nonzero(d)),
    lambda x, d: (x.softmax(d), F.log_softmax(x, d), F.softmin(x, d), x.logsumexp(d), (x > 1).any(d), (x > 1).sum(d)),
    lambda x, d: (x.cumsum(d), x.cumprod(d), *x.cummin(d), *torch.cummax(x, d), x.diff(dim=d)),
    lambda x, d: (x.flip(d), x.roll(7, d), x.roll(-2), x.narrow(d, 1, 2), x.narrow(d, -2, 2), x.select(d, -1)),
    lambda x, d: (torch.cat([x, x * 2, x], d), torch.stack([x, -x], d), *x.chunk(2, d), x.split(2, d)[1]),
    lambda x, d: (x.unsqueeze(d), x.transpose(d, 0), x.movedim(d, -1), x.unfold(d, 2, 1), x.repeat_interleave(2, d)),
    lambda x, d: (x.sum(d, keepdim=True).squeeze(d), F.cosine_similarity(x, x + 1, d), x.unbind(d)[-1] / x.size(d)),
    lambda x, d: (
        x.sum(tuple(range(d % x.dim(), x.dim()))),
        x.reshape(-1, *x.shape[1:]),
        x.view(x.shape[:-1] + (1, -1)),
    ),
)
def test_any_rank_and_axis(function):
    check(function, [reals(4, 5), 1], [reals(3, 4, 5, 3), -2], [reals(6), 0], [TIES, -1], [TIES, 0])


@each(
    lambda x: (x[1], x[:, 1:], x[..., ::2], x[None, 1:3, -1], x[..., None, 0], x[1:, ..., :-1, None], x[[2, 0]]),
    lambda x: (x.mT, x.triu(), x.tril(-1), x.diagonal(1), torch.diag_embed(x), x.flatten(1), x.unsqueeze(0).squeeze()),
    lambda x: (F.pad(x, (1, 2)), F.pad(x, (-1, 1, 2, 0), value=3.0), x.repeat(2, 1, 1, 3), x.expand(2, *x.shape)),
    lambda x: (x + torch.arange(x.shape[-1]), x * torch.linspace(0, 1, x.size(-1)), torch.arange(1, len(x), 0.5)),
    lambda x: (torch.eye(len(x)), x.new_ones(x.shape[0], 2), x[..., :2] * torch.tensor([1.0, -2]), x / x.numel()),
    lambda x: (F.glu(x[..., :4]), x.mean([0, -1]), x * x[0, :, ...].sum().view([1] * x.dim())),
)
def test_views_and_new_tensors(function):
    check(function, [reals(4, 5)], [reals(3, 6, 4)], [reals(5, 2, 3, 7, dtype=torch.float16)])


@each(
    lambda x, i, d: (x.gather(d, i), x.take(i), x.scatter(d, i, 2.0), x.scatter_add(d, i, x)),
    lambda x, i, d: tuple(x.scatter_reduce(d, i, x, how, include_self=False) for how in ("sum", "prod", "amax")),
    lambda x, i, d: (x.index_select(d, i.flatten()), x.index_fill(d, i.flatten(), 1), x[i], F.one_hot(i, 4)),
    lambda x, i, d: x.index_add(d, i.flatten()[:2], x.narrow(d, 0, 2), alpha=2),
    lambda x, i, d: (x[:, i.flatten()], x[..., i.flatten()], x[i, i - 2], F.embedding(i, x.flatten(1))),
)
def test_indexing(function):
    check(function, [reals(4, 5), integers(3, 4), 1], [reals(3, 4, 5), integers(2, 4, 3), -3])


@each(
    lambda x, w, b: (F.group_norm(x, 2, w, b), F.instance_norm(x, weight=w, bias=b, eps=0.1), F.prelu(x, w)),
    lambda x, w, b: (F.batch_norm(x, None, None, w, b, True), F.batch_norm(x, b, w.abs(), w, b)),
    lambda x, w, b: (F.layer_norm(x, x.shape[1:]), F.rms_norm(x.movedim(1, -1), w.shape, w)),
)
def test_normalisations(function):
    check(function, [reals(3, 4, 5), reals(4), reals(4)], [reals(2, 6, 3, 2, 4), reals(6), reals(6)])


@each(
    lambda x, y, r: (F.mse_loss(x, y, reduction=r), F.l1_loss(x, y, reduction=r), F.huber_loss(x, y, r, 0.3)),
    lambda x, y, r: (F.smooth_l1_loss(x, y, reduction=r, beta=0.2), F.kl_div(x, y, reduction="batchmean")),
    lambda x, y, r: (F.binary_cross_entropy(x, y, reduction=r), F.soft_margin_loss(x, y, reduction=r)),
    lambda x, y, r: F.hinge_embedding_loss(x, (y - 0.5).sign(), 0.7, reduction=r),
    lambda x, y, r: F.cosine_embedding_loss(
        x.flatten(1), y.flatten(1), (y.flatten()[: len(y)] - 0.5).sign(), reduction=r
    ),
    lambda x, y, r: F.binary_cross_entropy_with_logits(x, y, y, reduction=r, pos_weight=x),
    lambda x, y, r: (F.triplet_margin_loss(x, y, x * y, swap=True, reduction=r), F.pairwise_distance(x, y, 1)),
    lambda x, y, r: (F.margin_ranking_loss(x, y, x - y, 0.1, reduction=r), F.cross_entropy(x, y, reduction=r)),
)
def test_losses(function):
    def arguments(reduction, *shape):
        return [reals(*shape, low=0, high=1), reals(*shape, low=0, high=1), reduction]

    check(function, arguments("mean", 4, 5), arguments("sum", 2, 3, 4), arguments("none", 3, 2, 2))


@each(
    lambda x, t, w, r, i: (F.cross_entropy(x, t, reduction=r, ignore_index=i), F.nll_loss(x, t, w, None, i, None, r)),
    lambda x, t, w, r, i: F.cross_entropy(x, t, w, reduction=r, ignore_index=i, label_smoothing=0.2),
)
def test_losses_over_classes(function):
    others = [[reals(3, 4, 5), integers(3, 5), reals(4, low=1), reduction, 1] for reduction in ("mean", "sum", "none")]
    check(function, [reals(6, 3), integers(6), reals(3, low=1), "mean", -100], *others)


@each(
    lambda a, b: (a @ b, F.linear(a, b.flatten(0, -2).T[:, : a.size(-1)], b.flatten()[: b.size(-1)])),
    lambda a, b: (a @ b.flatten()[: a.size(-1)], a.flatten()[: b.size(-2)] @ b, a.flatten().dot(a.flatten())),
    lambda a, b: F.scaled_dot_product_attention(a, b.mT, b.mT * 2, is_causal=True),
    lambda a, b: F.scaled_dot_product_attention(a, b.mT, b.mT, a @ b > 4, scale=0.3),
)
def test_matrix_products(function):
    check(function, [reals(2, 4, 5), reals(2, 5, 3)], [reals(3, 2, 6, 3), reals(3, 2, 3, 7)])


@pytest.mark.parametrize(
    "equation", ["abc,cd->abd", "abc,cd", "abc,cd->da", "abc,cc->cb", "...c,cd->d...", "abc,de->ebad", "abc,cb->"]
)
def test_einsum(equation):
    def function(a, b):
        return torch.einsum(equation, a, b)

    check(function, [reals(2, 3, 3), reals(3, 3)], [reals(5, 4, 4), reals(4, 4)])


@each(
    lambda x, k, s, p: (F.max_pool2d(x, k, s, p), F.max_pool2d(x, k, s, p, 2, True), F.avg_pool2d(x, k, s, p)),
    lambda x, k, s, p: (F.avg_pool2d(x, k, s, p, True), F.avg_pool2d(x, (k, 2), s, p, False, False)),
    lambda x, k, s, p: (F.max_pool1d(x.flatten(0, -3), k), F.avg_pool3d(x[None], (1, k, k), divisor_override=s)),
    lambda x, k, s, p: (F.adaptive_avg_pool2d(x, (k, s + 3)), F.adaptive_max_pool2d(x, 1), F.adaptive_max_pool2d(x, k)),
    lambda x, k, s, p: (F.unfold(x, k, 2, p, s), F.lp_pool2d(x.abs(), 3, k, s), F.local_response_norm(x, k)),
    lambda x, k, s, p: (F.pixel_unshuffle(x[..., :6, :4], 2), torch.cdist(x, x[..., :k, :], s), x[0, 0].trace()),
    lambda x, k, s, p: (*torch.meshgrid(x[0, 0, 0], x[0, 0, :, 0], indexing="xy"), x.log().nanmean(k - 1)),
    lambda x, k, s, p: tuple(F.pad(x, (k, p, s, 1), mode) for mode in ("reflect", "replicate", "circular")),
    lambda x, k, s, p: (F.interpolate(x, (k, 16), mode="bilinear"), F.interpolate(x, scale_factor=s / 2)),
    lambda x, k, s, p: (F.interpolate(x, 11, mode="bilinear", align_corners=True), F.interpolate(x, k, mode="area")),
    lambda x, k, s, p: (F.interpolate(x, scale_factor=k / 4, mode="bilinear"), F.pixel_shuffle(x, 2)),
)
def test_pooling_and_resampling(function):
    check(function, [reals(2, 4, 9, 8), 3, 2, 1], [reals(1, 8, 7, 12), 2, 3, 0], [reals(3, 4, 10, 11), 4, 1, 1])


@each(
    lambda x, w, s, p, g: F.conv2d(x, w[:, : 4 // g], w[:, 0, 0, 0], (s, 1), (p, 1), (1, s), g),
    lambda x, w, s, p, g: (
        F.conv1d(x[..., 0], w[..., 0], padding="same"),
        F.conv3d(x[..., None], w[..., None], None, s),
    ),
    lambda x, w, s, p, g: F.conv_transpose2d(x, w, w.flatten()[: 4 * g], s, (p, 3), (s - 1, 0), g, (1, 2)),
)
def test_convolutions(function):
    def arguments(shape, size, *attributes):
        return [reals(*shape, low=-1, high=1), reals(4, 4, size, 3, low=-1, high=1), *attributes]

    check(
        function,
        arguments([2, 4, 7, 8], 2, 2, 1, 1),
        arguments([3, 4, 6, 9], 3, 1, 0, 2),
        arguments([1, 4, 6, 9], 1, 3, 2, 4),
    )
