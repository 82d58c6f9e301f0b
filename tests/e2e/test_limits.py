"""`cairn tasks limits`, on a task whose cases each give a PyTorch expression."""

import csv
import json
import random
import re

import pytest
import torch
import torch.nn.functional as F
from conftest import ROOT, cairn, evaluate, write_task
from torch.utils.flop_counter import FlopCounterMode

PROTO = """
operator:
  name: Formula
  schema: formula(Tensor a, Tensor? b=None, Tensor? c=None, Tensor? d=None, str text="a") -> Tensor y
  inputs: [{name: a, dtype: [float32]}, {name: b, dtype: [float32]}, {name: c, dtype: [float32]},
           {name: d, dtype: [float32]}]
  outputs: [{name: y, dtype: [float32]}]
"""

GOLDEN = """
import sys
import torch
import torch.nn.functional as F

@torch.library.custom_op("mine::twist", mutates_args=())
def twist(x: torch.Tensor) -> torch.Tensor:
    return x.clone()

twist.register_fake(torch.empty_like)

def formula(a: torch.Tensor, b: torch.Tensor = None, c: torch.Tensor = None, d: torch.Tensor = None, text: str = "a"):
    return eval(text)
"""

# The 910B2's peaks, for each microsecond.
READ_BYTES, WRITTEN_BYTES, STEPS, CUBE_FLOPS = 1.92e6, 6e6, 6e6, 353.8944e6
L2_BYTES = 192 * 2**20
N = 2**24


def write_formulas(folder, cases):
    """Each case is an expression, the shapes of its inputs, and their dtypes."""
    task = folder / "tasks" / "formula"
    task.mkdir(parents=True)
    (task / "proto.yaml").write_text(PROTO)
    (task / "golden.py").write_text(GOLDEN)
    entries = [
        {"case_id": number, "input_shape": shapes, "dtype": dtypes, "value_range": [0, 1], "attrs": {"text": text}}
        for number, (text, shapes, *dtypes) in enumerate(cases, 1)
    ]
    (task / "cases.yaml").write_text(json.dumps({"cases": entries}))
    return folder / "tasks"


def limits(*arguments):
    done = cairn("tasks", "limits", "--json", *arguments)
    assert done.stdout, done.stderr
    done.chips = {chip["chip"]: chip for chip in json.loads(done.stdout)["chips"]}
    done.cases = {name: [c for task in chip["tasks"] for c in task["cases"]] for name, chip in done.chips.items()}
    return done


def random_products(count):
    rng = random.Random(3)
    for _ in range(count):
        batch, m, n, k, groups = (rng.randint(2, 5) for _ in range(5))
        size, kernel = [rng.randint(9, 14), rng.randint(9, 14)], [rng.randint(1, 3), rng.randint(1, 4)]
        window = f"stride={rng.randint(1, 4)}, padding={rng.randint(0, 2)}, dilation={rng.randint(1, 2)}"
        yield rng.choice(
            [
                ("a @ b", [[batch, m, k], [k, n]]),
                ("torch.einsum('bmk,bnk->bnm', a, b)", [[batch, m, k], [batch, n, k]]),
                ("F.linear(a, b, c)", [[m, k], [n, k], [n]]),
                (f"F.conv2d(a, b, {window}, groups={groups})", [[batch, groups * k, *size], [groups * n, k, *kernel]]),
                (f"F.conv1d(a, b, {window})", [[batch, k, size[0]], [n, k, kernel[1]]]),
                (f"F.conv_transpose2d(a, b, {window})", [[batch, k, *size], [k, n, *kernel]]),
            ]
        )


