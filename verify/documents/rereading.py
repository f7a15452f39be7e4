"""Before a step is called wrong, the other ways in which its lines can be read are tried."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.documents.page.conventions import law_named
from verify.documents.rows import Written
from verify.documents.tasks import Attempt, not_in_force
from verify.reading import ReadError, other_readings, read
from verify.terms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    contains,
    fn,
    rel,
    replaced,
    subterms,
    sym,
    unknowns,
)
from verify.terms.text import to_text

_NUMBERED = re.compile(r"(\w)[₀₁₂]")


def otherwise_read(attempt: Attempt, sides: Sequence[Written]) -> Iterator[Attempt]:
    """Each reading is given to one side at a time, and then to all."""
    readings: dict[str, dict[Term, Term]] = {}
    for side in sides:
        with suppress(ReadError):
            usual = read(*side)
            for how, term in other_readings(*side):
                if _idle_terms(term) <= _idle_terms(usual):
                    readings.setdefault(how, {})[usual] = term
    yield from _reparametrised(attempt)
    yield from _densities_reparametrised(attempt)
    yield from _in_other_units(attempt, " ".join(text[start:end] for text, _, start, end in sides))
    yield from _as_parts_of_a_whole(attempt)
    seen = {attempt.claim}
    for how, changes in readings.items():
        for chosen in [*({old: new} for old, new in changes.items()), changes]:
            if (claim := replaced(attempt.claim, chosen)) not in seen:
                seen.add(claim)
                yield replace(attempt, claim=claim, proviso=how, accuses=False)


def _idle_terms(term: Term) -> int:
    """Nobody stretches d/dx, without a bracket, over terms that have no x in them."""
    slopes = (part.args for part in subterms(term) if part.op == "derivative")
    return sum(body.op == "add" and by.name not in body.args[-1].free for body, by, _ in slopes)


def on_its_support(attempt: Attempt, *, has_no_value: bool) -> Iterator[Attempt]:
    """A density is often integrated from -∞, with the formula that holds only on its support."""
    whole = [p for p in subterms(attempt.claim) if p.op == "integral" and p.args[2] == -INFINITY]
    whole = [p for p in whole if has_no_value or contains(p.args[0], "call")]
    for top, where in ((INFINITY, "below 0"), (ONE, "outside (0, 1)")) if whole else ():
        changes = {
            p: p.with_args([*p.args[:2], ZERO, top if p.args[3] == INFINITY else p.args[3]])
            for p in whole
        }
        claim = replaced(attempt.claim, changes)
        yield replace(attempt, claim=claim, proviso=f"the integrand is 0 {where}", accuses=False)


def _reparametrised(attempt: Attempt) -> Iterator[Attempt]:
    for fact in attempt.facts:
        if fact.term.name != "~" or not (law := fact.term.args[1]).args:
            continue
        for meaning, last in _other_meanings(law.name, law.args[-1]):
            other = fact.term.with_args([fact.term.args[0], law.with_args([*law.args[:-1], last])])
            changes = {fact.term: other}
            for density in (f.term for f in attempt.facts if f.origin and f.term.name == "="):
                changes[density] = replaced(density, {law.args[-1]: last})
            facts = tuple(replace(f, term=changes.get(f.term, f.term)) for f in attempt.facts)
            proviso = f"{to_text(law.args[-1])} is {meaning}"
            yield replace(attempt, facts=facts, proviso=proviso, accuses=False)


def _densities_reparametrised(attempt: Attempt) -> Iterator[Attempt]:
    for call in dict.fromkeys(part for part in subterms(attempt.claim) if part.op == "call"):
        for meaning, last in _other_meanings(law_named(call), call.args[-1]):
            claim = replaced(attempt.claim, {call: call.with_args([*call.args[:-1], last])})
            proviso = f"{to_text(call.args[-1])} is {meaning}"
            yield replace(attempt, claim=claim, proviso=proviso, accuses=False)


def _other_meanings(law: str, last: Term) -> list[tuple[str, Term]]:
    """Books differ on what the last parameter of some distributions is."""
    if law in ("gamma", "exponential"):
        return [("a scale", 1 / last)]
    if law in ("normal", "lognormal") and last.op != "pow":
        return [("a standard deviation", last**2), ("a precision", 1 / last)]
    return []


def _in_other_units(attempt: Attempt, written: str) -> Iterator[Attempt]:
    """Only the figures tell to what base `log` is taken, or that angles are in degrees."""
    numbers = [p for p in subterms(attempt.claim) if p.op == "fn" and not unknowns(p)]
    logs = [part for part in subterms(attempt.claim) if part.name == "log" and "ln" not in written]
    figures = {part.name for log in logs for part in subterms(log) if part.op == "num"}
    bases = (10, 2) if figures - {"1"} else ()
    readings = {
        f"log is to base {b}": {p: fn("logbase", p.args[0], b) for p in logs} for b in bases
    }
    angles = [p for p in numbers if p.name in ("sin", "cos", "tan") and p.args[0].op == "num"]
    readings["angles are in degrees"] = {p: p.with_args([p.args[0] * PI / 180]) for p in angles}
    commas = re.findall(r"(?<![\d}])(\d{1,3})\{,\}(\d{3})(?![\d.{])", written)
    readings["the comma is a decimal point"] = {
        Term("num", name="".join(parts)): Term("num", name=".".join(parts)) for parts in commas
    }
    for how, changes in readings.items():
        if changes:
            claim = replaced(attempt.claim, changes)
            yield replace(attempt, claim=claim, proviso=how, accuses=False)


def _as_parts_of_a_whole(attempt: Attempt) -> Iterator[Attempt]:
    """That p and q add up to 1, or n₁ and n₂ to n, often goes without saying."""
    names = attempt.claim.free
    sums = (part.args for part in subterms(attempt.claim) if part.op == "add")
    halves = [parts for parts in sums if len(parts) == 2 and _are_numbered(parts)]
    wholes = [(halves, whole) for whole in (ONE, *map(sym, sorted(names & {"n", "N"})))]
    wholes += [([(sym("p"), sym("q"))], ONE)] if {"p", "q"} <= names else []
    for pairs, whole in wholes:
        if rest := {last: whole - first for first, last in pairs}:
            said = " and ".join(to_text(rel(last, "=", value)) for last, value in rest.items())
            facts = tuple(f for f in attempt.facts if rest.keys().isdisjoint(subterms(f.term)))
            yield Attempt(replaced(attempt.claim, rest), facts, agreed=not_in_force(said))


def _are_numbered(terms: Sequence[Term]) -> bool:
    """As n₁ and n₂ are."""
    spelled = [_NUMBERED.fullmatch(to_text(term)) for term in terms]
    return all(spelled) and len({match[1] for match in spelled if match}) == 1
