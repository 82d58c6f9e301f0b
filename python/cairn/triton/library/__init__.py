"""The functions that a kernel can call. Each takes the `Builder` first, and then Triton's own parameters."""
