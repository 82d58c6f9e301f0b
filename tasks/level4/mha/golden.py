"""The reference for MHA. desc.md specifies it."""

import math

import torch

Split = tuple[dict[str, int], list[int]]


def mha(
    query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, scaleValue: float = -1.0, is_causal: bool = False
) -> torch.Tensor:
    compute = torch.promote_types(query.dtype, torch.float32)
    queries, keys = query.shape[1], key.shape[1]
    scale = scaleValue if scaleValue > 0 else 1 / math.sqrt(query.shape[-1])
    q, k, v = (x.transpose(1, 2).to(compute) for x in (query, key, value))

    scores = (q @ k.transpose(2, 3)) * scale
    if is_causal:
        hidden = torch.ones(queries, keys, dtype=torch.bool, device=query.device).triu(keys - queries + 1)
        scores = scores.masked_fill(hidden, -math.inf)
    # The cube unit takes the probabilities in the input dtype.
    y = scores.softmax(-1).to(query.dtype).to(compute) @ v
    if is_causal and queries > keys:
        y = y.masked_fill(hidden.all(-1, keepdim=True), 0)
    return y.transpose(1, 2).to(query.dtype).contiguous()


def split_axes(**_: object) -> list[Split]:
    return [(dict.fromkeys(["query", "key", "value"], axis), [axis]) for axis in (0, 2)]
