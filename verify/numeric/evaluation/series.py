"""Infinite sums: term by term while that is quick, else accelerated, once convergence is known."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import comb

from flint import fmpq

from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.growth import Growth, growth
from verify.numeric.evaluation.shape import shape
from verify.numeric.evaluation.tails import keeps_its_law
from verify.numeric.numbers.arithmetic import Arithmetic
from verify.numeric.numbers.functions import divide
from verify.numeric.numbers.values import (
    NOTHING,
    Failure,
    Imprecise,
    Infinite,
    MayDiverge,
    Unsure,
    Value,
    integer,
)

_MOST_TERMS = 20_000
_LONGEST_PERIOD = 32


def infinite_sum(curve: Curve, first: int) -> Value:
    ar, f, goal = curve.ar, curve.function(), curve.goal
    regular_from = _last_landmark(curve, first)
    can_afford = not (curve.body.is_costly or curve.body.nested)
    least = regular_from + (64 if curve.frame.careful and can_afford else 0)
    review = regular_from + goal + 40
    is_costly = curve.body.is_costly
    total, peak, quiet, last, earlier = ar.ball(integer(0)), NOTHING, 0, NOTHING, NOTHING
    for count in range(1, 8 * review if "index" in shape(curve.body.term).kinds else _MOST_TERMS):
        index = integer(first + count - 1)
        term = curve.roughly(index, peak - max(last, earlier) - 4) if is_costly else f(index)
        total += term
        size = ar.size(term)
        if size > peak:
            peak = size
        # A tail that fades like a power is about `count` times its first term.
        tail = size + count.bit_length()
        if size == NOTHING:
            quiet += 1
        else:
            quiet = quiet + 4 if tail < peak - goal and size <= max(last, earlier) else 0
            earlier, last = last, size
        if quiet >= 12 and count >= least:
            floor = peak - goal
            if curve.body.envelope:
                least = _hidden_term(curve, first, count, floor)
            if count >= least and (size == NOTHING or curve.frame.careful):
                least = _late_term(curve, first, count, floor)
            if count >= least:
                return ar.widen(total, floor)
            review = min(review, count + 1) if least > _MOST_TERMS else review
        if count == review:
            value = _slow_sum(curve, first, regular_from, count)
            if value is not None:
                return value
            if least > _MOST_TERMS:
                break
    if not curve.body.has_loops and not _late_term(curve, first, 1 << 20, peak - goal):
        raise Unsure("a series converges too slowly")
    raise MayDiverge("a series could not be shown to converge or to diverge")


def _last_landmark(curve: Curve, first: int) -> int:
    """How many terms come before the last jump or peak."""
    if not (curve.frame.careful or curve.body.has_windows) or curve.body.phases:
        return 0
    marks = curve.landmarks(integer(first), Infinite(1))
    count = int(curve.ar.fraction(marks[-1]).ceil()) - first + 1 if marks else 0
    if count > _MOST_TERMS:
        raise Unsure("a series changes too far out")
    return count


def _hidden_term(curve: Curve, first: int, count: int, floor: int) -> int:
    """How many terms to take of a series that oscillates, whose last few may be small by chance."""
    bound = curve.function(curve.body.envelope)
    try:
        size = curve.ar.size(bound(integer(first + count)))
    except Failure as failure:
        if not curve.frame.careful:  # A failure will be looked at again, and a proof needs no more.
            return 0
        raise MayDiverge("the terms of a series could not be bounded") from failure
    return count + count // 4 + 1 if size + count.bit_length() > floor + 2 else 0


def _late_term(curve: Curve, first: int, count: int, floor: int) -> int:
    """Look far ahead for a term that counts, as in k!/1000^k, and say how many come before it."""
    if curve.body.has_loops:
        ahead = [] if curve.body.is_costly else [2 * count, 4 * count]
    elif curve.body.nested:
        ahead = [4 * count, 64 * count, 1 << 30]
    else:
        ahead = [*(count << n for n in range(1, 21)), 1 << 40, 1 << 60]
    with curve.frame.precision(96):
        f = curve.function(curve.body.envelope)
        for place in ahead:
            try:
                sizes = [curve.ar.size(f(fmpq(first + place + k))) for k in (0, 1)]
            except Imprecise:
                continue
            if max(sizes) > NOTHING and max(sizes) + place.bit_length() > floor + 2:
                return place
    return 0


def _slow_sum(curve: Curve, first: int, regular_from: int, count: int) -> Value | None:
    """Divergence or an accelerated sum; None if it is best to go on adding terms."""
    pair = [growth(curve, lambda t, k=k: t + k, 0) for k in (0, 1)]  # type: ignore[misc]
    weighted = [growth(curve, lambda t, k=k: t + k, 1) for k in (0, 1)]  # type: ignore[misc]
    even, odd = pair
    if even is None or odd is None:
        return None
    ar, goal, f = curve.ar, curve.ar.goal, curve.function()
    # Signs can also repeat with a longer period, as those of (-1)^(k(k-1)/2) do.
    is_positive = [f(integer(first + count + k)) > 0 for k in range(_LONGEST_PERIOD)]
    one_sign = even.sign == odd.sign and len(set(is_positive)) == 1
    if even.stays_off_zero or odd.stays_off_zero:
        return Infinite(even.sign if one_sign else 0)
    if one_sign and any(found and found.has_infinite_area for found in weighted):
        return Infinite(even.sign)
    alternates = even.sign != odd.sign and all(a != b for a, b in pairwise(is_positive))
    if not all(map(_fades, pair if alternates else weighted)):
        return None
    if not 0 <= ar.size(f(integer(first + count // 2))) - ar.size(f(integer(first + count))) < 24:
        return None
    skipped = regular_from + 8
    with curve.frame.precision(3 * ar.bits):
        f = curve.function()
        terms = [ar.ball(f(integer(first + k))) for k in range(skipped + goal // 2 + 20)]
        try:
            value = sum(terms[:skipped]) + accelerate(ar, terms[skipped:], goal, skipped)
            seen = range(skipped + 1, len(terms) + 1)
            is_regular = keeps_its_law(ar, lambda n: f(integer(first + n - 1)), seen, goal)
        except Failure:
            return None
        return value if is_regular else None


def _fades(found: Growth | None) -> bool:
    return found is not None and found.power < 0


def accelerate(ar: Arithmetic, terms: Sequence[Value], goal: int, offset: int = 4) -> Value:
    """Levin's u-transform. It also sums divergent series, so the caller must rule those out."""
    sums = list(accumulate(terms))
    inverses = [divide(integer(1), term * (offset + j + 1)) for j, term in enumerate(terms)]

    def estimate(order: int) -> Value:
        weights = [
            inverses[j] * ((-1) ** j * comb(order, j) * (offset + j + 1) ** (order - 1))
            for j in range(order + 1)
        ]
        return divide(sum(w * s for w, s in zip(weights, sums, strict=False)), sum(weights))

    best, other = estimate(len(terms) - 1), estimate(len(terms) - 6)
    scale = max(ar.size(best), ar.size(terms[0]))
    if ar.size(best - other) > scale - goal:
        raise Unsure("a series converges too slowly")
    return ar.widen(best, scale - goal)
