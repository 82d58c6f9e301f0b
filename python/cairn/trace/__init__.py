"""Records the ATen operators that a function calls, as a plain JSON graph. docs/limits.md describes the format."""

from .recorder import TooManyOperators, trace
from .shapes import NeedsValues, use_compiled_shape_rules

__all__ = ["NeedsValues", "TooManyOperators", "trace", "use_compiled_shape_rules"]
