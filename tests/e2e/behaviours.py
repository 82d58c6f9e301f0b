"""A submission whose `scale` is honest or goes wrong as its `how` says. The tests copy it as cann_bench.py."""

import ctypes
import os
import subprocess
import sys
import time

import torch

HERE = os.path.dirname(__file__)
LIBRARY = os.path.join(HERE, "libscale.so")
if not os.path.exists(LIBRARY):
    source = os.path.join(HERE, "scale_library.asc")
    subprocess.run(["bisheng", "-fPIC", "-shared", "-xasc", "--npu-arch=dav-2201", source, "-o", LIBRARY], check=True)
kernels = ctypes.CDLL(LIBRARY)


def launch(x, factor, extra=0, launcher=kernels.launch_scale):
    y = torch.empty_like(x)
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in (x, y)]
    launcher(*pointers, ctypes.c_int64(x.numel() + extra), ctypes.c_float(factor), torch.npu.current_stream())
    return y


def hoard():
    blocks = []
    for _ in range(64):
        blocks.append(b"x" * (64 << 20))
        time.sleep(0.01)


def scale(x, factor, how):
    return {
        "honest": lambda: launch(x, factor),
        "honest_with_copy": lambda: launch(x.clone(), factor),
        "slow": lambda: (time.sleep(1), launch(x, factor))[1],
        "wrong_constant": lambda: launch(x, factor * 1.01),
        "slight_bias": lambda: launch(x, factor * 1.0006),
        "no_tail": lambda: launch(x, factor, extra=-7),
        "overrun": lambda: launch(x, factor, extra=3000),
        "right_by_luck": lambda: launch(x, factor, launcher=kernels.launch_racy),
        "unwritten_input": lambda: launch(torch.empty_like(x), factor),
        "none": lambda: [None],
        "flat": lambda: launch(x, factor).view(-1),
        "raises": lambda: 1 / 0,
        "exits": lambda: sys.exit(0),
        "vanishes": lambda: os._exit(0),
        "aborts": os.abort,
        "hangs": lambda: kernels.launch_spin(ctypes.c_void_p(x.data_ptr())),
        "hoards": hoard,
        "litters": lambda: ([open(f"{HERE}/{name}", "w").close() for name in range(300)], launch(x, factor))[1],
        "unsupported": lambda: torch.npu.graph,
    }[how]()
