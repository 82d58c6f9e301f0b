"""The references of the matmul, attention and recurrent tasks, against independent statements of their desc.md."""

import itertools
import math

import pytest
import torch
from references import golden

FLAGS = [False, True]


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(7)


def reference(name):
    return golden(name)[name]


def normal(*shape):
    return torch.randn(shape, dtype=torch.float64)


def int8(*shape):
    return torch.randint(-128, 128, shape, dtype=torch.int8)


def places(*shape):
    return itertools.product(*map(range, shape))


def dot(a, b):
    return sum(x * y for x, y in zip(a.tolist(), b.tolist(), strict=True))


def silu(x):
    return x / (1 + math.exp(-x))


def rms_norm(x, weight, eps):
    return x / math.sqrt(dot(x, x) / len(x) + eps) * weight


def assert_close(actual, expected):
    torch.testing.assert_close(actual, expected, rtol=1e-10, atol=1e-12)


def engram_inputs(batch, length, branches, width, taps):
    rows = (batch, length, branches, width)
    weights = [normal(branches, width) for _ in range(3)]
    return [normal(*rows), normal(*rows), normal(batch, length, width), *weights, normal(branches * width, 1, taps)]


def engram_similarity(keys, hidden, norm1, norm2, place, eps):
    branch = place[2]
    product = dot(rms_norm(keys[place], norm1[branch], eps), rms_norm(hidden[place], norm2[branch], eps))
    return product / math.sqrt(keys.shape[-1])


@pytest.mark.parametrize("has_state", FLAGS)
@pytest.mark.parametrize(("length", "taps", "dilation"), [(1, 4, 3), (7, 3, 2), (5, 2, 1)])
def test_engram_gate_fusion(has_state, length, taps, dilation):
    inputs = engram_inputs(2, length, 3, 5, taps)
    keys, hidden, value, norm1, norm2, conv_norm, conv_weight = inputs
    keys[0, 0, 0] = 0
    keys[1, 0, 0] *= 1e-9  # r falls below its floor
    history = (taps - 1) * dilation
    state = normal(2, 15, history) if has_state else None

    gated, normed = torch.empty_like(keys), torch.empty_like(keys)
    for place in places(2, length, 3):
        r = engram_similarity(keys, hidden, norm1, norm2, place, 0.01)
        root = math.copysign(math.sqrt(max(abs(r), 1e-6)), r) if r else 0
        gated[place] = value[place[:2]] / (1 + math.exp(-root))
        normed[place] = rms_norm(gated[place], conv_norm[place[2]], 0.01)
    prefix = state if has_state else keys.new_zeros(2, 15, history)
    sequence = torch.cat([prefix, normed.flatten(2).mT], 2)
    convolved = torch.nn.functional.conv1d(sequence, conv_weight, dilation=dilation, groups=15)
    expected = gated + convolved.apply_(silu).mT.reshape(gated.shape)

    actual = reference("engram_gate_fusion")(*inputs, state, 3, 5, taps, dilation, 0.01)
    assert_close(actual, (expected, sequence[..., -history:]))


def test_engram_hook_replaces_only_the_rows_whose_sign_is_in_doubt():
    inputs = engram_inputs(2, 3, 2, 8, 4)
    keys, hidden, _, norm1, norm2, *_ = inputs
    keys[1, 2, 0, :4] = hidden[1, 2, 0, 4:] = 0
    keys[0, 0, 0] = 0
    rewritten = golden("engram_gate_fusion")["get_input"](*inputs)[1]
    assert (rewritten != hidden).any(-1).nonzero().tolist() == [[1, 2, 0]]
    assert engram_similarity(keys, rewritten, norm1, norm2, (1, 2, 0), 1e-5) > 0.01


