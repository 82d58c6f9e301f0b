"""Model-written. The four products and all work between them, in one mixed launch.

Nothing is rounded to bfloat16 on the way: a computed factor reaches the cube unit as three bfloat16 terms, whose sum is
its float32 value.
"""

import ctypes
import struct
from dataclasses import replace

import torch
from cann_bench.runtime.matmul import FACTORS
from cann_bench.runtime.matmul_blocks import CORE_CYCLES
from cann_bench.runtime.matmul_plan import Product, cube_cores
from cann_bench.runtime.native import launch
from cann_bench.runtime.space import Operand, Schedule, describe
from cann_bench.runtime.views import require

TERMS = 3
MOST_WIDTH = 4096  # Of a latent or a head.
ROTARY_WIDTHS = (16, 32, 48, 64)
VECTOR_CYCLES = 0.2  # For each element that the cube cores wait for.


def mla_prolog(
    token_x: torch.Tensor,
    w_dq: torch.Tensor,
    w_uq_qr: torch.Tensor,
    w_uk: torch.Tensor,
    w_dkv_kr: torch.Tensor,
    rmsnorm_gamma_cq: torch.Tensor,
    rmsnorm_gamma_ckv: torch.Tensor,
    rope_sin: torch.Tensor,
    rope_cos: torch.Tensor,
    n_heads: int,
    rmsnorm_epsilon_cq: float = 1e-5,
    rmsnorm_epsilon_ckv: float = 1e-5,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
    inputs = [token_x, w_dq, w_uq_qr, w_uk, w_dkv_kr, rmsnorm_gamma_cq, rmsnorm_gamma_ckv, rope_sin, rope_cos]
    _check(inputs, n_heads)
    x, w_dq, w_uq_qr, w_uk, w_dkv_kr, *tables = (each.contiguous() for each in inputs)
    batch, x = x.shape[:-1], x.flatten(0, -2)
    tokens, q_rank, (_, plain, kv_rank), rotary = len(x), w_dq.shape[1], w_uk.shape, rope_sin.shape[-1]

    query, query_rope = x.new_empty(*batch, n_heads, kv_rank), x.new_empty(*batch, n_heads, rotary)
    c_kv, k_rope = x.new_empty(*batch, kv_rank), x.new_empty(*batch, rotary)
    q_sums, kv_sums, head_sums = (
        x.new_empty(tokens, each.shape[1], dtype=torch.float32) for each in (w_dq, w_dkv_kr, w_uq_qr)
    )
    q_terms, head_terms = x.new_empty(TERMS, tokens, q_rank), x.new_empty(TERMS, tokens, n_heads, plain)
    query_by_head = query.view(tokens, n_heads, kv_rank).transpose(0, 1)

    def plan(cores: int) -> list[Product]:
        schedule = Schedule(cores=cores)
        return [
            _plan_product(q_sums, x, w_dq, schedule, 1),
            _plan_product(kv_sums, x, w_dkv_kr, schedule, 1),
            _plan_product(head_sums, q_terms[0], w_uq_qr, schedule, TERMS),
            _plan_product(query_by_head, head_terms[0].transpose(0, 1), w_uk, replace(schedule, split=False), TERMS),
        ]

    def cycles(cores: int) -> float:
        multiplying = sum(each.cycles - each.cut.cores * CORE_CYCLES for each in plan(cores))
        return 2 * cores * CORE_CYCLES + multiplying + tokens * (q_rank + n_heads * plain) * VECTOR_CYCLES / cores

    cores = min((max(cube_cores() * sixths // 6, 1) for sixths in (2, 3, 4, 6)), key=cycles)
    addresses = [each.data_ptr() for each in (*tables, query_rope, c_kv, k_rope)]
    sizes = [tokens, n_heads, q_rank, kv_rank, plain, rotary]
    task = b"".join(each.pack() for each in plan(cores))
    task += struct.pack("=7Q6i2f", *addresses, *sizes, rmsnorm_epsilon_cq, rmsnorm_epsilon_ckv)
    packed = ctypes.create_string_buffer(task)
    launch("launch_latent_projections", ctypes.addressof(packed), cores)
    return query, query_rope, c_kv, k_rope


def _plan_product(
    result: torch.Tensor, left: torch.Tensor, right: torch.Tensor, schedule: Schedule, terms: int
) -> Product:
    space = describe([Operand("result", "out", "tile", ""), *FACTORS], [result, left, right], None, schedule)
    return Product(space, schedule, terms=terms)


def _check(inputs: list[torch.Tensor], heads: int) -> None:
    x, w_dq, _, w_uk, *_, cos = inputs
    require(all(each.dtype == torch.bfloat16 and each.numel() for each in inputs), "inputs must be bfloat16, not empty")
    require(x.dim() >= 2 and w_uk.dim() == 3, "token_x must have tokens, and w_uk a matrix for each head")
    (*batch, hidden), q_rank, (_, plain, kv_rank), rotary = x.shape, w_dq.shape[-1], w_uk.shape, cos.shape[-1]
    due = [x.shape, (hidden, q_rank), (q_rank, heads * (plain + rotary)), (heads, plain, kv_rank)]
    due += [(hidden, kv_rank + rotary), (q_rank,), (kv_rank,), (*batch, rotary), (*batch, rotary)]
    require([each.shape for each in inputs] == due, f"the inputs' shapes must be {[list(each) for each in due]}")
    require(max(q_rank, kv_rank, plain) <= MOST_WIDTH, f"a latent or a head may have {MOST_WIDTH} channels at most")
    require(rotary in ROTARY_WIDTHS, f"the rotary channels must be one of {ROTARY_WIDTHS}, not {rotary}")
