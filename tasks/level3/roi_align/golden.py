"""The reference for ROIAlign. desc.md specifies it."""

import torch

CORNER_STEPS_PER_PIXEL = 8


def roi_align(
    x: torch.Tensor,
    boxes: torch.Tensor,
    outputHeight: int,
    outputWidth: int,
    spatial_scale: float,
    sampling_ratio: int,
    aligned: bool,
) -> torch.Tensor:
    wide = torch.promote_types(x.dtype, torch.float32)
    channels, height, width = x.shape[1:]
    corners = boxes[:, 1:].to(wide) * spatial_scale - (0.5 if aligned else 0.0)
    start, length = corners[:, :2], corners[:, 2:] - corners[:, :2]
    if not aligned:
        length = length.clamp(min=1)
    rows, row_weights = axis_taps(start[:, 1], length[:, 1], height, outputHeight, sampling_ratio)
    columns, column_weights = axis_taps(start[:, 0], length[:, 0], width, outputWidth, sampling_ratio)

    # A bin is a weighted sum of pixels, each a vector of channels. The added row and column hold zeros.
    pixels = torch.nn.functional.pad(x.to(wide).permute(0, 2, 3, 1), [0, 0, 0, 1, 0, 1]).reshape(-1, channels)
    rows = rows + boxes[:, 0, None, None].long() * (height + 1)
    indices = rows[:, :, None, :, None] * (width + 1) + columns[:, None, :, None, :]
    weights = row_weights[:, :, None, :, None] * column_weights[:, None, :, None, :]
    y = torch.nn.functional.embedding_bag(
        indices.flatten(3).flatten(0, 2), pixels, mode="sum", per_sample_weights=weights.flatten(3).flatten(0, 2)
    )
    return y.view(-1, outputHeight, outputWidth, channels).permute(0, 3, 1, 2).to(x.dtype).contiguous()


def axis_taps(
    start: torch.Tensor, length: torch.Tensor, size: int, bins: int, sampling_ratio: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """The pixels that each bin reads along one axis, and their weights, both as [box, bin, tap].

    A tap that adds nothing, since its sample is outside the image or its box has fewer samples, points at `size`.
    """
    bin_size = (length / bins)[:, None, None]
    if sampling_ratio > 0:
        samples, most = torch.full_like(bin_size, sampling_ratio), sampling_ratio
    else:
        samples = bin_size.ceil()
        # A trace has no values, so it takes the largest box that the image holds.
        most = -(-size // bins) if samples.is_meta else max(1, int(samples.max()))
    sample = torch.arange(most, device=start.device)
    divisor = samples.clamp(min=1)
    at = start[:, None, None] + (torch.arange(bins, device=start.device)[:, None] + (sample + 0.5) / divisor) * bin_size
    counted = (sample < samples) & (at >= -1) & (at <= size)
    at = at.clamp(0, size - 1)
    low = at.floor()
    taps = torch.cat([low, (low + 1).clamp(max=size - 1)], -1).long()
    weights = torch.cat([1 - (at - low), at - low], -1) / divisor
    return taps.where(counted.repeat(1, 1, 2), size), weights


def get_input(x: torch.Tensor, boxes: torch.Tensor, spatial_scale: float, **_: object) -> list[torch.Tensor]:
    """Turns draws from [0, 1] into boxes inside the image, and negates about half the planes of x.

    A side is an odd number of eighths of a pixel, so no bin size is near the whole number at which ceil() jumps.
    Planes of one sign keep a blend from cancelling, yet tell images and channels apart under a loose threshold.
    """
    batch, _channels, height, width = x.shape
    draws = boxes.double()
    image = (draws[:, :1] * batch).floor().clamp(max=batch - 1)
    size = torch.tensor([width, height]) * CORNER_STEPS_PER_PIXEL
    start = (draws[:, 1:3] * (size - CORNER_STEPS_PER_PIXEL)).floor()
    length = 2 * (draws[:, 3:] * (size - start - 1) / 2).floor() + 1
    corners = torch.cat([start, start + length], 1) / CORNER_STEPS_PER_PIXEL / spatial_scale
    negated = x[:, :, :1, :1] > x[:, :, -1:, -1:]
    return [torch.where(negated, -x, x), torch.cat([image, corners], 1).to(boxes.dtype)]


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 1}, [1])]
