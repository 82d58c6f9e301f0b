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
from cairn.triton.library.extension import flip

# Of these, only release 3.2 has more than `tanh` here.
from cairn.triton.library.libdevice import (
    atan,
    atan2,
    div_rz,
    finitef,
    fmod,
    ilogb,
    isfinited,
    isinf,
    isnan,
    ldexp,
    log1p,
    reciprocal,
    relu,
    rint,
    tan,
    tanh,
    trunc,
)
from cairn.triton.library.libdevice import pow_ as pow
from cairn.triton.library.libdevice import round_ as round
