"""Writes a suite's metadata/910b2.json from a model of the chip. docs/tasks.md states the method.

Usage: python tools/model_anchors.py [SUITE]
"""

import argparse
import json
import runpy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

SUITE = Path(__file__).resolve().parent.parent / "tasks"

FLOOR_US = 1.0
PEAK_BYTES_PER_US = 1.92e6
PEAK_STEPS_PER_US = 6e6
ACHIEVED_BYTES_PER_US = 1.49e6
LAUNCH_US = 2.5

# Vector steps for each element, as the official bounds imply them. Any other operator takes one.
STEPS = {"sigmoid": 10, "silu": 11, "mish": 9, "gelu": 8, "gelu tanh": 12}

STATEMENT = {
    "hardware": "910b2",
    "anchor_source": "modelled",
    "source": "Modelled by tools/model_anchors.py. No value was measured on a chip.",
    "t_hw_us": "max(1 us, input bytes / 1.92 TB/s, bfloat16 vector steps / 6e12 per second)",
    "baseline_perf_us": "2.5 us + bytes read and written / 1.49 TB/s for each PyTorch operator that golden.py calls, "
    "at most max(10 * t_hw_us, 10 us)",
}


@dataclass
class Work:
    launches: int = 0
    traffic_bytes: int = 0
    vector_steps: int = 0


def tensors_in(value: object) -> list[torch.Tensor]:
    return [leaf for leaf in tree_leaves(value) if isinstance(leaf, torch.Tensor)]


class WorkCounter(TorchDispatchMode):
    """Counts each operator as one kernel. Views and casts are free, since a kernel widens its values on the chip."""

    def __init__(self, element_bytes: int) -> None:
        super().__init__()
        self.element_bytes = element_bytes
        self.work = Work()

    def __torch_dispatch__(self, func: Any, types: Any, args: tuple = (), kwargs: dict | None = None) -> Any:
        kwargs = kwargs or {}
        result = func(*args, **kwargs)
        name = func.overloadpacket.__name__
        if not func.is_view and name != "_to_copy":
            sizes = [tensor.numel() for tensor in tensors_in((args, kwargs, result))]
            form = f"{name} {kwargs.get('approximate')}"
            self.work.launches += 1
            self.work.traffic_bytes += sum(sizes) * self.element_bytes
            self.work.vector_steps += max(sizes, default=0) * STEPS.get(form, STEPS.get(name, 1))
        return result


def empty_input(shape: list, dtype: str) -> torch.Tensor | list:
    if isinstance(shape[0], list):
        return [empty_input(member, dtype) for member in shape]
    return torch.empty(shape, dtype=getattr(torch, dtype), device="meta")


def case_anchors(golden: Callable, names: list[str], case: dict[str, Any]) -> dict[str, float]:
    dtypes = case["dtype"] + case["dtype"][-1:] * len(names)
    inputs = {name: empty_input(*entry) for name, *entry in zip(names, case["input_shape"], dtypes, strict=False)}
    tensors = tensors_in(inputs)
    with WorkCounter(tensors[0].element_size()) as counter:
        golden(**inputs, **case["attrs"])
    work = counter.work

    input_bytes = sum(tensor.numel() * tensor.element_size() for tensor in tensors)
    steps = work.vector_steps if tensors[0].dtype == torch.bfloat16 else 0
    t_hw_us = round(max(FLOOR_US, input_bytes / PEAK_BYTES_PER_US, steps / PEAK_STEPS_PER_US), 2)
    baseline_us = work.launches * LAUNCH_US + work.traffic_bytes / ACHIEVED_BYTES_PER_US
    return {"baseline_perf_us": round(min(baseline_us, max(10 * t_hw_us, 10.0)), 2), "t_hw_us": t_hw_us}


def task_anchors(folder: Path) -> dict[str, dict[str, float]]:
    proto = yaml.safe_load((folder / "proto.yaml").read_bytes())["operator"]
    golden = runpy.run_path(str(folder / "golden.py"))[proto["schema"].split("(")[0]]
    names = [spec["name"] for spec in proto["inputs"]]
    cases = yaml.safe_load((folder / "cases.yaml").read_bytes())["cases"]
    return {str(case["case_id"]): case_anchors(golden, names, case) for case in cases}


def suite_anchors(suite: Path) -> dict[str, Any]:
    anchors: dict[str, Any] = {"_metadata": STATEMENT}
    for proto in sorted(suite.glob("level*/*/proto.yaml")):
        anchors.setdefault(proto.parent.parent.name, {})[proto.parent.name] = task_anchors(proto.parent)
    return anchors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suite", nargs="?", type=Path, default=SUITE)
    suite = parser.parse_args().suite
    path = suite / "metadata" / "910b2.json"
    if path.exists() and json.loads(path.read_bytes()).get("_metadata", {}).get("anchor_source") != "modelled":
        parser.error(f"{path} holds anchors that are not modelled; move it away to replace them")
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(suite_anchors(suite), indent=1) + "\n")


if __name__ == "__main__":
    main()
