"""Withholding the facts that could be used where they were not meant to hold."""

from __future__ import annotations

from collections.abc import Sequence

from verify.engine import families, names
from verify.engine.analysis.calculus import DIVISORS
from verify.engine.analysis.indices import with_shared_ranges
from verify.engine.probability import values
from verify.engine.uses import Use, uses
from verify.results import Fact
from verify.sorts import whole_names
from verify.terms import (
    ORDERS,
    Term,
    subterms,
    sym,
    unknowns,
)
from verify.terms.text import to_text

Sourced = list[tuple[Term, Fact]]  # parts of facts, each with the fact that it comes from


def usable(claim: Term, facts: Sourced, stated: Sourced) -> tuple[Sourced, str]:
    """The facts that can be used where the claim needs them, and why another cannot."""
    terms = [claim, *(part for part, _ in facts)]
    unread = frozenset().union(*(part.free for part, _ in stated if _is_unread(part)))
    reasons = [
        names.hidden_letter(part, [term for term in terms if term is not part])
        or _unread_range(part, terms, unread)
        or _only_near_a_point(part, terms)
        for part, _ in facts
    ]
    kept = [fact for fact, reason in zip(facts, reasons, strict=True) if not reason]
    return kept, next(filter(None, reasons), "")


def _is_unread(fact: Term) -> bool:
    """No rule can tell which n have gcd(n, 6) = 1, any more than which are "large"."""
    is_a_test = all(side.op != "sym" for side in fact.args)
    return fact.op == "opaque" or (is_a_test and not unknowns(fact).isdisjoint(DIVISORS))


def _unread_range(fact: Term, terms: Sequence[Term], unread: frozenset[str]) -> str:
    """What was said of x, and not understood, may be the range on which f(x) = x² holds."""
    if unread.isdisjoint(fact.free) or _is_unread(fact):
        return ""
    own = [part for part in subterms(fact) if part.op in ("call", "index")]
    for part in own:
        arguments = {x.name for x in part.args if x.op == "sym"}
        letters = unread & fact.free & (part.free if part.op == "index" else arguments)
        if letters and (part.op == "call" or _is_used_elsewhere(part, own, terms)):
            return f"what was said of {to_text(sym(min(letters)))} was not understood"
    return ""


def _is_used_elsewhere(applied: Term, own: Sequence[Term], terms: Sequence[Term]) -> bool:
    """Whether its function or family is taken as a whole, or at other places than these."""
    wholes = {applied.name, *whole_names(applied.name, len(applied.args))}
    found = (use.part for term in terms for use in uses(Use(term), [applied.op]))
    is_whole = applied.op == "index" and any(wholes & term.free for term in terms)
    return is_whole or any(part.name == applied.name and part not in own for part in found)


def _only_near_a_point(fact: Term, terms: Sequence[Term]) -> str:
    """Beside x → 0, f(x) > 0 says nothing of f(5)."""
    moving = {term.args[0] for term in terms if (term.op, term.name) == ("rel", "to")}
    if not moving or fact.name not in (*ORDERS, "!=", "in"):
        return ""
    own = [p for p in subterms(fact) if p.op == "call" and not moving.isdisjoint(p.args)]
    is_misused = any(_is_used_elsewhere(call, own, terms) for call in own)
    return f"{to_text(fact)} is given only near a limit" if is_misused else ""


def within_their_ranges(claim: Term, facts: Sourced, stated: list[Term]) -> tuple[Sourced, str]:
    """Without the facts that could be used outside the range they were stated for, and why."""
    parts = [part for part, _ in facts]
    kept, doubt, counted = [], "", with_shared_ranges(claim)
    for part, fact in facts:
        instances = families.in_place_of(part, counted, parts, stated)
        if instances is None:
            instances = values.in_place_of(part, claim, parts, stated)
        kept += [(each, fact) for each in ([part] if instances is None else instances)]
        if instances is not None:
            doubt = f"{to_text(part)} is given only on a range"
    return kept, doubt
