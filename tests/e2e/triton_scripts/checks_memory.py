"""Masks, block pointers, descriptors, atomics and the extension's indexed copies."""

import math

import torch
import triton
import triton.extension.buffer.language as bl
import triton.language as tl
from triton.language.extra.cann import extension
from triton.language.extra.kernels import gather_2d_simd
from triton.tools.tensor_descriptor import TensorDescriptor


def same(actual, expected):
    torch.testing.assert_close(actual.cpu(), expected, rtol=0, atol=0, equal_nan=True)


@triton.jit
def _pad(x, out, n):
    lanes = tl.arange(0, 5)
    tl.store(out + lanes, tl.load(x + lanes, lanes < n))
    tl.store(out + 5 + lanes, tl.load(x + lanes, lanes < n, other=-1e40))


def check_masked_lanes_are_zero_or_other():
    out = torch.empty(10, device="npu")
    _pad[(1,)](torch.ones(3).npu(), out, 3)
    assert out.tolist() == [1, 1, 1, 0, 0, 1, 1, 1, -math.inf, -math.inf]


@triton.jit
def _transpose_with_border(x, out, rows, columns, PADDING: tl.constexpr):
    source = tl.make_block_ptr(x, (columns, rows), (1, columns), (-1, -1), (4, 16), (0, 1))
    target = tl.make_block_ptr(out, (columns + 2, rows + 2), (rows + 2, 1), (0, 0), (4, 16), (1, 0))
    for _ in range(tl.cdiv(columns + 2, 4)):
        tl.store(target, tl.load(source, boundary_check=(0, 1), padding_option=PADDING), boundary_check=(0, 1))
        source = tl.advance(source, (4, 0))
        target = target.advance((4, 0))


def check_block_pointers_pad_on_both_sides():
    x = torch.randn(11, 7)
    for padding, value in {"": 0, "nan": math.nan}.items():
        out = torch.empty(9, 13, device="npu")
        _transpose_with_border[(1,)](x.npu(), out, 11, 7, padding)
        same(out, torch.nn.functional.pad(x.T, (1, 1, 1, 1), value=value))


@triton.jit
def _double(source, out, rows, columns):
    target = tl.make_tensor_descriptor(out, [rows, columns], [columns, 1], [4, 8])
    corner = [4 * tl.program_id(0), 8 * tl.program_id(1)]
    target.store(corner, source.load(corner) * 2)


def check_descriptors_made_on_the_host_and_in_the_kernel():
    x, out = torch.randn(10, 20), torch.empty(10, 20, device="npu")
    _double[(3, 3)](TensorDescriptor.from_tensor(x.npu(), [4, 8]), out, 10, 20)
    same(out, x * 2)


@triton.jit
def _atomics(x, sums, highest, tickets, counter, lock):
    lanes = tl.arange(0, 8)
    row = tl.load(x + 8 * tl.program_id(0) + lanes)
    tl.atomic_add(sums + lanes, row, mask=lanes < 6)
    tl.atomic_max(highest, tl.max(row))
    tl.store(tickets + tl.program_id(0), tl.atomic_add(counter, 1))
    tl.atomic_cas(lock, 0, 7)


def check_atomics():
    x = torch.randint(-50, 50, (20, 8), dtype=torch.int32)
    sums, highest, tickets, counter, lock = (torch.zeros(n, dtype=torch.int32).npu() for n in (8, 1, 20, 1, 1))
    _atomics[(20,)](x.npu(), sums, highest, tickets, counter, lock)
    assert sums.tolist() == [*x.sum(0)[:6].tolist(), 0, 0]
    assert (highest.item(), counter.item(), lock.item()) == (x.max(), 20, 7)
    assert sorted(tickets.tolist()) == list(range(20))


@triton.jit
def _indexed_copies(table, picks, selected, gathered, scattered, put):
    rows, columns = tl.arange(0, 3)[:, None], tl.arange(0, 8)[None, :]
    index = tl.load(picks + tl.arange(0, 3))
    block = extension.index_select_simd(table, 0, index, (6, 8), (-1, 0), (-1, 8))
    tl.store(selected + rows * 8 + columns, block)
    each = (index[:, None] + columns) % 7  # 6 is past the boundary.
    tl.store(gathered + rows * 8 + columns, extension.gather_out_to_ub(table, each, 6, 0, (8, 1), (3, 8), (0, 0), -1.0))
    extension.scatter_ub_to_out(scattered, block, each, 6, 0, (8, 1), (3, 8), (0, 0))
    extension.index_put(put, index, block, 0, 6, (3, 5), (0, 0), (8, 1))


def check_indexed_copies():
    table, picks = torch.randn(6, 8), torch.tensor([4, 0, 2])
    outputs = [torch.zeros(rows, 8, device="npu") for rows in (3, 3, 6, 6)]
    _indexed_copies[(1,)](table.npu(), picks.int().npu(), *outputs)
    each, put = (picks[:, None] + torch.arange(8)) % 7, torch.zeros(6, 8)
    put[picks, :5] = table[picks, :5]
    same(outputs[0], table[picks])
    same(outputs[1], torch.cat([table, -torch.ones(1, 8)]).gather(0, each))
    same(outputs[2], torch.zeros(7, 8).scatter(0, each, table[picks])[:6])
    same(outputs[3], put)


def check_the_shipped_gather():
    table, picks, out = torch.randn(13, 16), torch.randint(0, 16, (13, 8)), torch.empty(13, 8, device="npu")
    gather_2d_simd[(3,)](table.npu(), picks.int().npu(), out, 13, 16, 8, 5, 2)
    same(out, table.gather(1, picks))


@triton.jit
def _halves(x, out):
    rows, columns = tl.arange(0, 16)[:, None], tl.arange(0, 16)[None, :]
    with extension.scope(core_mode="cube"):
        square = tl.dot(tl.load(x + rows * 16 + columns), tl.load(x + rows * 16 + columns))
        extension.sync_block_set("cube", "vector", 0)
    extension.sync_block_wait("cube", "vector", 0)
    half: tl.constexpr = 16 // extension.sub_vec_num()
    first = extension.sub_vec_id() * half
    mine = bl.to_buffer(square, extension.ascend_address_space.UB).subview((first, 0), (half, 16), (1, 1))
    tl.store(out + (first + tl.arange(0, half))[:, None] * 16 + columns, mine.to_tensor() + 1)


def check_both_vector_cores_of_a_mixed_kernel_run():
    x, out = torch.randint(-4, 4, (16, 16)).float(), torch.empty(16, 16, device="npu")
    _halves[(1,)](x.npu(), out)
    same(out, x @ x + 1)
