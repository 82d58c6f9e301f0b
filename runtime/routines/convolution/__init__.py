"""Convolutions, and their gradients with respect to the filter. Sums are float32, and are rounded once to `dtype`."""

import functools
from collections.abc import Sequence

import torch
from cann_bench.routines.basics import FLOATS
from cann_bench.runtime.views import require

from .dense import convolve_densely
from .depthwise import convolve_depthwise
from .gradient import sum_gradient
from .plans import Axis, axis_of, plain_axis, require_fit
from .staging import images_of
from .unfolding import unfold_until_served

_MOST_STRIDE = 8


def convolve(
    x: torch.Tensor,
    weight: torch.Tensor,
    bias: torch.Tensor | None,
    strides: Sequence[int],
    margins: Sequence[int],
    dilations: Sequence[int],
    groups: int,
    dtype: torch.dtype,
) -> torch.Tensor:
    """As conv1d or conv2d. `margins` has the zeros before each axis, and then those after each."""
    count = len(strides)
    require(count in (1, 2) and weight.dim() == count + 2, "the filter must have one or two axes of taps")
    if x.dim() == count + 1:
        return convolve(x.unsqueeze(0), weight, bias, strides, margins, dilations, groups, dtype).squeeze(0)
    axes = _axes(x, weight.shape[2:], strides, margins, dilations)
    outputs = weight.shape[0]
    require(groups > 0 and x.shape[1] == groups * weight.shape[1] > 0, "x and the filter differ in their channels")
    require(outputs % groups == 0, "the groups must divide the outputs")
    require(bias is None or bias.shape == (outputs,), "the bias must have an element for each output")
    y = _result([x.shape[0], outputs, *(axis.places for axis in axes)], dtype, x)
    if y.numel() > 0:
        x, weight, *rest = _alike(x, weight, *([] if bias is None else [bias]))
        serve = functools.partial(_convolve, weight, rest[0] if rest else None, y, groups)
        unfold_until_served(serve, x, axes)
    return y.to(dtype)


def filter_gradient(
    x: torch.Tensor,
    grad: torch.Tensor,
    shape: Sequence[int],
    strides: Sequence[int],
    margins: Sequence[int],
    dilations: Sequence[int],
    groups: int,
    dtype: torch.dtype,
) -> torch.Tensor:
    """As torch.nn.grad.conv3d_weight, or its forms of fewer axes. `shape` is the filter's."""
    require(1 <= len(strides) <= 3 and len(shape) == len(strides) + 2, "the filter must have one to three axes of taps")
    axes = _axes(x, shape[2:], strides, [*margins, *margins], dilations)
    require(groups > 0 and x.shape[1] == groups * shape[1], "x and the filter differ in their channels")
    require(shape[0] % groups == 0, "the groups must divide the outputs")
    expected = [x.shape[0], shape[0], *(axis.places for axis in axes)]
    require(list(grad.shape) == expected, f"the gradient must have the shape {expected}")
    if x.numel() == 0 or grad.numel() == 0:
        return torch.zeros(list(shape), dtype=dtype, device=x.device)
    y = _result(shape, dtype, x)
    x, grad = _alike(x, grad)
    flat = [plain_axis(1)] * (3 - len(axes))
    unfold_until_served(lambda x, axes: sum_gradient(x, grad, y, [*flat, *axes], groups), x, axes)
    return y.to(dtype)


def _convolve(
    weight: torch.Tensor, bias: torch.Tensor | None, y: torch.Tensor, groups: int, x: torch.Tensor, axes: Sequence[Axis]
) -> None:
    require_fit(all(axis.stride <= _MOST_STRIDE for axis in axes), f"a stride may be {_MOST_STRIDE} at most")
    images = images_of(x, *[plain_axis(1), *axes][-2:])
    weight = weight.view(len(weight), x.shape[1] // groups, -1)
    if not (x.shape[1] == len(weight) == groups and convolve_depthwise(images, weight, bias, y)):
        convolve_densely(images, weight, bias, y, groups)


def _axes(
    x: torch.Tensor, taps: Sequence[int], strides: Sequence[int], margins: Sequence[int], dilations: Sequence[int]
) -> list[Axis]:
    count = len(strides)
    require(x.dim() == count + 2, f"x must have {count + 2} axes")
    require(len(dilations) == count and len(margins) == 2 * count, "each axis needs a dilation and its margins")
    require(min(*taps, *strides, *dilations) > 0, "a filter's sides, strides and dilations must be positive")
    require(min(margins) >= 0, "a padding cannot be negative")
    axes = list(map(axis_of, x.shape[2:], taps, strides, dilations, margins[:count], margins[count:]))
    require(all(axis.places > 0 and axis.size > 0 for axis in axes), "the filter is larger than the padded image")
    return axes


def _result(shape: Sequence[int], dtype: torch.dtype, x: torch.Tensor) -> torch.Tensor:
    return torch.empty(list(shape), dtype=dtype if dtype in FLOATS else torch.float32, device=x.device)


def _alike(*tensors: torch.Tensor) -> list[torch.Tensor]:
    """Contiguous, and of one float dtype."""
    dtype = tensors[0].dtype
    if dtype not in FLOATS or any(tensor.dtype != dtype for tensor in tensors):
        dtype = torch.float32
    return [tensor.to(dtype).contiguous() for tensor in tensors]
