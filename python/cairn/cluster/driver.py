"""A run's link to a Ray cluster. The standard input is a socket, with a JSON object on each line.

The run sends {"id", "join"} once; then {"id", "stage", "request"} for all workers, and {"id", "request"} for one.
Each is answered by {"id", "value"} or {"id", "error", "code"}. {"step"} tells what the workers are doing.
"""

import asyncio
import concurrent.futures
import functools
import json
import logging
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from cairn.cluster import MOST_LINE_BYTES
from cairn.cluster.sizing import choose_shape

if TYPE_CHECKING:
    from cairn.cluster.pool import Pool

BAD_INPUT, NOT_SUPPORTED = 2, 3
JOINING_SECONDS = 30
MOST_LANES = 1024


class RefusalError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code


def connect(address: str) -> None:
    """Ray itself tries a silent address for many minutes."""
    if find_spec("ray") is None:
        raise RefusalError(NOT_SUPPORTED, f"--executor ray needs Ray. Install it: {sys.executable} -m pip install ray")
    import ray

    joined: concurrent.futures.Future[None] = concurrent.futures.Future()

    def join() -> None:
        try:
            if address != "auto":
                host, _, port = address.removeprefix("ray://").rpartition(":")
                if not host or not port.isdecimal():
                    raise ValueError("give HOST:PORT, or auto")
                socket.create_connection((host.strip("[]"), int(port)), timeout=JOINING_SECONDS).close()
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
            joined.set_result(None)
        except Exception as error:
            joined.set_exception(error)

    threading.Thread(target=join, daemon=True).start()
    try:
        joined.result(JOINING_SECONDS)
    except Exception as error:
        cause = str(error).strip().partition("\n")[0] or f"no answer in {JOINING_SECONDS} s"
        raise RefusalError(BAD_INPUT, f"--ray-address {address}: cannot join a Ray cluster: {cause}") from error


def open_pool(wish: dict[str, Any], announce: Callable[[str], None]) -> tuple["Pool", int]:
    """With the number of cases that it takes at once."""
    connect(wish["address"])
    from cairn.cluster.pool import Pool, live_nodes

    nodes = live_nodes()
    shape = choose_shape(wish["target"], wish["worker_cpus"], nodes)
    # A number that the user chose may count on nodes that an autoscaler has yet to start.
    count = wish["most_workers"] or shape.count_on(nodes)
    if count == 0:
        raise RefusalError(BAD_INPUT, f"no node of the Ray cluster has {shape}, which --target {wish['target']} needs")
    return Pool(shape, count, announce), min(count * shape.lanes, MOST_LANES)


async def serve(run: socket.socket) -> None:
    reader, writer = await asyncio.open_unix_connection(sock=run, limit=MOST_LINE_BYTES)

    def send(message: dict[str, Any]) -> None:
        writer.write(json.dumps(message).encode() + b"\n")

    def answer(number: int, reply: "asyncio.Future[dict[str, Any]]") -> None:
        send({**reply.result(), "id": number})

    first = json.loads(await reader.readline())
    try:
        pool, lanes = open_pool(first["join"], lambda text: send({"step": text}))
    except RefusalError as refusal:
        send({"id": first["id"], "error": str(refusal), "code": refusal.code})
        return await writer.drain()
    send({"id": first["id"], "value": lanes})
    try:
        while (line := await reader.readline()).endswith(b"\n"):
            message = json.loads(line)
            request = message["request"]
            reply = pool.set_up(message["stage"], request) if "stage" in message else pool.work(request)
            reply.add_done_callback(functools.partial(answer, message["id"]))
    except ConnectionError:
        pass  # The run was killed.
    await pool.close()


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The run gets it too, and hangs up.
    asyncio.new_event_loop().run_until_complete(serve(socket.socket(fileno=os.dup(0))))
    os._exit(0)  # Ray ends the workers of a driver that is gone. Its own leave-taking can hang on a lost cluster.


if __name__ == "__main__":
    main()
