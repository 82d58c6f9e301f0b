"""A fork server: it imports torch once, starts no thread and no device, and forks a disposable worker for each job.

A job is one message on descriptor 3: the memory that the worker may add, in bytes, with `Job`'s descriptors.
The server writes how the worker ended to the job's channel. If the judge shuts the channel, the worker is killed.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn

CONTROL_FD = 3
MEMORY_CHECK_MILLISECONDS = 20

Message = dict[str, Any]


class Job(NamedTuple):
    channel: int
    request: int
    reply: int
    log: int
    events: int
    inputs: int
    outputs: int


Handler = Callable[[Message, Job], Message]


def resident_bytes(process: int | str) -> int:
    with open(f"/proc/{process}/statm", encoding="ascii") as counts:
        return int(counts.read().split()[1]) * os.sysconf("SC_PAGESIZE")


@dataclass
class Worker:
    pid: int
    channel: int
    memory_limit_bytes: int
    over_memory_limit: bool = False

    def kill(self) -> None:
        """Ends its whole process group."""
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(ProcessLookupError, PermissionError):
                kill(self.pid, signal.SIGKILL)

    def enforce_memory_limit(self) -> None:
        if resident_bytes(self.pid) > self.memory_limit_bytes:
            self.over_memory_limit = True
            self.kill()


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or "can't allocate memory" in str(error)  # The second is PyTorch's.


def describe_exception(error: BaseException) -> Message:
    """The exception, with the frames that are neither the workers' nor the import system's."""
    summary = traceback.TracebackException.from_exception(error)
    ours = (os.path.dirname(__file__), os.path.join(os.path.dirname(os.path.dirname(__file__)), "model", ""))
    summary.stack[:] = [
        frame for frame in summary.stack if not frame.filename.startswith(ours) and "importlib" not in frame.filename
    ]
    return {
        "exception": f"{type(error).__name__}: {error}",
        "traceback": "".join(summary.format()),
        "out_of_memory": is_out_of_memory(error),
    }


def work(job: Job, handler: Handler) -> NoReturn:
    """The whole life of a forked worker."""
    try:
        os.setpgid(0, 0)
        with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w", encoding="ascii") as score:
            score.write("1000")  # If the machine runs out of memory, the kernel takes a worker and not the judge.
        for stream in (1, 2):
            os.dup2(job.log, stream)
        os.environ["CAIRN_EVENTS"] = f"/proc/self/fd/{job.events}"
        request = json.loads(os.pread(job.request, os.fstat(job.request).st_size, 0))
        os.close(job.request)
        try:
            reply = handler(request, job)
        except BaseException as error:  # A call to sys.exit is a failure like any other.
            reply = describe_exception(error)
        os.pwrite(job.reply, json.dumps(reply, allow_nan=False).encode(), 0)
        sys.stdout.flush()
        ctypes.CDLL(None).fflush(None)
    finally:
        os._exit(0)


class Server:
    def __init__(self, handler: Handler) -> None:
        self.handler = handler
        self.control = socket.socket(fileno=CONTROL_FD)
        self.workers: dict[int, Worker] = {}  # By channel.
        self.wake_read, self.wake_write = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self.poller = select.poll()

    def serve(self) -> None:
        """Returns when the judge closes the control socket."""
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.set_wakeup_fd(self.wake_write, warn_on_full_buffer=False)
        for source in (CONTROL_FD, self.wake_read):
            self.poller.register(source, select.POLLIN)
        self.control.send(b"ready")
        while True:
            for source, _ in self.poller.poll(MEMORY_CHECK_MILLISECONDS if self.workers else None):
                if source == self.wake_read:
                    os.read(self.wake_read, 4096)
                elif source != CONTROL_FD:
                    self.workers[source].kill()
                elif not self.accept():
                    return
            self.watch_workers()

    def accept(self) -> bool:
        limit, descriptors, _, _ = socket.recv_fds(self.control, 64, len(Job._fields))
        if not limit:
            return False
        job = Job(*descriptors)
        pid = os.fork()
        if pid == 0:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for descriptor in (self.control.detach(), self.wake_read, self.wake_write, job.channel, *self.workers):
                os.close(descriptor)
            work(job, self.handler)
        for descriptor in job[1:]:
            os.close(descriptor)
        self.workers[job.channel] = Worker(pid, job.channel, resident_bytes("self") + int(limit))
        self.poller.register(job.channel, select.POLLIN)
        return True

    def watch_workers(self) -> None:
        for worker in list(self.workers.values()):
            # Left unreaped until its group is killed, so that its number cannot pass to another process.
            if os.waitid(os.P_PID, worker.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is None:
                worker.enforce_memory_limit()
                continue
            worker.kill()
            ending = {"wait_status": os.waitpid(worker.pid, 0)[1], "over_memory_limit": worker.over_memory_limit}
            with contextlib.suppress(OSError):
                os.write(worker.channel, json.dumps(ending).encode())
            self.poller.unregister(worker.channel)
            os.close(worker.channel)
            del self.workers[worker.channel]


def main() -> None:
    gc.disable()  # Collecting while torch loads finds little and takes a fifth of the time.
    role = importlib.import_module(f"cairn.worker.{sys.argv[1]}")
    gc.freeze()  # A worker that scanned these objects would copy every page they are on.
    gc.enable()
    Server(role.handle).serve()
    os._exit(0)


if __name__ == "__main__":
    main()
