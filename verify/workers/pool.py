"""A pool of workers that can be stopped, under any start method."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Self

import pebble

from verify.workers.limits import Result, confine, die_after

pebble.CONSTS.sleep_unit = 0.02  # how soon it notices a cancelled job, or that it is to stop
pebble.CONSTS.channel_lock_timeout = 5  # a killed worker may never give the lock back


class Pool:
    """Each worker calls `prepare(*arguments)` once. Leaving the `with` kills them all."""

    def __init__(
        self, size: int, prepare: Callable[..., object] | None = None, *arguments: object
    ) -> None:
        self._settings = size, 0, _start, (prepare, arguments)
        self._pool = pebble.ProcessPool(*self._settings)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.stop()  # type: ignore[no-untyped-call]
        self._pool.join()

    def submit(
        self, function: Callable[..., Result], *arguments: object, timeout: float
    ) -> Future[Result]:
        """Cancelling the future kills the job's worker, and so does the timeout.

        The future raises TimeoutError, pebble's ProcessExpired if the worker died, or
        BrokenExecutor if the pool broke. The next job then gets a new pool.
        """
        if not self._pool.active:
            self.__exit__()
            self._pool = pebble.ProcessPool(*self._settings)
        return self._pool.schedule(_call, (function, arguments, timeout), timeout=timeout)


def _start(prepare: Callable[..., object] | None, arguments: tuple[object, ...]) -> None:
    confine()
    if prepare:
        prepare(*arguments)


def _call(function: Callable[..., Result], arguments: tuple[Any, ...], timeout: float) -> Result:
    die_after(timeout + 2)  # in case the parent is no longer there to enforce the timeout
    try:
        return function(*arguments)
    finally:
        die_after(0)
