#!/usr/bin/env bash
# Makes .venv with PyTorch in reach, by the first of these that works:
#   1. the PyTorch that $PYTHON or python3 already has;
#   2. PyTorch's own CPU build;
#   3. conda-forge's CPU build, if micromamba, mamba or conda is installed;
#   4. PyPI's build, which brings several GB of CUDA libraries.
set -euo pipefail

python=${PYTHON:-python3}

# Prints the folder that holds the given Python's torch, if that is recent enough.
torch_site() {
  "$1" - 2>/dev/null <<'PYTHON'
import importlib.metadata

torch = importlib.metadata.distribution("torch")
assert tuple(map(int, torch.version.split(".")[:2])) >= (2, 7)
print(torch.locate_file(""))
PYTHON
}

reuse_torch_of() {
  local site
  site=$(torch_site "$1") || return
  echo "Using the PyTorch in $site"
  "$1" -m venv .venv || return
  echo "$site" >"$(.venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/reused-torch.pth"
}

install_cpu_wheel() {
  echo "Installing PyTorch's CPU build into .venv"
  "$python" -m venv .venv &&
    .venv/bin/pip install -q --retries 1 --timeout 15 --index-url https://download.pytorch.org/whl/cpu torch 2>/dev/null
}

install_from_conda_forge() {
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || return
  echo "That build is out of reach. Installing conda-forge's CPU build into .venv"
  rm -rf .venv
  "$conda" create -y -q -p "$PWD/.venv/conda" --override-channels -c conda-forge 'pytorch[version=">=2.7",build="cpu*"]' numpy &&
    reuse_torch_of "$PWD/.venv/conda/bin/python"
}

install_from_pypi() {
  echo "No CPU build is in reach. Installing PyPI's PyTorch into .venv; with its CUDA libraries it takes several GB"
  rm -rf .venv
  "$python" -m venv .venv
  .venv/bin/pip install -q torch
}

torch_site .venv/bin/python >/dev/null || reuse_torch_of "$python" || install_cpu_wheel || install_from_conda_forge ||
  install_from_pypi

echo "Installing Python's build tools into .venv"
.venv/bin/python -m pip install -q --upgrade 'pip>=23.1' 'setuptools>=70.1'
.venv/bin/python -m pip install -q 'scikit-build-core>=0.10' numpy build wheel
