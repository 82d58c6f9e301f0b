"""Writes Python files from a user's source. It only parses that source, and imports neither it nor PyTorch."""
