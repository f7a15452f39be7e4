"""The evidence that a step leans on something that the author did not write as a formula."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain, combinations, islice

from verify.documents.decision.asking import Effort, ask, holds
from verify.documents.difference import stripped
from verify.documents.elaboration.shape import degree
from verify.documents.readings import CONFIRMED, Reading, Task
from verify.results import Counterexample
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ONE,
    ORDERS,
    ZERO,
    E,
    Term,
    contains,
    fresh,
    match,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    total,
)
from verify.terms.alphabet import INCREMENT, stem_of
from verify.terms.text import to_text

_MOST_TRIED = 10
_PIECEWISE = ("abs", "sqrt", "max", "min", "floor", "ceil", "sign", "arcsin", "arccos", "arctan")


def usual_licence(reading: Reading, task: Task) -> str:
    """Something that authors often take for granted and that makes the step true, or ""."""
    for guess in task.readings:
        if guess.unstated and guess.claim == reading.claim:
            if ask(guess, Effort.PROOF).verdict in CONFIRMED:
                return guess.unstated
    others = chain(_symmetries(reading.claim), _approximations(reading.claim))
    found = _first_that_holds(reading, _usual_values(reading.claim))
    return found or next((what for what, claim in others if holds(reading, claim)), "")


def unstated_fact(reading: Reading) -> str:
    """A value that would make the step true, or "". A slip often has one by chance."""
    return _first_that_holds(reading, _plain_values(reading.claim))


def _first_that_holds(reading: Reading, choices: Iterator[dict[str, Term]]) -> str:
    for values in islice(choices, _MOST_TRIED):
        facts = tuple(fact for fact in reading.facts if fact.term.free.isdisjoint(values))
        if holds(replace(reading, facts=facts), substitute(reading.claim, values)):
            return " and ".join(to_text(rel(sym(name), "=", v)) for name, v in values.items())
    return ""


def _lost_and_gained(claim: Term) -> tuple[list[str], list[str]]:
    old, new = (part.free & claim.free for part in stripped(claim.args[0], claim.args[-1]))
    return sorted(old - new), sorted(new - old)


def _usual_values(claim: Term) -> Iterator[dict[str, Term]]:
    """Numbers that are put in, the root of an impulse, or parts of a whole."""
    lost, gained = _lost_and_gained(claim)
    values = match(*stripped(claim.args[0], claim.args[-1]), lost)
    if values and not any(value.free for value in values.values()):
        yield values
    for impulse in (p for p in subterms(claim) if p.op == "call" and p.name == r"\delta"):
        t, *shift = impulse.args[0].args if impulse.args[0].op == "add" else impulse.args[:1]
        yield {t.name: -total(shift)}
    sums = (part.args for part in subterms(claim) if part.op == "add" and len(part.args) == 2)
    pairs = [p for p in sums if all(x.op == "sym" and x.free <= claim.free for x in p)]
    for whole in (ONE, *map(sym, (*lost, *gained))):
        yield from ({b.name: whole - a} for a, b in dict.fromkeys(pairs) if whole not in (a, b))
    if len(claim.free) <= 4:
        yield from ({b: 1 - sym(a)} for a, b in combinations(sorted(claim.free), 2))


def _plain_values(claim: Term) -> Iterator[dict[str, Term]]:
    """0, 1 or another letter, for a letter that comes or goes."""
    lost, gained = _lost_and_gained(claim)
    for name in lost:
        yield from ({name: sym(other)} for other in gained)
    for name in (*lost, *gained):
        yield from ({name: value} for value in (ZERO, ONE))
        twins = (x for x in sorted(claim.free - {name}) if stem_of(x) == stem_of(name))
        yield from ({name: sym(twin)} for twin in twins)


def _symmetries(claim: Term) -> Iterator[tuple[str, Term]]:
    cells = {
        part for part in subterms(claim) if part.op in ("index", "call") and len(part.args) == 2
    }
    for cell in sorted(cells, key=repr)[:2]:
        if (mirror := cell.with_args(cell.args[::-1])) in cells - {cell}:
            yield to_text(rel(cell, "=", mirror)), replaced(claim, {mirror: cell})
    if E in claim.args[0].args and claim.args[0].op == "mul":
        yield "e is an identity element", replaced(claim, {E: ONE})


def _approximations(claim: Term) -> Iterator[tuple[str, Term]]:
    """A function is often set equal to the start of its Taylor series."""
    left, right = claim.args[0], claim.args[-1]
    if claim.name != "=" or contains(claim, *BINDERS, *MOMENTS):
        return
    for x in map(sym, sorted(_under_a_function(left) & right.free - _under_a_function(right))):
        error = node("limit", (left - right) / x, x, ZERO)
        yield f"{to_text(x)} is small", rel(error, "=", ZERO)
    for n in map(sym, sorted((left.free - right.free) & set("nN"))):
        yield f"{to_text(n)} is large", rel(node("limit", left, n, INFINITY), "=", right)
    if small := [name for name in sorted(claim.free) if name.startswith(INCREMENT)]:
        t = fresh("t", claim.free)
        error = substitute(left - right, {name: t * sym(name) for name in small}) / t
        yield "the increments are small", rel(node("limit", error, t, ZERO), "=", ZERO)


def _under_a_function(term: Term) -> frozenset[str]:
    """The letters in which it is no polynomial."""
    curved = (p for p in subterms(term) if p.op in ("fn", "pow") and degree(p) is None)
    divisors = (part.args[1] for part in subterms(term) if part.op == "div")
    return frozenset().union(*(part.free for part in (*curved, *divisors)))


def is_off_in_the_last_digits(reading: Reading, example: Counterexample) -> bool:
    """As a decimal is that a machine worked out, or that came from figures with more digits."""
    has_decimals = any(part.op == "num" and "." in part.name for part in subterms(reading.claim))
    with suppress(ValueError):
        left, right = (Fraction(side.replace("−", "-")) for side in (example.left, example.right))
        return has_decimals and abs(left - right) * 10**6 <= abs(left)
    return False


def is_true_of_a_case(reading: Reading) -> bool:
    """Whether it holds on a whole range, or for every other n, as only some relations can."""
    from verify.engine import is_true_of_a_case

    claim = reading.claim
    if claim.op == "implies" and claim.args[1].name == "=":  # It may pick one of the solutions.
        return holds(reading, claim.with_args(claim.args[::-1]))
    has_cases = claim.name in ORDERS or any(
        part.free and (part.op == "cases" or part.name in _PIECEWISE or _alternates(part))
        for part in subterms(claim)
    )
    return claim.op == "rel" and has_cases and is_true_of_a_case(claim, reading.facts)


def _alternates(part: Term) -> bool:
    return part.op == "pow" and part.args[0].op == "neg"
