"""An accepted submission is scored exactly once, and rightly, whatever is killed and when the disk fills."""

import contextlib
import http.client
import itertools
import os
import random
import signal
import sqlite3
import subprocess
import threading
import time
from pathlib import Path

import pytest
from leaderboard import Server, archive, wait_for, write_suite, zipped

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("CAIRN_TEST_KILLS", "8"))
FLAGS = ("--hidden", 2, "--rate", 0, "--max-queue", 0)
UNHURRIED = archive(first="time.sleep(0.4)")


def descendants(pid):
    with contextlib.suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in map(int, children.read_text().split()):
                yield child
                yield from descendants(child)


def command_of(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/cmdline").read_text().split("\0")[:-1]
    return []


def cases_ended(server, submission):
    return (server.get(f"submissions/{submission}")["progress"] or {}).get("done", 0)


def assert_clean_sheet(submission):
    assert submission["state"] == "scored", submission
    assert [event["text"] for event in submission["events"]].count("Scored") == 1
    assert [submission["standings"][0][key] for key in ("public_passed", "hidden_passed")] == [4, 4]


def test_killing_the_server_at_random_loses_and_doubles_nothing(tmp_path):
    server = Server(tmp_path / "data", "--tasks", write_suite(tmp_path), *FLAGS).start()
    answers, stop = {}, threading.Event()

    def keep_submitting():
        """As a client that sends again whatever got no answer. Most are withdrawn, so that the queue stays short."""
        for number in itertools.takewhile(lambda _: not stop.is_set(), itertools.count()):
            content = archive(first=f"_ = {os.urandom(100_000).hex()!r}")
            for is_due in (number in answers, False):
                while not is_due:
                    with contextlib.suppress(OSError, http.client.HTTPException):
                        if number not in answers:
                            answers[number] = server.upload(content, name=str(number)).json["id"]
                        elif len(server.get("submissions", state="queued")["entries"]) > 1:
                            server.ask(f"/api/v1/submissions/{answers[number]}", token=server.token, method="DELETE")
                        is_due = True
                    time.sleep(0.05)

    moments = random.Random(9)
    client = threading.Thread(target=keep_submitting)
    client.start()
    try:
        for _ in range(KILLS):
            # From before the port is open until after a submission has had the time to end.
            time.sleep(moments.choice([0.1, 1, 6, 10]) * moments.random())
            server.stop(signal.SIGKILL, whole_group=moments.random() < 0.5)
            server.launch()
    finally:
        stop.set()
        client.join()
    with contextlib.ExitStack() as stack:
        stack.push(server)
        wait_for(lambda: any("Serving on" in line for line in server.process.stdout), seconds=1)
        ends = [server.ended(one) for one in answers.values()]
        kept = [one for one in ends if one["state"] != "withdrawn"]
        for one in kept:
            assert_clean_sheet(one)
        ranked = server.get("ranking", per_page=1000)["entries"]
        assert sorted(entry["id"] for entry in ranked) == sorted(one["id"] for one in kept) != []
        assert len({entry["score"] for entry in ranked}) == 1
        wait_for(lambda: not any((server.data / "work").iterdir()), seconds=30)
    with contextlib.closing(sqlite3.connect(server.data / "leaderboard.sqlite")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert sorted(row[0] for row in database.execute("SELECT id FROM submissions")) == sorted(set(answers.values()))
    assert len(set(answers.values())) == len(answers)
    interrupted = sum("server was stopped" in event["text"] for one in ends for event in one["events"])
    assert interrupted > 0
    print(f"{KILLS} kills, {interrupted} of them in an evaluation; {len(answers)} accepted, {len(kept)} scored")


def test_a_killed_judge_or_worker_costs_the_submission_nothing(tmp_path):
    with Server(tmp_path / "data", "--tasks", write_suite(tmp_path), *FLAGS) as server:
        submission = server.submit(UNHURRIED)
        wait_for(lambda: cases_ended(server, submission))
        os.kill(
            next(pid for pid in descendants(server.process.pid) if command_of(pid)[1:] == ["judge"]), signal.SIGKILL
        )
        wait_for(lambda: "Queued again" in str(server.get(f"submissions/{submission}")["events"]))

        def sleeping_workers():
            """Each has a keeper and a fork server above it, under the same command."""
            forks = [pid for pid in descendants(server.process.pid) if "candidate" in command_of(pid)]
            return [pid for pid in forks if not any(descendants(pid)) and cases_ended(server, submission) >= 4]

        with contextlib.suppress(ProcessLookupError):
            os.kill(wait_for(sleeping_workers)[0], signal.SIGKILL)
        assert_clean_sheet(server.ended(submission))


def test_a_full_disk_refuses_new_work_and_keeps_the_old(tmp_path):
    if subprocess.run(["unshare", "-rm", "true"], capture_output=True, check=False).returncode != 0:
        pytest.skip("a small disk needs a user namespace")
    (tmp_path / "disk").mkdir()
    on_small_disk = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=16m none "$0" && exec "$@"',
        tmp_path / "disk",
    ]
    flags = ("--tasks", write_suite(tmp_path), *FLAGS, "--min-free", "1MiB")
    with Server(tmp_path / "disk/data", *flags, prefix=on_small_disk, log=tmp_path / "log") as server:
        submission = server.submit(UNHURRIED)
        wait_for(lambda: cases_ended(server, submission))
        filler = Path(f"/proc/{server.process.pid}/root{tmp_path}/disk/filler")
        with filler.open("wb", buffering=0) as file:
            for _ in range(30):  # It takes whatever the server frees, too.
                with contextlib.suppress(OSError):
                    file.write(bytes(16 << 20))
                time.sleep(0.1)
        assert server.upload(archive(), name="late").status == 507
        assert (server.ask("/healthz").status, server.ask("/healthz").json["cause"]) == (503, "the disk is full")
        assert server.ask("/").status == 200
        assert server.get(f"submissions/{submission}")["ended_at"] is None

        filler.unlink()
        wait_for(lambda: cases_ended(server, submission))
        assert server.ask("/healthz").status == 200
        assert_clean_sheet(server.ended(submission))
        assert [entry["id"] for entry in server.get("submissions")["entries"]] == [submission]

        # One that fills the disk by itself waits, and lets the next pass.
        greedy = server.submit(zipped({"build.sh": "head -c 20M /dev/zero > big; sleep 60"}), name="greedy")
        wait_for(lambda: "the disk was full" in str(server.get(f"submissions/{greedy}")["events"]))
        modest = wait_for(lambda: server.upload(zipped({"build.sh": "exit 1"}), name="modest").json.get("id"))
        assert server.ended(modest)["state"] == "scored"
        assert server.get(f"submissions/{greedy}")["ended_at"] is None


def test_tasks_that_change_under_a_server_score_nothing(tmp_path):
    tasks = write_suite(tmp_path)
    with Server(tmp_path / "data", "--tasks", tasks, *FLAGS) as server:
        (tasks / "metadata/VERSION").write_text("1.1\n")
        submission = server.submit(archive())
        wait_for(lambda: server.ask("/healthz").status == 503)
        assert server.ask(f"/api/v1/submissions/{submission}", token=server.token, method="DELETE").status == 200
        wait_for(lambda: server.ask("/healthz").status == 200 and not any((server.data / "work").iterdir()), seconds=20)
    assert "the tasks have changed since the server started" in server.log.read_text()


def test_a_submission_past_its_time_fails_and_the_admin_can_try_it_again(tmp_path):
    flags = ("--tasks", write_suite(tmp_path), *FLAGS)
    with Server(tmp_path / "data", *flags, "--submission-timeout", 0.3) as first:
        submission = first.submit(archive())
        assert first.ended(submission)["message"] == "still running after the limit of 0.3 s"
    with Server(tmp_path / "data", *flags) as server:
        assert server.ask(f"/api/v1/submissions/{submission}/retry", b"", first.token).status == 200
        assert_clean_sheet(server.ended(submission))
