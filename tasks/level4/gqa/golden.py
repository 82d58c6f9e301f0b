"""The reference for GQA. desc.md specifies it."""

import math

import torch

Split = tuple[dict[str, int], list[int]]


def gqa(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scaleValue: float = -1.0, is_causal: bool = False
) -> torch.Tensor:
    compute = torch.promote_types(query.dtype, torch.float32)
    queries, keys = query.shape[1], key.shape[1]
    scale = scaleValue if scaleValue > 0 else 1 / math.sqrt(query.shape[-1])
    grouped = query.to(compute).unflatten(2, (key.shape[2], -1))

    scores = torch.einsum("bingd,bjnd->bngij", grouped, key.to(compute)) * scale
    if is_causal:
        hidden = torch.ones(queries, keys, dtype=torch.bool, device=query.device).triu(keys - queries + 1)
        scores = scores.masked_fill(hidden, -math.inf)
    # The cube unit takes the probabilities in the input dtype.
    probabilities = scores.softmax(-1).to(query.dtype).to(compute)
    y = torch.einsum("bngij,bjnd->bngid", probabilities, value.to(compute))
    if is_causal and queries > keys:
        y = y.masked_fill(hidden.all(-1, keepdim=True), 0)
    return y.flatten(1, 2).transpose(1, 2).to(query.dtype).contiguous()


def split_axes(query: torch.Tensor, key: torch.Tensor, **_: object) -> list[Split]:
    splits = [(dict.fromkeys(["query", "key", "value"], axis), [axis]) for axis in (0, 2)]
    if key.shape[2] == 1:
        splits.append(({"query": 2}, [2]))
    return splits
