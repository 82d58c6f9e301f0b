"""softmax(scale * query @ key^T) @ value, for each batch and head, with no more scores in memory than are under way.

`layout` is "BNSD" or "BSND": the order of batch, head, position and channel in every tensor and in the result.
Neighbouring query heads share a head of keys and values. Unless `diagonal` is None, query i sees only the keys up to
i + diagonal. A query that sees none gives zeros. The probabilities are rounded to the dtype of the inputs.
"""

import ctypes
from collections.abc import Sequence

import torch
from cann_bench.routines.basics import cube_cores, divide_up, round_up
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

from .cuts import MERGED_FLOATS, MOST_PART_KEYS, Cut, Problem, choose_cut
from .plan import Plan, operand

MOST_KEY_CHANNELS = 3840  # A stage of L1 holds 16 such keys.
MOST_KEYS = 65536

_MOST_SLOTS = 4
_SCORE_BYTES = 64 << 20  # More would push keys and values out of L2.


def attention(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scale: float, diagonal: int | None, layout: str
) -> torch.Tensor:
    return _attend([query], [key], value, None, scale, diagonal, layout)


def two_part_attention(
    query: torch.Tensor,
    more_query: torch.Tensor,
    key: torch.Tensor,
    more_key: torch.Tensor,
    value: torch.Tensor,
    scale: float,
    diagonal: int | None,
    layout: str,
) -> torch.Tensor:
    """The channels of the queries, and those of the keys, come in two tensors each."""
    return _attend([query, more_query], [key, more_key], value, None, scale, diagonal, layout)


def sparse_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    indices: torch.Tensor,
    scale: float,
    diagonal: int | None,
    layout: str,
) -> torch.Tensor:
    """`indices` lists the distinct keys that a query may see, for each key head. One that names no key is ignored."""
    return _attend([query], [key], value, indices, scale, diagonal, layout)


def _attend(
    queries: Sequence[torch.Tensor],
    keys: Sequence[torch.Tensor],
    value: torch.Tensor,
    indices: torch.Tensor | None,
    scale: float,
    diagonal: int | None,
    layout: str,
) -> torch.Tensor:
    require(layout in ("BNSD", "BSND"), f"the layout must be BNSD or BSND, not {layout}")
    shape = (*queries[0].shape[:3], *value.shape[3:])
    queries, keys = ([_by_heads(tensor, layout) for tensor in tensors] for tensors in (queries, keys))
    value = _by_heads(value, layout)
    if indices is not None:
        indices = _by_heads(indices, layout)
        indices = indices if indices.stride(2) >= indices.shape[3] else indices.contiguous()
    _check(queries, keys, value, indices)
    (batches, heads, query_count, _), (_, key_heads, key_count, width) = queries[0].shape, value.shape
    if 0 in shape or key_count == 0 or (indices is not None and indices.shape[3] == 0):
        return torch.zeros(shape, dtype=value.dtype, device=value.device)

    result = torch.empty(shape, dtype=value.dtype, device=value.device)
    plan = Plan(values=operand(value), result=operand(_by_heads(result, layout)), scale=scale)
    for at, (query, key) in enumerate(zip(queries, keys, strict=True)):
        plan.queries[at], plan.keys[at] = operand(query), operand(key)
    if indices is not None:
        plan.indices = operand(indices)
    plan.is_bfloat16 = value.dtype == torch.bfloat16
    plan.batches, plan.key_heads, plan.group = batches, key_heads, heads // key_heads
    plan.query_count, plan.key_count = query_count, key_count
    plan.diagonal = key_count if diagonal is None else min(max(int(diagonal), -query_count), key_count)
    depth = _padded_depth(keys)
    problem = Problem(
        batches * key_heads, plan.group, query_count, key_count, plan.indices.channels, plan.diagonal, depth, width
    )
    _launch(plan, choose_cut(problem, cube_cores()), value.device)
    return result


def _by_heads(tensor: torch.Tensor, layout: str) -> torch.Tensor:
    """In the order BNSD. It is copied only if its channels are not contiguous."""
    require(tensor.dim() == 4, f"attention takes tensors of rank 4, not {tensor.dim()}")
    require(tensor.device.type == "npu", f"the tensors must be on the npu, not on {tensor.device}")
    tensor = tensor if tensor.stride(3) == 1 else tensor.contiguous()
    return tensor.transpose(1, 2) if layout == "BSND" else tensor


def _check(
    queries: Sequence[torch.Tensor], keys: Sequence[torch.Tensor], value: torch.Tensor, indices: torch.Tensor | None
) -> None:
    dtypes = {tensor.dtype for tensor in (*queries, *keys, value)}
    require(dtypes in ({torch.float16}, {torch.bfloat16}), "attention takes either float16 or bfloat16")
    (batches, heads, query_count, _), (key_batches, key_heads, key_count, width) = queries[0].shape, value.shape
    require(batches == key_batches, "queries and values must have the same batch")
    require(key_heads > 0 and heads % key_heads == 0, "the number of key heads must divide that of query heads")
    for query, key in zip(queries, keys, strict=True):
        require(query.shape[:3] == queries[0].shape[:3], "the parts of the queries may differ only in their channels")
        require(key.shape[:3] == value.shape[:3], "keys and values may differ only in their channels")
        require(query.shape[3] == key.shape[3] > 0, "queries and keys must have the same channels, and at least one")
    require(_padded_depth(keys) <= MOST_KEY_CHANNELS, f"a key may have {MOST_KEY_CHANNELS} channels")
    require(key_count <= MOST_KEYS, f"there may be {MOST_KEYS} keys")
    if indices is not None:
        require(indices.dtype == torch.int32, f"the indices must be int32, not {indices.dtype}")
        require(indices.shape[:3] == (batches, key_heads, query_count), "each query needs a list for each key head")
        require(indices.shape[3] <= MOST_KEYS, f"a list may have {MOST_KEYS} indices")
    longest = max(key_count, 1 if indices is None else indices.shape[3], 1)
    most_width = MERGED_FLOATS // divide_up(longest, MOST_PART_KEYS) // 64 * 64
    require(width <= most_width, f"with {longest} keys, a value may have {most_width} channels")


def _padded_depth(keys: Sequence[torch.Tensor]) -> int:
    return sum(round_up(key.shape[3], 16) for key in keys)


def _launch(plan: Plan, cut: Cut, device: torch.device) -> None:
    for name, value in cut._asdict().items():
        setattr(plan, name, value)
    rows = cut.block_members * cut.block_positions
    plan.score_pitch = round_up(cut.part_keys, 128)  # Whole lines of GM.
    slot_floats = cut.cores * rows * plan.score_pitch
    plan.slots = min(max(_SCORE_BYTES // (4 * slot_floats), 2), _MOST_SLOTS, divide_up(cut.tasks, cut.cores))
    lengths = {"scores": plan.slots * slot_floats}
    if cut.parts > 1:
        plan.partial_pitch = round_up(plan.values.channels, 64)
        share = divide_up(cut.tasks // cut.parts * rows, 2 * cut.cores)
        plan.merged_rows = min(8, share, MERGED_FLOATS // (cut.parts * plan.partial_pitch))
        lengths |= {"partials": cut.tasks * rows * plan.partial_pitch, "statistics": cut.tasks * rows * 16}
    workspaces = {name: torch.empty(length, dtype=torch.float32, device=device) for name, length in lengths.items()}
    for name, workspace in workspaces.items():
        setattr(plan, name, workspace.data_ptr())
    launch("launch_attention", ctypes.addressof(plan))
