"""O and o: the gap over one of the bounds stays bounded, or vanishes."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from math import factorial

from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Stuck
from verify.proof.algebra.showing import to_condition
from verify.proof.cases import Search
from verify.proof.reduction import Reduction
from verify.terms import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Term,
    node,
    rel,
    substitute,
    subterms,
    sym,
    total,
)
from verify.terms.analysis.nodes import kinds_in
from verify.terms.analysis.orders import Estimate, estimate
from verify.terms.analysis.polynomials import degree

_TAYLOR_TERMS = (3, 5, 7)


def reductions(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    if not (found := estimate(claim)):
        return
    if lower := found.lower:
        if "call" not in kinds_in(claim):
            ways = [each for each in (lower, found.upper) if each]
            parts = (_within(each, *each.bounds[0]) for each in ways)
            scales = tuple(x for each in ways for x in _scales(each, each.bounds[0][0], facts))
            shown = node("and", *parts, *found.needs)
            yield Reduction(shown, facts, ("order-of-growth",), assumed=scales)
        return
    x = found.variable
    moving = {p.name for p in subterms(found.gap) if p.op == "call" and x.name in p.free}
    smooth = {each.name for fact in facts if fact.op == "smooth" for each in fact.args}
    assumed = tuple(node("smooth", sym(name)) for name in sorted(moving - smooth))
    rules = ("order-of-growth", "taylor-theorem") if moving else ("order-of-growth",)
    facts = tuple(fact for fact in facts if fact.op != "smooth")
    for terms in _TAYLOR_TERMS if moving else (0,):
        slack = dict(found.slack)
        gap = _expanded(found.gap, found, terms, slack)
        if any(degree(gap, name) is None for name in slack):
            return
        for bound, kind in found.bounds:
            near = found._replace(gap=gap, slack=slack)
            conditions = (*assumed, *_scales(found, bound, facts))
            yield Reduction(_within(near, bound, kind), facts, rules, assumed=conditions)


def _scales(found: Estimate, bound: Term, facts: tuple[Term, ...]) -> list[Term]:
    """That no constant factor of the bound is 0. There n = O(an) is false, not undefined."""
    divisors = []
    for body in (ZERO / bound, ZERO * bound):
        search = Search(node("bounded", found.limit_of(body)), facts, (), is_false=False)
        with suppress(Stuck, Undefined):
            search.run()
        divisors.append(search.excluded)
    return [to_condition(form, "!=") for form in divisors[0] if form not in divisors[1]]


def _within(found: Estimate, bound: Term, kind: str) -> Term:
    bounded = node("bounded", found.limit_of(found.gap / bound))
    if kind == "O":
        return bounded
    vanishes = rel(found.limit_of(found.lasting_gap / bound), "=", 0)
    return node("and", vanishes, bounded) if "o" in found.slack.values() else vanishes


def _expanded(term: Term, found: Estimate, terms: int, slack: dict[str, str]) -> Term:
    """With Taylor's polynomial and a bounded remainder for each unknown function that moves."""
    x, point = found.variable, found.point
    if x.name not in term.free or "call" not in kinds_in(term):
        return term
    if not _is_smooth(term, x.name) or point in (INFINITY, -INFINITY):
        if term.op in BINDERS:
            return term
        return term.with_args(_expanded(arg, found, terms, slack) for arg in term.args)
    powers, derivative = [], term
    for k in range(terms):
        size = (x - point) ** k / factorial(k) if k else ONE
        powers.append(substitute(derivative, {x.name: point}) * size)
        derivative = node("derivative", derivative, x, x)
    name = rf"\mathrm{{slack}}_{{{len(slack)}}}"
    slack[name] = "O"
    return total([*powers, sym(name) * (x - point) ** terms])


def _is_smooth(term: Term, name: str) -> bool:
    """An unknown function, or a derivative of one, at polynomials in the variable."""
    if term.op == "derivative":
        is_inside = _is_smooth(term.args[0], term.args[1].name) and _is_smooth(term.args[0], name)
        return is_inside and degree(term.args[2], name) is not None
    return term.op == "call" and all(degree(arg, name) is not None for arg in term.args)
