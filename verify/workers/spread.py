"""Share a list of items among several workers.

Each worker goes through one stretch of the list, since neighbouring steps share much of their work,
and then takes from the far end of the longest that is left. Results come back one by one, so the
item that a worker was lost on is known.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import wait
from typing import Any

from verify.workers.limits import PATIENCE, Item, Lost, Result
from verify.workers.worker import Done, Worker

LARGEST_GROUP = 32
HAND_BACK_SECONDS = 0.25  # a group that has taken this long leaves the rest of its items to others

# A worker gets all items once, as it starts: they share much, and a fork copies them for free.
_work: tuple[Callable[[Any], Any], Sequence[Any]]


@dataclass
class _Share:
    owed: range  # the indexes whose results have not come yet
    deadline: float  # for the first of them


def run_spread(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    size: int,
    seconds: float,
    advance: Callable[[], object],
) -> list[Result | Lost]:
    results: dict[int, Any] = {}
    with ExitStack() as stack:
        prepare = partial(_keep, function, items)
        workers = [stack.enter_context(Worker(prepare)) for _ in range(size)]
        for index, result in _as_they_come(_stretches(len(items), workers), seconds):
            results[index] = result
            advance()
    return [results[index] for index in range(len(items))]


def _stretches(count: int, workers: Sequence[Worker]) -> dict[Worker, deque[range]]:
    length = max(1, min(LARGEST_GROUP, count // (8 * len(workers))))
    stretches: dict[Worker, deque[range]] = {worker: deque() for worker in workers}
    for start in range(0, count, length):
        owner = workers[start * len(workers) // count]
        stretches[owner].append(range(count)[start : start + length])
    return stretches


def _as_they_come(
    waiting: dict[Worker, deque[range]], seconds: float
) -> Iterator[tuple[int, object]]:
    idle = list(waiting)
    busy: dict[Worker, _Share] = {}
    while any(waiting.values()) or busy:
        while any(waiting.values()) and idle:
            own = waiting[worker := idle.pop()]
            group = own.popleft() if own else max(waiting.values(), key=len).pop()
            worker.begin(partial(_results, group), seconds)
            busy[worker] = _Share(group, time.monotonic() + seconds * PATIENCE)
        for worker in _due(busy):
            share = busy[worker]
            message = worker.receive(share.deadline)
            if share.owed and not isinstance(message, Done):
                yield share.owed[0], message
                share = busy[worker] = _Share(share.owed[1:], time.monotonic() + seconds * PATIENCE)
            if isinstance(message, Done | Lost):
                del busy[worker]
                idle.append(worker)
                if share.owed:
                    waiting[worker].appendleft(share.owed)


def _due(busy: dict[Worker, _Share]) -> list[Worker]:
    """Waits for those that have something to say, or are out of time."""
    soonest = min(share.deadline for share in busy.values())
    ready = wait([worker.pipe for worker in busy], soonest - time.monotonic())
    now = time.monotonic()
    return [each for each, share in busy.items() if each.pipe in ready or share.deadline <= now]


def _keep(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _work
    _work = function, items


def _results(group: range) -> Iterator[object]:
    function, items = _work
    deadline = time.monotonic() + HAND_BACK_SECONDS
    for index in group:
        yield function(items[index])
        if time.monotonic() > deadline:
            return
