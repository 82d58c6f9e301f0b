"""The reference for Scatter. desc.md specifies it."""

import zlib

import torch

OVERWRITING = (None, "update")
ARITHMETIC = {"add": "sum", "multiply": "prod"}


def scatter(
    data: torch.Tensor, dim: int, indices: torch.Tensor, updates: torch.Tensor, reduce: str | None = None
) -> torch.Tensor:
    if reduce in OVERWRITING:
        return data.scatter(dim, indices.long(), updates)
    if reduce in ("amin", "amax"):
        return data.scatter_reduce(dim, indices.long(), updates, reduce)
    if reduce not in ARITHMETIC:
        raise ValueError(f"reduce must be None, update, add, multiply, amin or amax, not {reduce!r}")
    wide = torch.promote_types(data.dtype, torch.float32) if data.is_floating_point() else data.dtype
    return data.to(wide).scatter_reduce(dim, indices.long(), updates.to(wide), ARITHMETIC[reduce]).to(data.dtype)


def split_axes(
    data: torch.Tensor, dim: int, indices: torch.Tensor, updates: torch.Tensor, **_: object
) -> list[tuple[dict[str, int], list[int]]]:
    others = [a for a in range(data.dim()) if a != dim % data.dim()]
    shared = [a for a in others if data.shape[a] == indices.shape[a] == updates.shape[a]]
    return [({"data": a, "indices": a, "updates": a}, [a]) for a in shared]


def get_input(
    data: torch.Tensor, dim: int, indices: torch.Tensor, updates: torch.Tensor, reduce: str | None = None, **_: object
) -> list[torch.Tensor]:
    """Makes the result independent of the order in which the updates arrive."""
    if reduce in OVERWRITING:
        indices = distinct_along(indices, dim, data.shape[dim])
    elif reduce == "add" and data.is_floating_point():
        # Terms of one sign cannot cancel. Infinities keep theirs, since they give NaN in any order.
        updates = torch.where(updates.isinf(), updates, updates.copysign(data.gather(dim, indices.long())))
    return [data, indices, updates]


def distinct_along(indices: torch.Tensor, dim: int, size: int) -> torch.Tensor:
    """Indices below size with no repeat in a line: a shuffle, shifted by the line's first index and shuffled again."""
    generator = torch.Generator().manual_seed(zlib.crc32(str(indices.flatten()[:256].tolist()).encode()))
    first, second = (torch.randperm(size, generator=generator, dtype=indices.dtype) for _ in range(2))
    offsets = first[: indices.shape[dim]].view(-1, *[1] * (indices.dim() - 1 - dim % indices.dim()))
    return second[(indices.narrow(dim, 0, 1) + offsets) % size].contiguous()
