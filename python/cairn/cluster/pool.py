"""Keeps a run's workers alive and set up, and deals its cases among them."""

import asyncio
import collections
import contextlib
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import ray

from cairn.cluster.actor import Actor, Message
from cairn.cluster.sizing import Resources, Shape

CAIRN_FAILED = 4
MOST_LOSSES = 5  # Of the workers that had one case, and in a row of one worker's replacements.
STARTING_SECONDS = 10
PATIENCE_SECONDS = 300
TICK_SECONDS = 0.25


def new_future() -> "asyncio.Future[Any]":
    return asyncio.get_running_loop().create_future()


@dataclass(eq=False)
class Step:
    """A request that every worker must have answered alike before it gets a case."""

    request: Any  # In Ray's object store, so that it travels to each node once.
    reply: "asyncio.Future[Message]" = field(default_factory=new_future)
    announced: set[str] = field(default_factory=set)


@dataclass
class Case:
    request: Message
    reply: "asyncio.Future[Message]" = field(default_factory=new_future)
    losses: int = 0


@dataclass(eq=False)
class Worker:
    actor: Any
    asked_at: float = field(default_factory=time.monotonic)
    address: str | None = None  # Once it has started.
    answers: dict[Step, Message] = field(default_factory=dict)
    cases: dict["asyncio.Future[Message]", Case] = field(default_factory=dict)
    was_ready: bool = False


def live_nodes() -> list[Resources]:
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]


def is_sound(answer: Message) -> bool:
    return "error" not in answer and not answer.get("is_in_doubt")


def agrees(answer: Message, step: Step) -> bool:
    return (
        step.reply.done() and "error" not in answer and answer.get("agreement") == step.reply.result().get("agreement")
    )


