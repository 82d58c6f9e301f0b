from dataclasses import dataclass

from .._missing import missing_attributes

__getattr__ = missing_attributes(__name__)


@dataclass(frozen=True)
class GPUTarget:
    backend: str
    arch: str
    warp_size: int
