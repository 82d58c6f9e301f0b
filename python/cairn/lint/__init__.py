"""The analysis behind `cairn lint`. It parses a user's source, and imports neither it, PyTorch nor Triton.

It follows the code with abstract values: `abstract` is that for Python, `host` adds PyTorch and launches, and `kernel`
adds Triton's language. Where it is unsure, a value becomes Unknown, and nothing is an error on the strength of one.
"""
