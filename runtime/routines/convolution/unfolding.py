"""The slow way that serves any filter: the taps of one axis after another become channels of a copy of the image."""

from collections.abc import Callable, Sequence

import torch

from .plans import Axis, TooLarge, plain_axis


def unfold_until_served(
    serve: Callable[[torch.Tensor, Sequence[Axis]], None], x: torch.Tensor, axes: Sequence[Axis]
) -> None:
    """Calls serve(x, axes) until that does not raise TooLarge. A contiguous filter fits each form of x as it lies."""
    for at, axis in enumerate(axes):
        if axis == plain_axis(axis.size):
            continue
        try:
            return serve(x, axes)
        except TooLarge:
            x, axes = _unfolded(x, 2 + at, axis), [*axes[:at], plain_axis(axis.places), *axes[at + 1 :]]
    return serve(x, axes)


def _unfolded(x: torch.Tensor, dim: int, axis: Axis) -> torch.Tensor:
    """Channel c * taps + t has what tap t meets of channel c."""
    before, after = x.shape[:dim], x.shape[dim + 1 :]
    padded = x.new_zeros(*before, max(axis.length(axis.places), axis.before + axis.size), *after)
    padded.narrow(dim, axis.before, axis.size).copy_(x)
    sizes, steps = [*before, axis.places, *after], list(padded.stride())
    sizes.insert(2, axis.taps)
    steps.insert(2, axis.dilation * padded.stride(dim))
    steps[dim + 1] *= axis.stride
    return padded.as_strided(sizes, steps).contiguous().flatten(1, 2)
