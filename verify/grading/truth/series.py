"""Sides that are equal only as far as their terms are written out."""

from __future__ import annotations

import math

from verify.documents.elaboration.shape import degree
from verify.grading.solution.remainders import is_remainder, trails_off, without_remainder
from verify.numeric.sampling import approximate
from verify.terms import ZERO, Term, subterms, sym, total, transform

_NEAR = (1 / 16, 1 / 64)


def agrees_as_a_series(claim: Term, highest: int | None = None) -> bool | None:
    """Near 0 or near infinity. Powers above `highest` may be dropped without a word.

    None if it has not exactly one letter, or nothing says how far the sides are to agree.
    """
    left, right = map(without_remainder, claim.args)
    if len(letters := left.free | right.free) != 1:
        return None
    x, found = sym(min(letters)), []
    for small, places in ((x, _NEAR), (1 / x, tuple(1 / each for each in _NEAR))):
        dropped = [_next_term(side, small) for side in claim.args if trails_off(side)]
        if not dropped and small == x and (power := degree(right)) is not None:
            dropped = [x ** (min(power, highest or power) + 1)]
        elif not dropped and claim.name == "approx":
            dropped = [right * small]
        orders = [order for each in dropped if (order := _order(each, x, places)) is not None]
        if orders and (gap := _order(left - right, x, places)) is not None:
            found.append(gap > min(orders) - 0.5 and _shrinks(claim, small, places))
    return any(found) if found else None


def _next_term(side: Term, small: Term) -> Term:
    """What the side would gain if each of its series went one term further."""

    def longer(part: Term) -> Term:
        if part.op != "add" or not is_remainder(rest := part.args[-1]):
            return part
        return total([*part.args[:-1], rest.args[0] if rest.args else part.args[-2] * small])

    return transform(side, longer) - without_remainder(side)


def _shrinks(claim: Term, small: Term, places: tuple[float, ...]) -> bool:
    """Whether the terms of each series get smaller there, which tells 0 from infinity."""
    sums = (part for part in subterms(claim) if part.op == "add" and is_remainder(part.args[-1]))
    ratios = (part.args[-2] / part.args[0] for part in sums if len(part.args) > 2)
    x = sym(min(small.free))
    return all((_order(without_remainder(each), x, places) or 0) > -0.5 for each in ratios)


def _order(term: Term, x: Term, places: tuple[float, ...]) -> float | None:
    """The power with which it vanishes. What cancels beyond all precision vanishes wholly."""
    far, near = (approximate(term, {x.name: place}) for place in places)
    if far and near:
        return math.log(abs(far / near), 4) if math.isfinite(far / near) else None
    is_defined = approximate(term + 1, {x.name: places[1]}) is not None
    return math.inf if is_defined and term != ZERO else None
