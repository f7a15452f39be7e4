"""Work for requests, in processes that can be stopped."""

from __future__ import annotations

import asyncio
import multiprocessing
import time
from collections.abc import Awaitable, Iterable
from typing import Any

from starlette.exceptions import HTTPException

from verify.workers.limits import Lost
from verify.workers.worker import Done, Job, Worker

MOST_WAITING = 200
GRACE_SECONDS = 1.0  # for a job that nobody waits for: a killed worker forgets what it has proved


class Stopped(HTTPException):
    """The job did not come to its end. `so_far` is what it had yielded."""

    def __init__(self, lost: Lost, so_far: list[Any]) -> None:
        super().__init__(422, f"Nothing was checked: {lost.reason}. Try fewer or simpler lines.")
        self.lost, self.so_far = lost, so_far


def start_workers_afresh(*modules: str) -> None:
    """A worker forked from the server would inherit its connections, and keep them from closing.

    So they are forked from a process that has only imported `modules`. Windows never forks.
    """
    if "forkserver" in multiprocessing.get_all_start_methods():
        multiprocessing.set_start_method("forkserver", force=True)
        multiprocessing.set_forkserver_preload(list(modules))


class Jobs:
    """Requests queue here, so one that is abandoned costs nothing.

    The last worker to be used is taken first, since it remembers the verdicts of the lines that
    have not changed.
    """

    def __init__(self, workers: Iterable[Worker]) -> None:
        self._free: asyncio.LifoQueue[Worker] = asyncio.LifoQueue()
        for worker in workers:
            self._free.put_nowait(worker)
        self._waiting = 0

    async def run(self, job: Job, seconds: float, abandoned: Awaitable[object]) -> Any:
        """The last thing that the job yields. Raises Stopped if it is late or its worker dies."""
        gone = asyncio.ensure_future(abandoned)
        self._waiting += 1
        try:
            if self._waiting > MOST_WAITING:
                raise HTTPException(503, "The server is busy. Try again in a moment.")
            return await self._run(await self._free.get(), job, seconds, gone)
        finally:
            self._waiting -= 1
            gone.cancel()

    async def _run(
        self, worker: Worker, job: Job, seconds: float, gone: asyncio.Future[Any]
    ) -> Any:
        unwanted = HTTPException(408, "Nobody waits for this answer.")
        try:
            if gone.done():
                raise unwanted
            worker.start()  # not in the thread, or there might be nothing to kill yet
        except Exception:
            self._free.put_nowait(worker)
            raise
        work = asyncio.get_running_loop().run_in_executor(None, _to_its_end, worker, job, seconds)
        work.add_done_callback(lambda _: self._free.put_nowait(worker))
        try:
            await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([work], timeout=GRACE_SECONDS)
        finally:
            if not work.done():
                worker.kill()
        if not work.done():
            raise unwanted
        *values, ending = work.result()
        if isinstance(ending, Lost):
            raise Stopped(ending, values)
        return values[-1]


def _to_its_end(worker: Worker, job: Job, seconds: float) -> list[object]:
    worker.begin(job, seconds)
    deadline = time.monotonic() + seconds
    messages = [worker.receive(deadline)]
    while not isinstance(messages[-1], Done | Lost):
        messages.append(worker.receive(deadline))
    return messages
