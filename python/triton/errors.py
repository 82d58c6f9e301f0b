from cairn.triton.errors import TritonError
