from cairn.triton.autotuner import Autotuner, Config, autotune
from cairn.triton.errors import OutOfResources
from cairn.triton.launcher import Heuristics, heuristics

from .._missing import missing_attributes

__getattr__ = missing_attributes(__name__)