@pytest.mark.parametrize("has_bias", FLAGS)
@pytest.mark.parametrize("transposed", FLAGS)
@pytest.mark.parametrize("split_item", range(4))
def test_grouped_matmul(has_bias, transposed, split_item):
    x, weight, bias = normal(5, 4), normal(4, 4, 3), normal(4, 3)
    expected = x.new_empty(5, 3)
    for (row, group), column in itertools.product(enumerate([1, 1, 3, 3, 3]), range(3)):
        expected[row, column] = dot(x[row], weight[group, :, column]) + has_bias * bias[group, column]
    stored = weight.mT.contiguous() if transposed else weight
    actual = reference("grouped_matmul")(x, stored, bias if has_bias else None, [0, 2, 2, 5], split_item, transposed)
    assert_close(actual, list(expected.split([0, 2, 0, 3])) if split_item in (0, 1) else [expected])


@pytest.mark.parametrize("bias_kind", ["none", "int", "float"])
@pytest.mark.parametrize(("has_offset", "has_pertoken"), list(itertools.product(FLAGS, FLAGS)))
@pytest.mark.parametrize("columns", [1, 4])
def test_quant_matmul(bias_kind, has_offset, has_pertoken, columns):
    x1, x2 = int8(2, 1, 3, 5), int8(3, 5, 4)
    scale, offset, pertoken = normal(columns), normal(columns), normal(3)
    bias = {"none": None, "int": int8(4).int() * 100, "float": normal(4)}[bias_kind]
    expected = scale.new_empty(2, 3, 3, 4)
    for a, b, row, column in places(*expected.shape):
        y = dot(x1[a, 0, row], x2[b, :, column]) + (bias[column].item() if bias_kind == "int" else 0)
        y = y * scale[column % columns] + has_offset * offset[column % columns]
        y = y * (pertoken[row] if has_pertoken else 1)
        expected[a, b, row, column] = y + (bias[column] if bias_kind == "float" else 0)
    optional = {"offset": offset if has_offset else None, "pertoken_scale": pertoken if has_pertoken else None}
    assert_close(reference("quant_matmul")(x1, x2, scale, bias=bias, **optional), expected)


@pytest.mark.parametrize(
    ("name", "dtype"), [(None, torch.float16), ("float16", torch.float16), ("bfloat16", torch.bfloat16)]
)
def test_quant_matmul_sums_exactly_beyond_float32(name, dtype):
    x1 = torch.full((1, 2001), 127, dtype=torch.int8)
    bias = torch.tensor([3 - 2001 * 127 * 127], dtype=torch.int32)
    actual = reference("quant_matmul")(x1, x1.T, torch.tensor([0.5]), bias=bias, output_dtype=name)
    assert_close(actual, torch.tensor([[1.5]], dtype=dtype))


@pytest.mark.parametrize(("has_offset", "has_bias"), list(itertools.product(FLAGS, FLAGS)))
@pytest.mark.parametrize("shape", [(4,), (1, 4), (1,)])
def test_weight_quant_batch_matmul(has_offset, has_bias, shape):
    x, weight, scale, offset, bias = normal(3, 5), int8(5, 4), normal(*shape), normal(*shape), normal(4)
    expected = x.new_empty(3, 4)
    for row, column in places(3, 4):
        at = column % shape[-1]
        total = dot(x[row], weight[:, column]) + has_offset * offset.flatten()[at] * x[row].sum()
        expected[row, column] = total * scale.flatten()[at] + has_bias * bias[column]
    optional = [offset if has_offset else None, bias if has_bias else None]
    assert_close(reference("weight_quant_batch_matmul")(x, weight, scale, *optional), expected)


def test_grouped_matmul_swiglu_quant():
    x, weight = int8(5, 7), int8(3, 7, 8)
    weight_scale, x_scale = normal(3, 8).abs() / 100, normal(5).abs() / 100
    x[4] = 0
    y, y_scale = reference("grouped_matmul_swiglu_quant")(x, weight, weight_scale, x_scale, [2, 2, 5])
    assert y.dtype == torch.int8
    for row, group in enumerate([0, 0, 2, 2, 2]):
        d = [float(dot(x[row], weight[group, :, n]) * x_scale[row] * weight_scale[group, n]) for n in range(8)]
        z = [silu(gate) * value for gate, value in zip(d[:4], d[4:], strict=True)]
        scale = max(*map(abs, z), 2**-126) / 127
        assert y_scale[row].item() == pytest.approx(scale, rel=1e-10, abs=0)
        assert y[row].tolist() == [round(value / scale) for value in z]


