"""The reference for SparseFlashAttention. desc.md specifies it."""

import math

import torch

Split = tuple[dict[str, int], list[int]]


def sparse_flash_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    sparseIndices: torch.Tensor,
    scaleValue: float,
    inputLayout: str = "BSND",
    is_causal: bool = False,
) -> torch.Tensor:
    dtype, device = query.dtype, query.device
    compute = torch.promote_types(dtype, torch.float32)
    if inputLayout == "BSND":
        query, key, value, sparseIndices = (x.transpose(1, 2) for x in (query, key, value, sparseIndices))
    batches, key_heads, keys = key.shape[:3]
    queries = query.shape[2]

    # In order, an index that repeats follows its equal.
    chosen = sparseIndices.sort(-1).values
    hidden = torch.nn.functional.pad(chosen[..., 1:] == chosen[..., :-1], (1, 0))
    if is_causal:
        hidden = hidden | (chosen > torch.arange(keys - queries, keys, device=device).unsqueeze(-1))
    batch = torch.arange(batches, device=device).view(-1, 1, 1, 1)
    head = torch.arange(key_heads, device=device).view(-1, 1, 1)

    grouped = query.to(compute).unflatten(1, (key_heads, -1)).transpose(2, 3)  # [B, Nkv, S1, group, Dk]
    scores = (grouped @ key.to(compute)[batch, head, chosen].transpose(3, 4)) * scaleValue
    hidden = hidden.unsqueeze(3)
    # The cube unit takes the probabilities in the input dtype.
    probabilities = scores.masked_fill(hidden, -math.inf).softmax(-1).to(dtype).to(compute)
    y = probabilities @ value.to(compute)[batch, head, chosen]
    if is_causal:
        y = y.masked_fill(hidden.all(-1, keepdim=True), 0)
    y = y.transpose(2, 3).flatten(1, 2)
    return (y.transpose(1, 2) if inputLayout == "BSND" else y).to(dtype).contiguous()


def get_input(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    sparseIndices: torch.Tensor,
    inputLayout: str = "BSND",
    **_: object,
) -> list[torch.Tensor]:
    """Makes value the first channels of key, and each row of indices distinct, as far as there are keys for that."""
    keys = key.shape[inputLayout.index("S")]
    # Adding its rank to each of topK numbers up to keys - topK parts them, and leaves them in their drawn order.
    drawn = sparseIndices % (max(keys - sparseIndices.shape[-1], 0) + 1)
    distinct = (drawn + drawn.argsort(dim=-1, stable=True).argsort(dim=-1)).clamp_max(keys - 1)
    shared = key[..., : value.shape[-1]].clone(memory_format=torch.contiguous_format)
    return [query, key, shared, distinct.to(sparseIndices.dtype)]


def split_axes(inputLayout: str = "BSND", is_causal: bool = False, **_: object) -> list[Split]:
    heads, positions = inputLayout.index("N"), inputLayout.index("S")
    splits = [(dict.fromkeys(["query", "key", "value", "sparseIndices"], axis), [axis]) for axis in (0, heads)]
    if not is_causal:
        splits.append(({"query": positions, "sparseIndices": positions}, [positions]))
    return splits
