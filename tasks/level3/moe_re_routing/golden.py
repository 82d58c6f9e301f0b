"""The reference for MoeReRouting. desc.md specifies it."""

import torch


def moe_re_routing(
    tokens: torch.Tensor,
    expert_token_num_per_rank: torch.Tensor,
    per_token_scales: torch.Tensor | None = None,
    expert_token_num_type: int = 1,
    idx_type: int = 0,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
    counts = expert_token_num_per_rank
    total = len(tokens)
    # Each block moves as a whole, by the difference between its end in the input and its end in the output.
    sizes = counts.T.flatten()
    shifts = counts.flatten().cumsum(0).view(counts.shape).T.flatten() - sizes.cumsum(0)
    source = torch.arange(total, device=tokens.device) + shifts.repeat_interleave(sizes, output_size=total)

    scales = tokens.new_zeros(total, dtype=torch.float32) if per_token_scales is None else per_token_scales[source]
    per_expert = counts.sum(0) if expert_token_num_type == 1 else counts.new_zeros(counts.shape[1])
    return tokens.index_select(0, source), scales, source.int(), per_expert


def get_input(
    tokens: torch.Tensor,
    expert_token_num_per_rank: torch.Tensor,
    per_token_scales: torch.Tensor | None = None,
    **_: object,
) -> list[torch.Tensor | None]:
    """Shares the tokens out by the squares of the drawn counts, so that blocks are uneven and some are empty."""
    drawn = expert_token_num_per_rank
    shares = drawn.flatten().long().square().cumsum(0)
    shares[-1] += 1  # The last block takes all if every count is 0.
    ends = shares * len(tokens) // shares[-1]
    return [tokens, ends.diff(prepend=ends.new_zeros(1)).view(drawn.shape).to(drawn.dtype), per_token_scales]
