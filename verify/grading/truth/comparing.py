"""Whether a relation holds: as it stands, up to a constant, or up to a factor."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

from verify.documents.decision.asking import Effort, ask
from verify.documents.readings import CONFIRMED, Reading
from verify.numeric import Agreement, examine, value_of
from verify.numeric.sampling import Values, approximate, is_close, is_true, points
from verify.results import Code, Fact, Judgement, Verdict, unchecked
from verify.terms import (
    MOMENTS,
    ORDERS,
    E,
    Term,
    as_term,
    conjuncts,
    contains,
    fn,
    fresh,
    node,
    rel,
    substitute,
    subterms,
    sym,
    transform,
)

DIFFERS = Judgement(Verdict.REFUTED, "the two sides differ")
AGREES = Judgement(Verdict.NUMERIC, "the values agree")
_NOT_SAMPLED = MOMENTS | {"order", "matrix", "call", "antiderivative"}


def holds(judgement: Judgement) -> bool:
    return judgement.verdict in (Verdict.PROVED, Verdict.NUMERIC)


def fails(judgement: Judgement) -> bool:
    return judgement.verdict is Verdict.REFUTED


def has_decimal(term: Term) -> bool:
    return any(part.op == "num" and "." in part.name for part in subterms(term))


def reading_of(claim: Term, conditions: Sequence[Term]) -> Reading:
    parts = [part for condition in conditions for part in conjuncts(condition)]
    if _is_complex(claim):
        parts.append(rel(sym("i") ** 2, "=", -1))
    names = claim.free.union(*(p.free for p in parts if p.free & claim.free))
    is_random = any(part.op in MOMENTS for part in subterms(claim))
    bearing = (p for p in parts if p.free & names or contains(p, "index"))
    return Reading(claim, tuple(Fact(p) for p in bearing if is_random or p.name != "~"))


def _is_complex(claim: Term) -> bool:
    return "i" in claim.free and not contains(claim, "index")


def compare(claim: Term, conditions: Sequence[Term]) -> Judgement:
    """A failure found by a first look at the values has no counterexample: `refutation` adds it."""
    return _compare(reading_of(claim, conditions))


@lru_cache(maxsize=8192)
def _compare(reading: Reading) -> Judgement:
    claim, facts = reading.claim, [fact.term for fact in reading.facts]
    seen = _first_look(claim, facts)
    if seen is False:
        return DIFFERS
    if seen is None or claim.name == "=":
        proof = ask(reading, Effort.PROOF)
        if holds(proof):
            return proof
    if seen and claim.name == "=" and isinstance(examine(claim, facts), Agreement):
        return AGREES
    found = ask(reading, Effort.SEARCH)
    if found.code == Code.APPROXIMATE:
        return _as_rounded(claim, found)
    example = found.counterexample
    if seen and example and {example.left, example.right} & {"divergent", "not real"}:
        return AGREES  # wherever both sides have a value
    if found.verdict is Verdict.CONDITIONAL:
        if seen or isinstance(examine(claim, facts, thorough=True), Agreement):
            return AGREES
    elif seen and found.verdict not in CONFIRMED and claim.name in ORDERS:
        return replace(found, code=Code.APPROXIMATE)
    return found.suspicion or found


def _as_rounded(claim: Term, found: Judgement) -> Judgement:
    """The engine leaves open a figure that is cut short, or carries an earlier rounding."""
    if claim.free:
        return found
    if claim.name == "=" and not has_decimal(claim):
        return DIFFERS
    left, right = map(approximate, claim.args)
    is_near = left is not None and right is not None and is_close(left, right, 0.06)
    return Judgement(Verdict.NUMERIC, "it agrees up to rounding") if is_near else found


def _first_look(claim: Term, facts: Sequence[Term]) -> bool | None:
    """False only if the sides are far apart; None if the values do not tell."""
    if claim.op != "rel" or _is_complex(claim):
        return None
    if any(part.op in _NOT_SAMPLED for part in subterms(claim)):
        return None
    is_rough = has_decimal(claim) or claim.name == "approx"
    count = 1 if not claim.free else 24 if claim.name in ORDERS else 6
    seen = None
    for point in points([claim], facts, count):
        found = is_true(claim, point)
        if found is False and claim.free and _is_infinite(claim, point):
            continue
        if found is False:
            return None if is_rough and is_true(claim, point, 0.5) else False
        seen = seen or found
    return seen


def _is_infinite(claim: Term, point: Values) -> bool:
    return any(math.isinf(approximate(side, point) or 0) for side in claim.args)


def congruent(claim: Term, modulus: int) -> Judgement:
    """With letters it is never refuted, for an earlier congruence may tie them."""
    gap = (claim.args[0] - claim.args[1]) / modulus
    for start in range(1, 7 if gap.free else 2):
        whole = {name: as_term(start * (at + 1)) for at, name in enumerate(sorted(gap.free))}
        value = value_of(substitute(gap, whole))
        if value is None or (value.denominator != 1 and gap.free):
            return unchecked("this congruence could not be checked")
        if value.denominator != 1:
            return Judgement(Verdict.REFUTED, "the two sides leave different remainders")
    return Judgement(Verdict.NUMERIC, "the two sides leave the same remainder")


def refutation(claim: Term, conditions: Sequence[Term]) -> Judgement:
    """The engine's own word on a claim that seems false, with a fix if one edit mends it."""
    found = ask(reading_of(claim, conditions), Effort.FIX, strict=True)
    return found.suspicion or found


