from . import compiler

backends: dict[str, object] = {}  # PyTorch looks here for a Triton that it could compile for.
