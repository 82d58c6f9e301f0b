"""The reference for ApplyRotaryPosEmb. desc.md specifies it."""

import math

import torch


def apply_rotary_pos_emb(
    query: torch.Tensor,
    key: torch.Tensor,
    cos: torch.Tensor,
    sin: torch.Tensor,
    layout: int = 0,
    rotaryMode: str = "half",
) -> tuple[torch.Tensor, torch.Tensor]:
    if layout not in (0, 1):
        raise ValueError(f"layout must be 0 or 1, not {layout}")
    if rotaryMode not in ("half", "interleaved"):
        raise ValueError(f"rotaryMode must be half or interleaved, not {rotaryMode}")
    wide = torch.promote_types(query.dtype, torch.float32)
    head_axis = -2 if layout == 0 else -3
    cos, sin = cos.to(wide).unsqueeze(head_axis), sin.to(wide).unsqueeze(head_axis)
    return _rotate(query, cos, sin, rotaryMode), _rotate(key, cos, sin, rotaryMode)


def _rotate(x: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor, mode: str) -> torch.Tensor:
    pairs, pair_axis = ((2, -1), -2) if mode == "half" else ((-1, 2), -1)
    a, b = x.to(cos.dtype).unflatten(-1, pairs).unbind(pair_axis)
    return torch.stack([a * cos - b * sin, b * cos + a * sin], pair_axis).flatten(-2).to(x.dtype)


def get_input(
    query: torch.Tensor, key: torch.Tensor, cos: torch.Tensor, sin: torch.Tensor, **_: object
) -> list[torch.Tensor]:
    """Makes the tables the cosine and sine of one angle."""
    angle = math.pi * (cos.double() + sin.double())
    return [query, key, angle.cos().to(cos.dtype), angle.sin().to(sin.dtype)]


def split_axes(cos: torch.Tensor, layout: int = 0, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    position, head = (1, 2) if layout == 0 else (2, 1)
    table_batch = {"cos": 0, "sin": 0} if cos.dim() == 3 and cos.shape[0] > 1 else {}
    table_position = {"cos": cos.dim() - 2, "sin": cos.dim() - 2}
    cuts = [(0, table_batch), (position, table_position), (head, {})]
    return [({"query": axis, "key": axis, **tables}, [axis, axis]) for axis, tables in cuts]