def test_swiglu_quant_hook_clears_a_few_whole_rows():
    x = int8(640, 9)
    cleared, *_ = golden("grouped_matmul_swiglu_quant")["get_input"](x, int8(1, 9, 2), normal(1, 2), normal(640))
    changed = (cleared != x).any(-1)
    assert 0 < changed.sum() < 64
    assert not cleared[changed].any()


def attention(query, key, value, scale, is_causal, indices=None):
    """Row by row, in layout BSND."""
    batch, queries, heads, _ = query.shape
    keys, key_heads = key.shape[1:3]
    y = query.new_zeros(batch, queries, heads, value.shape[-1])
    for b, i, h in places(batch, queries, heads):
        n = h // (heads // key_heads)
        listed = range(keys) if indices is None else set(indices[b, i, n].tolist())
        seen = [j for j in listed if not is_causal or j <= i + keys - queries]
        weights = [math.exp(scale * dot(query[b, i, h], key[b, j, n])) for j in seen]
        for j, weight in zip(seen, weights, strict=True):
            y[b, i, h] += weight / sum(weights) * value[b, j, n]
    return y


def in_layout(layout, *tensors):
    return [x if layout == "BSND" else x.transpose(1, 2).contiguous() for x in tensors]


LENGTHS = pytest.mark.parametrize(("queries", "keys"), [(1, 5), (4, 4), (3, 5), (5, 2)])
LAYOUTS = pytest.mark.parametrize("layout", ["BSND", "BNSD"])


@LENGTHS
@pytest.mark.parametrize("is_causal", FLAGS)
@pytest.mark.parametrize(("scale_value", "scale"), [(-1.0, 0.5), (0.0, 0.5), (0.3, 0.3)])
@pytest.mark.parametrize(("name", "key_heads"), [("mha", 6), ("gqa", 2)])
def test_mha_and_gqa(queries, keys, is_causal, scale_value, scale, name, key_heads):
    inputs = normal(2, queries, 6, 4), normal(2, keys, key_heads, 4), normal(2, keys, key_heads, 4)
    assert_close(reference(name)(*inputs, scale_value, is_causal), attention(*inputs, scale, is_causal))


@LENGTHS
@LAYOUTS
@pytest.mark.parametrize("is_causal", FLAGS)
@pytest.mark.parametrize(("key_heads", "scale_value", "scale"), [(1, -1.0, 1 / 3), (2, 0.7, 0.7)])
def test_mla(queries, keys, layout, is_causal, key_heads, scale_value, scale):
    query, key, value = normal(2, queries, 4, 9), normal(2, keys, key_heads, 9), normal(2, keys, key_heads, 6)
    inputs = in_layout(layout, *query.split(6, -1), *key.split(6, -1), value)
    actual = reference("mla")(*inputs, key_heads, scale_value, layout, is_causal)
    assert_close([actual], in_layout(layout, attention(query, key, value, scale, is_causal)))


@LENGTHS
@LAYOUTS
@pytest.mark.parametrize("is_causal", FLAGS)
def test_sparse_flash_attention_with_repeated_indices(queries, keys, layout, is_causal):
    inputs = normal(2, queries, 6, 5), normal(2, keys, 2, 5), normal(2, keys, 2, 3)
    indices = torch.randint(keys, (2, queries, 2, 3), dtype=torch.int32)
    actual = reference("sparse_flash_attention")(*in_layout(layout, *inputs, indices), 0.4, layout, is_causal)
    assert_close([actual], in_layout(layout, attention(*inputs, 0.4, is_causal, indices)))


