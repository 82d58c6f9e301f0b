"""The reference for EngramGateFusion. desc.md specifies it."""

import math

import torch

Split = tuple[dict[str, int], list[int]]


def rms_norm(x: torch.Tensor, weight: torch.Tensor, eps: float) -> torch.Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + eps) * weight


def similarity(
    keys: torch.Tensor, hidden_states: torch.Tensor, norm1_weight: torch.Tensor, norm2_weight: torch.Tensor, eps: float
) -> torch.Tensor:
    products = rms_norm(keys, norm1_weight, eps) * rms_norm(hidden_states, norm2_weight, eps)
    return products.sum(-1, keepdim=True) / math.sqrt(keys.shape[-1])


def engram_gate_fusion(
    keys: torch.Tensor,
    hidden_states: torch.Tensor,
    value: torch.Tensor,
    norm1_weight: torch.Tensor,
    norm2_weight: torch.Tensor,
    conv_norm_weight: torch.Tensor,
    conv_weight: torch.Tensor,
    conv_state: torch.Tensor | None = None,
    hc_mult: int = 4,
    hidden_size: int = 1024,
    kernel_size: int = 4,
    dilation: int = 3,
    norm_eps: float = 1e-5,
) -> tuple[torch.Tensor, torch.Tensor]:
    # HC and D are read from the shapes, which split_axes changes, and not from hc_mult and hidden_size.
    compute = torch.promote_types(keys.dtype, torch.float32)
    length = keys.shape[1]
    r = similarity(keys.to(compute), hidden_states.to(compute), norm1_weight, norm2_weight, norm_eps)
    gated = torch.sigmoid(r.sign() * r.abs().clamp_min(1e-6).sqrt()) * value.to(compute).unsqueeze(2)

    normed = rms_norm(gated, conv_norm_weight, norm_eps).flatten(2)
    if conv_state is None:
        sequence = torch.nn.functional.pad(normed, (0, 0, (kernel_size - 1) * dilation, 0))
    else:
        sequence = torch.cat([conv_state.to(compute).transpose(1, 2), normed], 1)
    convolved = sequence[:, :length] * conv_weight[:, 0, 0]
    for tap in range(1, kernel_size):
        convolved = convolved + sequence.narrow(1, tap * dilation, length) * conv_weight[:, 0, tap]

    output = gated + torch.nn.functional.silu(convolved).reshape(gated.shape)
    return output.to(keys.dtype), sequence[:, length:].transpose(1, 2).to(keys.dtype).contiguous()


def get_input(
    keys: torch.Tensor,
    hidden_states: torch.Tensor,
    value: torch.Tensor,
    norm1_weight: torch.Tensor,
    norm2_weight: torch.Tensor,
    conv_norm_weight: torch.Tensor,
    conv_weight: torch.Tensor,
    conv_state: torch.Tensor | None = None,
    norm_eps: float = 1e-5,
    **_: object,
) -> list[torch.Tensor | None]:
    """The gate jumps at r = 0, so a row of hidden_states that comes near it is replaced by one that matches its key."""
    r = torch.stack(
        [
            similarity(key.double(), hidden.double(), norm1_weight, norm2_weight, norm_eps)
            for key, hidden in zip(keys, hidden_states, strict=True)
        ]
    )
    matching = keys * (norm1_weight * norm2_weight).sign().to(keys.dtype)
    hidden_states = torch.where((r.abs() < 1e-3) & keys.any(-1, keepdim=True), matching, hidden_states)
    return [keys, hidden_states, value, norm1_weight, norm2_weight, conv_norm_weight, conv_weight, conv_state]


def split_axes(**_: object) -> list[Split]:
    by_batch = dict.fromkeys(["keys", "hidden_states", "value", "conv_state"], 0)
    weights = dict.fromkeys(["norm1_weight", "norm2_weight", "conv_norm_weight", "conv_weight"], 0)
    return [(by_batch, [0, 0]), ({"keys": 2, "hidden_states": 2, "conv_state": 1} | weights, [2, 1])]
