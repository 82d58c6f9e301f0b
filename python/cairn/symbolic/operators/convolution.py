"""The convolutions that a routine serves. windows.py has the general form."""

import functools

from ..graph import Node
from ..promotion import float_dtype, real
from ..recording import Refusal
from ..registry import operator
from ..routines import RESULT_DTYPE, has_routines, routine
from ..sequences import joined, per_axis, product
from ..symbols import Value, larger

MOST_TAPS = 121
MOST_STRIDE = 8
MOST_REACH = 128


def suits_routine(sizes: list[Value], strides: list[Value], dilations: list[Value]) -> bool:
    """Judged by the last two axes."""
    if not has_routines():
        return False
    sizes, strides = sizes[-2:], strides[-2:]
    reach = (sizes[-1] - 1) * dilations[-1] + 1
    return bool(
        product(sizes) <= MOST_TAPS and functools.reduce(larger, strides) <= MOST_STRIDE and reach <= MOST_REACH
    )


def convolved_by_routine(
    x: Node,
    weight: Node,
    bias: Node | None,
    strides: list[Value],
    margins: list[Value],
    dilations: list[Value],
    groups: Value,
) -> Node:
    """`margins` has the zeros before each axis, and then those after each."""
    count, dtype = len(strides), float_dtype(x)
    places = []
    for axis in range(-count, 0):
        room = x.size(axis) + margins[axis - count] + margins[axis] - (weight.size(axis) - 1) * dilations[axis] - 1
        places.append(room // strides[axis] + 1)
    shape = joined(x.shape[: -count - 1], [weight.size(0), *places])
    tensors = [real(x), real(weight), None if bias is None else real(bias)]
    arguments = [*tensors, strides, margins, dilations, groups, RESULT_DTYPE]
    return routine("convolve", arguments, shape=shape, kind="f32", dtype=dtype)


def define(count: int) -> None:
    @operator(f"grad.conv{count}d_weight")
    def filter_gradient(
        input: Node,
        weight_size: Value,
        grad_output: Node,
        stride: Value = 1,
        padding: Value = 0,
        dilation: Value = 1,
        groups: Value = 1,
    ) -> Node:
        if not has_routines():
            raise Refusal("only Ascend C has a routine for it")
        steps = [per_axis(value, count) for value in (stride, padding, dilation)]
        arguments = [real(input), real(grad_output), weight_size, *steps, groups, RESULT_DTYPE]
        return routine("filter_gradient", arguments, shape=weight_size, kind="f32", dtype=float_dtype(input))


for _count in (1, 2, 3):
    define(_count)
