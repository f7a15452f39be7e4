"""Workers for a server, whose jobs come at any time and may cease to be wanted."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from math import inf
from typing import Any

from verify.workers.limits import Lost
from verify.workers.worker import Job, Worker


class Stopped(Exception):
    """The job did not come to its end. `so_far` is what it had yielded."""

    def __init__(self, lost: Lost, so_far: list[Any]) -> None:
        super().__init__(lost.reason)
        self.lost, self.so_far = lost, so_far


class Pool:
    """Jobs queue here, so one that is cancelled before its turn costs nothing.

    The last worker to be used is taken first, since it remembers the most.
    """

    def __init__(self, workers: Iterable[Worker], grace: float = 1.0, spare: float = inf) -> None:
        """A cancelled job has `grace` seconds to end, as a killed worker forgets all it knew.

        No more than `spare` are kept running with nothing to do.
        """
        self._grace, self._spare = grace, spare
        self._idle: dict[Worker, None] = {}  # the free that have a process, the oldest first
        self._free: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in workers:
            self._free.put_nowait(worker)
        self._threads = ThreadPoolExecutor(self._free.qsize())

    async def run(self, job: Job, seconds: float, patience: float = 1) -> Any:
        """The last thing that the job yields. Raises Stopped if it is late or its worker dies.

        The wall clock may run `patience` times as long as the processor's.
        """
        worker = await self._free.get()
        self._idle.pop(worker, None)
        try:
            worker.begin(job, seconds)  # not in the thread, which would start a killed one anew
        except Exception:
            self._free.put_nowait(worker)
            raise
        loop, deadline = asyncio.get_running_loop(), time.monotonic() + seconds * patience
        work = loop.run_in_executor(self._threads, worker.collect, deadline)
        work.add_done_callback(lambda _: self._release(worker))
        try:
            *values, ending = await asyncio.shield(work)
        except asyncio.CancelledError:
            loop.call_later(self._grace, lambda: None if work.done() else worker.kill())
            raise
        if isinstance(ending, Lost):
            raise Stopped(ending, values)
        return values[-1]

    def _release(self, worker: Worker) -> None:
        if worker.is_running:
            if len(self._idle) >= self._spare:
                del self._idle[oldest := next(iter(self._idle))]
                oldest.stop()
            self._idle[worker] = None
        self._free.put_nowait(worker)
