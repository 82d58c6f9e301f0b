"""Model-written. One launch finds the gates, and then convolves; kernel.asc says how."""

import torch
from cann_bench.copy_engram_state import copy_engram_state
from cann_bench.runtime.native import launch
from cann_bench.runtime.views import require

MOST_WIDTH, MOST_TAPS, MOST_HISTORY = 5120, 16, 48  # What fits UB.
FACTOR_FLOATS = 16


def engram_gate_fusion(
    keys: torch.Tensor,
    hidden_states: torch.Tensor,
    value: torch.Tensor,
    norm1_weight: torch.Tensor,
    norm2_weight: torch.Tensor,
    conv_norm_weight: torch.Tensor,
    conv_weight: torch.Tensor,
    conv_state: torch.Tensor | None = None,
    hc_mult: int = 4,  # It and hidden_size are read from the shapes.
    hidden_size: int = 1024,
    kernel_size: int = 4,
    dilation: int = 3,
    norm_eps: float = 1e-5,
) -> tuple[torch.Tensor, torch.Tensor]:
    require(keys.dim() == 4 and keys.numel() > 0, "keys must have four axes, none of them empty")
    batch, length, branches, width = keys.shape
    history = (kernel_size - 1) * dilation
    require(width <= MOST_WIDTH, f"a branch may have {MOST_WIDTH} channels, not {width}")
    require(1 <= kernel_size <= MOST_TAPS, f"kernel_size must be 1 to {MOST_TAPS}, not {kernel_size}")
    require(dilation >= 1, f"dilation must be positive, not {dilation}")
    require(length * branches * width < 2**31, "a sequence must have fewer than 2^31 elements")

    state_shape = (batch, branches * width, history)
    tokens = [
        _checked("keys", keys, torch.bfloat16, keys.shape),
        _checked("hidden_states", hidden_states, torch.bfloat16, keys.shape),
        _checked("value", value, torch.bfloat16, (batch, length, width)),
    ]
    weights = [
        _checked("norm1_weight", norm1_weight, torch.float32, (branches, width)),
        _checked("norm2_weight", norm2_weight, torch.float32, (branches, width)),
        _checked("conv_norm_weight", conv_norm_weight, torch.float32, (branches, width)),
        _checked("conv_weight", conv_weight, torch.float32, (branches * width, 1, kernel_size)),
    ]
    state = None if conv_state is None else _checked("conv_state", conv_state, torch.bfloat16, state_shape)
    fuse = _fuse if history <= MOST_HISTORY else _fuse_by_phases
    return fuse(tokens, weights, state, dilation, float(norm_eps))


def _fuse(
    tokens: list[torch.Tensor], weights: list[torch.Tensor], state: torch.Tensor | None, dilation: int, eps: float
) -> tuple[torch.Tensor, torch.Tensor]:
    keys, (channels, _, taps) = tokens[0], weights[-1].shape
    batch, length, branches, _ = keys.shape
    factors = keys.new_empty((branches, batch * length, FACTOR_FLOATS), dtype=torch.float32)
    output, new_state = keys.new_empty(keys.shape), keys.new_empty(batch, channels, (taps - 1) * dilation)
    launch("launch_engram", *tokens, *weights, state, factors, output, new_state, *keys.shape, taps, dilation, eps)
    return output, new_state


def _fuse_by_phases(
    tokens: list[torch.Tensor], weights: list[torch.Tensor], state: torch.Tensor | None, dilation: int, eps: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """For a state too long for UB. Tokens that are `dilation` apart meet no others, so they form a sequence."""
    keys, (channels, _, taps) = tokens[0], weights[-1].shape
    batch, length = keys.shape[:2]
    output, new_state = keys.new_empty(keys.shape), keys.new_zeros(batch, channels, (taps - 1) * dilation)
    for phase in range(dilation):
        own_state = None if state is None else copy_engram_state(state[..., phase::dilation])
        if phase < length:
            own_tokens = [each[:, phase::dilation].contiguous() for each in tokens]
            output[:, phase::dilation], own_state = _fuse(own_tokens, weights, own_state, 1, eps)
        if own_state is not None:
            new_state[..., (phase - length) % dilation :: dilation] = own_state
    return output, new_state


def _checked(name: str, tensor: torch.Tensor, dtype: torch.dtype, shape: tuple[int, ...]) -> torch.Tensor:
    require(tensor.dtype == dtype and tensor.shape == shape, f"{name} must be {dtype} of the shape {list(shape)}")
    return tensor.contiguous()
