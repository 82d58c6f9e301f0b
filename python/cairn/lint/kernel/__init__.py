"""Follows the body of a Triton kernel, and holds it to the rules of the chip."""
