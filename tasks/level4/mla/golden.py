"""The reference for MLA. desc.md specifies it."""

import math

import torch

Split = tuple[dict[str, int], list[int]]


def mla(
    q_nope: torch.Tensor,
    q_rope: torch.Tensor,
    k_nope: torch.Tensor,
    k_rope: torch.Tensor,
    v: torch.Tensor,
    numKVHeads: int = 1,
    scaleValue: float = -1.0,
    inputLayout: str = "BSND",
    is_causal: bool = False,
) -> torch.Tensor:
    # The key heads are counted from the shapes, which split_axes changes, and not from numKVHeads.
    dtype = q_nope.dtype
    compute = torch.promote_types(dtype, torch.float32)
    query, key, value = (x.to(compute) for x in (torch.cat([q_nope, q_rope], -1), torch.cat([k_nope, k_rope], -1), v))
    if inputLayout == "BSND":
        query, key, value = (x.transpose(1, 2) for x in (query, key, value))
    queries, keys = query.shape[2], key.shape[2]
    scale = scaleValue if scaleValue > 0 else 1 / math.sqrt(query.shape[-1])

    scores = torch.einsum("bngid,bnjd->bngij", query.unflatten(1, (key.shape[1], -1)), key) * scale
    if is_causal:
        hidden = torch.ones(queries, keys, dtype=torch.bool, device=query.device).triu(keys - queries + 1)
        scores = scores.masked_fill(hidden, -math.inf)
    # The cube unit takes the probabilities in the input dtype.
    probabilities = scores.softmax(-1).to(dtype).to(compute)
    y = torch.einsum("bngij,bnjd->bngid", probabilities, value).flatten(1, 2)
    if is_causal and queries > keys:
        y = y.masked_fill(hidden.all(-1, keepdim=True), 0)
    return (y.transpose(1, 2) if inputLayout == "BSND" else y).to(dtype).contiguous()


def split_axes(k_nope: torch.Tensor, inputLayout: str = "BSND", **_: object) -> list[Split]:
    heads = inputLayout.index("N")
    splits = [(dict.fromkeys(["q_nope", "q_rope", "k_nope", "k_rope", "v"], axis), [axis]) for axis in (0, heads)]
    if k_nope.shape[heads] == 1:
        splits.append(({"q_nope": heads, "q_rope": heads}, [heads]))
    return splits
