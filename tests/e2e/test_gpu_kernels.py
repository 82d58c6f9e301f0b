"""Mode B: a GPU's Triton kernel with stored data is the task."""

import json
import os

import pytest
import torch
from cairn.porting.times import gpu_time
from conftest import cairn

KERNEL = """
# Model dimension: any.
import torch
import triton
import triton.language as tl

@triton.jit
def shift_kernel(x_ptr, y_ptr, count, shift, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    place = y_ptr + at
    tl.store(place, tl.exp(tl.load(x_ptr + at, mask=at < count)) + shift, mask=at < count)
"""
WRAPPER = """
def shifted(x, shift=1.0):
    assert x.is_cuda
    y = torch.empty(x.shape, device="cuda")
    grid = lambda meta: (triton.cdiv(x.numel(), meta["BLOCK"]),)
    shift_kernel[grid](x, y, x.numel(), shift, BLOCK=65536, num_warps=8)
    return y

def test_shifted():
    return shifted(torch.randn(8, device="cuda"))

result = test_shifted()
"""
X = torch.linspace(-2, 2, 30_001)


def generate(folder, text, data, *flags):
    (folder / "shift.py").write_text(text)
    torch.save(data, folder / "shift.pt")
    done = cairn("generate", folder / "shift.py", "--lang", "triton", "--out", folder / "out", *flags)
    if (folder / "out" / "summary.json").exists():
        done.summary = json.loads((folder / "out" / "summary.json").read_text())
    return done


@pytest.mark.slow
def test_a_kernel_is_ported_made_to_fit_and_compared_with_the_gpu(tmp_path):
    (tmp_path / "gpu_perf.csv").write_text("Name,Duration(us)\nother,1\nshift,4.0\n")
    (folder := tmp_path / "kernels").mkdir()

    done = generate(folder, KERNEL + WRAPPER, {"input_data": [X, 0.5], "gpu_output": X.exp() + 0.5}, "--budget", "1")

    assert done.returncode == 0, done.stdout + done.stderr
    performance = done.summary["perf_data"]
    assert done.summary["gpu_mode"] and done.summary["gen_iterations"] > 1 and performance["gpu_reference_ms"] == 0.004
    assert performance["ascend_vs_gpu_ratio"] == pytest.approx(performance["geomean_us"] / 4)
    assert "num_warps" not in (folder / "out" / "submission" / "ai_op.py").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(("output", "code"), [(None, 0), ({"y_ptr": X.exp() + 0.7}, 1)])
def test_a_bare_kernel_is_launched_on_its_grid(tmp_path, output, code):
    inputs = {"x_ptr": X, "y_ptr": torch.zeros_like(X), "count": len(X), "shift": 0.5, "BLOCK": 1024, "grid": (30,)}
    done = generate(tmp_path, KERNEL, {"input_data": inputs, "gpu_output": output}, "--no-tune", "--iterations", "1")
    assert done.returncode == code, done.stdout + done.stderr
    assert ("no gpu_output" in done.stdout) == (output is None)
    if output is None:
        torch.testing.assert_close(torch.load(tmp_path / "out" / "task" / "shift.pt")["outputs"], [X.exp() + 0.5])
        shown = cairn("tasks", "show", tmp_path / "out" / "task" / "shift.py", "--hidden", "2").stdout
        assert "so it has no hidden cases" in shown and "Case 2" not in shown


@pytest.mark.slow
def test_a_bare_kernel_is_not_given_other_strides_than_were_stored(tmp_path):
    done = generate(tmp_path, KERNEL, {"input_data": {"x_ptr": X[::2], "y_ptr": X, "grid": (1,)}})
    assert done.returncode == 2 and "x_ptr is not contiguous" in done.stderr


def test_pickled_code_is_refused(tmp_path):
    class Code:
        def __reduce__(self):
            return os.getcwd, ()

    done = generate(tmp_path, KERNEL + WRAPPER, {"input_data": [X, Code()]})
    assert done.returncode == 2 and "shift.pt" in done.stderr and "pickled code is not run" in done.stderr


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Name,Duration(us)\nshift,2.5\nother,9", 2.5),
        ("Times\n\nName; Duration (us)\n\nshift.py; 2,5\n", 2.5),
        ('Duration(us)\tName\n"2.5"\tshift', 2.5),
        ("Duration\uff08us\uff09\n2.5", 2.5),
        ("Name,Duration(us)\nother,9", None),
        ("Name,Duration(us)\nshift,1\nshift,2", None),
        ("Name,Duration(us)\nshift,nan", None),
        ("Name,Duration(us)\nshift", None),
        ("", None),
    ],
)
def test_gpu_times(text, time):
    found, problem = gpu_time(text, "gpu_perf.csv", {"shift"})
    assert found == time and bool(problem) == (time is None)
