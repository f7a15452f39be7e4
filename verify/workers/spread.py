"""Share a list of items among the workers of a pool."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any

from pebble import ProcessExpired

from verify.workers.limits import Item, Lost, Result, attempt
from verify.workers.pool import Pool

AHEAD = 4  # jobs queued for each worker, so that none waits for the parent
RETRIES = 2  # of a job that was merely in the pool when it broke

# A worker gets all items once, as it starts: they share much, and a fork copies them for free.
_work: tuple[Callable[[Any], Any], Sequence[Any]]


def run_spread(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    size: int,
    seconds: float,
    advance: Callable[[], object],
) -> list[Result | Lost]:
    results: dict[int, Result | Lost] = {}
    waiting = deque(range(len(items)))
    running: dict[Future[Any], int] = {}
    breaks: Counter[int] = Counter()
    with Pool(size, _receive, function, items) as pool:
        while waiting or running:
            while waiting and len(running) < AHEAD * size:
                index = waiting.popleft()
                running[pool.submit(_run, index, timeout=seconds)] = index
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                index = running.pop(future)
                if isinstance(future.exception(), BrokenExecutor) and breaks[index] < RETRIES:
                    breaks[index] += 1
                    waiting.appendleft(index)
                else:
                    results[index] = _outcome(future, seconds)
                    advance()
    return [results[index] for index in range(len(items))]


def _outcome(future: Future[Result], seconds: float) -> Result | Lost:
    if isinstance(future.exception(), TimeoutError):
        return Lost.late(seconds)
    if isinstance(future.exception(), ProcessExpired | BrokenExecutor):
        return Lost.killed()
    return attempt(Future.result, future)


def _receive(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _work
    _work = function, items


def _run(index: int) -> Any:
    function, items = _work
    return attempt(function, items[index])
