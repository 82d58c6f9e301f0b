"""A fork server: it imports torch once, starts no thread and no device, and forks a disposable worker for each job.

Jobs arrive on descriptor 3. Taking them, and confining and watching each worker, is the work of sandbox/jobs.h.
"""

import ctypes
import gc
import importlib
import json
import os
import sys
import tempfile
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

CONTROL_FD = 3
MOST_DESCRIPTORS = 16

Message = dict[str, Any]


class Job(NamedTuple):
    request: int
    reply: int
    log: int
    events: int
    inputs: int
    outputs: int


Handler = Callable[[Message, Job], Message]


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
        for stream in (1, 2):
            os.dup2(job.log, stream)
        message = json.loads(os.pread(job.request, os.fstat(job.request).st_size, 0))
        os.close(job.request)
        os.environ.update(message["environment"], CAIRN_EVENTS=f"/proc/self/fd/{job.events}")
        tempfile.tempdir = None
        try:
            reply = handler(message["request"], job)
        except BaseException as error:  # A call to sys.exit is a failure like any other.
            reply = describe_exception(error)
        os.pwrite(job.reply, json.dumps(reply, allow_nan=False, ensure_ascii=False).encode(errors="replace"), 0)
        sys.stdout.flush()
        ctypes.CDLL(None).fflush(None)
    finally:
        os._exit(0)


def await_job(library: str) -> Job:
    """Returns in each new worker, already confined, and never in the server."""
    serve_jobs = ctypes.PyDLL(library).cairn_serve_jobs
    descriptors = (ctypes.c_int * MOST_DESCRIPTORS)()
    os.write(CONTROL_FD, b"ready")
    ctypes.pythonapi.PyOS_BeforeFork()
    count = serve_jobs(CONTROL_FD, descriptors)
    ctypes.pythonapi.PyOS_AfterFork_Child()
    return Job(*descriptors[:count])


def main() -> None:
    name, library = sys.argv[1:]
    gc.disable()  # Collecting while torch loads finds little and takes a fifth of the time.
    role = importlib.import_module(name if "." in name else f"cairn.worker.{name}")
    gc.freeze()  # A worker that scanned these objects would copy every page they are on.
    gc.enable()
    work(await_job(library), role.handle)


if __name__ == "__main__":
    main()
