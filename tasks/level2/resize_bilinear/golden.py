"""The reference for ResizeBilinear. desc.md specifies it."""

import torch


def resize_bilinear(
    x: torch.Tensor,
    output_size: list[int] | None = None,
    align_corners: bool = False,
    scale_factor: list[float] | None = None,
) -> torch.Tensor:
    y = torch.nn.functional.interpolate(
        x.to(torch.promote_types(x.dtype, torch.float32)),
        size=output_size,
        scale_factor=scale_factor if output_size is None else None,
        mode="bilinear",
        align_corners=align_corners,
    )
    return y.to(x.dtype).contiguous()


def split_axes(**_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"x": 0}, [0]), ({"x": 1}, [1])]
