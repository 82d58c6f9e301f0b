from cairn.triton.launcher import CompiledKernel

from .._missing import missing_attributes

__getattr__ = missing_attributes(__name__)


def triton_key() -> str:
    """For PyTorch's compiler, which fails to import beside a Triton without it."""
    return "cairn"
