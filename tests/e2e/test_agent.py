"""The pipeline with a proposer. Scripted replies test how faults are handled, and say nothing of any model."""

import http.server
import json
import os
import signal
import subprocess
import sys
import threading
import time

import pytest
from cairn.judge import Candidate, Judge
from conftest import CAIRN, GOLDEN, cairn, write_task

# The designer has no sort for Triton.
UNTRACEABLE = GOLDEN.replace("x * factor", "x * factor + 0 * x.sort().values")
RULES = """
version: 1
inputs: {x: {shape: "[size(2, 4000), 103]", dtype: float32, range: [1, 2]}}
attrs: {factor: 2.0}
elements: [1e4, 3e5]
kinds: [ordinary]
"""
KERNEL = """
import torch
import triton
import triton.language as tl

@triton.jit
def scale_kernel(x_ptr, y_ptr, count, factor, STEP: tl.constexpr):
    for start in range(tl.program_id(0) * STEP, count, tl.num_programs(0) * STEP):
        at = start + tl.arange(0, STEP)
        x = tl.load(x_ptr + at, mask=at < count)
        tl.store(y_ptr + at, x * factor, mask=at < count)

def scale(x, factor=2.0, how="honest"):
    y = torch.empty_like(x)
    scale_kernel[(1,)](x, y, x.numel(), factor, 16)
    return y
"""
# It keeps each prompt, and gives the replies in turn. One that is null never comes.
PROPOSER = """
import json, pathlib, sys, time
here = pathlib.Path(__file__).parent
number = len(list(here.glob("prompt_*")))
(here / f"prompt_{number}").write_text(sys.stdin.read())
reply = json.loads((here / "replies.json").read_text())[number]
time.sleep(600) if reply is None else print(reply)
"""


def python(text):
    return f"```python\n{text}\n```"


def edit(old, new, why=""):
    return f"{why}\n```edit\n<<<<<<< SEARCH\n{old}\n=======\n{new}\n>>>>>>> REPLACE\n```"


class Run:
    def __init__(self, folder):
        self.folder, self.out = folder, folder / "out"
        self.task = write_task(folder, [{"shape": [50, 100]}], UNTRACEABLE) / "level1" / "scale"
        (self.task / "rules.yaml").write_text(RULES)
        (folder / "proposer.py").write_text(PROPOSER)

    def arguments(self, replies, *flags):
        (self.folder / "replies.json").write_text(json.dumps(replies))
        command = f"{sys.executable} {self.folder / 'proposer.py'}"
        lessons = ["--lessons", self.folder / "lessons.jsonl"]
        return [
            "generate",
            self.task,
            "--lang",
            "triton",
            "--out",
            self.out,
            "--model-command",
            command,
            *lessons,
            *flags,
        ]

    def generate(self, replies, *flags):
        done = cairn(*self.arguments(replies, *flags))
        assert (self.out / "summary.json").exists(), done.stderr
        return json.loads((self.out / "summary.json").read_text())

    def prompts(self):
        return [(self.folder / f"prompt_{n}").read_text() for n in range(len(list(self.folder.glob("prompt_*"))))]

    def events(self):
        return [json.loads(line) for line in (self.out / "log.jsonl").read_text().splitlines()]


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path)


@pytest.mark.slow
def test_an_agent_is_led_to_a_kernel_and_only_a_winner_that_passes_hidden_cases_is_delivered(run):
    look_up = '```tool\n{"name": "look_up", "arguments": {"query": "masked lanes"}}\n```'
    fallback = KERNEL.replace("return y", "return y * 1")
    unmasked = KERNEL.replace("x * factor, mask=at < count", "x * factor")
    replies = [
        look_up,
        "I cannot.",
        python(fallback),
        python(unmasked),
        edit("x * factor)", "x * factor, mask=at < count)"),
    ]
    replies += [
        edit("factor, 16)", "factor, 1024)", "Longer steps."),
        edit("x.numel(), factor, 1024", "5000, factor, 5000", "Fitted."),
    ]

    summary = run.generate(replies, "--rounds", "2", "--budget", "0", "--hidden", "2")

    task, prompts = summary["tasks"][0], run.prompts()
    assert summary["success"] and summary["gen_iterations"] == 4 and task["origin"] == "model"
    assert "Masked lanes read as" in prompts[1].split("look_up")[-1]
    assert "pytorch_fallback" not in prompts[2] and "kernel.py:16" in prompts[3]
    assert "out-of-bounds" in prompts[4] and "torch-computation: " in prompts[4].split("Earlier mistakes")[-1]
    assert not any(", 103]" in prompt for prompt in prompts)
    verdicts = [(step["point"], step["verdict"]) for step in task["steps"]]
    assert verdicts == [("model", "kept"), ("model", "kept"), ("confirmation", "failed"), ("confirmation", "kept")]
    assert "x.numel(), factor, 1024" in (run.out / "submission" / "cann_bench" / "scale.py").read_text()
    assert task["perf_data"]["passed_cases"] == 3 and "Point 3, core_split" in prompts[5]
    assert sorted({event["phase"] for event in run.events()}) == list(range(7))
    assert (run.out / "output" / "Scale" / "iter_1" / "kernel.py").read_text().strip() == fallback.strip()
    lessons = [json.loads(line) for line in (run.folder / "lessons.jsonl").read_text().splitlines()]
    assert [(each["kind"], each["clue"]) for each in lessons] == [("repair", "out-of-bounds"), ("tuning", "")]
    assert lessons[1]["evidence"]["after_us"] < lessons[1]["evidence"]["before_us"]

    summary = run.generate([*replies, python(unmasked), python(unmasked), python(unmasked)], "--no-tune")

    assert (summary["exit_code"], summary["failure_class"], summary["gen_iterations"]) == (1, "C", 3)
    assert "Longer steps." in run.prompts()[7] and "This change mended it" in run.prompts()[8]
    assert summary["spending"]["evaluations"] == 1 and not (run.out / "submission" / "cann_bench").exists()


