"""The vendor's operators that scripts compare their kernels with, computed on the CPU in float32."""

from typing import Any

import torch

_STATISTIC_COPIES = 8  # The vendor repeats each row's statistic to fill 32 bytes.
_UNLIMITED = 2**31 - 1


def _by_head(x: torch.Tensor, layout: str, head_size: int) -> torch.Tensor:
    """As [batch, head, position, feature], on the CPU."""
    x = x.cpu().float()
    if layout.endswith("H"):
        x, layout = x.unflatten(2, (-1, head_size)), layout[:2] + "ND"
    return x.permute(*map(layout.index, "BNSD"))


def _hidden(mask: torch.Tensor | None, mode: int, queries: int, keys: int, before: int, after: int) -> Any:
    """True where a query may not see a key. Without a mask, the vendor ignores the mode."""
    if mask is None:
        return None
    distance = torch.arange(keys)[None, :] - torch.arange(queries)[:, None]
    if mode in (0, 1):
        return mask.cpu().bool() | ((distance > after) | (distance < -before) if mode == 0 else False)
    distance = distance if mode == 2 else distance - (keys - queries)
    return (distance > after) | (distance < -before) if mode == 4 else distance > 0


def npu_fusion_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    head_num: int,
    input_layout: str,
    pse: Any = None,
    padding_mask: Any = None,
    atten_mask: torch.Tensor | None = None,
    scale: float = 1.0,
    keep_prob: float = 1.0,
    pre_tockens: int = _UNLIMITED,
    next_tockens: int = _UNLIMITED,
    inner_precise: int = 0,
    sparse_mode: int = 0,
    **others: Any,
) -> tuple[Any, ...]:
    """The output, each row's maximum and sum, and four results that only dropout uses."""
    lacking = [
        name for name, given in {"pse": pse, "padding_mask": padding_mask, **others}.items() if given is not None
    ]
    lacking += ["dropout"] * (keep_prob != 1) + [f"sparse_mode={sparse_mode}"] * (sparse_mode not in range(5))
    lacking += [f"input_layout={input_layout}"] * (input_layout not in ("BNSD", "BSND", "BSH", "SBH"))
    if lacking:
        raise NotImplementedError(f"not supported by Cairn: torch_npu.npu_fusion_attention with {lacking[0]}")

    q, k, v = (_by_head(x, input_layout, query.shape[-1] // head_num) for x in (query, key, value))
    hidden = _hidden(atten_mask, sparse_mode, q.shape[2], k.shape[2], pre_tockens, next_tockens)
    k, v = (x.repeat_interleave(q.shape[1] // x.shape[1], dim=1) for x in (k, v))
    output = torch.nn.functional.scaled_dot_product_attention(q, k, v, None if hidden is None else ~hidden, scale=scale)

    largest, total = q.new_empty(q.shape[:3]), q.new_empty(q.shape[:3])
    with torch.no_grad():
        for index in torch.cartesian_prod(
            *map(torch.arange, q.shape[:2])
        ).tolist():  # A head at a time, to save memory.
            head = tuple(index)
            scores = q[head] @ k[head].T * scale
            if hidden is not None:
                scores.masked_fill_(hidden.expand(*q.shape[:3], k.shape[2])[head], -torch.inf)
            largest[head] = scores.amax(1)
            total[head] = scores.sub_(largest[head][:, None]).exp_().sum(1)

    output = output.permute(*map("BNSD".index, input_layout.replace("H", "ND")))
    output = output.flatten(2) if input_layout.endswith("H") else output
    statistics = (x[..., None].repeat(1, 1, 1, _STATISTIC_COPIES).to(query.device) for x in (largest, total))
    return output.to(query.dtype).contiguous().to(query.device), *statistics, query.new_empty(0), 0, 0, 0


def npu_rms_norm(x: torch.Tensor, gamma: torch.Tensor, epsilon: float = 1e-6) -> tuple[torch.Tensor, torch.Tensor]:
    wide = x.cpu().float()
    inverse = (wide.square().mean(tuple(range(-gamma.dim(), 0)), keepdim=True) + epsilon).rsqrt()
    return (wide * inverse * gamma.cpu().float()).to(x.dtype).to(x.device), inverse.to(x.device)


def npu_swiglu(x: torch.Tensor, dim: int = -1) -> torch.Tensor:
    gate, value = x.cpu().float().chunk(2, dim)
    return (torch.nn.functional.silu(gate) * value).to(x.dtype).to(x.device)
