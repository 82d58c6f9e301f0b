"""The submission's operators. The harness scores each public function that is named like a task."""

from .exp import exp
from .foreach_addcdiv_scalar import foreach_addcdiv_scalar
from .foreach_norm import foreach_norm
from .gelu import gelu
from .masked_scale import masked_scale
from .mish import mish
from .sigmoid import sigmoid
from .swi_glu import swi_glu

__all__ = ["exp", "foreach_addcdiv_scalar", "foreach_norm", "gelu", "masked_scale", "mish", "sigmoid", "swi_glu"]
