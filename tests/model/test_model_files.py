"""The reference worker's side of a Model task, run in this process."""

import ast
import json
import random
import sys
import textwrap
import types

import pytest
import torch
from cairn.model.call import PLAN
from cairn.model.program import ModelProgram
from cairn.model.shrink import halved
from cairn.model.sizes import parse_with_sizes, source_sizes
from cairn.model.submission import bind_model
from cairn.model.survey import Survey
from cairn.model.task_file import STAGE_VARIABLE, BadTask, Recipe
from cairn.model.weights import WeightMismatch, match_weights, weights_of
from cairn.worker.program import until_settled, widen
from cairn.worker.values import map_values

PATH = "/home/user/task.py"


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Stages a task whose Model has the given constructor and forward."""
    monkeypatch.setenv(STAGE_VARIABLE, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "torch_npu", None)

    def stage(forward, rest, init="pass", parameters="x", entries=()):
        folder = tmp_path / PATH[1:].replace(".", "%")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "task.json").write_text("".join(json.dumps(entry) + "\n" for entry in entries))
        (folder / "task.py").write_text(
            "import json, torch, torch_npu\nfrom torch import nn\nclass Model(nn.Module):\n"
            f"    def __init__(self, *a):\n        super().__init__(); {init}\n"
            f"    def forward(self, {parameters}):\n        return {forward}\n{textwrap.dedent(rest)}"
        )
        program = ModelProgram(PATH)
        lines = [{"line": at, "text": json.dumps(entry)} for at, entry in enumerate(entries, 1)]
        manifest = {"file": "task.json", "name": "task.json", "entries": lines, "is_lines": True} if lines else None
        program.survey = Survey(program.file, manifest, 1 << 30).run(wants_small=True, case_ids=[])
        return program

    with torch.no_grad():
        yield stage


def compute(program, inputs, variant):
    return until_settled(lambda: program.call(map_values(inputs, lambda x: widen(x.clone(), variant)), variant))


def small_shapes(program, case=0):
    return {name: x["shape"] for name, x in program.survey["cases"][case]["small"]["inputs"].items()}


def tensor(name, shape, dtype="float32", **more):
    return {"name": name, "type": "tensor", "dtype": dtype, "shape": shape, **more}


def test_halving_keeps_parity_and_distance_from_a_tile():
    assert [halved(size) for size in (4096, 4095, 4097, 1000, 250)] == [2048, 2047, 2049, 500, 124]


def test_each_size_is_rewritten_alone_and_what_derives_from_it_follows():
    chance = random.Random(1)
    for _ in range(50):
        a, b, c, new = (chance.randrange(2, 60) for _ in range(4))
        source = f"a = {a} * {b}\nb, c = (1 << {c}, [{a}, True])\nd: int = a + b\n".encode()
        sizes = [size[:2] for _, size in source_sizes(ast.parse(source))]
        assert sizes == [("a", a * b), ("b", 2**c), ("c[0]", a)]
        values = {}
        exec(compile(parse_with_sizes(source, "t.py", {0: new}), "t.py", "exec"), values)
        assert (values["c"], values["d"]) == ([a, True], new + 2**c)


def test_a_task_of_terabytes_loads_and_only_its_sizes_shrink(load):
    program = load(
        "self.conv(x).clamp(max=limit)",
        """
        batch, side, kernel, limit = 1 << 20, 1024, 11, 255
        def get_inputs(): return [torch.rand(batch, 3, side, side, device="cuda") * torch.rand(()).item()]
        def get_init_inputs(): return [3, 2, kernel]
        """,
        init="self.conv = nn.Conv2d(*a)",
    )
    (case,) = program.survey["cases"]
    assert case["inputs"]["x"] == {"dtype": "float32", "shape": [1 << 20, 3, 1024, 1024]}
    assert case["working_bytes"] > 8 * (1 << 20) * 2 * 1014 * 1014
    assert case["small"]["note"] == "shrunk: batch 1048576 -> 128, side 1024 -> 16"
    assert small_shapes(program) == {"x": [128, 3, 16, 16], "self.conv.weight": [2, 3, 11, 11], "self.conv.bias": [2]}


def test_a_size_stays_where_the_model_needs_it(load):
    rest = "rows, width = 8192, 256\ndef get_inputs(): return [torch.rand(rows, width)]"
    assert small_shapes(load("self.layer(x)", rest, init="self.layer = nn.Linear(256, 4)"))["x"] == [256, 256]


def test_model_new_learns_a_size_that_the_model_reads_as_a_global(load):
    rest = "width, limit = 1 << 20, 1 << 20\ndef get_inputs(): return [torch.rand(width)]"
    program = load("x.view(width).clamp(max=limit)", rest)
    inputs = program.make_inputs(Recipe(**program.survey["cases"][0]["small"]["recipe"]), seed=0)
    submission = types.ModuleType("submission")
    source = "class ModelNew(torch.nn.Module):\n    def forward(self, x): return torch.tensor([width, limit])"
    vars(submission).update(torch=torch, width=1 << 20, limit=1 << 20)
    exec(source, vars(submission))
    assert bind_model(submission, inputs, "npu")()[0].tolist() == [65536, 1 << 20]


def test_a_normalisation_keeps_enough_values(load):
    rest = "rows = 4096\ndef get_inputs(): return [torch.rand(rows, *row_shape())]\ndef row_shape(): return [90000]"
    assert small_shapes(load("self.norm(x)", rest, init="self.norm = nn.BatchNorm1d(90000)"))["x"] == [16, 90000]


def test_a_recurrent_layer_has_its_true_shapes(load):
    rest = "steps = 1 << 20\ndef get_inputs(): return [torch.rand(3, steps, 4)]"
    init = "self.lstm = nn.LSTM(4, 5, batch_first=True, bidirectional=True)"
    program = load("self.lstm(x)[0].view(3, x.shape[1], 10)", rest, init=init)
    assert (program.survey["cases"][0]["warning"], small_shapes(program)["x"]) == ("", [3, 2048, 4])


def test_a_shrink_that_only_a_real_run_refutes_is_undone(load):
    program = load(
        "self.table(x)",
        """
        words, tokens = 9000, 1 << 20
        def get_inputs(): return [torch.arange(tokens) % (3 * 3000)]
        def get_init_inputs(): return [words, 16]
        """,
        init="self.table = nn.Embedding(*a)",
    )
    assert small_shapes(program)["self.table.weight"] == [9000, 16]
    assert small_shapes(program)["x"][0] <= 8192


def test_a_manifest_alone_gives_cases_whose_indices_shrink_with_their_axis(load):
    dim = {"name": "dim", "type": "attr", "value": 1}
    entries = [{"inputs": [tensor("index", [2048, 8], "int64", range=[0, 4095]), tensor("x", [2048, 4096]), dim]}]
    program = load("x.gather(dim, index)", "", parameters="x, dim, index", entries=entries)
    assert small_shapes(program) == {"x": [128, 256], "index": [128, 8]}
    inputs = program.make_inputs(Recipe(**program.survey["cases"][0]["small"]["recipe"]), seed=1)
    assert 200 < inputs["index"].max() <= 255
    assert torch.equal(compute(program, inputs, "native")[0], inputs["x"].gather(1, inputs["index"]))


@pytest.mark.parametrize("extra, is_alone", [("0", True), ("at", False)])
def test_a_group_is_made_from_its_own_line_only_if_that_gives_the_same(load, extra, is_alone):
    rest = f"""
        def get_input_groups():
            for at, line in enumerate(open(__file__.replace(".py", ".json"))):
                yield [torch.rand(json.loads(line)["inputs"][0]["shape"][0] + {extra})]
        """
    program = load("-x", rest, entries=[{"inputs": [tensor("x", [size])]} for size in (5, 7)])
    recipe = Recipe(**program.survey["cases"][1]["recipe"])
    assert (recipe.manifest is not None) == is_alone
    assert program.make_inputs(recipe, seed=0)["x"].shape == (7 if is_alone else 8,)


def test_the_golden_has_the_given_weights_in_float64_with_batch_statistics_and_no_dropout(load):
    program = load(
        "nn.functional.dropout(self.norm(self.drop(self.layer(x.float()))), 0.5) + torch.ones(3) / 3",
        "def get_inputs(): return [torch.randn(8, 4).npu()]",
        init="self.layer = nn.Linear(4, 3); self.drop = nn.Dropout(); self.norm = nn.BatchNorm1d(3)",
    )
    inputs = program.make_inputs(Recipe(), seed=5)
    assert torch.equal(inputs["self.layer.weight"], program.make_inputs(Recipe(), 5)["self.layer.weight"])
    inputs["self.layer.weight"] = program.make_inputs(Recipe(), seed=6)["self.layer.weight"]
    y = inputs["x"].double() @ inputs["self.layer.weight"].double().T
    expected = (y - y.mean(0)) / (y.var(0, unbiased=False) + 1e-5).sqrt() + 1 / 3
    torch.testing.assert_close(compute(program, inputs, "golden")[0], expected, rtol=0, atol=1e-12)


def test_a_model_that_reads_bits_runs_in_its_own_dtypes(load):
    program = load("x.view(torch.int16)", "def get_inputs(): return [torch.ones(2).half()]")
    inputs = program.make_inputs(Recipe(), seed=0)
    assert compute(program, inputs, "golden")[0].tolist() == [0x3C00, 0x3C00]
    assert compute(program, inputs, "single")[0].tolist() == [0x3C00, 0x3C00]


def test_a_failed_run_in_float64_leaves_no_trace_in_the_inputs(load):
    program = load("x.add_(1).view(torch.int32).view(torch.float32)", "def get_inputs(): return [torch.zeros(3)]")
    inputs = program.make_inputs(Recipe(), 0)
    assert compute(program, inputs, "golden")[0].tolist() == [1, 1, 1]


def test_a_forward_that_draws_numbers_is_the_tasks_fault(load):
    program = load("x + torch.rand(2)", "def get_inputs(): return [torch.ones(2)]")
    with pytest.raises(BadTask, match="forward draws random numbers"):
        compute(program, program.make_inputs(Recipe(), seed=0), "golden")


def test_arguments_keep_their_types(load):
    rest = "def get_inputs(): return [{'a': (torch.ones(2), 3)}, torch.float16, (1, [2.5, None])]"
    forward = "x['a'][0].to(dtype) * x['a'][1] * (more == (1, [2.5, None]))"
    program = load(forward, rest, parameters="x, dtype, more")
    inputs = program.make_inputs(Recipe(), seed=0)
    assert set(inputs) == {"x[a][0]", PLAN}
    torch.testing.assert_close(compute(program, inputs, "native")[0], torch.full([2], 3.0).half())


def test_sorted_indices_get_a_rule_unless_the_sort_is_stable(load):
    program = load("*x.topk(2, 0), x.argsort(stable=True)", "def get_inputs(): return [torch.rand(4, 5)]")
    assert program.survey["cases"][0]["index_rules"] == [None, {"input": "x", "dim": 0}, None]


@pytest.mark.parametrize(
    "rest, error",
    [
        ("def get_inputs():\n    return [torch.rand(n)]", f"{PATH}:9: NameError: name 'n' is not defined"),
        ("def get_inputs(:", f"{PATH}:8: SyntaxError: invalid syntax"),
        ("", f"{PATH}: it has no get_inputs or get_input_groups, and no task.json"),
        ("del Model", f"{PATH}: it has no class Model that derives from torch.nn.Module"),
    ],
)
def test_a_broken_file_is_named_with_its_line(load, rest, error):
    assert load("x", rest).survey == {"error": error}


def test_a_vendor_operator_in_the_reference_is_not_supported(load):
    program = load("torch_npu.npu_swiglu(x)", "def get_inputs(): return [torch.ones(2)]")
    assert "not supported by Cairn: torch_npu.npu_swiglu" in program.survey["cases"][0]["unsupported"]


def test_weights_pair_by_name_then_in_order_and_never_by_guess():
    def weights(**sizes):
        return weights_of(torch.nn.ParameterDict([(name, torch.rand(size)) for name, size in sizes.items()]))

    given = weights(a=2, b=2, c=3)
    matched = match_weights(given, weights(b=2, p=2, q=3))
    assert [matched[name].data_ptr() for name in "pbq"] == [weight.tensor.data_ptr() for weight in given]
    with pytest.raises(WeightMismatch, match=r"ModelNew's c is float32\[4\], but the Model's is float32\[3\]"):
        match_weights(given, weights(a=2, b=2, c=4))
    with pytest.raises(WeightMismatch, match=r"no parameter for the Model's b float32\[2\], c float32\[3\]; it has q"):
        match_weights(given, weights(a=2, q=2))
    norm = torch.nn.BatchNorm1d(2)
    assert len(match_weights(weights_of(norm), weights(weight=2, bias=2))) == 2
