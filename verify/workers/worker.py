"""A process that does one job after another, under any start method, and can be killed.

It shares no pipe and no lock with any other. So its death is seen at once, whenever it comes, and
costs nothing that it has already sent. The pools of `concurrent.futures` and pebble lack that.
"""

from __future__ import annotations

import multiprocessing
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, Self

from verify.workers.limits import GROWTH_MB, Lost, attempt, confine, die_after, megabytes_held

Job = Callable[[], Iterable[object]]  # it must pickle, and so must all that it yields

# A fork starts at once, with all that was imported. The libraries of macOS may crash in one.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"


def server_start_method(*modules: str) -> str:
    """A fork of a server would inherit its connections, and the locks of its threads.

    So its workers are forked from a process that has only imported `modules`.
    """
    if START_METHOD != "fork":
        return START_METHOD
    multiprocessing.set_forkserver_preload(list(modules))
    return "forkserver"


@dataclass(frozen=True)
class Done:
    """Follows the last value of a job."""

    megabytes: int  # that the process now holds


def _nothing() -> None:
    pass


class Worker:
    """A process starts when one is needed, and calls `prepare` first. Leaving `with` kills it.

    Caches only grow, so a process ends once it holds `growth` MB more than after its first job.
    """

    pipe: Connection

    def __init__(
        self, prepare: Callable[[], object] = _nothing, method: str = "", growth: int = GROWTH_MB
    ) -> None:
        self._prepare, self._method = prepare, method or START_METHOD
        self._growth, self._most_held = growth, 0
        self._process: BaseProcess | None = None
        self._seconds = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def is_running(self) -> bool:
        return bool(self._process and self._process.is_alive())

    def start(self) -> None:
        if self.is_running:
            return
        self.stop()
        self._most_held = 0
        # A fork copies `prepare` for free. Otherwise it takes our pipe, where a death is seen.
        forks = self._method == "fork"
        self.pipe, theirs = multiprocessing.Pipe()
        arguments = theirs, self.pipe, self._prepare if forks else None
        context: Any = multiprocessing.get_context(self._method)
        process = context.Process(target=_serve, args=arguments, daemon=True)
        with theirs, _ctrl_c_held_back(forks):
            process.start()
            self._process = process
        if not forks:
            self._send(self._prepare)

    def begin(self, job: Job, seconds: float) -> None:
        """The job has so many `seconds` on the processor for each value."""
        self.start()
        self._seconds = seconds
        self._send((job, seconds))

    def receive(self, deadline: float) -> object:
        """The job's next value, or its end: `Done` or `Lost`. `deadline` is by `time.monotonic`."""
        try:
            if self.pipe.poll(max(0, deadline - time.monotonic())):
                return self._noted(self.pipe.recv())
        except (EOFError, OSError):
            return Lost.died(self.stop(), self._seconds)
        self.stop()
        return Lost.late(self._seconds)

    def _noted(self, message: object) -> object:
        if isinstance(message, Done):
            self._most_held = self._most_held or message.megabytes + self._growth
            if message.megabytes > self._most_held:
                self.stop()
        return message

    def collect(self, deadline: float) -> list[object]:
        """All that the job yields, and then its end."""
        messages = [self.receive(deadline)]
        while not isinstance(messages[-1], Done | Lost):
            messages.append(self.receive(deadline))
        return messages

    def kill(self) -> None:
        """Another thread may call this, to cut a `receive` short."""
        if process := self._process:
            process.kill()

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # `receive` will say that it died
            self.pipe.send(message)

    def stop(self) -> int:
        """Returns the exit code. The next job starts a new process."""
        process, self._process = self._process, None
        if process is None:
            return 0
        process.kill()
        process.join()
        self.pipe.close()
        return process.exitcode or 0


@contextmanager
def _ctrl_c_held_back(forks: bool) -> Iterator[None]:
    """A new process inherits this, so it prints no traceback before it can ignore the key."""
    if sys.platform == "win32":
        yield
        return
    if not forks:
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()  # which lets the key through as it starts
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, parents_end: Connection, prepare: Callable[[], object] | None) -> None:
    parents_end.close()  # or we would not see the parent go
    confine()
    with suppress(EOFError, ConnectionError):
        (prepare or pipe.recv())()
        while True:
            job, seconds = pipe.recv()
            ending = attempt(partial(_send_values, pipe, seconds), job)
            die_after(0)
            pipe.send(ending)


def _send_values(pipe: Connection, seconds: float, job: Job) -> Done:
    die_after(seconds)
    for value in job():
        pipe.send(value)
        die_after(seconds)
    return Done(megabytes_held())
