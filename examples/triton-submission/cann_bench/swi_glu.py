"""output = a * sigmoid(a) * b, where a and b are the first and second halves of the input along `dim`.

The input is seen as [rows, 2, width] and the output as [rows, width]. The width is anything from 1 to the whole
output, so a tile is a rectangle: part of one long row, or many short ones.
"""

import math

import torch
import triton
import triton.language as tl

from . import tiling
from .blocks import length_at, own_range

# Narrower pieces of a long row make copies too short to reach the memory's speed.
LEAST_PIECE = 128


@triton.jit
def swi_glu_kernel(x_ptr, y_ptr, rows, width, tiles_across, tiles, share, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    down = tl.arange(0, ROWS)[:, None]
    across = tl.arange(0, COLUMNS)[None, :]
    begin, end = own_range(tiles, share)
    for tile in range(begin, end):
        band = tile // tiles_across
        row = band * ROWS
        column = (tile - band * tiles_across) * COLUMNS
        mask = (down < length_at(row, rows, ROWS)) & (across < length_at(column, width, COLUMNS))
        gate_ptr = x_ptr + (row * width * 2 + column)
        gate = tl.load(gate_ptr + (down * 2 * width + across), mask=mask).to(tl.float32)
        value = tl.load(gate_ptr + width + (down * 2 * width + across), mask=mask).to(tl.float32)
        y = gate / (1.0 + tl.exp(-gate)) * value
        tl.store(y_ptr + (row * width + column) + (down * width + across), y.to(y_ptr.dtype.element_ty), mask=mask)


def tile_columns(width: int, least: int, block: int) -> int:
    """The widest tile that overhangs a row by at most an eighth. So a tile of several rows has small offsets."""
    columns = min(max(triton.next_power_of_2(width), least), block)
    while columns > LEAST_PIECE and 8 * triton.cdiv(width, columns) * columns > 9 * width:
        columns //= 2
    return columns


def swi_glu(input: torch.Tensor, dim: int = -1) -> torch.Tensor:
    if input.size(dim) % 2 != 0:
        raise ValueError(f"the size along dim must be even, not {input.size(dim)}")
    x = input.contiguous()
    axis = dim % x.dim()
    y = x.new_empty((*x.shape[:axis], x.size(axis) // 2, *x.shape[axis + 1 :]))
    rows, width = math.prod(y.shape[:axis]), math.prod(y.shape[axis:])

    block = tiling.block_length(x.device, live_tiles=10)
    columns = tile_columns(width, tiling.least_row_length(x.device, x.element_size()), block)
    tiles_across = triton.cdiv(width, columns)
    tiles = triton.cdiv(rows, block // columns) * tiles_across
    grid, share = tiling.divide(x.device, tiles, 1)
    swi_glu_kernel[grid](x, y, rows, width, tiles_across, tiles, share, ROWS=block // columns, COLUMNS=columns)
    return y