class Pool:
    def __init__(self, shape: Shape, count: int, announce: Callable[[str], None]) -> None:
        self._shape = shape
        self._announce = announce
        self._steps: list[Step] = []
        self._waiting: collections.deque[Case] = collections.deque()
        self._workers: list[Worker] = []
        self._last_loss = ""
        self._change = new_future()
        self._places = [asyncio.create_task(self._keep_place()) for _ in range(count)]
        self._watchman = asyncio.create_task(self._watch())

    def set_up(self, stage: int, request: Message) -> "asyncio.Future[Message]":
        self._steps[stage:] = [Step(ray.put(request))]
        self._notify()
        return self._steps[-1].reply

    def work(self, request: Message) -> "asyncio.Future[Message]":
        """Whatever a worker answers stands. Only a lost worker's case is dealt again."""
        self._waiting.append(Case(request))
        self._notify()
        return self._waiting[-1].reply

    async def close(self) -> None:
        closing = [worker.actor.close.remote() for worker in self._workers if worker.address]
        for task in [self._watchman, *self._places]:
            task.cancel()
        await asyncio.gather(*closing, return_exceptions=True)

    def _notify(self) -> None:
        self._change.set_result(None)
        self._change = new_future()

    async def _keep_place(self) -> None:
        device = self._shape.device
        needs: dict[str, Any] = {"num_gpus": 1} if device == "GPU" else {"resources": {device: 1}} if device else {}
        failed_starts = 0
        while failed_starts < MOST_LOSSES:
            worker = Worker(ray.remote(Actor).options(num_cpus=self._shape.cpus, **needs).remote())
            self._workers.append(worker)
            try:
                await self._tend(worker)
            except ray.exceptions.RayError as error:
                self._last_loss = str(error).strip().splitlines()[-1]
                print(f"Lost the worker on {worker.address or 'a node'}. Its cases run again.", file=sys.stderr)
            self._replace(worker)
            failed_starts = 0 if worker.was_ready else failed_starts + 1
            await asyncio.sleep(failed_starts)

    def _replace(self, worker: Worker) -> None:
        self._workers.remove(worker)
        ray.kill(worker.actor)
        for answer, case in worker.cases.items():
            answer.cancel()
            case.losses += 1
            if case.losses < MOST_LOSSES:
                self._waiting.appendleft(case)
            else:
                case.reply.set_result({"value": None})
        self._notify()

    async def _tend(self, worker: Worker) -> None:
        """Ends only by the loss of the worker."""
        worker.address = await worker.actor.start.remote(self._shape.cpus)
        lost = asyncio.ensure_future(worker.actor.watch.remote())
        lost.add_done_callback(lambda done: done.cancelled() or done.exception())
        while not lost.done():
            step = self._first_unmet(worker)
            if step and step not in worker.answers:
                await self._take_step(worker, step)
                continue
            worker.was_ready |= step is None and len(self._steps) > 1
            while step is None and self._waiting and self._has_room(worker, self._waiting[0]):
                case = self._waiting.popleft()
                worker.cases[asyncio.ensure_future(worker.actor.ask.remote(case.request))] = case
            await asyncio.wait([lost, self._change, *worker.cases], return_when=asyncio.FIRST_COMPLETED)
            for answer in [answer for answer in worker.cases if answer.done()]:
                worker.cases[answer].reply.set_result(answer.result())
                del worker.cases[answer]
        lost.result()

    def _has_room(self, worker: Worker, case: Case) -> bool:
        """A case that may be what ends its workers runs alone, so that it takes no other with it."""
        is_suspect = any(one.losses >= 2 for one in [case, *worker.cases.values()])
        return len(worker.cases) < (1 if is_suspect else self._shape.lanes)

    def _first_unmet(self, worker: Worker) -> Step | None:
        for step in self._steps:
            if step not in worker.answers or not agrees(worker.answers[step], step):
                return step
        return None

    async def _take_step(self, worker: Worker, step: Step) -> None:
        asking = asyncio.ensure_future(worker.actor.ask.remote(step.request))
        while not asking.done():
            await asyncio.wait([asking], timeout=TICK_SECONDS)
            with contextlib.suppress(ray.exceptions.RayError):  # `asking` tells of it too.
                for text in await worker.actor.take_steps.remote():
                    if text not in step.announced and not step.reply.done():
                        step.announced.add(text)
                        self._announce(text)
        worker.answers = {kept: answer for kept, answer in worker.answers.items() if kept in self._steps}
        worker.answers[step] = asking.result()
        if step.reply.done():
            self._tell_if_left_out(worker, step)
        self._settle()

    def _tell_if_left_out(self, worker: Worker, step: Step) -> None:
        answer, settled = worker.answers.get(step), step.reply.result()
        if answer and is_sound(settled) and not agrees(answer, step):
            cause = answer.get("error") or f"it has {answer['agreement']}, and another has {settled['agreement']}"
            print(f"The worker on {worker.address} is left out: {cause}", file=sys.stderr)

    def _settle(self) -> None:
        """A failure may be one machine's own, so it stands only when no other worker can still do better."""
        if not self._steps or (step := self._steps[-1]).reply.done():
            return
        answers = [worker.answers[step] for worker in self._workers if step in worker.answers]
        is_expected = any(
            not self._is_left_out(worker) and step not in worker.answers
            if worker.address
            else time.monotonic() < worker.asked_at + STARTING_SECONDS
            for worker in self._workers
        )
        if any(map(is_sound, answers)) or (answers and not is_expected):
            step.reply.set_result(min(answers, key=lambda answer: (not is_sound(answer), "error" in answer)))
            for worker in self._workers:
                self._tell_if_left_out(worker, step)
            self._notify()

    def _is_left_out(self, worker: Worker) -> bool:
        step = self._first_unmet(worker)
        return step is not None and step in worker.answers and step.reply.done()

    async def _watch(self) -> None:
        """A busy cluster is waited for without end. One that has no node left for this run is not."""
        served_at = hoped_at = time.monotonic()
        has_told = False
        while True:
            await asyncio.sleep(TICK_SECONDS)
            self._settle()
            now = time.monotonic()
            started = [worker for worker in self._workers if worker.address]
            replies = [step.reply for step in self._steps] + [case.reply for case in self._waiting]
            unanswered = [reply for reply in replies if not reply.done()]
            if not unanswered or not all(map(self._is_left_out, started)):
                served_at, hoped_at, has_told = now, now, False
                continue
            if len(started) < min(len(self._workers), self._shape.count_on(live_nodes())):
                hoped_at = now
            if now > served_at + STARTING_SECONDS and not has_told:
                has_told = True
                self._announce(f"Waiting for a node with {self._shape} free")
            if now > hoped_at + PATIENCE_SECONDS or all(place.done() for place in self._places):
                cause = f"the cluster has no worker left for this run. {self._last_loss}".strip()
                self._waiting.clear()
                for reply in unanswered:
                    reply.set_result({"error": cause, "code": CAIRN_FAILED})
