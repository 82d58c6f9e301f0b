"""Sigmoid with no build script: the kernel is compiled on first use, and called through ctypes."""

import ctypes
import functools
import os
import pathlib
import platform
import subprocess
import tempfile

import torch
import torch_npu

_LAUNCHERS = {torch.float32: "sigmoid_float32", torch.float16: "sigmoid_float16", torch.bfloat16: "sigmoid_bfloat16"}


@functools.cache
def _library() -> ctypes.CDLL:
    toolkit = pathlib.Path(os.environ["ASCEND_HOME_PATH"])
    bisheng = toolkit / f"{platform.machine()}-linux/ccec_compiler/bin/bisheng"
    source = pathlib.Path(__file__).with_name("sigmoid.asc")
    with tempfile.TemporaryDirectory() as folder:  # The package's own folder may be read-only.
        output = f"{folder}/libsigmoid.so"
        compile_flags = ["-O2", "-fPIC", "-shared", "--npu-arch=dav-2201", f"-I{toolkit}/include"]
        link_flags = [f"-L{toolkit}/lib64", "-ltiling_api", "-lplatform"]
        subprocess.run([bisheng, *compile_flags, source, "-o", output, *link_flags], check=True)
        return ctypes.CDLL(output)


def sigmoid(x: torch.Tensor) -> torch.Tensor:
    if x.device.type != "npu" or x.dtype not in _LAUNCHERS:
        raise ValueError(f"x must be float32, float16 or bfloat16 on the npu, not {x.dtype} on {x.device}")
    x = x.contiguous()
    y = torch.empty_like(x)
    launch = getattr(_library(), _LAUNCHERS[x.dtype])
    launch.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p]
    launch.restype = None
    launch(x.data_ptr(), y.data_ptr(), x.numel(), torch_npu.npu.current_stream().npu_stream)
    return y
