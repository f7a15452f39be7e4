"""Work for requests, in processes that can be stopped."""

from __future__ import annotations

import asyncio
import multiprocessing
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import BrokenExecutor
from typing import Any, TypeVar

from pebble import ProcessExpired
from starlette.exceptions import HTTPException

from verify.workers.limits import Lost
from verify.workers.pool import Pool

Result = TypeVar("Result")

MOST_WAITING = 200
GRACE_SECONDS = 1.0  # for a job that nobody waits for: a killed worker forgets what it has proved


def start_workers_afresh(*modules: str) -> None:
    """A worker forked from the server would inherit its connections, and keep them from closing.

    So they are forked from a process that has only imported `modules`. Windows never forks.
    """
    if "forkserver" in multiprocessing.get_all_start_methods():
        multiprocessing.set_start_method("forkserver", force=True)
        multiprocessing.set_forkserver_preload(list(modules))


class Jobs:
    """Requests queue here, so one that is abandoned costs nothing.

    Each worker is a pool of one. The last to be used is taken first, since it remembers the
    verdicts of the lines that have not changed.
    """

    def __init__(self, workers: Iterable[Pool], seconds: float) -> None:
        self._free: asyncio.LifoQueue[Pool] = asyncio.LifoQueue()
        for worker in workers:
            self._free.put_nowait(worker)
        self._seconds = seconds
        self._waiting = 0

    async def run(
        self, abandoned: Awaitable[object], function: Callable[..., Result], *arguments: object
    ) -> Result:
        gone = asyncio.ensure_future(abandoned)
        self._waiting += 1
        try:
            if self._waiting > MOST_WAITING:
                raise HTTPException(503, "The server is busy. Try again in a moment.")
            worker = await self._free.get()
            try:
                if gone.done():
                    raise HTTPException(408, "Nobody waits for this answer.")
                job = worker.submit(function, *arguments, timeout=self._seconds)
                return await self._finish(asyncio.wrap_future(job), gone)
            finally:
                self._free.put_nowait(worker)
        finally:
            self._waiting -= 1
            gone.cancel()

    async def _finish(self, job: asyncio.Future[Result], gone: asyncio.Future[object]) -> Result:
        try:
            either: list[asyncio.Future[Any]] = [job, gone]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            return await asyncio.wait_for(job, GRACE_SECONDS)
        except TimeoutError:
            reason = Lost.late(self._seconds).reason
        except (ProcessExpired, BrokenExecutor, MemoryError):
            reason = Lost.killed().reason
        finally:
            job.cancel()
        raise HTTPException(422, f"Nothing was checked: {reason}. Try fewer or simpler lines.")
