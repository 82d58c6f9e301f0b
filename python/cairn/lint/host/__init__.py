"""Follows the code that runs on the host: what it does with tensors, and which kernels it launches."""
