"""The reference for SwiGlu. desc.md specifies it."""

import torch


def swi_glu(input: torch.Tensor, dim: int = -1) -> torch.Tensor:
    gate, value = input.to(torch.promote_types(input.dtype, torch.float32)).chunk(2, dim)
    return (torch.nn.functional.silu(gate) * value).to(input.dtype)


def split_axes(input: torch.Tensor, dim: int = -1, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"input": axis}, [axis]) for axis in range(input.dim()) if axis != dim % input.dim()]
