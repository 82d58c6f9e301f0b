"""`--executor ray`, on a real cluster of two nodes on loopback. Neither node can see the tests' files."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from conftest import CAIRN, ROOT, cairn, evaluate, write_task
from leaderboard import Server, archive, source, wait_for, write_suite
from npu_toolkit import install_double, write_submission

pytestmark = pytest.mark.slow

RAY = Path(sys.executable).with_name("ray")
ENVIRONMENT = os.environ | {"RAY_USAGE_STATS_ENABLED": "0"}
ENVIRONMENT |= {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": os.urandom(32).hex()}
CASES = [{"factor": 2.0, "shape": [1000 * number + 1]} for number in range(1, 9)] + [{"factor": 3.0}, {"factor": 4.0}]
MIXED = source(first="time.sleep(0.15); count += 5000 * (factor == 3); factor += factor == 4")


class Cluster:
    def __init__(self, unseen, scratch):
        self.unseen, self.scratch, self.nodes = unseen, scratch, []
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.address = f"127.0.0.2:{self.port}"  # Ray would replace 127.0.0.1 by the machine's outer address.
        self.flags = ("--executor", "ray", "--ray-address", self.address)

    def add_node(self, *flags, **variables):
        own = self.scratch / str(len(self.nodes))
        own.mkdir()
        role = ["--address", self.address]
        if not self.nodes:
            role = ["--head", "--port", self.port, "--include-dashboard=false", "--temp-dir", self.scratch / "ray"]
        command = [RAY, "start", "--block", *role, "--num-cpus", 1, "--num-gpus", 0]
        command += ["--node-ip-address", f"127.0.0.{len(self.nodes) + 2}"]
        command += ["--object-store-memory", 100 << 20, "--disable-usage-stats", *flags]
        if subprocess.run(["unshare", "-rm", "true"], capture_output=True, check=False).returncode == 0:
            command = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"', self.unseen, *command]
        log = own / "log"
        with log.open("w") as output:
            environment = ENVIRONMENT | variables | {"TMPDIR": str(own), "PYTHONUNBUFFERED": "1"}
            self.nodes.append(subprocess.Popen([*map(str, command)], stdout=output, stderr=output, env=environment))
        wait_for(lambda: "Ray runtime started" in log.read_text() or self.nodes[-1].poll() is not None)
        assert self.nodes[-1].poll() is None, log.read_text()

    def processes_of(self, node):
        def read_stat(process):
            with contextlib.suppress(OSError):
                return int(process.name), int((process / "stat").read_text().rpartition(")")[2].split()[1])

        parents = dict(filter(None, map(read_stat, Path("/proc").glob("[0-9]*"))))
        family = {self.nodes[node].pid}
        while more := {pid for pid, parent in parents.items() if parent in family} - family:
            family |= more
        return family

    def kill(self, node):
        """All at once, as a power cut would."""
        family = self.processes_of(node)
        for how in (signal.SIGSTOP, signal.SIGKILL):
            for pid in family:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, how)
        self.nodes[node].wait()

    def is_running_a_case(self, node):
        return any((self.scratch / str(node)).glob("cairn-*/jobs/0/package/cann_bench.py"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    write_suite(folder, CASES)
    (folder / "mine").mkdir()
    (folder / "mine/cann_bench.py").write_text(MIXED)
    return folder


@pytest.fixture(scope="module")
def cluster(folder):
    with tempfile.TemporaryDirectory() as scratch:  # A short name, as sockets lie below it.
        running = Cluster(folder, Path(scratch))
        try:
            running.add_node()
            running.add_node()
            yield running
        finally:
            for node, process in reversed([*enumerate(running.nodes)]):
                if process.poll() is None:
                    running.kill(node)


def arguments(folder):
    return "--tasks", folder / "tasks", "--hidden", 3, "--seed", 7


@pytest.fixture(scope="module")
def local(folder):
    return evaluate(folder / "mine", folder / "local", *arguments(folder))


def lasting(report):
    """All but the dates and the wall times."""
    cases = [case | {"timestamp": None} for operator in report["operators"] for case in operator["cases"]]
    return report["summary"], report["exit_code"], report["submission_digest"], cases


def test_verdicts_and_times_are_the_local_runs(cluster, folder, local):
    assert {case["outcome"] for case in local.cases} == {"passed", "wrong_values", "device_fault"}
    done = evaluate(folder / "mine", folder / "spread", *arguments(folder), *cluster.flags, env=ENVIRONMENT)
    assert lasting(done.report) == lasting(local.report)
    assert "Lost" not in done.stderr  # A wrong kernel is never tried again.
    wait_for(lambda: not any(cluster.scratch.glob("*/cairn-*")), seconds=15)


def test_generate_writes_the_same_kernel_for_a_model_file(cluster, folder):
    shutil.copy(ROOT / "examples/model/task.py", folder / "task.py")
    common = ("generate", folder / "task.py", "--lang", "triton", "--size", "small", "--budget", 1, "--no-lessons")
    for name, flags in (("here", ()), ("there", cluster.flags)):
        done = cairn(*common, "--out", folder / name, *flags, env=ENVIRONMENT)
        assert done.returncode == 0, done.stdout + done.stderr
    here, there = (
        {file.name: file.read_text() for file in (folder / name).glob("submission/*.py")} for name in ("here", "there")
    )
    assert here == there != {}


def test_a_server_scores_on_the_cluster(cluster, folder):
    flags = ("--tasks", folder / "tasks", "--hidden", 1, "--rate", 0, *cluster.flags, "--ray-workers", 1)
    with Server(folder / "data", *flags, env=ENVIRONMENT) as server:
        ended = server.ended(server.submit(archive(both=False)))
        assert [ended["standings"][0][key] for key in ("public_passed", "hidden_passed")] == [len(CASES), 1]
        assert server.get(f"submissions/{ended['id']}/operators/Scale/cases/1")["timelines"]


def test_what_the_cluster_lacks_is_named(cluster, folder):
    def refusal(*flags):
        done = cairn("eval", folder / "mine", *arguments(folder), "--out", folder / "out", *flags, env=ENVIRONMENT)
        assert done.returncode == 2
        return done.stderr

    assert "no node of the Ray cluster has 1 CPU and 1 GPU" in refusal(*cluster.flags, "--target", "cuda")
    assert "no node of the Ray cluster has 1 CPU and 1 NPU" in refusal(*cluster.flags, "--target", "npu")
    assert "need --executor ray" in refusal(*cluster.flags[2:])
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "cannot join" in refusal(*cluster.flags[:3], f"127.0.0.1:{closed.getsockname()[1]}")


def test_a_node_killed_midway_changes_nothing(cluster, folder, local):
    command = [CAIRN, "eval", folder / "mine", *arguments(folder), "--out", folder / "wounded", *cluster.flags]
    with subprocess.Popen([*map(str, command)], stderr=subprocess.PIPE, text=True, env=ENVIRONMENT) as run:
        saved = folder / "wounded/.cairn-progress.jsonl"
        wait_for(lambda: saved.exists() and saved.read_text().count("\n") >= 6 and cluster.is_running_a_case(1))
        cluster.kill(1)
        assert "Lost the worker on 127.0.0.3" in run.communicate(timeout=300)[1]
    assert lasting(json.loads((folder / "wounded/report.json").read_text())) == lasting(local.report)


def test_a_node_with_an_npu_measures(cluster, folder, tmp_path):
    """The NPU is a test double. The run's own machine has none, and no toolkit."""
    cluster.add_node("--resources", '{"NPU": 1}', **install_double(tmp_path / "Ascend"))
    tasks = write_task(folder / "npu", [{"how": "uses_its_installed_operator"}, {"how": "replays"}])
    flags = ("--tasks", tasks, "--target", "npu", "--samples", 3, *cluster.flags)
    done = evaluate(write_submission(folder / "npu/mine"), folder / "npu/out", *flags, env=ENVIRONMENT)
    assert (done.report["time_kind"], done.report["chip"]) == ("measured", "910B4")
    assert [case["outcome"] for case in done.cases] == ["passed", "wrong_values"]
    assert len(done.cases[0]["measurement"]["baseline"]["samples_us"]) == 3
