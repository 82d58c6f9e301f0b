"""Runs each `check_*` of the modules beside it under one `cairn run`, and writes the tracebacks of those that fail."""

import importlib
import json
import sys
import traceback
from pathlib import Path

import pytest
import torch

results = {}
for path in sorted(Path(__file__).parent.glob("checks_*.py")):
    for name, check in list(vars(importlib.import_module(path.stem)).items()):
        if name.startswith("check_"):
            torch.manual_seed(len(name))
            try:
                check()
                torch.npu.synchronize()
                results[name] = ""
            except (Exception, pytest.fail.Exception):
                results[name] = traceback.format_exc()
                print(name, results[name], file=sys.stderr)
Path("results.json").write_text(json.dumps(results))
