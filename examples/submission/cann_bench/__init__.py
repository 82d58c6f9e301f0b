"""The submission's operators. The harness scores each public function that is named like a task."""

import pathlib

import torch
import torch_npu  # noqa: F401  (adds the npu device, and loads the libraries that ours needs)

torch.ops.load_library(str(pathlib.Path(__file__).with_name("libcann_bench.so")))

# One line for each folder of csrc/ops.
exp = torch.ops.cann_bench.exp
foreach_addcdiv_scalar = torch.ops.cann_bench.foreach_addcdiv_scalar
foreach_norm = torch.ops.cann_bench.foreach_norm
gelu = torch.ops.cann_bench.gelu
masked_scale = torch.ops.cann_bench.masked_scale
mish = torch.ops.cann_bench.mish
sigmoid = torch.ops.cann_bench.sigmoid
swi_glu = torch.ops.cann_bench.swi_glu
