"""Work is counted, never timed, so a claim gets the same verdict on every machine."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")


class OutOfWork(Exception):
    """The counted steps for this claim are spent."""


@dataclass
class Budget:
    steps: int  # one is some 50 µs


_BUDGET: ContextVar[Budget] = ContextVar("budget")


@contextmanager
def limited_to(steps: int) -> Iterator[Budget]:
    budget = Budget(steps)
    token = _BUDGET.set(budget)
    try:
        yield budget
    finally:
        _BUDGET.reset(token)


@contextmanager
def at_most(steps: int) -> Iterator[None]:
    """Give up on the block, and go on after it, if it needs more than its share."""
    outer = _BUDGET.get()
    share = min(steps, outer.steps)
    with limited_to(share) as inner, suppress(OutOfWork):
        yield
    spend(share - inner.steps)


def spend(steps: int = 1) -> None:
    budget = _BUDGET.get()
    budget.steps -= steps
    if budget.steps < 0:
        raise OutOfWork


def remembered(function: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """A cache that charges each call what the first cost, so no verdict depends on another."""

    @lru_cache(maxsize=1024)
    def with_cost(key: Key) -> tuple[Value, int]:
        budget = _BUDGET.get()
        before = budget.steps
        value = function(key)
        cost, budget.steps = before - budget.steps, before
        return value, cost

    @wraps(function)
    def charged(key: Key) -> Value:
        value, cost = with_cost(key)
        if cost:
            spend(cost)
        return value

    return charged
