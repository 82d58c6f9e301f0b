"""Lets a Python other than Cairn's own, as after `cairn env`, import the package that the toolkit lies in."""

import importlib.util
import sys
from pathlib import Path

if "cairn" not in sys.modules and importlib.util.find_spec("cairn") is None:
    spec = importlib.util.spec_from_file_location("cairn", Path(__file__).resolve().parents[3] / "__init__.py")
    assert spec is not None
    sys.modules["cairn"] = importlib.util.module_from_spec(spec)
