"""Model-written. The length of the result depends on the values, so the routine reads one count back."""

import torch
from cann_bench.routines.distinct import distinct_values


def unique(x: torch.Tensor, return_inverse: bool = False) -> torch.Tensor | tuple[torch.Tensor, torch.Tensor]:
    values, inverse = distinct_values(x, return_inverse)
    return values if inverse is None else (values, inverse)