@LAYOUTS
@pytest.mark.parametrize("chosen", [1, 6, 11])
def test_sparse_hook_lists_distinct_keys_and_shares_their_channels(layout, chosen):
    drawn = torch.randint(-3, 20, (2, 40, 2, chosen), dtype=torch.int32)
    inputs = in_layout(layout, normal(2, 40, 4, 5), normal(2, 11, 2, 5), normal(2, 11, 2, 3), drawn)
    _, key, value, indices = golden("sparse_flash_attention")["get_input"](*inputs, inputLayout=layout)
    assert torch.equal(value, key[..., :3])
    assert (indices.shape, indices.dtype) == (inputs[3].shape, torch.int32)
    assert all(len(set(row)) == chosen for row in indices.reshape(-1, chosen).tolist())
    assert indices.unique().tolist() == list(range(11))


def test_mla_prolog_with_the_tables_of_its_hook():
    task = golden("mla_prolog")
    x, w_dq, w_uq_qr, w_uk, w_dkv_kr = normal(2, 3, 7), normal(7, 5), normal(5, 20), normal(2, 6, 9), normal(7, 13)
    gamma_cq, gamma_ckv, half_turns = normal(5), normal(9), normal(2, 3, 4)
    inputs = task["get_input"](x, w_dq, w_uq_qr, w_uk, w_dkv_kr, gamma_cq, gamma_ckv, half_turns, normal(2, 3, 4))
    query, query_rope, c_kv, k_rope = task["mla_prolog"](*inputs, 2, 0.1, 0.3)

    def rotated(row, token):
        turned = torch.complex(row[:2], row[2:]) * torch.exp(1j * math.pi * half_turns[token][:2])
        return torch.cat([turned.real, turned.imag])

    for token in places(2, 3):
        q = rms_norm(x[token] @ w_dq, gamma_cq, 0.1) @ w_uq_qr
        for head, row in enumerate(q.split(10)):
            assert_close(query[token][head], row[:6] @ w_uk[head])
            assert_close(query_rope[token][head], rotated(row[6:], token))
        kv = x[token] @ w_dkv_kr
        assert_close(c_kv[token], rms_norm(kv[:9], gamma_ckv, 0.3))
        assert_close(k_rope[token], rotated(kv[9:], token))


@pytest.mark.parametrize(("name", "projection"), [("gru", 0), ("lstm", 0), ("lstm", 3)])
@pytest.mark.parametrize(("layers", "bidirectional"), [(1, False), (1, True), (3, False), (2, True)])
@pytest.mark.parametrize(
    ("bias", "batch_first", "has_state"), [(True, False, False), (False, True, True), (True, True, True)]
)
def test_gru_and_lstm(name, projection, layers, bidirectional, bias, batch_first, has_state):
    options = {"bias": bias, "batch_first": batch_first, "bidirectional": bidirectional, "dtype": torch.float64}
    if name == "gru":
        module = torch.nn.GRU(4, 5, layers, **options)
    else:
        module = torch.nn.LSTM(4, 5, layers, proj_size=projection, **options)
    module.requires_grad_(False)
    arguments = {}
    for key, parameter in module.named_parameters():
        arguments.setdefault(key.rsplit("_l", 1)[0], []).append(parameter)

    x = normal(2, 6, 4) if batch_first else normal(6, 2, 4)
    cells = len(arguments["weight_ih"])
    h0, c0 = (normal(cells, 2, projection or 5), normal(cells, 2, 5)) if has_state else (None, None)
    if name == "gru":
        expected = module(x, h0)
    else:
        y, states = module(x, (h0, c0) if has_state else None)
        expected = (y, *states)
        arguments |= {"c0": c0, "projSize": projection}

    sizes = {"inputSize": 4, "hiddenSize": 5, "numLayers": layers}
    modes = {"bias": bias, "batchFirst": batch_first, "dropout": 0.5, "bidirectional": bidirectional}
    assert_close(reference(name)(x, h0=h0, **sizes, **modes, **arguments), expected)
