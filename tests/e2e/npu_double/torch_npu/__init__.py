"""A test double of the vendor's torch_npu: Cairn's emulated memory, a few operators, and a profiler.

The test puts `backend.so`, and a link `emulated` to Cairn's stand-in, beside this file.
"""

import ctypes
import dataclasses
import time
from pathlib import Path

import torch

HERE = Path(__file__).parent
__path__.append(str((HERE / "emulated").resolve()))
__version__ = "2.7.1.double"

from . import npu, profiler  # noqa: E402

torch.utils.rename_privateuse1_backend("npu")
ctypes.CDLL(str(HERE / "backend.so"))
torch._register_device_module("npu", npu)
torch.utils.generate_methods_for_privateuse1_backend()

emulated_properties = npu.get_device_properties
npu.get_device_properties = lambda index: dataclasses.replace(emulated_properties(index), L2_cache_size=1 << 16)
npu.get_device_name = lambda device=None: "Ascend910B4"


def launch(name, duration_us, compute=None, output=None, *inputs):
    """A kernel: it runs on the host, unseen, and the profiler has it take that long."""
    profiler.rows.append((name, time.time_ns(), duration_us))
    time.sleep(duration_us / 1e6)
    with torch._C._DisableTorchDispatch():
        result = compute and compute(*(tensor.cpu() for tensor in inputs))
        return result if output is None else output.copy_(result)


def mul(x, factor):
    return launch("aclnnMuls_MulAiCore_Mul", 8.5, lambda x: x * factor, torch.empty_like(x), x)


library = torch.library.Library("aten", "IMPL")
for name, kernel in {
    "mm": lambda a, b: launch("aclnnMm_MatMulV3_MatMulV3", 30) or torch.empty_like(a),
    "amax": lambda x, *_: launch("aclnnAmax_ReduceMaxAiCore_ReduceMax", 20) or x.new_empty(()),
    "bitwise_not.out": lambda x, out: launch("aclnnBitwiseNot_InvertAiCore_Invert", 1.25) or out,
    "equal": lambda a, b: launch("aclnnEqual_TensorEqual_TensorEqual", 2, torch.equal, None, a, b),
    "mul.Tensor": mul,
}.items():
    library.impl(name, kernel, "PrivateUse1")
