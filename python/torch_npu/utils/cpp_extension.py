"""What a setup.py needs to build an extension against torch_npu."""

from pathlib import Path
from typing import Any

from torch.utils.cpp_extension import CppExtension

PYTORCH_NPU_INSTALL_PATH = str(Path(__file__).parent.parent)


def NpuExtension(name: str, sources: list[str], *args: Any, **options: Any) -> Any:
    """A `CppExtension` that also finds torch_npu's headers and library."""
    own = {
        "include_dirs": f"{PYTORCH_NPU_INSTALL_PATH}/include",
        "library_dirs": f"{PYTORCH_NPU_INSTALL_PATH}/lib",
        "libraries": "torch_npu",
    }
    options |= {key: [*options.get(key, []), value] for key, value in own.items()}
    return CppExtension(name, sources, *args, **options)
