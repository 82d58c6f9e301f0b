"""The reference for ApplyAdamW. desc.md specifies it."""

import torch


def apply_adam_w(
    var: torch.Tensor,
    grad: torch.Tensor,
    m: torch.Tensor,
    v: torch.Tensor,
    lr: float,
    beta1: float,
    beta2: float,
    weight_decay: float,
    epsilon: float = 1e-8,
    step: int = 1,
    maximize: bool = False,
) -> torch.Tensor:
    wide = torch.promote_types(var.dtype, torch.float32)
    parameters, gradient = var.to(wide), grad.to(wide)
    m_hat = (beta1 * m.to(wide) + (1 - beta1) * gradient) / (1 - beta1**step)
    v_hat = (beta2 * v.to(wide) + (1 - beta2) * gradient.square()) / (1 - beta2**step)
    update = m_hat / (v_hat.sqrt() + epsilon)
    if weight_decay != 0:  # Else an infinite parameter would become NaN.
        update = update + weight_decay * parameters
    return (parameters + (lr if maximize else -lr) * update).to(var.dtype)


def split_axes(var: torch.Tensor, **_: object) -> list[tuple[dict[str, int], list[int]]]:
    return [({"var": axis, "grad": axis, "m": axis, "v": axis}, [axis]) for axis in range(var.dim())]
