"""Where to look: simple points, varied points, and the places that those two would miss."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, combinations_with_replacement, count, islice, zip_longest

from flint import fmpq

from verify.numeric.evaluation.compiler import as_body
from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.frame import Frame, Key, Point
from verify.numeric.numbers.values import Failure, Infinite, Value
from verify.numeric.search.domains import seeded
from verify.numeric.search.facts import Facts
from verify.terms import Term, fn, node, subterms

NEGATIVE = 2  # the attempt at a varied point whose values are negative where they can be
_CELL_PATTERNS = 7
_LAST_CONSTANT_PATTERN = 4


def simple_points(facts: Facts) -> Iterator[Point]:
    """In the order of the total rank of the values."""
    unknowns: list[Key] = [*facts.symbols, *((family,) for family in facts.families)]
    room = [len(facts.domain(u).simple) if isinstance(u, str) else _CELL_PATTERNS for u in unknowns]
    for total in range(min(sum(room) - len(room), 16) + 1):
        for raised in islice(combinations_with_replacement(range(len(room)), total), 200):
            ranks = [raised.count(place) for place in range(len(room))]
            if all(rank < most for rank, most in zip(ranks, room, strict=True)):
                yield _ranked(facts, dict(zip(unknowns, ranks, strict=True)))


def scattered_points(facts: Facts) -> Iterator[Point]:
    """Simple values that differ from each other, which the first simple points do not."""
    for attempt in count():
        ranks: dict[Key, int] = {name: seeded(name, attempt) % 6 for name in facts.symbols}
        if not attempt:  # 0, 1 and -1 hide the most
            for place, name in enumerate(facts.symbols):
                values = facts.domain(name).simple
                telling = [rank for rank, x in enumerate(values) if x.height_bits() > 1][:3]
                ranks[name] = telling[place % len(telling)] if telling else 0
        yield _ranked(
            facts, ranks | {(family,): _CELL_PATTERNS + attempt for family in facts.families}
        )


def _ranked(facts: Facts, ranks: dict[Key, int]) -> Point:
    def draw(key: Key) -> Value:
        values = facts.domain(key).simple
        if isinstance(key, str):
            return values[ranks.get(key, 0) % len(values)]
        pattern = ranks.get(key[:1], 0)
        if pattern == 1:
            rank = sum(int(fmpq(index).floor()) - 1 for index in key[1:])
        else:
            rank = (
                max(0, pattern - 1)
                if pattern <= _LAST_CONSTANT_PATTERN
                else seeded(str(key), pattern) % 6
            )
        return values[rank % len(values)]

    return Point(draw)


def varied_point(facts: Facts, attempt: int) -> Point:
    """A value depends only on the name, its domain and the attempt, so steps share their points."""

    def draw(key: Key) -> Value:
        # Data are mixed from the start: equal signs would hide too much.
        style = attempt if isinstance(key, str) else 4 * attempt + 4
        if facts.has_dice and facts.domain(key).whole:
            style = 0  # Each further variable multiplies the outcomes.
        return facts.domain(key).varied(style, seeded(str(key), attempt))

    return Point(draw)


def sweeps(claim: Term, facts: Facts, frame: Frame, keys: list[Key]) -> Iterator[tuple[Key, Value]]:
    """Changes of one value of the frame's point, taking the unknowns in turn."""
    runs = [_sweep(claim, facts, frame, key) for key in keys]
    return filter(None, chain.from_iterable(zip_longest(*runs)))


def _sweep(claim: Term, facts: Facts, frame: Frame, key: Key) -> Iterator[tuple[Key, Value]]:
    domain = facts.domain(key)
    if isinstance(key, str):
        yield from ((key, x) for x in domain.around(_landmarks(claim, facts, frame, key))[:40])
    yield from ((key, x) for x in domain.extremes())


def _landmarks(claim: Term, facts: Facts, frame: Frame, name: str) -> list[Value]:
    """Where a case, a sign or an inequality changes, also as seen from the end of an integral."""
    sides = claim.args if claim.name == "=" else (claim,)
    term = node("and", *sides, *(fact for fact in facts.conditions if fact.name != "="))
    return _marks(term, facts, frame, name)


def zeros_of_exponents(claim: Term, facts: Facts, frame: Frame) -> Iterator[tuple[str, Value]]:
    """Values at which a power forgets its base. Those near 0 are simple, and tried anyway."""
    parts = subterms(node("and", claim, *facts.conditions))
    exponents = [p.args[1] for p in parts if p.op == "pow" and p.args[0].free]
    for name in facts.symbols:
        corners = [fn("abs", each) for each in exponents if name in each.free]
        marks = _marks(node("and", *corners), facts, frame, name) if corners else []
        yield from ((name, x) for x in marks[:3] if abs(x) > 2 and x in facts.domain(name))


def _marks(term: Term, facts: Facts, frame: Frame, name: str) -> list[Value]:
    domain, curve = facts.domain(name), Curve(as_body(term, name), frame.at(frame.point))
    low = Infinite(-1) if domain.low is None else domain.low
    high = Infinite(1) if domain.high is None else domain.high
    try:
        return [frame.ar.fraction(mark) for mark in curve.landmarks(low, high)]
    except Failure:
        return []
