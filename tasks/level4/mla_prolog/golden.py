"""The reference for MlaProlog. desc.md specifies it."""

import math

import torch


def rms_norm(x: torch.Tensor, gamma: torch.Tensor, epsilon: float) -> torch.Tensor:
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    return (wide * torch.rsqrt(wide.square().mean(-1, keepdim=True) + epsilon) * gamma).to(x.dtype)


def rope(x: torch.Tensor, sin: torch.Tensor, cos: torch.Tensor) -> torch.Tensor:
    wide = x.to(torch.promote_types(x.dtype, torch.float32))
    first, second = wide.chunk(2, -1)
    return (wide * cos + torch.cat([-second, first], -1) * sin).to(x.dtype)


def product(x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    """As the cube unit gives it: summed in float32 or better, and rounded to the input dtype."""
    compute = torch.promote_types(x.dtype, torch.float32)
    return (x.to(compute) @ weight.to(compute)).to(x.dtype)


def mla_prolog(
    token_x: torch.Tensor,
    w_dq: torch.Tensor,
    w_uq_qr: torch.Tensor,
    w_uk: torch.Tensor,
    w_dkv_kr: torch.Tensor,
    rmsnorm_gamma_cq: torch.Tensor,
    rmsnorm_gamma_ckv: torch.Tensor,
    rope_sin: torch.Tensor,
    rope_cos: torch.Tensor,
    n_heads: int,
    rmsnorm_epsilon_cq: float = 1e-5,
    rmsnorm_epsilon_ckv: float = 1e-5,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor, torch.Tensor]:
    _, head_size, latent_size = w_uk.shape
    c_q = rms_norm(product(token_x, w_dq), rmsnorm_gamma_cq, rmsnorm_epsilon_cq)
    heads = product(c_q, w_uq_qr).unflatten(-1, (n_heads, -1))
    by_head = heads[..., :head_size].flatten(0, 1).transpose(0, 1)  # [N, B * S, D]
    query = product(by_head, w_uk).transpose(0, 1).unflatten(0, token_x.shape[:2]).contiguous()
    query_rope = rope(heads[..., head_size:], rope_sin.unsqueeze(2), rope_cos.unsqueeze(2))

    latent = product(token_x, w_dkv_kr)
    c_kv = rms_norm(latent[..., :latent_size], rmsnorm_gamma_ckv, rmsnorm_epsilon_ckv)
    return query, query_rope, c_kv, rope(latent[..., latent_size:], rope_sin, rope_cos)


def get_input(
    token_x: torch.Tensor,
    w_dq: torch.Tensor,
    w_uq_qr: torch.Tensor,
    w_uk: torch.Tensor,
    w_dkv_kr: torch.Tensor,
    rmsnorm_gamma_cq: torch.Tensor,
    rmsnorm_gamma_ckv: torch.Tensor,
    rope_sin: torch.Tensor,
    rope_cos: torch.Tensor,
    **_: object,
) -> list[torch.Tensor]:
    """Makes the tables the sine and cosine of one angle, which both halves of a row share."""
    angle = (math.pi * rope_sin.double().chunk(2, -1)[0]).tile(2)
    tables = [angle.sin().to(rope_sin.dtype), angle.cos().to(rope_cos.dtype)]
    return [token_x, w_dq, w_uq_qr, w_uk, w_dkv_kr, rmsnorm_gamma_cq, rmsnorm_gamma_ckv, *tables]
