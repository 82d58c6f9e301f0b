from cairn.triton.arguments import MockTensor, TensorWrapper
from cairn.triton.launcher import JITFunction, KernelInterface, jit
from cairn.triton.source import ConstexprFunction as constexpr_function

from .._missing import missing_attributes

__getattr__ = missing_attributes(__name__)

reinterpret = TensorWrapper
