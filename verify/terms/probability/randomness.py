"""Which symbols are random. The kernel, the numerics and grading all go by this one answer."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence, Set

from verify.terms.alphabet import accent_of, stem_of
from verify.terms.build import sym
from verify.terms.probability.nodes import joint, parts_of
from verify.terms.term import BINDERS, MOMENTS, Term
from verify.terms.walk import conjuncts, subterms, unknowns


def is_capital(name: str) -> bool:
    return bool(re.fullmatch(r"(\\(bar|hat|tilde|overline|mathcal)\{)?[A-Z]\}?([_^'].*)?", name))


def variables_in(term: Term, bound: frozenset[str] = frozenset()) -> list[Term]:
    """The symbols and family entries in a term, apart from indices and the limits of sums."""
    if term.op == "sym":
        return [] if term.name in bound else [term]
    if term.op == "index":  # The N of z_N counts, but z_X is drawn with X.
        drawn = (x for arg in term.args for x in variables_in(arg, bound))
        return [term, *(x for x in drawn if x.name in ("X", "Y", "Z"))]
    if term.op in BINDERS:
        ends = () if term.op in ("sum", "prod", "sum_over", "prod_over") else term.args[2:]
        inside = variables_in(term.args[0], bound | {term.args[1].name})
        return inside + [found for end in ends for found in variables_in(end, bound)]
    return [found for arg in term.args for found in variables_in(arg, bound)]


def outside_moments(term: Term) -> frozenset[str]:
    if term.op in MOMENTS:
        return frozenset()
    if term.op in BINDERS:
        inside = outside_moments(term.args[0]) - {term.args[1].name}
        return inside.union(*map(outside_moments, term.args[2:]))
    own = {term.name} if term.op in ("sym", "index") else set()
    return frozenset(own).union(*map(outside_moments, term.args))


def at_outcome(term: Term, values: Mapping[Term, Term]) -> Term:
    """With values for these variables. An inner moment is a number, and is left as it is."""
    if term in values:
        return values[term]
    if term.op in MOMENTS:
        return term
    inside = {x: v for x, v in values.items() if term.op not in BINDERS or x != term.args[1]}
    return term.with_args(
        at_outcome(arg, inside if place < 2 else values) for place, arg in enumerate(term.args)
    )


def _brackets(moment: Term) -> list[Term]:
    """Its parts that must each hold something random. A named density says itself what is."""
    subjects, conditions, measure = parts_of(moment)
    return [] if measure and measure.op != "joint" else [joint(subjects), *conditions]


def _conditioned_on(term: Term) -> list[Term]:
    """The y of E[x | y], and the x of Pr(x = 1 | y)."""
    found = []
    for moment in (part for part in subterms(term) if part.op in MOMENTS):
        subjects, conditions, _ = parts_of(moment)
        items = (*conditions, *(subjects if moment.op == "prob" and conditions else ()))
        heads = (x.args[0] if x.name == "=" else x for each in items for x in conjuncts(each))
        found += [x for x in heads if x.op in ("sym", "index")]
    return found


def random_variables(claim: Term, facts: Sequence[Term]) -> list[Term] | None:
    """One term for each random symbol or family; None if a bracket's cannot be told."""
    declared = [a for f in facts if f.op in ("random", "independent", "identical") for a in f.args]
    declared += [f.args[0] for f in facts if f.op == "rel" and f.name == "~"]
    found = {variable.name: variable for variable in declared}
    bound = {p.args[1].name for p in subterms(claim) if p.op in BINDERS} - claim.free
    brackets = [
        {v.name: v for v in variables_in(bracket, frozenset(bound))}
        for term in (claim, *facts)
        for part in subterms(term)
        if part.op in MOMENTS
        for bracket in _brackets(part)
    ]
    given = {v.name: v for term in (claim, *facts) for v in _conditioned_on(term)}
    found |= given
    if not any(fact.op == "random" for fact in facts):
        labels = _labels(claim)
        for bracket in brackets:
            found |= {
                name: v for name, v in bracket.items() if is_capital(name) and name not in labels
            }
        fixed = outside_moments(claim)
        for bracket in brackets:
            if len(bracket) == 1 and fixed.isdisjoint(bracket):
                found |= bracket
        # W(t) may be a random process. F(X) is an ordinary function of a random variable.
        for part in [p for m in subterms(claim) if m.op in MOMENTS for p in subterms(m)]:
            if (
                part.op == "call"
                and is_capital(part.name)
                and found.keys().isdisjoint(unknowns(part) - {part.name})
            ):
                found[part.name] = part
        # The x₂ of E[x₁x₂ | x₁] is hardly a constant.
        families = {name.partition("_")[0] for name, v in given.items() if v.args or "_" in name}
        if any(x.partition("_")[0] in families for each in brackets for x in each.keys() - found):
            return None
    if any(bracket for bracket in brackets) and not found:
        return None
    if any(solves_for(fact, found.keys(), brackets) for fact in facts):
        return None
    for bracket in brackets:
        found |= {
            name: v for name, v in bracket.items() if _is_statistic(name) and stem_of(name) in found
        }
    return list(found.values())


def solves_for(fact: Term, random: Set[str], brackets: Sequence[Mapping[str, Term]]) -> bool:
    """With m − X = 1, either m is random too, or X is not."""
    if fact.name != "=" or not fact.ops.isdisjoint((*MOMENTS, *BINDERS, "call", "index")):
        return False
    others = fact.free - random
    return len(fact.free & random) == 1 and any(others & bracket.keys() for bracket in brackets)


def _labels(claim: Term) -> set[str]:
    """The H of Pr(X = H): an early capital that is only ever the value of a variable."""
    parts = list(subterms(claim))
    values = [p.args[1] for p in parts[1:] if p.name == "=" and p.args[1].name in tuple("ABCDEFGH")]
    return {value.name for value in values if values.count(value) == parts.count(value)}


def _is_statistic(name: str) -> bool:
    """x̄ and X₍ₙ₎ are made of the x_i and the X_i, and so are as random as they are."""
    return accent_of(name) in ("bar", "hat", "tilde") or "_{(" in name


def undefined_statistics(random: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
    """Those that depend on other random variables in a way that no fact states."""
    have_laws = {fact.args[0] for fact in facts if fact.name == "~"}
    statistics = (each for each in random if _is_statistic(each.name) and random[1:])
    return [each for each in statistics if each not in have_laws]


def possibly_random_counts(
    claim: Term, facts: Sequence[Term], random: Sequence[Term]
) -> list[Term]:
    """The N of E[Σ^N X_i]: a capital, and so random by convention, yet usually a sample size."""
    if any(fact.op == "random" for fact in facts):
        return []
    inside = (
        part for moment in subterms(claim) if moment.op in MOMENTS for part in subterms(moment)
    )
    ends = {name for part in inside if part.op in ("sum", "prod") for name in part.args[3].free}
    names = ends & claim.free - {variable.name for variable in random}
    return [sym(name) for name in sorted(names) if is_capital(name)]
