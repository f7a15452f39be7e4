"""Share a list of items among the workers of a pool.

Neighbours travel together, since a job has a cost of its own and neighbouring steps share a line.
When such a group fails we cannot tell which item did it, so each is tried again by itself.
"""

from __future__ import annotations

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from typing import Any

from verify.workers.limits import PATIENCE, Item, Lost, Result, attempt, die_after
from verify.workers.pool import Pool

AHEAD = 3  # groups queued for each worker, so that none waits for the parent
LARGEST_GROUP = 32
HAND_BACK_SECONDS = 0.25  # a group that has taken this long returns the rest of its items
GROUP_SECONDS = 3.0  # the limit for a group; only an item by itself gets the full time
RETRIES = 2  # of an item that was merely in the pool when it broke

# A worker gets all items once, as it starts: they share much, and a fork copies them for free.
_work: tuple[Callable[[Any], Any], Sequence[Any]]


def run_spread(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    size: int,
    seconds: float,
    advance: Callable[[], object],
) -> list[Result | Lost]:
    indexes = range(len(items))
    length = max(1, min(LARGEST_GROUP, len(items) // (8 * size)))
    waiting = deque(indexes[start : start + length] for start in indexes[::length])
    running: dict[Future[Any], range] = {}
    results: dict[int, Result | Lost] = {}
    breaks: Counter[range] = Counter()
    with Pool(size, _receive, function, items) as pool:
        while waiting or running:
            while waiting and len(running) < AHEAD * size:
                group = waiting.popleft()
                limit = seconds if len(group) == 1 else min(seconds, GROUP_SECONDS)
                running[pool.submit(_run, group, limit, timeout=limit * PATIENCE)] = group
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                group, error = running.pop(future), future.exception()
                if error is None:
                    done = future.result()
                elif len(group) > 1:
                    waiting.extendleft(range(index, index + 1) for index in reversed(group))
                    continue
                elif isinstance(error, BrokenExecutor) and breaks[group] < RETRIES:
                    breaks[group] += 1
                    done = []
                else:
                    code = getattr(error, "exitcode", 0)
                    late = isinstance(error, TimeoutError)
                    done = [Lost.late(seconds) if late else Lost.died(code, seconds)]
                for index, result in zip(group, done, strict=False):
                    results[index] = result
                    advance()
                if rest := group[len(done) :]:
                    waiting.appendleft(rest)
    return [results[index] for index in indexes]


def _receive(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _work
    _work = function, items


def _run(group: range, seconds: float) -> list[Any]:
    die_after(seconds)
    function, items = _work
    results, deadline = [], time.monotonic() + HAND_BACK_SECONDS
    for index in group:
        results.append(attempt(function, items[index]))
        if time.monotonic() > deadline:
            break
    return results
