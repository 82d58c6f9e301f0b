"""Loads the Python of one of Cairn's own tasks."""

import runpy
from pathlib import Path

TASKS = Path(__file__).resolve().parents[2] / "tasks"


def golden(name):
    """The names that the task's golden.py defines."""
    (file,) = TASKS.glob(f"level*/{name}/golden.py")
    return runpy.run_path(str(file))
