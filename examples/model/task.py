"""A task in KernelBench's form. model_new.py is a submission for it."""

import torch


class Model(torch.nn.Module):
    """Scales each column by a learnt weight, then applies a leaky ReLU."""

    def __init__(self, columns: int, slope: float) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.randn(columns))
        self.slope = slope

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.leaky_relu(x * self.weight, self.slope)


rows = 4096
columns = 4099


def get_inputs() -> list[torch.Tensor]:
    return [torch.randn(rows, columns)]


def get_init_inputs() -> list[object]:
    return [columns, 0.1]
