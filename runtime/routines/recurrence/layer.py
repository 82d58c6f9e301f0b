"""One recurrent layer: the input's products for all steps at once, and then the steps."""

import ctypes
import struct
from collections.abc import Sequence
from typing import NamedTuple

import torch
from cann_bench.runtime import matmul_plan
from cann_bench.runtime.launch import DTYPES, library, stream
from cann_bench.runtime.matmul import FACTORS
from cann_bench.runtime.matmul_blocks import LINE_BYTES, round_up
from cann_bench.runtime.space import Operand, Schedule, describe

from .cut import Layer, Product, choose_cut


class Cell(NamedTuple):
    """One direction of one layer. The tensors are contiguous, and in the order of plan.h's Direction."""

    weight_ih: torch.Tensor
    weight_hh: torch.Tensor
    weight_hr: torch.Tensor | None
    bias_ih: torch.Tensor | None
    bias_hh: torch.Tensor | None
    first_h: torch.Tensor | None
    first_c: torch.Tensor | None
    last_h: torch.Tensor
    last_c: torch.Tensor | None


def run_layer(layer: Layer, cells: Sequence[Cell], x: torch.Tensor, y: torch.Tensor, batch_first: bool) -> None:
    """`x` and `y` are [parts, tokens, width]. A value is the sum of its parts, of which there are one or two."""
    cut = choose_cut(layer, matmul_plan.cube_cores())
    drives = [_multiply(x.flatten(0, 1), cell.weight_ih.mT).unflatten(0, x.shape[:2]) for cell in cells]
    directions: list[int] = []
    for cell, drive, output in zip(cells, drives, y.chunk(len(cells), -1), strict=True):
        tensors = [*_both_parts(drive), *cell[1:], *_both_parts(output)]
        directions += [0 if tensor is None else tensor.data_ptr() for tensor in tensors]

    exchange_pitch = round_up(layer.units, LINE_BYTES // layer.element_bytes)
    exchange = torch.empty((cut.teams, 2, layer.parts, cut.rows, exchange_pitch), dtype=x.dtype, device=x.device)
    sums_shape = (cut.teams * cut.members, cut.rows * cut.products[0].columns)
    sums = torch.empty(sums_shape, dtype=torch.float32, device=x.device)
    recurrence, projection, *_ = *cut.products, Product()
    token_strides = (1, layer.steps) if batch_first else (layer.batch, 1)
    for first_task in range(0, cut.tasks, cut.teams):
        words = [DTYPES[x.dtype], layer.steps, layer.batch, *token_strides, y.shape[-1]]
        words += [cut.rows, first_task, min(cut.teams, cut.tasks - first_task), cut.members, cut.stage_bytes]
        words += [sums.data_ptr(), exchange.data_ptr(), exchange_pitch, *recurrence, *projection]
        words += directions * (2 // len(cells))
        library().launch_recurrence_steps(struct.pack(f"={len(words)}Q", *words), ctypes.c_void_p(stream()))


def _both_parts(value: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor | None]:
    return value[0], value[1] if len(value) == 2 else None


def _multiply(left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
    result = torch.empty((left.shape[0], right.shape[1]), dtype=torch.float32, device=left.device)
    operands, schedule = [Operand("result", "out", "tile", ""), *FACTORS], Schedule()
    product = matmul_plan.Product(describe(operands, [result, left, right], None, schedule), schedule)
    library().multiply_matrices(product.pack(), ctypes.c_void_p(stream()))
    return result
