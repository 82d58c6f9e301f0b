"""The reference for GroupNorm. desc.md specifies it."""

import torch


def group_norm(
    x: torch.Tensor, gamma: torch.Tensor, beta: torch.Tensor, num_groups: int, epsilon: float
) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    return torch.nn.functional.group_norm(x.to(wide), num_groups, gamma.to(wide), beta.to(wide), epsilon).to(x.dtype)


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0}, [0])]
