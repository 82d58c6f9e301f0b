"""The reference for WeightQuantBatchMatmul. desc.md specifies it."""

import torch

Split = tuple[dict[str, int], list[int]]


def weight_quant_batch_matmul(
    x: torch.Tensor,
    weight: torch.Tensor,
    antiquantScale: torch.Tensor,
    antiquantOffset: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
) -> torch.Tensor:
    compute = torch.promote_types(x.dtype, torch.float32)
    # The cube unit takes the weights in the dtype of x.
    dequantised = weight.to(x.dtype)
    if antiquantOffset is not None:
        dequantised = dequantised + antiquantOffset
    y = x.to(compute) @ (dequantised * antiquantScale).to(compute)
    if bias is not None:
        y = y + bias.to(compute)
    return y.to(x.dtype)


def split_axes(
    x: torch.Tensor,
    weight: torch.Tensor,
    antiquantScale: torch.Tensor,
    antiquantOffset: torch.Tensor | None = None,
    bias: torch.Tensor | None = None,
    **_: object,
) -> list[Split]:
    """Cuts the larger operand: x by rows or weight by columns."""
    if x.numel() > weight.numel():
        return [({"x": 0}, [0])]
    operands = {"weight": weight, "antiquantScale": antiquantScale, "antiquantOffset": antiquantOffset, "bias": bias}
    columns = weight.shape[1]
    by_columns = {name: t.dim() - 1 for name, t in operands.items() if t is not None and t.shape[-1] == columns}
    return [(by_columns, [x.dim() - 1])]
