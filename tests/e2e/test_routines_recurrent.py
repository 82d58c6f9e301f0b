"""The designer gives torch.nn's recurrent layers to the routine, here in shapes that the suite lacks."""

import json

import pytest
from conftest import cairn

pytestmark = pytest.mark.slow

TASK = """
import torch
from torch import nn


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.gru = nn.GRU(5, 3, bidirectional=True, bias=False)
        self.lstm = nn.LSTM(5, 270, num_layers=2, batch_first=True, proj_size=7)

    def forward(self, x, h0):
        y, hn = self.gru(x, h0)
        z, (_, cn) = self.lstm(x)
        return y, hn, z[:, -1] + 1, cn


def get_input_groups():
    torch.manual_seed(0)
    return [[torch.randn(a, b, 5), torch.randn(2, b, 3)] for a, b in [(1, 1), (3, 2), (35, 3)]]
"""


def test_recurrent_layers_match_pytorch(tmp_path):
    (tmp_path / "task.py").write_text(TASK)
    done = cairn("generate", tmp_path / "task.py", "--no-tune", "--hidden", 0, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stdout + done.stderr
    assert [task["origin"] for task in json.loads((tmp_path / "out/summary.json").read_text())["tasks"]] == ["designer"]
