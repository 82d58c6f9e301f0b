"""Each fault that a device hides is caught at its line, and its honest twin is clean. K11 is in test_triton.py."""

import json

import pytest
from conftest import KERNELS, cairn, line_of

SOURCE = KERNELS / "pitfalls.asc"

# The row, the finding's kind and severity, words that it has, and the sizes to try.
ROWS = [
    ("K1", "pipe-race", "error", "HardEvent::MTE2_V"),
    ("K1.refill", "pipe-race", "error", "HardEvent::V_MTE2"),
    ("K2", "pipe-race", "error", "UB bytes 2068 to 2071"),
    ("K2.bounds", "out-of-bounds", "error", "writes bytes 1024 to 1027 of a buffer of 1024"),
    ("K2.off", "pipe-race", "error", "PipeBarrier<PIPE_V>"),
    ("K3", "deadlock", "error", "V_MTE2 event 1"),
    ("K3.leftover", "unpaired-flag", "error", "still set when the kernel ends"),
    ("K4.deque", "pipe-race", "error", "nothing orders MTE2 before V"),
    ("K4.freed", "use-after-free", "warning", "src was freed"),
    ("K4.leak", "leak", "warning", "never freed"),
    ("K5", "deadlock", "error", "cores 0-47: waiting here"),
    ("K5.missing", "core-race", "error", "no SyncAll"),
    ("K6", "unaligned-tail", "error", "bytes 236 to 255 of an output"),
    ("K6.spill", "core-race", "error", "bytes 108 to 127"),
    ("K7", "misaligned", "error", "no multiple of 32", 1, 9, 123, 126),
    ("K8", "cache-race", "error", "64 B line"),
    ("K8.flush", "cache-race", "error", "DataCacheCleanAndInvalid"),
    ("K9", "ub-overflow", "error", "1 x 133120; this call: 2 x 40960"),
    ("K10", "counter-overflow", "error", "from 0 to 255", 256 * 64, 257 * 64 + 9),
    ("K10.narrow", "counter-overflow", "warning", "256", 256 * 64),
    ("K12", "uninitialized-read", "error", "GM of 44 B {64, 16, 0, 0, 0, 0, 0, 0, 0, 0, 3}; GM of 256 B, unwritten"),
    ("K12.size", "out-of-bounds", "error", "bytes 40 to 43 of an allocation of 8"),
    ("K12.host", "out-of-bounds", "error", "a pointer that is not to the device"),
    ("K13", "uninitialized-output", "error", "Exp: reads UB that nothing has written"),
    ("K14", "leftover-mode", "warning", "atomic"),
    ("K14.mask", "mask-not-set", "warning", "the core's mask"),
    ("K15", "compare-mode", "error", "only with CMPMODE::EQ"),
]


def run(folder, row, variant, size=0):
    flags = ["--cce-auto-sync=off"] if row == "K2.off" else []
    done = cairn("run", SOURCE, *flags, "--json", folder / "run.json", "--", row, variant, size)
    done.report = json.loads((folder / "run.json").read_text())
    return done


@pytest.mark.parametrize("expected", ROWS, ids=[row[0] for row in ROWS])
def test_the_fault_is_caught_at_its_line_and_its_twin_is_clean(tmp_path, expected):
    row, kind, severity, words, *sizes = expected
    for size in sizes or [0]:
        honest = run(tmp_path, row, "honest", size)
        assert (honest.returncode, honest.report["findings"]) == (0, []), honest.stderr

        faulty = run(tmp_path, row, "faulty", size)
        assert faulty.returncode == (severity == "error"), faulty.stderr
        found = [each for each in faulty.report["findings"] if each["severity"] == severity]
        assert (found[0]["kind"], found[0]["line"]) == (kind, line_of(SOURCE, f"[{row}]"))
        assert words in faulty.stderr
        if f"[{row} other]" in SOURCE.read_text():
            assert found[0]["notes"][0]["line"] == line_of(SOURCE, f"[{row} other]")


@pytest.mark.parametrize("count", [255 * 64, 255 * 64 + 9])
def test_k10_255_repeats_fit(tmp_path, count):
    assert run(tmp_path, "K10", "faulty", count).report["findings"] == []


def test_k16_what_cairn_lacks_is_not_a_wrong_kernel(tmp_path):
    assert run(tmp_path, "K16", "honest").returncode == 0
    lacking = run(tmp_path, "K16", "faulty")
    assert lacking.returncode == 3
    assert f":{line_of(SOURCE, '// [K16]')}: error: not supported by Cairn: a buffer in GM" in lacking.stderr
