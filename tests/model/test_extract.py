"""What `cairn tasks extract` writes computes what the user's code does, with nothing else on the path."""

import sys
import textwrap
import types

import pytest
import torch
from cairn.model.source.extract import extract
from cairn.model.source.module import SourceError
from cairn.model.source.starter import write_model_new


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes the files, extracts from the first, and runs the result."""

    def make(files, name="", inputs=(), init=()):
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(textwrap.dedent(text))
        source = str(tmp_path / next(iter(files)))
        reply = extract({"source": source, "name": name, "inputs": inputs, "init": init, "folder": str(tmp_path)})
        task = types.ModuleType("extracted")
        monkeypatch.setitem(sys.modules, "extracted", task)
        exec(reply["text"], vars(task))
        task.text = reply["text"]
        return task

    return make


def test_local_modules_are_inlined_and_names_that_clash_stay_apart(project):
    files = {
        "net/main.py": """
            import flask, torch as t
            import net.ops.scale
            from . import shift as moved
            from .ops.scale import *
            K = 2; x = print("a side effect")
            def helper(x): return x + K
            class Model: ...
            def f(x, *, power=1):
                from net.shift import K as ten
                return net.ops.scale.helper(helper(x)) + moved.apply(x) + t.tensor([K for K in [ten]]) + TABLE["a"]
            """,
        "net/__init__.py": "raise SystemExit",
        "net/shift.py": "import math as t\nK = 10\ndef apply(x, K=K):\n    return x * 0 + K + t.floor(0.5)",
        "net/ops/scale.py": "K = 3\nTABLE = {}\nTABLE['a'] = 100\n# Triples it.\ndef helper(x):\n    return x * K",
    }
    task = project(files, "f", inputs=["float32[1]", "power=1"])
    assert task.Model()(torch.tensor([1.0])).tolist() == [(1 + 2) * 3 + 10 + 10 + 100]
    assert task.get_inputs()[1:] == [1]
    assert "# Triples it." in task.text
    assert "side effect" not in task.text


def test_flags_give_tensors_lists_and_literals_with_sizes_at_the_top(project):
    inputs = ["float16[2,3]", "int64[400] in [5, 6]", "[float32[], bool[1]]", "mode=sum"]
    task = project({"a.py": "def f(x, index, xs, eps=0.5, mode=None): ..."}, inputs=inputs)
    x, index, xs, eps, mode = task.get_inputs()
    assert (x.dtype, x.shape, task.x_shape) == (torch.float16, (2, 3), (2, 3))
    assert index.unique().tolist() == [5, 6]
    assert [(one.dtype, one.dim()) for one in xs] == [(torch.float32, 0), (torch.bool, 1)]
    assert (eps, mode) == (0.5, "sum")


MODULE = """
    import torch
    class Inner(torch.nn.Linear):
        def forward(self, x): return super(Inner, self).forward(x)
    class Outer(torch.nn.Module):
        def __init__(self, width, bias=True):
            super(Outer, self).__init__()
            self.inner = Inner(width, 2, bias)
        def forward(self, x): return self.inner(x)
    """


@pytest.mark.parametrize("opening", ['if __name__ == "__main__":', "def test_outer():", "for _ in range(3):"])
def test_a_call_in_the_source_gives_the_examples(project, opening):
    use = f"""{opening}
        rows, width = 3, 5
        dtype = torch.bfloat16
        model = Outer(width, bias=False).cuda().to(dtype)
        model.eval()
        x = torch.ones(rows, width)
        unused = 1 / 0
        x = x.to(dtype)
        with torch.no_grad():
            print(model(x))
    """
    task = project({"a.py": MODULE + use})
    model = task.Model(*task.get_init_inputs())
    assert (task.get_init_inputs(), model.training) == ([5, False], False)
    assert ("\nrows, width = (3, 5)" in task.text) == (not opening.startswith("for"))
    assert model(*task.get_inputs()).dtype == torch.bfloat16


def test_a_module_takes_the_dtype_of_its_first_input(project):
    task = project({"a.py": MODULE}, inputs=["float16[3,4]"], init=["4"])
    assert task.Model(*task.get_init_inputs())(*task.get_inputs()).shape == (3, 2)


def test_a_task_that_needs_nothing_is_left_as_it_is(project):
    text = "# Mine.\nclass Model: ...\ndef get_inputs(): ...\ndef get_init_inputs(): ...\nunused = 1\n"
    assert project({"a.py": text}).text == text


@pytest.mark.parametrize(
    "source, options, error",
    [
        (MODULE, {"name": "Outre"}, "defines no class or function Outre. It has: Inner, Outer."),
        (MODULE, {}, r"a.py:5: found no call that shows the arguments \(width\) of Outer. Give each with --init"),
        ("def f(x): ...\ndef g(y): return f(y)", {"name": "f"}, "a.py:1: found no call that shows"),
        ("def f(x): ...\ndef g(y): ...", {}, "say what to extract"),
        ("def f(x):\n  (", {}, "a.py:2: SyntaxError"),
        ("def f(x): ...", {"inputs": ["flaot[2]"]}, r"--input flaot\[2\]: unknown dtype flaot"),
        ("def f(x): ...", {"inputs": ["float32[-2]"]}, "none is negative"),
        ("def f(x): ...", {"inputs": ["open('x')"]}, "or a Python literal"),
        ("import a\ndef f(x): return g(a)", {"inputs": ["1"]}, "a.py:2: the module a is used as a value"),
    ],
)
def test_what_cannot_be_extracted_is_explained(project, source, options, error):
    with pytest.raises(SourceError, match=error):
        project({"a.py": source}, **options)


def test_the_starter_keeps_the_constructor_and_replaces_forward(tmp_path):
    (tmp_path / "a.py").write_text(textwrap.dedent(MODULE).replace("Outer", "Model"))
    request = {"source": str(tmp_path / "a.py"), "first": "x", "launcher": "def launch_kernel(x): return x + 1"}
    names = {}
    exec(write_model_new(request)["text"], names)
    model = names["ModelNew"](4)
    assert (list(model.state_dict()), model(1)) == (["inner.weight", "inner.bias"], 2)
