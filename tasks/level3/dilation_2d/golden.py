"""The reference for Dilation2D. desc.md specifies it."""

import functools

import torch


def dilation_2d(
    x: torch.Tensor,
    filter: torch.Tensor,
    strides: list[int],
    rates: list[int],
    padding_mode: str,
    pads: list[int],
    ceil_mode: bool,
    data_format: str,
) -> torch.Tensor:
    if padding_mode not in ("SAME", "VALID") or any(pads) or data_format != "NHWC":
        raise ValueError(f"expected SAME or VALID, zero pads and NHWC, but got {padding_mode}, {pads}, {data_format}")
    wide = torch.promote_types(x.dtype, torch.float32)
    image, heights = x.to(wide), filter.to(wide)
    extent_h, extent_w = ((filter.shape[axis - 1] - 1) * rates[axis] + 1 for axis in (1, 2))
    if padding_mode == "SAME":
        sides = [0, 0, *same_padding(x.shape[2], extent_w, strides[2]), *same_padding(x.shape[1], extent_h, strides[1])]
        image = torch.nn.functional.pad(image, sides, value=-torch.inf)
    windows = image.unfold(1, extent_h, strides[1]).unfold(2, extent_w, strides[2])[..., :: rates[1], :: rates[2]]
    taps = (windows[..., a, b] + heights[a, b] for a in range(filter.shape[0]) for b in range(filter.shape[1]))
    return functools.reduce(torch.maximum, taps).to(x.dtype).contiguous()


def same_padding(size: int, extent: int, stride: int) -> tuple[int, int]:
    """The padding before and after an axis that gives ceil(size / stride) outputs."""
    total = max(0, (size - 1) // stride * stride + extent - size)
    return total // 2, total - total // 2


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0}, [0]), ({"x": 3, "filter": 2}, [3])]
