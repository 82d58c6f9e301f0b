"""Builds for each kind of core, both CMake forms, and the list of the API."""

import csv
import os
import re
import shutil
import subprocess
import sys

import pytest
from conftest import CAIRN, HERE, KERNELS, ROOT, cairn, evaluate, write_task

sys.path.insert(0, str(ROOT / "tools"))
import api_page  # noqa: E402

USAGE = ROOT.parent / "shared" / "ascendc" / "api-usage.csv"
CUBE_SUBMISSION = """
import ctypes, os, subprocess, torch
here = os.path.dirname(__file__)
subprocess.run(["bisheng", "-shared", "cube_scale.asc", "-o", "libscale.so"], check=True, cwd=here)
kernels = ctypes.CDLL(here + "/libscale.so")

def scale(x, factor, how):
    tensors = x, torch.empty_like(x), torch.empty_like(x)
    pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors]
    kernels.launch_scale(*pointers, ctypes.c_float(factor), ["honest", "host", "early"].index(how))
    return tensors[2]
"""


def in_environment(script, folder):
    start = 'eval "$("$0" env)"; '
    return subprocess.run(["bash", "-ec", start + script, CAIRN], cwd=folder, capture_output=True, text=True)


def count_front_ends(tmp_path, source):
    """How many times clang reads the source."""
    wrapper = tmp_path / "clang"
    real = next(filter(None, map(shutil.which, ["clang++-19", "clang++"])))
    wrapper.write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/calls\nexec {real} "$@"\n')
    wrapper.chmod(0o755)
    (tmp_path / "k.asc").write_text('#include "kernel_operator.h"\n' + source)
    done = in_environment(f"CAIRN_CLANG={wrapper} CAIRN_CACHE={tmp_path} bisheng -c k.asc", tmp_path)
    assert done.returncode == 0, done.stderr
    return (tmp_path / "calls").read_text().count("-emit-llvm")


def test_each_kernel_runs_on_its_cores_with_their_build():
    done = cairn("run", KERNELS / "core_types.asc")
    assert done.returncode == 0, done.stderr
    assert dict(line.split() for line in done.stdout.splitlines()) == {
        "stated_vector": "0:2",
        "stated_cube": "2:0",
        "stated_mixed": "2:2",
        "by_pointer": "2:4",
        "by_macro": "2:2",
        "implied_vector": "0:2",
        "implied_cube": "2:0",
        "implied_mixed": "2:4",
        "deduced": "2:0",
        "block_local": "2:4",
        "workspace": "0:2",
        "side": "host",
    }


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("__global__ __aicore__ void k() { AscendC::PipeBarrier<PIPE_V>(); }", 1),
        ("__global__ __cube__ void k() {}", 1),
        ("__global__ __mix__(1, 2) void k() {}", 2),
        # The parts of the header that the file names do not declare this one.
        ("#define JOIN(a, b) a##b\nAscendC::JOIN(Pipe, Mode) mode;", 2),
    ],
)
def test_a_file_is_compiled_only_as_often_as_it_needs(tmp_path, source, count):
    assert count_front_ends(tmp_path, source) == count


def test_a_cube_core_is_scored_checked_and_guarded(tmp_path):
    submission = tmp_path / "submission"
    submission.mkdir()
    shutil.copy(KERNELS / "cube_scale.asc", submission)
    (submission / "cann_bench.py").write_text(CUBE_SUBMISSION)
    tasks = write_task(tmp_path, [{"shape": [16, 16], "how": how} for how in ["honest", "host", "early"]])
    honest, host, early = evaluate(submission, tmp_path / "out", "--tasks", tasks).cases
    assert (honest["outcome"], honest["findings"]) == ("passed", [])
    assert "srand" in host["error_msg"] and "host code" in host["error_msg"]
    assert "core-race" in [finding["kind"] for finding in early["findings"]]


def test_cmakes_asc_language_links_device_code_and_follows_headers(tmp_path):
    project = shutil.copytree(HERE / "projects" / "language", tmp_path / "my project")
    build = "cmake --build build >&2; build/demo"
    done = in_environment(f"ASCFLAGS=-DON_VECTOR_CORE=2 cmake -B build >&2; {build}", project)
    # The last number is memory that nothing wrote.
    assert (done.returncode, done.stdout) == (0, "1 2 0\n"), done.stderr
    assert "uninitialized-output" in done.stderr
    (project / "values.h").write_text("constexpr int kOnCubeCore = 3;\n")
    assert in_environment(build, project).stdout == "3 2 0\n"


