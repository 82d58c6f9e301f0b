"""The reference for Transpose. desc.md specifies it."""

import torch


def transpose(x: torch.Tensor, perm: list[int]) -> torch.Tensor:
    return x.permute(perm).clone(memory_format=torch.contiguous_format)


def split_axes(x: torch.Tensor, perm: list[int], **_: object) -> list[tuple[dict[str, int], list[int]]]:
    # The longest axis first: cutting a short one would leave pieces whose rows are a few bytes.
    longest_first = sorted(range(x.dim()), key=lambda a: -x.shape[perm[a]])
    return [({"x": perm[a] % x.dim()}, [a]) for a in longest_first]
