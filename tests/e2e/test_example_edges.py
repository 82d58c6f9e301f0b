"""The example submission on shapes and attributes that the suite's own cases leave out."""

import json
import shutil

import pytest
from conftest import ROOT, evaluate

pytestmark = pytest.mark.slow

DTYPES = ["float32", "float16", "bfloat16"]
SHAPES = [[], [0], [1], [3, 0, 2], [2047], [2049], [48 * 2048 + 1]]
# More members than one launch takes, and some that leave most cores idle.
MEMBERS = [[5], [], [100003], [1], [7, 9], [2048], [2049], [3], [31, 129], [64]]


def case(shapes, dtypes, ranges, **attrs):
    return {"input_shape": shapes, "dtype": dtypes, "value_range": ranges, "attrs": attrs}


def elementwise(**attrs):
    return [case([shape], [DTYPES[i % 3]], [-6, 6], **attrs) for i, shape in enumerate(SHAPES)]


def lists(count, members, dtype, bounds, scalar):
    return case([members] * count, [dtype] * count, [[bounds] * len(members)] * count, scalar=scalar)


CASES = {
    "sigmoid": elementwise(),
    "exp": elementwise(base=0.5, scale=-1.5, shift=0.25),
    "mish": [*elementwise(), case([[9999]], ["float32"], [-100, 100])],
    "gelu": [
        *elementwise(approximate="none"),
        case([[9999]], ["float32"], [-15, -3], approximate="none"),
        case([[9999]], ["float32"], [-15, -3], approximate="tanh"),
        case([[9999]], ["float32"], ["-inf", "inf"], approximate="none"),
    ],
    "masked_scale": [
        case([[4099], [4099]], [dtype, mask], [[-3, 3], [0 if mask == "uint8" else -100, 100]], scale=0.3)
        for dtype in DTYPES
        for mask in [*DTYPES, "int8", "uint8"]
    ],
    "foreach_addcdiv_scalar": [lists(3, [*MEMBERS, [0]], dtype, [0.5, 2], 1.5) for dtype in DTYPES],
    "foreach_norm": [
        *(lists(1, MEMBERS, "float32", [-2, 2], p) for p in ["inf", "-inf", 0.0, 1.0, 2.0, -2.0, 0.7, 7.0]),
        *(lists(1, [[0], [9]], "float16", [0, 0], p) for p in [0.0, 2.0, 3.0]),
        *(lists(1, [[5000]], "bfloat16", ["nan", "nan"], p) for p in ["-inf", 0.0, 1.5]),
    ],
    # Widths on both sides of the change of kernel, of a block and of a tile.
    "swi_glu": [
        *(
            case([[120000 // width, 2 * width]], [dtype], [-5, 5], dim=-1)
            for width in [1, 7, 15, 16, 17, 31, 32, 33, 2047, 2049]
            for dtype in DTYPES[:2]
        ),
        *(case([shape], ["bfloat16"], [-5, 5], dim=dim) for shape, dim in [([2], 0), ([3, 0], 1), ([5, 2, 3], -2)]),
    ],
}


def check(example, all_cases, tmp_path):
    for name, cases in all_cases.items():
        task = shutil.copytree(ROOT / "tasks" / "level1" / name, tmp_path / "tasks" / "level1" / name)
        operator = name.title().replace("_", "")
        numbered = [{"operator": operator, "case_id": number, **each} for number, each in enumerate(cases, 1)]
        (task / "cases.yaml").write_text(json.dumps({"cases": numbered}))

    done = evaluate(ROOT / "examples" / example, tmp_path / "out", "--tasks", tmp_path / "tasks")

    assert {each["case_id"]: each["error_msg"] for each in done.cases if each["status"] != "success"} == {}
    assert len(done.cases) == sum(map(len, all_cases.values()))


def test_the_example_is_right_on_edge_cases(tmp_path):
    check("submission", CASES, tmp_path)


def test_so_is_its_triton_twin(tmp_path):
    """Every other case, to save time. It leaves out the orders 0 and -inf, as the task does."""
    kept = {name: [c for c in cases if c["attrs"].get("scalar") not in (0.0, "-inf")] for name, cases in CASES.items()}
    check("triton-submission", {name: cases[1::2] for name, cases in kept.items()}, tmp_path)
