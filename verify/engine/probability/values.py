"""Keeping a formula for a mass, or a conditional law, to the values that it was stated for.

Beside 1 ≤ k ≤ 6, `P(X = k) = 1/6` gives no P(X = 7). The model of a law takes such a fact at
every value, so it is withheld unless each value that could be put in is shown to be in range.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify.engine import in_range, ranges
from verify.engine.uses import Use, uses
from verify.proof.statements import connected
from verify.terms import MOMENTS, Term, conjuncts, contains, member, substitute, subterms, unknowns
from verify.terms.distributions import law
from verify.terms.probability.densities import with_densities
from verify.terms.probability.model.space import is_any_value
from verify.terms.probability.nodes import MEASURES
from verify.terms.probability.randomness import is_capital
from verify.terms.probability.variables import letter_of, variable_of, written

_OF_A_LAW = (*MOMENTS, *MEASURES, "density", "density_at")


def in_place_of(
    fact: Term, claim: Term, facts: Sequence[Term], stated: Sequence[Term]
) -> list[Term] | None:
    """The numbered instances to use instead of the fact; None if it may stand as it is."""
    if fact.name not in ("=", "~") or not contains(fact, "prob", "given", "call"):
        return None
    if not ranges.limits_of(fact.free, fact, stated):
        return None
    claim, (own, *others) = with_densities(claim, [fact, *(f for f in facts if f != fact)])
    slots = _slots(own)
    limits = ranges.limits_of(frozenset(slots), own, stated)
    if not limits:
        return None
    laws = [each for each in others if each.name == "~"]
    near = {letter_of(x) for each in (own, *connected(unknowns(own), laws)) for x in _names(each)}
    is_misused, instances = False, []
    for use in (
        u for term in (claim, *map(_without_head, others)) for u in uses(Use(term), _OF_A_LAW)
    ):
        if near.isdisjoint(map(letter_of, _names(use.part))):
            continue
        for values in _choices(slots, use.part):
            known = [*stated, *_supports(values, laws)]
            needs = (_need(limit, values, known) for limit in limits)
            if any(need and use.unmet(need, known) != [] for need in needs):
                is_misused = True
            elif not any(value.free for value in values.values()):
                instances.append(substitute(fact, values))
    return list(dict.fromkeys(instances)) if is_misused else None


def _names(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if part.op in ("sym", "index", "variable")}


def _slots(fact: Term) -> dict[str, Term]:
    """The letters that stand for any value, each with its variable."""
    heads = [side for side in fact.args if side.op in ("prob", "given", "density")]
    return {
        value.name: variable
        for head in heads
        for variable, value in _assignments(head)
        if value.op == "sym" and (fact.name == "~" or is_any_value(variable, value))
    }


def _without_head(fact: Term) -> Term:
    """P(X = 0) = q gives that mass, and takes it from no other fact."""
    head = fact.args[0] if fact.name == "=" else fact
    is_given = head.op == "prob" and head.args[0].name == "=" and not head.args[0].args[1].free
    return fact.args[1] if is_given else fact


def _assignments(term: Term) -> Iterator[tuple[Term, Term]]:
    """The variables that surely have one value in a chance or a moment, with those values."""
    if term.op in ("takes", "density_at") or (term.op, term.name) == ("rel", "="):
        subject, value = term.args
        if term.op == "rel" and is_capital(value.name) and not is_capital(subject.name):
            subject, value = value, subject
        if variable := subject if subject.op == "variable" else variable_of(subject):
            yield variable, value
    elif term.op in (*_OF_A_LAW, "given", "joint", "and", "intersection"):
        yield from (pair for arg in term.args for pair in _assignments(arg))


def _choices(slots: dict[str, Term], part: Term) -> Iterator[dict[str, Term]]:
    """What may be put for the slots. A variable with no value given is taken at all of them."""
    pairs = list(_assignments(part))
    options = [
        [value for x, value in pairs if x == variable]
        or [value for x, value in pairs if letter_of(x.name) == letter_of(variable.name)]
        or [written(variable)]
        for variable in slots.values()
    ]
    return (dict(zip(slots, chosen, strict=True)) for chosen in product(*options))


def _supports(values: dict[str, Term], laws: Sequence[Term]) -> Iterator[Term]:
    for subject, distribution in (fact.args for fact in laws):
        if subject in values.values() and distribution.op == "distribution":
            own = law(distribution, subject)
            support = [part for each in own.support(subject) for part in conjuncts(each)]
            yield from support if own.discrete else map(in_range.strict, support)
            yield member(subject, "R")  # so that a law on the whole line is known too


def _need(limit: Term, values: dict[str, Term], known: Sequence[Term]) -> Term | None:
    """Where nothing else is known of X or of x', what is said of x gives their range."""
    spoken_of = frozenset().union(*map(unknowns, known))
    moved = {
        slot: value
        for slot, value in values.items()
        if not (variable_of(value) and letter_of(value.name) == letter_of(slot))
        or value.name in spoken_of
    }
    return substitute(limit, moved) if limit.free & moved.keys() else None
