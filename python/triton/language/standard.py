from cairn.triton.library.arithmetic import cdiv, sigmoid, swizzle2d
from cairn.triton.library.creation import zeros, zeros_like
from cairn.triton.library.reductions import (
    argmax,
    argmin,
    bitonic_merge,
    cumprod,
    cumsum,
    reduce_or,
    softmax,
    sort,
    topk,
    xor_sum,
)
from cairn.triton.library.reductions import max_ as max
from cairn.triton.library.reductions import min_ as min
from cairn.triton.library.reductions import sum_ as sum
from cairn.triton.library.shapes import flip, interleave, ravel

from .._missing import missing_attributes as _missing_attributes

__getattr__ = _missing_attributes(__name__)
