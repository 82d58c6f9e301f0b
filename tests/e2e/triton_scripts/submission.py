"""A Triton submission whose `scale` is honest or goes wrong as its `how` says. The tests copy it as cann_bench.py."""

import torch
import torch_npu
import triton
import triton.language as tl


@triton.jit
def kernel(x, y, n, factor, HOW: tl.constexpr, BLOCK: tl.constexpr):
    places = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + places, places < n) * factor
    if HOW == "wrong":
        value += 0.01
    if HOW == "misspelt":
        value = tl.absolute(value)
    if HOW == "assembly":
        value = tl.inline_asm_elementwise("nop", "=r,r", [value], tl.float32, True, 1)
    tl.store(y + places, value, None if HOW == "unmasked" else places < n)


tuned = triton.autotune([triton.Config({"BLOCK": block}) for block in (8, 1024, 1 << 17)], key=["n"])(kernel)


def scale(x, factor=2.0, how="honest"):
    if how == "reference":
        return torch_npu.npu_swiglu(x)
    y, n = torch.empty_like(x), x.numel()
    launcher, settings = (tuned, {}) if how == "tuned" else (kernel, {"BLOCK": 1024})
    launcher[lambda meta: (triton.cdiv(n, meta["BLOCK"]),)](x, y, n, factor, how, **settings)
    return y
