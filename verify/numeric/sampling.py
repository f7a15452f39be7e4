"""Approximate values at chosen points: of a term, of its zeros, and of constants that fit it.

They guide a search or a comparison of answers. No verdict rests on them.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import fmpq

from verify.numeric.evaluation.compiler import compile_term
from verify.numeric.evaluation.conditions import SIGNS, spelled_out
from verify.numeric.evaluation.frame import Key, Point
from verify.numeric.evaluation.roots import rational_roots
from verify.numeric.examination import working
from verify.numeric.numbers.values import Exhausted, Failure, Infinite, Value
from verify.terms import Term, subterms

Values = Mapping[str, float]
Curve = Callable[[float], float | None]

_DIGITS = 14
_CLOSE = 1e-8
_SIMPLE = 2520  # a number this near to a fraction with such a denominator is that fraction
_RANGES = ((0.15, 0.85), (1.1, 2.9), (-2.9, -0.2), (3.1, 9.0), (-9.0, 40.0))
_NEAR = [k / 8 + 0.0137 for k in range(-104, 104)]
_FAR = [sign * 13 * 1.3**k for sign in (1, -1) for k in range(1, 36)]
_TINY = [sign * 10.0**-k for sign in (1, -1) for k in range(2, 7)]


def _number(x: float) -> Value:
    simple = Fraction(x).limit_denominator(_SIMPLE) if abs(x) < 1e9 else Fraction(x)
    exact = simple if abs(simple - x) <= 1e-13 * abs(x) else Fraction(x)
    return fmpq(exact.numerator, exact.denominator)


@lru_cache(maxsize=4096)
def _drawn(key: Key) -> Value:
    """For a member of a family, or a letter that was given no value."""
    return fmpq(random.Random(repr(key)).randrange(150, 850), 1009)


def approximate(term: Term, values: Values | None = None) -> float | None:
    """None where the term has no real value."""
    with working(_DIGITS, "arb") as frame, suppress(Failure, Exhausted, ArithmeticError, TypeError):
        frame.point = Point(_drawn, {name: _number(x) for name, x in (values or {}).items()})
        value = compile_term(term)(frame)
        if isinstance(value, Infinite):
            return math.inf if value > 0 else -math.inf
        if frame.ar.error(frame.ar.ball(value)) < max(frame.ar.size(frame.ar.ball(value)), 0) - 24:
            return float(frame.ar.fraction(value))
    return None


def is_close(one: float, other: float, tolerance: float = _CLOSE) -> bool:
    return math.isclose(one, other, rel_tol=tolerance, abs_tol=tolerance * 1e-3)


def is_true(condition: Term, values: Values, tolerance: float = _CLOSE) -> bool | None:
    """Sides that are close count as equal. None where it has no value."""
    condition = spelled_out(condition)
    if condition.op in ("and", "or"):
        found = [is_true(part, values, tolerance) for part in condition.args]
        decisive = condition.op == "or"
        return decisive if decisive in found else None if None in found else not decisive
    if condition.op != "rel" or (left := approximate(condition.args[0], values)) is None:
        return None
    if condition.name == "in":
        return condition.args[1].name not in ("Z", "N", "N0") or left == round(left)
    signs = SIGNS.get("=" if condition.name == "approx" else condition.name)
    if signs is None or (right := approximate(condition.args[1], values)) is None:
        return None
    is_equal = math.isclose(left, right, rel_tol=tolerance, abs_tol=_CLOSE)
    return (0 if is_equal else 1 if left > right else -1) in signs


def _counts(terms: Sequence[Term]) -> set[str]:
    found: set[str] = set()
    for part in (part for term in terms for part in subterms(term)):
        if part.op in ("sum", "prod"):
            found.update(*(end.free for end in part.args[2:]))
        elif part.name == "in" and part.args[1].name in ("Z", "N", "N0"):
            found |= part.args[0].free
        elif part.op == "pow" and part.args[0].op == "neg":
            found |= part.args[1].free
    return found


def points(terms: Sequence[Term], facts: Sequence[Term], count: int) -> list[dict[str, float]]:
    """Varied values of the terms' symbols that meet the facts; at first, small positive ones."""
    names = frozenset().union(*(term.free for term in terms))
    plain = tuple(f for f in facts if f.free & names and f.name != "~" and f.op in ("rel", "or"))
    names = names.union(*(fact.free for fact in plain))
    return [dict(p) for p in _points(names, plain, frozenset(_counts([*terms, *plain])), count)]


