from cairn.triton.library.builtin import unsupported as _unsupported
from cairn.triton.library.extension import flip
from cairn.triton.library.libdevice import (
    acos,
    acosh,
    asin,
    asinh,
    atan,
    atan2,
    atanh,
    copysign,
    cosh,
    cyl_bessel_i0,
    erfinv,
    expm1,
    fast_dividef,
    fast_expf,
    finitef,
    float_as_int,
    fmod,
    gamma,
    hypot,
    ilogb,
    isfinited,
    isinf,
    isnan,
    ldexp,
    lgamma,
    log1p,
    log10,
    nearbyint,
    nextafter,
    reciprocal,
    relu,
    rint,
    signbit,
    sinh,
    tan,
    trunc,
)
from cairn.triton.library.libdevice import pow_ as pow
from cairn.triton.library.libdevice import round_ as round

from ...math import *

div_rz = _unsupported("libdevice.div_rz")
