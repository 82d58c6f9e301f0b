"""As on the device, importing this makes `triton.autotune` Ascend's own."""

import triton

from .autotuner import autotune

vars(triton)["autotune"] = autotune
