from cairn.triton.library.builtin import unsupported as _unsupported

from ..cann.extension import gather_out_to_ub, index_put, index_select_simd
from ..cann.libdevice import *

set_element = _unsupported("libdevice.set_element")
