#!/usr/bin/env bash
# Checks the format and lint of the code, tests too, and the types of the Python source. Run it by `make lint`.
set -euo pipefail

git ls-files -z '*.h' '*.cpp' '*.asc' | xargs -0 clang-format-19 --dry-run --Werror
.venv/bin/ruff format --check --quiet .
.venv/bin/ruff check --quiet .
.venv/bin/mypy

.venv/bin/python tools/tidy.py --new
