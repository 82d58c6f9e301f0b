from cairn.triton.library.buffers import AddressSpace as address_space
from cairn.triton.library.buffers import Buffer as buffer
from cairn.triton.library.buffers import alloc, subview, to_buffer, to_tensor

from ..._missing import missing_attributes

__getattr__ = missing_attributes(__name__)