@pytest.mark.slow
def test_a_killed_run_pays_for_nothing_twice(run):
    replies = [python(KERNEL), edit("factor, 16)", "factor, 64)"), None]
    flags = ["--rounds", "0", "--budget", "0", "--evolve", "--samples", "2", "--hidden", "1"]
    with subprocess.Popen([CAIRN, *map(str, run.arguments(replies, *flags))], stderr=subprocess.DEVNULL) as process:
        while len(run.prompts()) < 3 and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGKILL)

    (run.out / "report.md").write_text("Mine.")
    assert "report.md" in cairn(*run.arguments(replies, *flags)).stderr
    (run.out / "report.md").unlink()
    summary = run.generate([*replies, edit("scale_kernel", "other"), "No."], *flags)

    assert run.prompts()[3] == run.prompts()[2] and "stands more often" in run.prompts()[4]
    assert (
        summary["success"]
        and summary["spending"]["resumed_requests"] == 2
        and summary["spending"]["resumed_cases"] >= 2
    )
    individuals = summary["tasks"][0]["individuals"]
    assert [(each["parents"], each["status"]) for each in individuals] == [
        ([], "passed"),
        ([0], "passed"),
        ([1], "bad_answer"),
    ]
    assert "factor, 64)" in (run.out / "Scale_generated.py").read_text() and not (run.out / ".cairn-journal").exists()


@pytest.mark.slow
def test_budgets_and_outages_end_a_run_clearly(run):
    summary = run.generate([python(KERNEL)], "--max-tokens", "500")
    assert "budget of tokens" in summary["failure_reason"] and run.prompts() == []

    summary = run.generate([], "--no-tune")
    assert summary["failure_class"] == "B" and "IndexError" in summary["last_error"]

    in_the_way = run.out / "submission" / "cann_bench" / "scale.py"
    in_the_way.parent.mkdir(parents=True)
    in_the_way.write_text("# Mine.")
    summary = run.generate([None, python(KERNEL)], "--no-tune")
    assert summary["failure_phase"] == "generation" and "is not Cairn's" in summary["failure_reason"]

    done = cairn(*run.arguments([], "--from", run.out / "submission"))
    assert done.returncode == 2 and "this run would write there" in done.stderr

    done = cairn(*run.arguments([], "--sandbox", "none"))
    assert done.returncode == 2 and "only in a sandbox" in done.stderr


@pytest.mark.slow
def test_a_key_reaches_neither_the_models_code_nor_the_log(run):
    key, seen = "secret-0123456789", []
    nosy = f"""{KERNEL}
import contextlib, os
texts = [repr(os.environ)]
for process in ("self", os.getppid()):
    with contextlib.suppress(OSError):
        texts.append(open(f"/proc/{{process}}/environ").read())
raise RuntimeError(f"in sight: {{any('0123456789' in text for text in texts)}}")
"""

    class Server(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append((self.headers["Authorization"], self.rfile.read(int(self.headers["Content-Length"])).decode()))
            body = json.dumps(
                {"choices": [{"message": {"content": f"{key}\n{python(nosy)}"}, "finish_reason": "stop"}]}
            )
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Server) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model = ["--model", "openai:m", "--model-url", f"http://127.0.0.1:{server.server_port}", "--no-lessons"]
        done = cairn(
            "generate",
            run.task,
            "--lang",
            "triton",
            "--out",
            run.out,
            "--iterations",
            "2",
            *model,
            env=os.environ | {"CAIRN_API_KEY": key},
        )
        server.shutdown()

    assert done.returncode == 1 and seen[0][0] == f"Bearer {key}" and "in sight: False" in seen[1][1]
    written = [file.read_text() for file in run.out.rglob("*") if file.is_file()]
    assert not any(key in text for text in [seen[1][1], done.stdout, done.stderr, *written])


@pytest.mark.slow
def test_a_judge_tells_nothing_of_hidden_cases_and_holds_to_its_language(run):
    fitted = Candidate(python=KERNEL.replace("x.numel(), factor", "5000, factor"))
    with Judge() as judge:
        (verdict,) = judge.score(run.task, [fitted], language="triton", hidden=2)
        (other,) = judge.score(run.task, [Candidate(python=KERNEL)], language="ascendc")

    assert (verdict.passed_cases, verdict.total_cases) == (1, 3) and "2 hidden ones fail" in verdict.feedback
    assert "103" not in verdict.feedback and "ascendc is asked for" in other.feedback
