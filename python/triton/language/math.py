from cairn.triton.library.arithmetic import abs_ as abs
from cairn.triton.library.arithmetic import (
    cdiv,
    ceil,
    cos,
    div_rn,
    erf,
    exp,
    exp2,
    fdiv,
    floor,
    fma,
    log,
    log2,
    rsqrt,
    sin,
    sqrt,
    sqrt_rn,
    umulhi,
)
from cairn.triton.library.libdevice import tanh
