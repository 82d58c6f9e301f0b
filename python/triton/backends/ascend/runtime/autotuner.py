from cairn.triton.autotuner import Autotuner as AutoTilingTuner
from cairn.triton.autotuner import Config
from cairn.triton.autotuner import autotune_tiling as autotune