@lru_cache(maxsize=1024)
def _points(
    names: frozenset[str], facts: tuple[Term, ...], whole: frozenset[str], count: int
) -> list[dict[str, float]]:
    found: list[dict[str, float]] = []
    for turn in range(60 * count):
        point = {}
        for name in names:
            chance = random.Random(f"{name} {turn}")
            low, high = _RANGES[turn // 2] if turn < 6 else chance.choice(_RANGES)
            is_whole = name in whole
            point[name] = chance.randint(2, 8) if is_whole else round(chance.uniform(low, high), 3)
        if all(is_true(fact, point) is not False for fact in facts):
            found.append(point)
        if len(found) == count:
            break
    return found


def zeros(term: Term, name: str, values: Values) -> list[float]:
    """Where the term vanishes or changes sign as `name` varies. Some places may be missed."""
    return list(_zeros(term, name, tuple(sorted(values.items()))))


@lru_cache(maxsize=2048)
def _zeros(term: Term, name: str, fixed: tuple[tuple[str, float], ...]) -> tuple[float, ...]:
    values = dict(fixed)
    if (exact := _rational_zeros(term, name, values)) is not None:
        return tuple(exact)

    def curve(x: float) -> float | None:
        return approximate(term, {**values, name: x})

    is_periodic = any(part.name in ("sin", "cos", "tan") for part in subterms(term))
    places = sorted(_NEAR[48:-48] if is_periodic else [*_NEAR[::2], *_FAR, *_TINY])
    found = _scanned(curve, [(x, curve(x)) for x in places])
    return tuple(sorted({_snapped(x) for x in found}))


def _rational_zeros(term: Term, name: str, values: Values) -> list[float] | None:
    known = {key: _number(x) for key, x in values.items()}
    code = compile_term(term)
    with working(_DIGITS, "arb") as frame, suppress(Exhausted, ArithmeticError, TypeError):
        roots = rational_roots(lambda x: code(frame.at(Point(_drawn, {**known, name: x}))), frame)
        return None if roots is None else sorted(float(frame.ar.fraction(x)) for x in roots)
    return None


def _snapped(x: float) -> float:
    for unit in (1.0, math.pi):
        simple = float(Fraction(x / unit).limit_denominator(120)) * unit
        if abs(simple - x) < 2e-7:
            return simple
    return x


def _scanned(curve: Curve, samples: list[tuple[float, float | None]]) -> Iterator[float]:
    def side(y: float | None) -> int | None:
        return None if y is None else (y > 0) - (y < 0)

    for (low, at_low), (high, at_high) in pairwise(samples):
        if side(at_low) != side(at_high):
            for _ in range(44):
                middle = (low + high) / 2
                low, high = (middle, high) if side(curve(middle)) == side(at_low) else (low, middle)
            yield (low + high) / 2
    for (low, a), (_, b), (high, c) in zip(samples, samples[1:], samples[2:], strict=False):
        if a and b and c and a * b > 0 < b * c and abs(b) < min(abs(a), abs(c)):
            yield from _touching(curve, low, high) if abs(b) < abs(a - b) + abs(c - b) else ()


def _touching(curve: Curve, low: float, high: float) -> Iterator[float]:
    for _ in range(28):
        middle, step = (low + high) / 2, (high - low) / 50
        is_falling = abs(curve(middle + step) or 0) < abs(curve(middle - step) or 0)
        low, high = (middle - step, high) if is_falling else (low, middle + step)
    if abs(curve(low) or 0) < 1e-6:
        yield low


def fitted(
    gap: Term, constants: Collection[str], places: Sequence[Values]
) -> dict[str, float] | None:
    """Values of the constants at which the term vanishes in all the places (Gauss and Newton)."""
    names = sorted(constants)

    def residuals(guess: Sequence[float]) -> list[float | None]:
        known = dict(zip(names, guess, strict=True))
        return [approximate(gap, {**place, **known}) for place in places]

    for start in (0.7, 5.3, -1.9, 30.0):
        guess = [start + 0.1 * at for at in range(len(names))]
        for _ in range(25):
            found = residuals(guess)
            rows = [at for at, value in enumerate(found) if value is not None]
            if len(rows) <= len(names):
                break
            if all(abs(found[at] or 0) < 1e-9 for at in rows):
                return dict(zip(names, map(_snapped, guess), strict=True))
            step = _newton_step(residuals, guess, found, rows)
            if step is None:
                break
            if max(map(abs, step)) < 1e-9:
                is_met = all(abs(found[at] or 0) < 1e-6 for at in rows)
                return dict(zip(names, map(_snapped, guess), strict=True)) if is_met else None
            guess = [x - change for x, change in zip(guess, step, strict=True)]
    return None


def _newton_step(
    residuals: Callable[[Sequence[float]], list[float | None]],
    guess: list[float],
    found: list[float | None],
    rows: list[int],
) -> list[float] | None:
    from mpmath import fp

    columns = []
    for at, x in enumerate(guess):
        moved = residuals([*guess[:at], x + 1e-5, *guess[at + 1 :]])
        columns.append([((moved[row] or 0) - (found[row] or 0)) / 1e-5 for row in rows])
    gradients = fp.matrix(columns)
    square = gradients * gradients.T
    if not 0 < fp.mnorm(square) < 1e300:  # it is flat, or has overflowed
        return None
    try:
        step = fp.lu_solve(
            square + fp.eye(len(guess)) * fp.mnorm(square) * 1e-14,
            gradients * fp.matrix([found[row] for row in rows]),
        )
    except (ZeroDivisionError, OverflowError):
        return None
    return list(step) if all(abs(change) < 1e9 for change in step) else None
