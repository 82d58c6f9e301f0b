"""A worker of the cluster. It only passes messages to and from a `cairn node` on its own machine."""

import asyncio
import itertools
import json
import os
import socket
import subprocess
import sys
from typing import Any

import ray

from cairn.cluster import MOST_LINE_BYTES

Message = dict[str, Any]

TIDYING_SECONDS = 5


class Actor:
    async def start(self, cpus: int) -> str:
        """Gives the machine's address."""
        here = ray.get_runtime_context().get_node_id()
        node = next(node for node in ray.nodes() if node["NodeID"] == here)
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "cairn", "node", "--memory-share", str(cpus / node["Resources"]["CPU"])],
                stdin=theirs.fileno(),
                env={**os.environ, "CAIRN_THREADS": str(cpus)},
                cwd="/usr",
            )
        self._reader, self._writer = await asyncio.open_unix_connection(sock=ours, limit=MOST_LINE_BYTES)
        self._ids = itertools.count()
        self._replies: dict[int, asyncio.Future[Message]] = {}
        self._steps: list[str] = []
        self._listener = asyncio.create_task(self._listen())
        return str(node["NodeManagerAddress"])

    async def ask(self, request: Message) -> Message:
        number = next(self._ids)
        reply: asyncio.Future[Message] = asyncio.get_running_loop().create_future()
        self._replies[number] = reply
        self._writer.write(json.dumps({"id": number, "request": request}).encode() + b"\n")
        either: list[asyncio.Future[Any]] = [reply, self._listener]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            await self.watch()
        return reply.result()

    async def take_steps(self) -> list[str]:
        steps, self._steps = self._steps, []
        return steps

    async def watch(self) -> None:
        """Raises when the node's process has ended, and never returns."""
        await asyncio.wait([self._listener])
        raise ConnectionError(f"`cairn node` ended with status {await asyncio.to_thread(self._process.wait)}")

    async def close(self) -> None:
        self._writer.write_eof()
        await asyncio.wait([self._listener], timeout=TIDYING_SECONDS)

    async def _listen(self) -> None:
        while (line := await self._reader.readline()).endswith(b"\n"):
            message = json.loads(line)
            if "step" in message:
                self._steps.append(message["step"])
            else:
                self._replies.pop(message.pop("id")).set_result(message)
