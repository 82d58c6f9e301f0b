"""Hidden cases and the reference cache, through `cairn eval`."""

import uuid

from conftest import GOLDEN, cairn, evaluate, write_task

RULES = """
version: 1
elements: [2000, 9000]
kinds: [wide]
inputs:
  x:
    shape: shape(integer(1, 3), float32)
    dtype: float32
attrs:
  factor: one_of(2.0, 3.0)
"""

# It is slow enough to be cached, and wrong whenever a file in the given place exists.
SLOW_GOLDEN = GOLDEN.replace(
    "    return x * factor",
    "    __import__('time').sleep(0.2)\n    return x * factor + __import__('os').path.exists({!r})",
)


def test_hidden_cases_follow_the_listed_ones(behaviours, tmp_path):
    tasks = write_task(tmp_path, [{}])
    done = cairn("eval", behaviours, "--tasks", tasks, "--hidden", 3, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert "rules.yaml" in done.stderr

    (tasks / "level1/scale/rules.yaml").write_text(RULES)
    done = evaluate(behaviours, tmp_path / "out", "--tasks", tasks, "--hidden", 3, "--seed", 5)
    assert done.returncode == 0, done.stdout
    assert [case["case_id"] for case in done.cases] == [f"level1/scale_{number}" for number in (1, 2, 3, 4)]
    assert [case["hidden"] for case in done.cases] == [False, True, True, True]
    assert all(case["perf_score"] is not None for case in done.cases)
    phases = done.report["operators"][0]["measured_seconds"]
    assert set(phases) == {"inputs", "submission", "reference", "comparison", "anchors"} and min(phases.values()) > 0


def test_a_reference_is_computed_again_only_if_something_changed(behaviours, tmp_path):
    # A compiled Python file is the one kind that the cache's key leaves out.
    switch = tmp_path / "tasks/level1/scale/switch.pyc"
    tasks = write_task(tmp_path, [{}], SLOW_GOLDEN.format(str(switch)) + f"# In no cache yet: {uuid.uuid4()}\n")

    def passes(*flags):
        return evaluate(behaviours, tmp_path / "out", "--tasks", tasks, *flags).returncode == 0

    assert passes()
    switch.touch()
    assert passes()
    assert not passes("--seed", 1)
    switch.with_name("table.txt").write_text("a file that the reference might read")
    assert not passes()
