"""A submission for task.py. The kernel is compiled on first use, and called through ctypes."""

import ctypes
import functools
import os
import pathlib
import platform
import subprocess
import tempfile

import torch
import torch_npu


@functools.cache
def library() -> ctypes.CDLL:
    toolkit = pathlib.Path(os.environ["ASCEND_HOME_PATH"])
    bisheng = toolkit / f"{platform.machine()}-linux/ccec_compiler/bin/bisheng"
    source = pathlib.Path(__file__).with_name("kernel.asc")
    with tempfile.TemporaryDirectory() as folder:
        output = f"{folder}/libkernel.so"
        compile_flags = ["-O2", "-fPIC", "-shared", "--npu-arch=dav-2201", f"-I{toolkit}/include"]
        link_flags = [f"-L{toolkit}/lib64", "-ltiling_api", "-lplatform"]
        subprocess.run([bisheng, *compile_flags, source, "-o", output, *link_flags], check=True)
        return ctypes.CDLL(output)


class ModelNew(torch.nn.Module):
    def __init__(self, columns: int, slope: float) -> None:
        super().__init__()
        self.weight = torch.nn.Parameter(torch.empty(columns))  # The judge puts the Model's weight here.
        self.slope = slope

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = torch.empty_like(x)
        library().launch(
            *(ctypes.c_void_p(tensor.data_ptr()) for tensor in (x, self.weight, y)),
            *map(ctypes.c_int64, x.shape),
            ctypes.c_float(self.slope),
            ctypes.c_void_p(torch_npu.npu.current_stream().npu_stream),
        )
        return y
