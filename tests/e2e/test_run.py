"""`cairn run`, `cairn env` and `cairn doctor`."""

import json
import os
import re
import shutil
import subprocess

import pytest
from conftest import CAIRN, KERNELS, ROOT, cairn, line_of

PROGRAM = KERNELS / "scale_program.asc"


def run(tmp_path, *arguments):
    done = cairn("run", "--json", tmp_path / "run.json", *arguments)
    done.report = json.loads((tmp_path / "run.json").read_text())
    done.places = [(finding["kind"], finding["file"], finding["line"]) for finding in done.report["findings"]]
    return done


def test_a_program_is_run_and_timed(tmp_path):
    done = run(tmp_path, PROGRAM, "--", "-word")
    assert (done.returncode, done.stdout, done.places) == (0, "6 -word\n", [])
    [launch] = done.report["launches"]
    assert (launch["kernel"], launch["blocks"]) == ("scale_kernel<ELEMENT>", 4)
    assert launch["time_us"] > 0


def test_the_users_short_macros_do_not_break_the_headers(tmp_path):
    macros = [f"-D{name}=8" for name in ["M", "N", "K", "S", "V", "B", "C", "D", "H", "W", "SIZE", "COUNT", "TILE"]]
    done = run(tmp_path, KERNELS / "launch_forms.asc", *macros)
    assert done.returncode == 0, done.stderr


def test_h1_one_wrong_constant_fails(tmp_path):
    assert run(tmp_path, PROGRAM, "-DFACTOR=2.5F").returncode == 1


def test_a_fault_is_reported_at_its_line(tmp_path):
    done = run(tmp_path, PROGRAM, "-DEXTRA_ELEMENTS=64")
    line = line_of(KERNELS / "scale.h", "// compute")
    assert (done.returncode, done.places[0]) == (1, ("out-of-bounds", str(KERNELS / "scale.h"), line))
    assert f"scale.h:{line}: error" in done.stderr


def test_a_dtype_that_the_chip_lacks_is_a_compile_error_at_the_users_line(tmp_path):
    done = run(tmp_path, PROGRAM, "-DELEMENT=bfloat16_t")
    assert done.returncode == 1
    assert done.places[0] == ("compile-error", str(KERNELS / "scale.h"), line_of(KERNELS / "scale.h", "// compute"))


@pytest.mark.parametrize(("name", "code"), [("Gemm", 3), ("Hypot", 3), ("Mulz", 1)])
def test_what_cairn_lacks_is_named_and_a_typo_is_not_excused(tmp_path, name, code):
    done = run(tmp_path, PROGRAM, f"-DALSO=AscendC::{name}<float>(1)")
    assert done.returncode == code
    assert [entry["name"] for entry in done.report["unsupported"]] == ([name] if code == 3 else [])


def test_no_name_listed_as_unsupported_is_in_the_headers():
    code = "".join(re.sub(r'//.*|"[^"\n]*"', "", path.read_text()) for path in (ROOT / "sdk").rglob("*.h"))
    listed = set(re.sub("#.*", "", (ROOT / "sdk/toolkit/unsupported.txt").read_text()).split())
    assert "Gemm" in listed
    assert listed & set(re.findall(r"\w+", code)) == set()


def test_h9_a_fault_of_the_emulators_setting_is_not_the_kernels():
    done = cairn("run", PROGRAM, env={**os.environ, "CAIRN_FRESH_GM": "random"})
    assert (done.returncode, "must be poison, undefined-zero or zero" in done.stderr) == (2, True)


def test_a_script_that_needs_what_cairn_lacks_is_not_called_wrong(tmp_path):
    (tmp_path / "script.py").write_text("import torch\ntorch.npu.graph")
    done = run(tmp_path, tmp_path / "script.py")
    assert (done.returncode, done.report["unsupported"][0]["name"]) == (3, "torch_npu.npu.graph")


def test_json_is_written_through_a_link(tmp_path):
    (tmp_path / "run.json").symlink_to(tmp_path / "real.json")
    assert run(tmp_path, PROGRAM).report == json.loads((tmp_path / "real.json").read_text())


def test_every_form_of_launch_works(tmp_path):
    assert run(tmp_path, KERNELS / "launch_forms.asc").stdout == "4321 1\n"


@pytest.mark.parametrize("name", ["add.asc", "matmul_relu.asc"])
def test_the_example_programs_pass(tmp_path, name):
    done = run(tmp_path, ROOT / "examples" / name)
    assert (done.returncode, done.places) == (0, [])


def test_a_source_saved_on_windows_gives_the_same_result_and_a_changed_header_is_seen(tmp_path):
    for name in ("scale.h", PROGRAM.name):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + (KERNELS / name).read_bytes().replace(b"\n", b"\r\n"))
    assert run(tmp_path, tmp_path / PROGRAM.name).stdout == "6 \n"
    header = tmp_path / "scale.h"
    header.write_bytes(header.read_bytes().replace(b"<T>(factor)", b"<T>(factor + 1)"))
    assert run(tmp_path, tmp_path / PROGRAM.name).stdout == "9 \n"


def test_the_npu_device_behaves_as_the_cpu_does_in_a_script(tmp_path):
    done = run(tmp_path, KERNELS.parent / "npu_device_script.py")
    assert (done.returncode, done.stdout) == (0, "all agree\n"), done.stderr


def test_env_points_a_users_own_build_at_cairn(tmp_path):
    shutil.copytree(KERNELS, tmp_path, dirs_exist_ok=True)
    script = """
        eval "$("$0" env --chip 910b3)"
        "$ASCEND_HOME_PATH/$(uname -m)-linux/ccec_compiler/bin/bisheng" --npu-arch=dav-2201 -c scale_program.asc -MD
        g++ scale_program.o -o program -L"$ASCEND_HOME_PATH/lib64" -lascendcl -lruntime -lplatform -ltiling_api
        ./program "$CAIRN_CHIP"
    """
    done = subprocess.run(["bash", "-ec", script, CAIRN], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "6 910B3\n", done.stderr
    assert "scale.h" in (tmp_path / "scale_program.d").read_text()


def test_doctor_passes_here_and_names_what_is_missing_elsewhere():
    done = cairn("doctor")
    assert done.returncode == 0, done.stdout
    done = cairn("doctor", env={**os.environ, "CAIRN_CLANG": "/nowhere/clang++"})
    assert done.returncode == 4
    assert "apt-get install clang" in done.stdout


def test_raw_intrinsics_need_no_header_and_scalar_code_follows_bare_addresses(tmp_path):
    done = run(tmp_path, KERNELS / "raw_intrinsics.asc")
    assert (done.returncode, done.stdout, done.places) == (0, "100 4 35 3\n", [])
