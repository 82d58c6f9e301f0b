"""The reference for QuantMatmul. desc.md specifies it."""

import torch

Split = tuple[dict[str, int], list[int]]

OUTPUT_DTYPES = {None: torch.float16, "float16": torch.float16, "bfloat16": torch.bfloat16}


def quant_matmul(
    x1: torch.Tensor,
    x2: torch.Tensor,
    scale: torch.Tensor,
    *,
    offset: torch.Tensor | None = None,
    pertoken_scale: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    output_dtype: str | None = None,
) -> torch.Tensor:
    compute = torch.promote_types(scale.dtype, torch.float32)
    # float64 holds these integer sums exactly, and multiplies much faster than an integer dtype.
    sums = x1.double() @ x2.double()
    if bias is not None and not bias.is_floating_point():
        sums = sums + bias
    out = sums.to(compute) * scale.to(compute)
    if offset is not None:
        out = out + offset
    if pertoken_scale is not None:
        out = out * pertoken_scale.unsqueeze(-1)
    if bias is not None and bias.is_floating_point():
        out = out + bias.to(compute)
    return out if compute == torch.float64 else out.to(OUTPUT_DTYPES[output_dtype])


def split_axes(
    x1: torch.Tensor,
    x2: torch.Tensor,
    scale: torch.Tensor,
    offset: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    **_: object,
) -> list[Split]:
    """Cuts the larger operand: x1 by rows or x2 by columns."""
    rank = max(x1.dim(), x2.dim())
    if x1.numel() > x2.numel():
        return [({"x1": x1.dim() - 2, "pertoken_scale": 0}, [rank - 2])]
    operands = {"x2": x2, "scale": scale, "offset": offset, "bias": bias}
    by_columns = {name: t.dim() - 1 for name, t in operands.items() if t is not None and t.shape[-1] == x2.shape[-1]}
    return [(by_columns, [rank - 1])]
