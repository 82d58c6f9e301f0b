"""A matrix product for each group of rows, each with its own right factor."""

import ctypes
import itertools
import struct
from collections.abc import Sequence

import torch
from cann_bench.runtime.launch import DTYPES
from cann_bench.runtime.matmul_blocks import units_in
from cann_bench.runtime.matmul_plan import MOST_BATCH_AXES, MOST_RUN_DEPTH, cube_cores, has_rows
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

from .cuts import Factor, Problem, choose_cut

MOST_GROUPS = 64  # In one launch.
MOST_CORES = 32
SUM_DTYPES = {
    torch.float16: torch.float32,
    torch.bfloat16: torch.float32,
    torch.float32: torch.float32,
    torch.int8: torch.int32,
}


def grouped_product(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, ends: Sequence[int]
) -> torch.Tensor:
    """x[ends[g - 1] : ends[g]] @ weight[g] + bias[g] for all g, in one tensor: of x's dtype, or int32 for int8."""
    bounds = [0, *map(int, ends)]
    _check(x, weight, bias, bounds)
    dtype = x.dtype if x.is_floating_point() else torch.int32
    result = torch.empty((x.shape[0], weight.shape[2]), dtype=dtype, device=x.device)
    if result.numel() == 0:
        return result
    x = x if has_rows(x) else x.contiguous()
    weight = weight if has_rows(weight) or has_rows(weight.mT) else weight.contiguous()
    if bias is not None:
        is_read_as_it_is = bias.dtype == torch.float16 and x.is_floating_point()
        bias = (bias if is_read_as_it_is else bias.to(SUM_DTYPES[x.dtype])).contiguous()

    for first in range(0, len(weight), MOST_GROUPS):
        groups, part = slice(first, first + MOST_GROUPS), bounds[first : first + MOST_GROUPS + 1]
        rows, sizes = slice(part[0], part[-1]), tuple(end - begin for begin, end in itertools.pairwise(part))
        if any(sizes):
            _multiply(x[rows], weight[groups], None if bias is None else bias[groups], result[rows], sizes)
    return result


def _check(x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, bounds: list[int]) -> None:
    shapes = f"{list(x.shape)} and {list(weight.shape)}"
    require(x.dim() == 2 and weight.dim() == 3, f"the factors must be [M, K] and [E, K, N], not {shapes}")
    require(x.shape[1] == weight.shape[1] > 0, f"cannot multiply groups of the shapes {shapes}")
    require(max(x.shape[0], weight.shape[2]) < 2**30, f"the factors {shapes} have too many rows or columns")
    require(x.dtype == weight.dtype and x.dtype in SUM_DTYPES, f"cannot multiply {x.dtype} by {weight.dtype}")
    require(len(bounds) == len(weight) + 1, f"{len(weight)} groups need as many ends, not {len(bounds) - 1}")
    require(bounds == sorted(bounds) and bounds[-1] == len(x), f"the groups' ends must rise from 0 to {len(x)}")
    require(bias is None or bias.shape == weight.shape[::2], f"the bias must be {list(weight.shape[::2])}")


def _row_stride(matrices: torch.Tensor) -> int:
    return matrices.stride(-2) if matrices.shape[-2] > 1 else matrices.shape[-1]


def _multiply(
    x: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None, result: torch.Tensor, sizes: tuple[int, ...]
) -> None:
    """Packs the GroupedPlan of grouped_product.asc, and launches it."""
    _, depth, columns = weight.shape
    left = Factor(True, _row_stride(x))
    right = Factor(False, _row_stride(weight)) if has_rows(weight) else Factor(True, _row_stride(weight.mT))
    problem = Problem(sizes, depth, columns, left, right, x.element_size(), result.element_size(), bias is not None)
    cut, firsts = choose_cut(problem, min(cube_cores(), MOST_CORES))
    run_depth = MOST_RUN_DEPTH if result.dtype == torch.float32 else depth

    def by_group(word: int) -> list[int]:
        return [word] + [0] * (MOST_BATCH_AXES - 1)

    words = [DTYPES[x.dtype], DTYPES[result.dtype]]
    words += [x.data_ptr(), len(x), cut.rows, *left, *by_group(0)]
    words += [weight.data_ptr(), columns, cut.columns, *right, *by_group(weight.stride(0))]
    words += [depth, 1, *by_group(len(sizes)), *by_group(0), result.data_ptr(), columns]
    words += [cut.cores, cut.shares, cut.share_depth, cut.panel_depth, cut.step_depth, cut.stages]
    words += [units_in(run_depth, cut.panel_depth), cut.sum_buffers]
    words += [0, 0, 0] if bias is None else [bias.data_ptr(), DTYPES[bias.dtype], columns]
    places = [*itertools.accumulate(sizes), *[0] * (MOST_GROUPS - len(sizes))]
    places += [*itertools.chain(*firsts), *[0, 0] * (MOST_CORES + 1 - len(firsts))]
    plan = ctypes.create_string_buffer(struct.pack(f"={len(words)}Q{len(places)}i", *words, *places))
    launch("launch_grouped_product", ctypes.addressof(plan))
