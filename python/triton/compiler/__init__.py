from .._missing import missing_attributes
from .compiler import CompiledKernel
from .errors import CompilationError

__getattr__ = missing_attributes(__name__)