def random_selections(count):
    """Expressions that use a part of two 12 x 12 inputs."""
    rng = random.Random(4)

    def part(name):
        start, step = rng.randint(0, 3), rng.randint(1, 2)
        source = rng.choice([name, f"{name}.T", f"{name}.double()", f"({name} * 2)", f"torch.cat([{name}[:6], b[6:]])"])
        return f"{source}[{start}:{start + 4 * step}:{step}, {start * 2}:{start * 2 + 4}].float()"

    forms = [
        "{} + {}",
        "({} * {})[1:]",
        "{}.tril() @ {}",
        "({} @ {}).triu(1)",
        "torch.cat([{}, {}])[3:5]",
        "F.pad({} + {}, [2, -1, 1, 1])[:2]",
        "torch.where(torch.arange(4) < 1, {}, {})",
        "({} + {}).sum(1)[:1]",
        "{}[torch.tensor([0, 0, 0, 0])] + {}",
        "F.avg_pool2d(({} + {})[None], 1, 2)",
        "F.conv2d({}[None], {}[None, None, :1, :2], stride=3, padding=1)",
        "{}.clone().index_copy_(0, torch.tensor([0, 0, 1, 1]), {})",
        "(lambda y, z: (y[:2].copy_(z[:2]), y[:3].copy_(z[1:]), y)[2])({}.clone(), {})",
    ]
    for at in range(count):
        yield forms[at % len(forms)].format(part("a"), part(rng.choice("ab"))), [[12, 12], [12, 12]]


ATTENTION = [[8, 1024, 128]] * 3
NAMED = {
    "sigmoid": ("a.sigmoid()", [[4 * N]], "float32"),
    "sigmoid bf16": ("a.float().sigmoid().to(a.dtype)", [[N]], "bfloat16"),
    "sigmoid fp16": ("a.float().sigmoid().to(a.dtype)", [[N]], "float16"),
    "softmax fp16": ("a.softmax(-1)", [[4096, 4096]], "float16"),
    "fp16": ("(a.float() @ b.float()).half()", [[4096, 4096]] * 2, "float16"),
    "fp32": ("a @ b", [[4096, 4096]] * 2, "float32"),
    "int8": ("(a.double() @ b.double()).half()", [[4096, 4096]] * 2, "int8"),
    "dequantised": ("a.float() @ (b.float() * c.float())", [[4096, 4096]] * 2 + [[4096]], "float16", "int8", "float16"),
    "shallow": ("a @ b", [[8192, 16], [16, 8192]], "int8"),
    "attention": ("F.scaled_dot_product_attention(a, b, c)", ATTENTION, "float16"),
    "causal": ("F.scaled_dot_product_attention(a, b, c, is_causal=True)", ATTENTION, "float16"),
    "masked": (
        "(a @ b.mT).masked_fill(torch.ones(1024, 1024).triu(1) > 0, -1e9).softmax(-1) @ c",
        ATTENTION,
        "float16",
    ),
    "slice": ("(b.exp(), a.double()[::4].float())[1]", [[N], [N]], "float32"),
    "rows": ("a[b.long()]", [[4096, 4096], [64]], "float32", "int32"),
    "broadcast": ("a.expand(64, N).contiguous()".replace("N", str(N)), [[N]], "float32"),
    "view": ("a.T", [[4096, 4096]], "float32"),
    "unknown": ("twist(a)", [[N]], "float32"),
    "data": ("a[a > 2] if a.sum() > 0 else a", [[1000]], "float32"),
    "steering": ("torch.tensor((a @ a).tolist()[0] + b.tolist())", [[64, 64], [1000]], "float32"),
    "broken": ("a @ a", [[2, 3]], "float32"),
}

# The fastest published time of each kernel, in us, on a 910B1 and a 950PR. They are from the best-practice examples of
# mirror-cann/asc-devkit@82b89a15f263.
SQUARES = [[8192, 8192]] * 2
MEASURED = [
    (("a + b", SQUARES, "float16"), 184.52, 172.996),
    (("a.amax()", [[12288, 12288]], "float16"), 215.82, 188.52),
    (("a.T.contiguous()", SQUARES[:1], "float16"), 144.0, 140.403),
    (("a @ b.T", SQUARES, "float16"), 4012.44, 2558.155),
    (("(a.float() @ b.float()).half()", [[8, 1024, 1024], [8, 1024, 8192]], "int8"), 299.286, 204.129),
    (("F.gelu(a)", SQUARES[:1], "float32"), None, 324.039),
]
WARM = {"relu": "a.relu()", "mul": "a * b", "add": "a + b + c + d"}
MEASURED_FILE = ROOT.parent / "shared" / "chips" / "measured.csv"


