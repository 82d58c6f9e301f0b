"""The references do not depend on the processor."""

import math

import pytest
import torch
from cairn.worker.corrections import corrected_torch

SPELLINGS = {
    "module": torch.nn.GELU(),
    "imported": torch.nn.functional.gelu,
    "aten": torch.ops.aten.gelu,
    "in_place": torch.ops.aten.gelu_,
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_gelu_keeps_infinity_and_all_else(spelling):
    x = torch.tensor([math.inf, 1.0] * 32)
    with corrected_torch():
        y = SPELLINGS[spelling](x)
    assert y[:2].tolist() == pytest.approx([math.inf, (1 + math.erf(0.5**0.5)) / 2])
