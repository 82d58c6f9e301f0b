"""Random expression graphs are traced, designed and lowered both ways, and must agree with PyTorch at other shapes.

CAIRN_GRAPHS=FIRST:END takes the graphs of those seeds instead, as in 100:400 for many, or 137:138 for one that failed.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from random_graphs import random_graph, shape_of

CAIRN = Path(sys.executable).with_name("cairn")
SEEDS = range(*map(int, os.environ.get("CAIRN_GRAPHS", "0:12").split(":")))
GROUP_SIZE = 40  # The graphs of a group are the branches of one reference, so they cost one trace and one build.
DTYPES = ["float32", "float16", "bfloat16", "int32", "int64", "bool"]


def cairn(*arguments):
    return subprocess.run([CAIRN, *map(str, arguments)], capture_output=True, text=True, timeout=1000)


def write_task(folder, seeds):
    """The reference has the parameters of all the graphs. A graph with one result also returns the spare one."""
    graphs = {seed: random_graph(seed) for seed in seeds}
    dtypes = {each.name: each.dtype for graph in graphs.values() for each in graph.inputs} | {"bool_spare": "bool"}
    golden = ["import torch\nimport torch.nn.functional as F\n", *(graph.source for graph in graphs.values())]
    golden.append(f"def graphs({', '.join(dtypes)}, seed):")
    cases = []
    for seed, graph in graphs.items():
        call = f"{graph.name}({', '.join(each.name for each in graph.inputs)})"
        golden.append(f"    if seed == {seed}:\n        return {call}{', bool_spare' * (len(graph.outputs) == 1)}")
        rng = random.Random(seed)
        for sizes in (graph.draw_sizes(rng, range(2, 10), 10**6) for _ in range(2)):
            shapes = dict.fromkeys(dtypes, [1]) | {each.name: shape_of(each.dims, sizes) for each in graph.inputs}
            case = {"operator": "Graphs", "case_id": len(cases) + 1, "attrs": {"seed": seed}, "value_range": [0, 0]}
            cases.append(case | {"input_shape": list(shapes.values()), "dtype": list(dtypes.values())})
    golden.append('    raise ValueError("no such graph")\n')

    operator = {
        "name": "Graphs",
        "category": "Elementwise",
        "difficulty": "L1",
        "schema": f"graphs({''.join(f'Tensor {name}, ' for name in dtypes)}int seed) -> (Tensor y0, Tensor y1)",
        "attrs": [{"name": "seed", "type": "int"}],
        "inputs": [{"name": name, "dtype": [dtype]} for name, dtype in dtypes.items()],
        "outputs": [{"name": name, "dtype": DTYPES} for name in ("y0", "y1")],
    }
    folder.mkdir()
    (folder / "golden.py").write_text("\n".join(golden))
    (folder / "proto.yaml").write_text(json.dumps({"operator": operator}))
    (folder / "cases.yaml").write_text(json.dumps({"cases": cases}))


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [SEEDS[at : at + GROUP_SIZE] for at in range(0, len(SEEDS), GROUP_SIZE)], ids=str)
def test_both_lowerings_agree_with_pytorch(seeds, tmp_path):
    write_task(tmp_path / "graphs", seeds)
    designed = cairn("sketch", "design", "--tasks", tmp_path / "graphs")
    assert designed.returncode == 0, designed.stderr
    (tmp_path / "graphs.sketch").write_text(designed.stdout)
    for language in ("ascendc", "triton"):
        lowered = cairn("sketch", "lower", tmp_path / "graphs.sketch", "--lang", language, "--out", tmp_path / language)
        assert lowered.returncode == 0, lowered.stderr
    script = Path(__file__).with_name("run_graphs.py")
    done = cairn("run", script, "--timeout", 900, "--", tmp_path, seeds.start, seeds.stop)
    assert (tmp_path / "results.json").exists(), done.stderr

    results = json.loads((tmp_path / "results.json").read_text())
    failures = [f"In {language}:\n{why}" for language, graphs in results.items() for why in graphs.values() if why]
    assert not failures, "\n\n".join(failures)
    assert [len(graphs) for graphs in results.values()] == [len(seeds)] * 2
    assert done.returncode == 0, done.stderr  # It is 1 after any error of the checker's.