def warm_rows():
    if not MEASURED_FILE.exists():
        return
    for row in csv.DictReader(MEASURED_FILE.read_text().splitlines()):
        if text := WARM.get(row["path"].rpartition("/")[2].removesuffix("_kernel.asc")):
            shape = json.loads(re.search(r"\[.*\]", row["shape_dtype"])[0])
            yield (text, [shape] * 4, "float16"), float(row["duration_us"])


GROUPS = {
    "named": list(NAMED.values()),
    "products": [(*case, "float32") for case in random_products(40)],
    "selections": [(*case, "float32") for case in random_selections(130)],
    "measured": [case for case, *_ in MEASURED],
    "warm": [case for case, _ in warm_rows()],
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The cases of each group, by chip. On the slow chip a floor of 1 us is 100 bytes read."""
    folder = tmp_path_factory.mktemp("limits")
    slow = {"peak_hbm_bytes_per_second": 1e8, "launch_seconds": 0}
    chip = {"version": 1, "name": "slow", "soc_name": "slow", "anchor_label": "slow", "extends": "910B2"}
    chip["parameters"] = {name: {"value": value, "source": "a test"} for name, value in slow.items()}
    (folder / "slow.json").write_text(json.dumps(chip))
    tasks = write_formulas(folder, [case for group in GROUPS.values() for case in group])
    done = limits("--tasks", tasks, "--chip", f"910B2,910B1,910B4,950PR,{folder}/slow.json")
    assert done.returncode == 2  # One case is broken.
    cases = {name: iter(each) for name, each in done.cases.items()}
    return {group: {name: [next(cases[name]) for _ in GROUPS[group]] for name in cases} for group in GROUPS}


@pytest.fixture(scope="module")
def named(found):
    return dict(zip(NAMED, found["named"]["910B2"], strict=True))


@pytest.mark.parametrize(
    ("name", "unit", "time_us"),
    [
        ("sigmoid", "mte2", 16 * N / READ_BYTES),
        ("sigmoid bf16", "vector", 10 * N / STEPS),
        ("sigmoid fp16", "mte2", 2 * N / READ_BYTES),
        ("softmax fp16", "vector", 9 * N / STEPS),
        ("fp16", "cube", 2 * 4096**3 / CUBE_FLOPS),
        ("fp32", "cube", 8 * 4096**3 / CUBE_FLOPS),
        ("int8", "cube", 4096**3 / CUBE_FLOPS),
        ("dequantised", "cube", 2 * 4096**3 / CUBE_FLOPS),
        ("shallow", "fixpipe", 8192**2 / (64 * 24 * 1800)),
        ("slice", "mte2", N / READ_BYTES),
        ("broadcast", "mte3", 256 * N / WRITTEN_BYTES),
        ("view", "mte2", 4 * N / READ_BYTES),
        ("unknown", "mte2", 4 * N / READ_BYTES),
    ],
)
def test_the_limit_is_the_busiest_units_work_over_its_peak(named, name, unit, time_us):
    assert (named[name]["bottleneck"], named[name]["limit_us"]) == (unit, pytest.approx(time_us, abs=0.006))
    assert named[name]["limit_us"] < named[name]["baseline_us"] <= 10.001 * named[name]["limit_us"]
    assert named[name]["baseline_source"] == "modelled"


def test_a_large_sigmoid_has_the_published_anchors(named):
    assert named["sigmoid"]["limit_us"] == 139.81
    assert named["sigmoid"]["baseline_us"] == pytest.approx(360.2, rel=0.03)


def test_the_floor_counts_only_the_outputs_that_l2_cannot_hold(named):
    assert named["sigmoid"]["floor_us"] == pytest.approx((32 * N - L2_BYTES) / READ_BYTES, abs=0.01)
    assert named["sigmoid bf16"]["floor_us"] == pytest.approx(2 * N / READ_BYTES, abs=0.01)


def test_masked_work_does_not_count(named):
    whole = 4 * 8 * 1024**2 * 128 / CUBE_FLOPS
    assert named["attention"]["unit_us"]["cube"] == pytest.approx(whole)
    for name in ("causal", "masked"):
        assert named[name]["unit_us"]["cube"] == pytest.approx(whole * 1025 / 2048)


def test_gathered_rows_count_for_the_limit_but_may_all_be_one_for_the_floor(named):
    assert named["rows"]["unit_us"]["mte2"] == pytest.approx(64 * (4096 * 4 + 4) / READ_BYTES)
    assert (named["rows"]["limit_us"], named["rows"]["floor_us"]) == (1, 0.5)


def test_what_shapes_cannot_tell_is_run_or_named(named):
    assert named["unknown"]["unknown_operators"] == ["mine.twist.default"]
    assert named["data"]["unit_us"]["mte3"] == 0
    assert "cannot be multiplied" in named["broken"]["problem"]
    assert "limit_us" not in named["broken"]


def test_work_counts_even_if_only_python_reads_its_result(named):
    assert named["steering"]["unit_us"]["cube"] == pytest.approx(8 * 64**3 / CUBE_FLOPS)
    assert named["steering"]["unit_us"]["mte2"] == pytest.approx(4 * (64 * 64 + 1000) / READ_BYTES)


def test_chips_differ_by_their_peaks(found):
    at = list(NAMED).index("fp16")
    tflops = {name: 2 * 4096**3 / cases[at]["limit_us"] / 1e6 for name, cases in found["named"].items()}
    assert tflops == pytest.approx(
        {"910B1": 363.7, "910B2": 353.9, "910B4": 245.8, "950PR": 432.5, "slow": 353.9}, 1e-3
    )


def run_formula(text, shapes):
    generator = torch.Generator().manual_seed(0)
    inputs = [(torch.rand(shape, generator=generator) + 1).requires_grad_() for shape in shapes]
    return eval(text, {"torch": torch, "F": F} | dict(zip("abcd", inputs, strict=False))), inputs


def needed_bytes(text, shapes):
    """Of the inputs whose gradient is not zero."""
    result, inputs = run_formula(text, shapes)
    result.sum().backward()
    return 4 * sum(int(x.grad.count_nonzero()) for x in inputs if x.grad is not None)


def test_cube_work_is_what_pytorch_counts(found):
    for (text, shapes, _), case in zip(GROUPS["products"], found["products"]["910B2"], strict=True):
        with FlopCounterMode(display=False) as counter:
            run_formula(text, shapes)
        assert case["unit_us"]["cube"] * CUBE_FLOPS / 4 == pytest.approx(counter.get_total_flops()), (text, shapes)


@pytest.mark.parametrize("group", ["products", "selections"])
def test_the_floor_counts_no_byte_that_the_result_does_not_depend_on(found, group):
    counted = needed = 0
    for (text, shapes, _), case in zip(GROUPS[group], found[group]["slow"], strict=True):
        needed += (own := needed_bytes(text, shapes))
        counted += 100 * case["floor_us"]
        assert 100 * case["floor_us"] <= max(own, 1) + 1e-6, (text, shapes)
    assert counted > 0.4 * needed


def test_no_published_measurement_is_under_the_floor(found):
    for chip, column in (("910B1", 1), ("950PR", 2)):
        shares = [
            case["floor_us"] / row[column]
            for row, case in zip(MEASURED, found["measured"][chip], strict=True)
            if row[column]
        ]
        assert min(shares) > 0.4 and max(shares) <= 1, chip


@pytest.mark.skipif(not MEASURED_FILE.exists(), reason="shared/chips is absent")
def test_no_measurement_with_a_warm_l2_is_under_the_warm_floor(found):
    for (_, time_us), case in zip(warm_rows(), found["warm"]["910B1"], strict=True):
        assert case["warm_floor_us"] <= time_us


def shown(tasks, *arguments):
    return re.search(r"baseline (.*), t_hw (.*)", cairn("tasks", "show", "scale", "--tasks", tasks, *arguments).stdout)


def test_written_anchors_hold_for_their_chip_until_the_task_changes(tmp_path):
    tasks = write_task(tmp_path, [{"shape": [4800, 1000]}])
    assert cairn("tasks", "limits", "--tasks", tasks, "--write").returncode == 0
    assert shown(tasks)[2] == "10.00 us (modelled)"
    assert "modelled)" not in shown(tasks, "--chip", "910B4")[0]
    write_task(tmp_path, [{"shape": [9600, 1000]}])
    assert "modelled)" not in shown(tasks)[0]


def test_published_anchors_are_compared_and_never_replaced(tmp_path):
    tasks = write_task(tmp_path, [{"shape": [4800, 1000]}] * 2)
    published = {"1": {"t_hw_us": 10.5, "baseline_perf_us": 20}, "2": {"t_hw_us": 12, "baseline_perf_us": 120}}
    (tasks / "metadata").mkdir()
    (tasks / "metadata" / "910b2.json").write_text(text := json.dumps({"level1": {"scale": published}}))
    refused = cairn("tasks", "limits", "--tasks", tasks, "--write")
    assert refused.returncode == 2 and "910b2.json: these figures are not modelled" in refused.stderr
    assert (tasks / "metadata" / "910b2.json").read_text() == text

    done = limits("--tasks", tasks, "--chip", "910B2,910B4")
    agreement = done.chips["910B2"]["agreement"]
    assert [agreement[key] for key in ("limits", "limits_within_10_percent", "measured_baselines")] == [2, 1, 1]
    assert [case["baseline_us"] for case in done.cases["910B2"]] == [20, 120]
    assert done.chips["910B4"]["agreement"]["limits"] == 0


def test_an_evaluation_models_the_anchors_that_its_suite_lacks(tmp_path, behaviours):
    golden = """
import torch

def scale(x: torch.Tensor, factor: float = 2.0, how: str = "honest") -> torch.Tensor:
    if factor == 3 and torch._C._len_torch_dispatch_stack():
        raise ValueError("no tracing, please")
    return x * factor
"""
    tasks = write_task(tmp_path, [{"shape": [600, 1000]}, {"factor": 3.0}], golden)
    done = evaluate(behaviours, tmp_path / "out", "--tasks", tasks, "--chip", "910C")
    traced, untraced = done.cases
    assert (traced["t_hw_us"], traced["floor_us"], traced["bottleneck"]) == (1.25, 1.25, "mte2")
    assert (traced["t_hw_source"], traced["anchor_hardware"]) == ("modelled", "910c")
    assert traced["perf_score"] > 0
    assert (untraced["outcome"], untraced["perf_score"], done.report["comparable"]) == ("passed", None, False)
    assert "no performance score for Scale case 2" in done.stdout and "no tracing, please" in done.stdout


def test_the_950pr_is_for_limits_only(tmp_path, behaviours):
    for arguments in (["eval", behaviours, "--out", tmp_path], ["run", ROOT / "examples" / "add.asc"]):
        done = cairn(*arguments, "--chip", "950PR")
        assert done.returncode == 3 and "for limits only" in done.stderr


def test_committed_anchors_are_current():
    """A changed task loses its anchors, which `show` tells without Python. A changed model shows in a sample."""
    advice = "run: cairn tasks limits --tasks tasks --write"
    for task in json.loads(cairn("tasks", "list", "--json", "--tasks", ROOT / "tasks").stdout):
        text = cairn("tasks", "show", task["name"], "--tasks", ROOT / "tasks").stdout
        assert len(re.findall(r"t_hw [\d.]+ us \(modelled\)", text)) == task["cases"], advice

    committed = json.loads((ROOT / "tasks" / "metadata" / "910b2.json").read_text())
    for task in limits("--tasks", ROOT / "tasks", "--suite", "micro", "--case", "1,2,3").chips["910B2"]["tasks"]:
        level, name = task["rel_path"].split("/")
        for case in task["cases"]:
            saved = committed[level][name][str(case["case"])]
            # Versions of PyTorch take a few operators apart differently.
            assert saved["t_hw_us"] == pytest.approx(case["limit_us"], rel=0.02), advice
            assert saved["floor_us"] == pytest.approx(case["floor_us"], rel=0.02), advice
            assert saved["baseline_perf_us"] == pytest.approx(case["baseline_us"], rel=0.1), advice
