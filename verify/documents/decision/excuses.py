"""The evidence that a step leans on something that the author did not write as a formula."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, islice

from verify.documents.clues import Clue, present
from verify.documents.decision.asking import Effort, ask, holds
from verify.documents.decision.licences import looser_claims
from verify.documents.difference import stripped
from verify.documents.readings import CONFIRMED, Reading, Task
from verify.results import Counterexample
from verify.terms import (
    ONE,
    ORDERS,
    ZERO,
    Term,
    match,
    rel,
    substitute,
    subterms,
    sym,
    total,
)
from verify.terms.alphabet import stem_of
from verify.terms.text import to_text

_MOST_TRIED = 10
_POWERS_OF_A_UNIT = (2, 3, 4, 6, 9)  # of ten: centi, kilo, basis points, mega, giga
_PIECEWISE = ("abs", "sqrt", "max", "min", "floor", "ceil", "sign", "arcsin", "arccos", "arctan")


def usual_licence(reading: Reading, task: Task) -> str:
    """Something that authors often take for granted and that makes the step true, or ""."""
    for guess in task.readings:
        if guess.unstated and guess.claim == reading.claim:
            if ask(guess, Effort.PROOF).verdict in CONFIRMED:
                return guess.unstated
    others = looser_claims(reading.claim)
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


def clues_in_the_figures(claim: Term, example: Counterexample) -> frozenset[Clue]:
    """A decimal may have come from a machine, and a result may be in millimetres or per mille."""
    try:
        left, right = (Fraction(side.replace("−", "-")) for side in (example.left, example.right))
    except ValueError:
        return frozenset()
    has_decimals = any(part.op == "num" and "." in part.name for part in subterms(claim))
    is_a_result = claim.args[-1].op == "num" and not claim.free and left * right > 0
    powers = abs(math.log10(left / right)) if is_a_result else 0
    return present(
        {
            Clue.LAST_DIGITS: has_decimals and abs(left - right) * 10**6 <= abs(left),
            Clue.OTHER_UNIT: any(abs(powers - k) < 0.002 for k in _POWERS_OF_A_UNIT),
        }
    )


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
