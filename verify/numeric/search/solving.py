"""Moves a point until it satisfies the facts: equations by solving, the rest by stepping inside."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from verify.numeric.evaluation.compiler import as_body, compile_term
from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.frame import Frame, Key, Point, step_cost
from verify.numeric.evaluation.roots import grid, linear_root, rational_roots, scanned_roots
from verify.numeric.evaluation.shape import degree, interned, is_costly, shape
from verify.numeric.numbers import ratio
from verify.numeric.numbers.values import Failure, Function, Unsure, Value, is_whole
from verify.numeric.search.domains import seeded
from verify.numeric.search.facts import Facts, flattened
from verify.numeric.search.newton import common_root
from verify.terms import Term
from verify.terms.complexes import IMAGINARY, REAL

_MOST_INDICES = 13
_MOST_COUPLED = 4
_MOST_PIVOTS = 6
_MOST_ROOTS = 4
_SCALE_COST = 8  # in evaluations: each part is evaluated by itself
_SATURATING = ("tanh", "coth", "erf", "erfc", "normal_cdf")


class _Solved(NamedTuple):
    gap: Term
    pivot: Key | None  # None if it held already
    reads: frozenset[Key]


class Solver:
    """Finds points near a given one. The value under `pinned` stays as it is."""

    def __init__(self, facts: Facts, frame: Frame, pinned: Key | None = None) -> None:
        self.facts = facts
        self.frame = frame
        self.pinned = pinned

    def solutions(self, point: Point, turn: int) -> Iterator[Point]:
        """`turn` picks the branch of each `or`."""
        conditions = self.facts.conditions
        if not conditions and not self.facts.universal:
            yield point
            return
        point = self.repaired(point, [c for c in conditions if c.name not in ("=", "")])
        indices = self.indices(point)
        if len(indices) > _MOST_INDICES:
            return
        conditions = _branches([*conditions, *self.facts.instances(indices)], turn)
        gaps = [_gap(c) for c in conditions if c.name == "="]
        others = [c for c in conditions if c.name != "="]
        if len(gaps) > 200 or any("antiderivative" in shape(gap).kinds for gap in gaps):
            return
        bits = self.frame.ar.bits
        fine = bits + 32 if any(is_costly(g) or "derivative" in shape(g).kinds for g in gaps) else 0
        found = self._solve(self.repaired(point, others), gaps, [], fine or 2 * bits)
        for solved in found:
            if all(self._holds(c, solved) for c in others) and self.indices(solved) == indices:
                yield solved

    def indices(self, point: Point) -> range:
        """Those for which the facts on every index are made to hold."""
        if not self.facts.universal:
            return range(0)
        counts = [point[name] for name in self.facts.symbols if self.facts.domain(name).whole]
        known = [
            self.facts.faces,
            1,
            *self.facts.written_indices,
            *(int(x.p) for x in counts if is_whole(x)),
        ]
        return range(max(0, min(known)), min(max(known), 1000) + 1)

    def covers(self, point: Point, reads: Iterable[Key]) -> bool:
        """Whether every cell read has had the facts on its family imposed."""
        indices, bound = self.indices(point), self.facts.bound_families
        cells = [key for key in reads if not isinstance(key, str) and key[0] in bound]
        return all(index in indices for cell in cells for index in cell[1:])

    def _evaluate(self, term: Term, point: Point) -> tuple[Value, Frame]:
        frame = self.frame.at(point)
        frame.work.spend(shape(term).cost * step_cost(frame.ar.bits) + 70)
        return compile_term(term)(frame), frame

    def _holds(self, condition: Term, point: Point) -> bool:
        try:
            return bool(self._evaluate(condition, point)[0])
        except Failure:
            return False

    def _reads(self, term: Term, point: Point) -> list[Key]:
        frame = self.frame.at(point)
        frame.work.spend(shape(term).cost)
        with suppress(Failure):
            compile_term(term)(frame)
        return list(dict.fromkeys([*frame.reads(), *sorted(term.free)]))

    def repaired(self, point: Point, conditions: list[Term]) -> Point:
        """Step inside each condition that fails. The result still has to be checked."""
        for sweep in range(3):
            before = point
            for condition in conditions:
                if not self._holds(condition, point):
                    point = self._stepped_inside(condition, conditions, point, sweep)
            if point is before:
                break
        return point

    def _stepped_inside(self, failing: Term, every: list[Term], point: Point, sweep: int) -> Point:
        keys = [key for key in self._reads(failing, point) if key != self.pinned]
        keys.sort(key=lambda key: isinstance(key, str), reverse=sweep == 1)
        fallback = point
        for key in (keys[::-1] if sweep == 2 else keys)[:_MOST_PIVOTS]:
            kept = [c for c in every[:12] if key in c.free and self._holds(c, point)]
            for value in self._steps([failing, *kept], point, key):
                if self._holds(failing, moved := point.moved(key, value)):
                    if all(self._holds(condition, moved) for condition in kept):
                        return moved
                    fallback = moved if fallback is point else fallback
        return fallback

    def _steps(self, conditions: list[Term], point: Point, key: Key) -> list[Value]:
        """Values on each side of each place where one of the conditions changes."""
        domain = self.facts.domain(key)
        marks: list[Value] = []
        for condition in conditions:
            if condition.op == "rel" and condition.name != "in":
                with suppress(Failure):
                    roots = self._roots(_gap(condition), point, key, [])
                    marks += map(self.frame.ar.fraction, roots)
        marks.sort()
        is_varied = type(point[key]) is fmpq and point[key].height_bits() > 3
        varied = domain.between(marks, seeded(str(point[key]))) if is_varied else []
        return [*varied, *domain.around(marks), *domain.simple]

    def _solve(
        self, point: Point, gaps: list[Term], done: list[_Solved], bits: int
    ) -> Iterator[Point]:
        if not gaps:
            yield point
            return
        gap = gaps[0]
        reads = self._reads(gap, point)
        for keys in self._complex_pivots(gap, reads, done) if gaps[1:] else ():
            with self.frame.precision(bits):
                moved = self._moved_in_the_plane(gaps[:2], point, keys)
            both = [_Solved(each, None, frozenset(reads)) for each in gaps[:2]]
            for each in moved:
                yield from self._solve(each, gaps[2:], [*done, *both], bits)
        with self.frame.precision(bits):
            holds = self._is_zero(gap, point)
        if holds:
            yield from self._solve(
                point, gaps[1:], [*done, _Solved(gap, None, frozenset(reads))], bits
            )
            return
        for key in self._pivots(gap, reads, done):
            with self.frame.precision(bits):
                moved = self._moves(gap, point, key, done)
            solved = _Solved(gap, key, frozenset(reads))
            for each in moved:
                yield from self._solve(each, gaps[1:], [*done, solved], bits)

    def _complex_pivots(
        self, gap: Term, reads: list[Key], done: list[_Solved]
    ) -> list[tuple[str, str]]:
        """The two parts of each complex symbol that is not linear here, and is not yet fixed."""
        taken = {self.pinned}.union(*(solved.reads for solved in done))
        names = (key[1:] for key in reads if isinstance(key, str) and key.startswith(REAL))
        pairs = ((REAL + name, IMAGINARY + name) for name in names)
        return [pair for pair in pairs if taken.isdisjoint(pair) and degree(gap, pair[0]) != 1]

    def _moved_in_the_plane(
        self, gaps: list[Term], point: Point, keys: tuple[str, str]
    ) -> list[Point]:
        def at(x: Value, y: Value) -> Point:
            return point.moved(keys[0], x).moved(keys[1], y)

        def both(x: Value, y: Value) -> tuple[Value, Value]:
            first, second = (self._evaluate(gap, at(x, y))[0] for gap in gaps)
            return first, second

        with suppress(Failure):
            moved = at(*common_root(both, (point[keys[0]], point[keys[1]]), self.frame.ar))
            inside = all(moved[key] in self.facts.domain(key) for key in keys)
            if inside and all(self._is_zero(gap, moved) for gap in gaps):
                return [moved]
        return []

    def _pivots(self, gap: Term, reads: list[Key], done: list[_Solved]) -> list[Key]:
        taken = {self.pinned, *(solved.pivot for solved in done)}

        def awkwardness(key: Key) -> tuple[bool, ...]:
            return (
                any(key in solved.reads for solved in done),
                self.facts.domain(key).whole,
                isinstance(key, str) and degree(gap, key) != 1,
                not isinstance(key, str),
            )

        return sorted((key for key in reads if key not in taken), key=awkwardness)[:_MOST_PIVOTS]

    def _moves(self, gap: Term, point: Point, key: Key, done: list[_Solved]) -> list[Point]:
        """The points, moved in `key`, at which this equation and the earlier ones hold."""
        changed, touched = {key}, []
        for _ in done:
            touched = [solved for solved in done if not changed.isdisjoint(solved.reads)]
            changed |= {solved.pivot for solved in touched if solved.pivot is not None}
        chain = [solved for solved in touched if solved.pivot is not None]
        moves = []
        with suppress(Failure):
            for root in self._roots(gap, point, key, chain) if len(chain) <= _MOST_COUPLED else ():
                moved = self._following(point.moved(key, root), chain)
                inside = all(moved[k] in self.facts.domain(k) for k in changed)
                if inside and all(self._is_zero(solved.gap, moved) for solved in touched):
                    moves.append(moved)
        return moves

    def _following(self, point: Point, chain: list[_Solved]) -> Point:
        """Solve earlier equations again. That is right for linear ones, and is checked after."""
        if not chain:
            return point
        *earlier, (gap, key, _) = chain
        assert key is not None
        for root in linear_root(self._along(gap, point, key, earlier)):
            return self._following(point.moved(key, root), earlier)
        raise Unsure("the equations cannot be solved together")

    def _along(self, gap: Term, point: Point, key: Key, chain: list[_Solved]) -> Function:
        def value_at(x: Value) -> Value:
            if type(x) is ratio.Ratio:
                self.frame.work.spend(ratio.COST * shape(gap).cost)
            return self._evaluate(gap, self._following(point.moved(key, x), chain))[0]

        return value_at

    def _roots(self, gap: Term, point: Point, key: Key, chain: list[_Solved]) -> list[Value]:
        f, domain = self._along(gap, point, key, chain), self.facts.domain(key)
        if not chain and isinstance(key, str) and degree(gap, key) == 1:
            return linear_root(f)
        roots = rational_roots(f, self.frame)
        if roots is not None:
            return sorted(
                roots, key=lambda x: (type(x) is not fmpq, abs(self.frame.ar.fraction(x)))
            )
        if domain.whole or domain.choices is not None:
            return [x for x in domain.extremes()[:16] if self._vanishes(f, x)]
        places = sorted([*grid(domain.low, domain.high), *domain.simple])
        return list(islice(scanned_roots(f, self.frame, places), _MOST_ROOTS))

    def _vanishes(self, f: Function, x: Value) -> bool:
        try:
            return bool(f(x) == 0)
        except Failure:
            return False

    def _is_zero(self, gap: Term, point: Point) -> bool:
        """Exactly zero, or zero to all digits where no part is too small to be seen, as the
        exponential is in 1 + e^(-1000)."""
        try:
            value, frame = self._evaluate(gap, point)
            if value == 0 or value != 0:
                return bool(value == 0)
            ar = frame.ar
            if ar.size(value) > -ar.goal * 3 // 4 or not shape(gap).kinds.isdisjoint(_SATURATING):
                return False
            frame.work.spend(_SCALE_COST * shape(gap).cost)
            return Curve(as_body(gap, ""), frame).scale() < ar.goal // 4
        except Failure:
            return False


@lru_cache(maxsize=4096)
def _gap(relation: Term) -> Term:
    return interned(relation.args[0] - relation.args[1])


def _branches(conditions: list[Term], turn: int) -> list[Term]:
    chosen = []
    for place, condition in enumerate(conditions):
        if condition.op == "or" and condition.args:
            pick = (seeded(turn, place) if turn > 3 else turn) % len(condition.args)
            chosen += _branches(flattened([condition.args[pick]]), turn // 2)
        else:
            chosen.append(condition)
    return chosen
