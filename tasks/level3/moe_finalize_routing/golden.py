"""The reference for MoeFinalizeRouting. desc.md specifies it."""

import zlib

import torch


def moe_finalize_routing(
    expanded_permuted_rows: torch.Tensor,
    expanded_src_to_dst_row: torch.Tensor,
    skip1: torch.Tensor | None = None,
    skip2: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    scales: torch.Tensor | None = None,
    expert_for_source_row: torch.Tensor | None = None,
    drop_pad_mode: int = 0,
) -> torch.Tensor:
    wide = torch.promote_types(expanded_permuted_rows.dtype, torch.float32)
    k = 1 if scales is None else scales.shape[1]
    row = expanded_src_to_dst_row.view(k, -1).T if drop_pad_mode < 2 else expanded_src_to_dst_row.view(-1, k)

    terms = expanded_permuted_rows.flatten(0, -2)[row].to(wide)  # [R, K, H]
    if bias is not None and expert_for_source_row is not None:
        known = (expert_for_source_row >= 0) & (expert_for_source_row < len(bias))
        bias_or_zero = torch.nn.functional.pad(bias.to(wide), (0, 0, 0, 1))
        terms = terms + bias_or_zero[torch.where(known, expert_for_source_row, len(bias))]
    if scales is not None:
        terms = terms * scales.to(wide)[..., None]
    out = terms.masked_fill((row == -1)[..., None], 0).sum(1)
    for skip in (skip1, skip2):
        if skip is not None:
            out = out + skip.to(wide)
    return out.to(expanded_permuted_rows.dtype)


def split_axes(expanded_permuted_rows: torch.Tensor, **others: object) -> list[tuple[dict[str, int], list[int]]]:
    addends = {name: 1 for name in ("skip1", "skip2", "bias") if others.get(name) is not None}
    return [({"expanded_permuted_rows": expanded_permuted_rows.dim() - 1} | addends, [1])]


def get_input(
    expanded_permuted_rows: torch.Tensor,
    expanded_src_to_dst_row: torch.Tensor,
    skip1: torch.Tensor | None = None,
    skip2: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    scales: torch.Tensor | None = None,
    expert_for_source_row: torch.Tensor | None = None,
    drop_pad_mode: int = 0,
    **_: object,
) -> list[torch.Tensor | None]:
    """Gives each choice a row of its own. Modes 1 and 3 drop an eighth of them, and those that find no row."""
    drawn = expanded_src_to_dst_row
    generator = torch.Generator().manual_seed(zlib.crc32(str(drawn[:256].tolist()).encode()))
    rows = expanded_permuted_rows.shape[:-1].numel()
    row = torch.randperm(max(rows, len(drawn)), generator=generator, dtype=drawn.dtype)[: len(drawn)]
    if drop_pad_mode in (1, 3):
        row = row.masked_fill((row >= rows) | (torch.rand(len(row), generator=generator) < 1 / 8), -1)
    return [expanded_permuted_rows, row, skip1, skip2, bias, scales, expert_for_source_row]