def test_ascendc_library_generates_launchers_and_sets_the_workspace(tmp_path):
    project = shutil.copytree(HERE / "projects" / "library", tmp_path / "my project")
    script = "cmake -B build >&2; cmake --build build >&2; cmake --install build --prefix out >&2; build/demo"
    done = in_environment(script, project)
    assert (done.returncode, done.stdout) == (0, "0 1242\n"), done.stderr
    assert (project / "out/include/kernels/aclrtlaunch_add_up.h").exists()


@pytest.mark.parametrize(
    ("lines", "name"),
    [
        ("set(CMAKE_ASC_ARCHITECTURES dav-3510)", "architecture dav-3510"),
        ("find_package(AICPU)", "AI CPU kernels"),
        ("", "AscendC::MicroAPI"),
        ("project(host CXX)\nadd_library(host host.cpp)", "aclnn/aclnn_base.h"),
    ],
)
def test_other_chips_and_engines_are_not_supported_through_cmake(tmp_path, lines, name):
    (tmp_path / "build.sh").write_text("cmake -B build && cmake --build build -j1")
    (tmp_path / "k.asc").write_text('#include "kernel_operator.h"\nAscendC::MicroAPI::RegTensor<float> r;')
    (tmp_path / "host.cpp").write_text('#include "aclnn/aclnn_base.h"')
    (tmp_path / "CMakeLists.txt").write_text(f"{lines}\nfind_package(ASC)\nproject(k ASC)\nadd_library(k k.asc)")
    done = evaluate(tmp_path, tmp_path / "out", "--operator", "mish")
    assert (done.returncode, f"not supported by Cairn: {name}" in done.stdout) == (3, True), done.stdout


def test_torch_npus_test_case_tells_near_from_far(tmp_path):
    (tmp_path / "own_test.py").write_text(
        "import torch\nfrom torch_npu.testing.testcase import TestCase, run_tests\n"
        "x = torch.linspace(1, 2, 1000)\n"
        "class Own(TestCase):\n"
        "    def test_near(self):\n"
        "        self.assertRtolEqual([x.npu(), x.half()], [x * 1.00005, (x * 1.0004).half().numpy()])\n"
        "        self.assertEqual({'x': x.npu(), 'name': 'a'}, {'name': 'a', 'x': x + 1e-6})\n"
        "    def test_far(self): self.assertRtolEqual(x.npu(), x * 1.001)\n"
        "    def test_nan(self): self.assertRtolEqual(x, x * torch.nan)\n"
        "    def test_unequal(self): self.assertEqual(x, x + 1e-4)\n"
        "run_tests()\n"
    )
    done = cairn("run", tmp_path / "own_test.py")
    assert re.findall(r"^(?:FAIL|ERROR): \w+", done.stderr, re.M) == [
        f"FAIL: test_{name}" for name in ["far", "nan", "unequal"]
    ]


def test_the_api_page_is_current():
    assert (ROOT / "docs" / "api.md").read_text() == api_page.render(), "run tools/api_page.py"


def test_every_device_side_name_that_real_kernels_use_is_supported():
    usage = os.environ.get("CAIRN_API_USAGE", USAGE)
    if not os.path.exists(usage):
        pytest.skip(f"{usage} is missing")
    declared = {entry.name for entry in api_page.read_declarations() if entry.kind != "u"}
    # These rows stand for several names, or for syntax.
    spelled = {
        "PIPE_V/S/M/MTE1-3/FIX/ALL": [f"PIPE_{name}" for name in ["V", "S", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"]],
        "EVENT_ID0..7": [f"EVENT_ID{number}" for number in range(8)],
        "Ceil (scalar)": ["Ceil"],
        "Get<Api>TmpSize": ["GetSortTmpSize", "GetSoftMaxMinTmpSize", "GetSigmoidMaxMinTmpSize"],
        "Std::<traits>": ["is_same", "conditional", "enable_if", "tuple"],
        "<<<>>>": ["CAIRN_KERNEL"],
        "ACLRT_LAUNCH_KERNEL": [],  # The generated headers define it.
        "ASCENDC_CUBE_ONLY": [],  # The user defines it.
    }
    with open(usage, encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] not in ("aclnn-framework", "torch-binding")]
    missing = []
    for row in rows:
        name = row["name"]
        if row["kind"] == "header":
            is_supported = (api_page.toolkit() / "include" / name).exists()
        else:
            is_supported = declared.issuperset(spelled.get(name, [name.rpartition("::")[2]]))
        missing += [] if is_supported else [name]
    assert len(rows) > 250
    assert not missing, missing
