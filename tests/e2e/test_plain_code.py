"""What the compiler driver adds to a kernel's plain C++, and to its launch."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import cairn
from conftest import KERNELS, line_of

BISHENG = Path(cairn.__file__).with_name("toolkit") / "bin" / "bisheng"
SOURCE = KERNELS / "plain_code.asc"


def build_and_run(folder, source, *flags):
    """In the way of a submission's build, whose findings name files from its root."""
    (folder / "src").mkdir()
    shutil.copy(SOURCE, folder / "src/k.asc")
    environment = {**os.environ, "CAIRN_BUILD_ROOT": str(folder), "CAIRN_EVENTS": str(folder / "events")}
    subprocess.run([BISHENG, *flags, source, "-o", "program"], cwd=folder, env=environment, check=True)
    done = subprocess.run([folder / "program"], env=environment, check=True, capture_output=True, text=True)
    events = [json.loads(line) for line in (folder / "events").read_text().splitlines()]
    return done.stdout.splitlines(), [event for event in events if event["event"] == "finding"]


def at(mark, file="src/k.asc"):
    return f"{file}:{line_of(SOURCE, f'// {mark}')}"


def test_each_line_reports_its_work_its_accesses_and_what_narrows(tmp_path):
    lines, findings = build_and_run(tmp_path, tmp_path / "src/k.asc")
    assert lines == [
        "auto sync on, arguments 0/8 4/72",
        f"{at('unmarked')} slow 1",
        f"{at('raw loop')} floating 200",
        f"{at('raw loop')} read 400",
        f"{at('raw loop')} written 400",
        f"{at('references')} read 4",
        f"{at('references')} written 4",
        f"{at('root')} slow 1",
        f"{at('library')} library 1",
        f"{at('no kernel')} floating 1",
        f"{at('no kernel')} read 4",
        f"{at('no kernel')} written 4",
    ]
    assert [(f"{one['file']}:{one['line']}", one["kind"], one["message"]) for one in findings] == [
        (at("implicit"), "counter-overflow", "conversion: 257 does not fit in uint8_t, and becomes 1"),
        (at("explicit"), "counter-overflow", "cast: 258 does not fit in uint8_t, and becomes 2"),
    ]


def test_an_unoptimised_build_is_instrumented_and_keeps_its_debug_information(tmp_path):
    lines, findings = build_and_run(
        tmp_path, "./src/k.asc", "-O0", "-g", "--cce-auto-sync=off", "-ffile-prefix-map=./src=x"
    )
    assert lines[0].startswith("auto sync off")
    assert f"{at('raw loop', 'x/k.asc')} floating 200" in lines
    assert [finding["file"] for finding in findings] == ["x/k.asc", "x/k.asc"]
    assert [line.split()[0] for line in lines if " written " in line] == [
        at(mark, "x/k.asc") for mark in ("raw loop", "references", "no kernel")
    ]
    program = (tmp_path / "program").read_bytes()
    assert (b".debug_line" in program, b"/cairn-current-folder" in program) == (True, False)


def test_an_error_in_the_code_generator_is_still_the_users(tmp_path):
    (tmp_path / "k.asc").write_text('__global__ void k() {\n  asm volatile("no_such_instruction");\n}\n')
    done = subprocess.run([BISHENG, "-c", "k.asc"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith("k.asc:2:")) == (1, True)
