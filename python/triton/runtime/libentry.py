"""On the device these shorten the host's path to a launch, which is no part of the modelled time."""

from cairn.triton.autotuner import Autotuner as LibTuner
from cairn.triton.autotuner import autotune as libtuner
from cairn.triton.launcher import Wrapper as LibEntry


def libentry() -> type[LibEntry]:
    return LibEntry
