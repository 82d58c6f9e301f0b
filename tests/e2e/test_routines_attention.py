"""The designer gives attention to its routine, which serves shapes that the suite lacks."""

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch
import torch.nn.functional as F


class Model(torch.nn.Module):
    def forward(self, q, k, v):
        plain = F.scaled_dot_product_attention(q, k, v, scale=-0.3, enable_gqa=True)
        causal = F.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True)
        scores = q[:, 0] @ k[:, 0].mT / 8
        seen = torch.ones(q.shape[2], k.shape[2], device=q.device).tril(2)
        return plain, causal, scores.masked_fill(seen == 0, -torch.inf).softmax(-1) @ v[:, 0]


def group(batch, heads, key_heads, queries, keys, depth, width, dtype):
    q, k = torch.randn(batch, heads, queries, depth), torch.randn(batch, key_heads, keys, depth)
    return [x.to(dtype) for x in (q, k, torch.rand(batch, key_heads, keys, width) + 0.5)]


def get_input_groups():
    return [
        group(1, 1, 1, 1, 1, 1, 1, torch.float16),
        group(2, 6, 2, 37, 19, 21, 7, torch.bfloat16),
        group(1, 3, 1, 5, 4500, 8, 24, torch.float16),  # The keys are cut into parts, of which a mask empties some.
        group(1, 2, 1, 150, 131, 570, 300, torch.float16),
    ]
"""


def test_attention_matches_pytorch(tmp_path):
    task, out = tmp_path / "attend.py", tmp_path / "out"
    task.write_text(TASK)
    done = cairn("generate", task, "--no-tune", "--hidden", 0, "--iterations", 1, "--out", out)
    assert done.returncode == 0, done.stdout + done.stderr
    (sketch,) = out.glob("*.sketch")
    assert " = attention(" in sketch.read_text() and "matmul" not in sketch.read_text()
