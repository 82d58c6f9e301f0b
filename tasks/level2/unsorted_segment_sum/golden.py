"""The reference for UnsortedSegmentSum. desc.md specifies it."""

import torch


def unsorted_segment_sum(data: torch.Tensor, segment_ids: torch.Tensor, num_segments: int) -> torch.Tensor:
    terms = data.to(torch.promote_types(data.dtype, torch.float32)) if data.is_floating_point() else data
    return terms.new_zeros(num_segments, *data.shape[1:]).index_add_(0, segment_ids, terms).to(data.dtype)


def split_axes(data: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"data": a}, [a]) for a in range(1, data.dim())]


def get_input(data: torch.Tensor, segment_ids: torch.Tensor, **_: object) -> list[torch.Tensor]:
    """Gives the finite terms of each sum one sign, so that they cannot cancel and their order hardly matters."""
    if data.is_floating_point():
        data = torch.where(data.isinf(), data, data.copysign(data[segment_ids % len(data)]))
    return [data, segment_ids]
