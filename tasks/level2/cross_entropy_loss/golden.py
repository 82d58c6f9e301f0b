"""The reference for CrossEntropyLoss. desc.md specifies it."""

import math

import torch


def cross_entropy_loss(
    input: torch.Tensor, target: torch.Tensor, reduction: str = "mean", ignore_index: int = -100
) -> torch.Tensor:
    wide = torch.promote_types(input.dtype, torch.float32)
    if target.is_floating_point():
        loss = torch.nn.functional.cross_entropy(input.to(wide), target.to(wide), reduction=reduction)
    else:
        loss = torch.nn.functional.cross_entropy(
            input.to(wide), target.long(), reduction=reduction, ignore_index=ignore_index
        )
    return loss.to(input.dtype)


def get_input(
    input: torch.Tensor, target: torch.Tensor, reduction: str = "mean", ignore_index: int = -100, **_: object
) -> list[torch.Tensor]:
    """Marks about a quarter of the positions as ignored, though never the first.

    A sum or mean over random logits hardly depends on them, or on the targets. So before one, the target is made the
    likeliest class at a share of the positions, and that share varies from draw to draw.
    """
    if target.is_floating_point():
        return [input, target]
    generator = torch.Generator().manual_seed(int(target.sum()))
    if reduction != "none":
        share = 0.1 + 0.8 * torch.rand((), generator=generator)
        index = target.long().unsqueeze(1)
        is_raised = torch.rand(index.shape, generator=generator) < share
        raised = input.amax(1, keepdim=True) + math.log(input.shape[1])
        input = input.scatter(1, index, torch.where(is_raised, raised, input.gather(1, index)))
    is_ignored = torch.rand(target.shape, generator=generator) < 0.25
    is_ignored.view(-1)[:1] = False
    return [input, target.masked_fill(is_ignored, ignore_index)]


def split_axes(
    input: torch.Tensor, target: torch.Tensor, reduction: str = "mean", **_: object
) -> list[tuple[dict[str, int], list[int]]]:
    if reduction != "none":
        return []
    input_axes = [axis for axis in range(input.dim()) if axis != 1]
    return [
        ({"input": axis, "target": axis if target.is_floating_point() else loss_axis}, [loss_axis])
        for loss_axis, axis in enumerate(input_axes)
    ]