def slope(term: Term, x: Term) -> Term:
    """The derivative, where the term may hold antiderivatives, in x or in what depends on it."""
    moved = fresh("t'", term.free)

    def change(part: Term) -> Term:
        if part.op != "antiderivative":
            return part
        body, variable, point = part.args
        here = substitute(substitute(body, {variable.name: point}), {moved.name: x})
        return here * point

    return node("derivative", transform(substitute(term, {x.name: moved}), change), moved, x)


def up_to_a_constant(claim: Term, x: Term, conditions: Sequence[Term]) -> Judgement:
    left, right = claim.args
    if any(_is_exponential(side) for side in claim.args):  # an integrating factor
        left, right = (fn("log", fn("abs", side)) for side in claim.args)
    found = compare(rel(slope(left, x), "=", slope(right, x)), conditions)
    return replace(found, message=f"up to a constant, {found.message}")


def _is_exponential(side: Term) -> bool:
    is_power = side.name == "exp" or (side.op == "pow" and side.args[0] == E)
    return is_power and contains(side, "antiderivative")


def up_to_a_factor(claim: Term, fixed: Collection[str], conditions: Sequence[Term]) -> Judgement:
    """Between logarithms, ∝ is also written for an added constant."""
    left, right = claim.args
    moving = (left.free & right.free).difference(fixed) or left.free & right.free
    if not moving:
        return unchecked("it is not clear in which variable the sides are proportional")
    has_log = any(part.name == "log" for part in subterms(right))
    for gap in (left / right, *[left - right] * has_log):
        if all(is_constant(gap, name, conditions) for name in moving):
            return Judgement(Verdict.NUMERIC, "the sides are proportional")
    if len(moving) > 1 and any(is_constant(left / right, name, conditions) for name in moving):
        return unchecked("the sides are proportional in only some of their variables")
    has_value = any(approximate(left / right, p) for p in points([claim], conditions, 3))
    return DIFFERS if has_value else unchecked("the sides could not be evaluated")


def is_constant(term: Term, name: str, conditions: Sequence[Term]) -> bool:
    places = points([term], conditions, 6)
    found = (approximate(term, {**places[0], name: place.get(name, 0)}) for place in places)
    values = [value for value in found if value is not None]
    return len(values) > 1 and all(is_close(value, values[0]) for value in values)
