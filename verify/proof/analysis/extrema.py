"""Greatest and least values, and the places where they are taken."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product as combinations
from typing import NamedTuple

from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Stuck
from verify.proof.cases import Search
from verify.proof.reduction import Reduction
from verify.terms import (
    BINDERS,
    ONE,
    ZERO,
    E,
    Term,
    as_term,
    fn,
    match,
    node,
    product,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    total,
)
from verify.terms.analysis.nodes import EXTREMA, applied_outside, is_place, kinds_in, range_of
from verify.terms.analysis.polynomials import coefficients, degree

_MOST_EXTREMA = 4
_SMOOTH = frozenset({"num", "sym", "const", "add", "neg", "mul", "sum", "index"})


class Monotone(NamedTuple):
    """A body rises with `core` if the product of the `factors` is positive and `needs` hold."""

    core: Term
    factors: tuple[Term, ...] = ()
    needs: tuple[Term, ...] = ()


def reductions(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    if claim.op != "rel" or any("extremum" in kinds_in(fact) for fact in facts):
        return
    extrema = list(dict.fromkeys(part for part in subterms(claim) if part.op == "extremum"))
    if any(part.op in BINDERS and _holds_extremum(part) for part in subterms(claim)):
        return
    places = [side for side in claim.args if is_place(side)]
    if not any(map(is_place, extrema)):
        yield from _by_vertices(claim, extrema, facts)
        yield from _by_witnesses(claim, extrema, facts)
    elif claim.name == "=" and len(places) == 2:
        yield from _same_place(places[0], places[1], facts)
    elif claim.name == "=" and places == extrema:
        yield from _at_value(places[0], claim.args[claim.args[0] == places[0]], facts)


def _holds_extremum(binder: Term) -> bool:
    return any("extremum" in kinds_in(arg) for arg in binder.args)


def _point(number: int) -> Term:
    return sym(rf"\mathrm{{point}}_{{{number}}}")


def _at(extremum: Term, point: Term) -> Term:
    """The body at the point, with the sign that makes its extremum a greatest value."""
    body = substitute(extremum.args[0], {extremum.args[1].name: point})
    return body if EXTREMA[extremum.name] > 0 else -body


def _inside(extremum: Term, point: Term, facts: tuple[Term, ...]) -> list[Term]:
    return range_of(extremum, point, facts) or []


def _same_place(first: Term, second: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    """Both bodies rise with functions that differ by a constant."""
    x, other = _point(0), _point(1)
    if first.args[2] != second.args[2] or range_of(first, x, facts) != range_of(second, x, facts):
        return
    known = (*facts, *_inside(first, x, facts), *_inside(first, other, facts))
    layers = [list(_layers(_at(each, x), x.name)) for each in (first, second)]
    for left, right in combinations(*layers):
        gap = left.core - right.core
        parts = [
            rel(gap, "=", substitute(gap, {x.name: other})),
            rel(product([*left.factors, *right.factors]), ">", 0),
            *left.needs,
            *right.needs,
        ]
        meanings = {x.name: first.args[1], other.name: first.args[1]}
        yield Reduction(node("and", *parts), known, ("monotone-change",), meanings=meanings)


def _positive_under_logs(term: Term) -> Iterator[Term]:
    """What its logarithms need. The index of a sum is left free, and so stands for every index."""
    if term.op == "fn" and term.name == "log":
        yield rel(term.args[0], ">", 0)
    if term.op in ("sum", "sum_over") or term.op not in (*BINDERS, "cases"):
        for arg in term.args:
            yield from _positive_under_logs(arg)


def _layers(body: Term, name: str) -> Iterator[Monotone]:
    """The body without its monotone layers, and then the logarithm of that."""
    found = _peeled(Monotone(body), name)
    yield found
    if found.core.op in ("mul", "div", "prod", "prod_over"):
        logarithm = _logarithm(found.core)
        inner = _affine(logarithm, name)
        needs = (*found.needs, *_positive_under_logs(logarithm))
        yield Monotone(inner.core, found.factors + inner.factors, needs)
    if (plain := _affine(body, name)).core != found.core:
        yield plain


def _peeled(outer: Monotone, name: str) -> Monotone:
    inner = _affine(outer.core, name)
    core, factors, needs = inner.core, outer.factors + inner.factors, outer.needs
    if core.op == "fn" and core.name in ("log", "exp", "sqrt", "arctan", "tanh", "sigmoid"):
        if core.name in ("log", "sqrt"):
            needs += (rel(core.args[0], ">" if core.name == "log" else ">=", 0),)
        return _peeled(Monotone(core.args[0], factors, needs), name)
    if core.op == "pow" and name not in core.args[0].free:
        rate = () if core.args[0] == E else (fn("log", core.args[0]),)
        return _peeled(Monotone(core.args[1], factors + rate, needs), name)
    if core.op == "pow" and name not in core.args[1].free and core.args[0].op in ("fn", "call"):
        base, exponent = core.args
        needs += (rel(base, ">=" if exponent.op == "num" else ">", 0),)
        return _peeled(Monotone(base, (*factors, exponent), needs), name)
    if core.op == "div" and name not in core.args[0].free:
        above, below = core.args
        return _peeled(Monotone(below, (*factors, -above), (*needs, rel(below, ">", 0))), name)
    return Monotone(core, factors, needs)


def _affine(term: Term, name: str) -> Monotone:
    """The term is the core times the factors, plus a constant."""
    moving = [arg for arg in term.args if name in arg.free]
    fixed = [arg for arg in term.args if name not in arg.free]
    factors: list[Term]
    if not moving:
        return Monotone(term)
    if term.op == "neg":
        factors = [as_term(-1)]
    elif term.op == "add" and fixed:
        return _affine(total(moving), name)
    elif term.op == "mul" and fixed:
        factors, moving = fixed, [product(moving)]
    elif term.op == "div" and moving == [term.args[0]] and fixed:
        factors = [ONE / fixed[0]]
    elif term.op in ("sum", "sum_over") and moving == [term.args[0]]:
        inner, index = _affine(term.args[0], name), term.args[1].name
        body = product([*(f for f in inner.factors if index in f.free), inner.core])
        outside = tuple(f for f in inner.factors if index not in f.free)
        return Monotone(term.with_args([body, *term.args[1:]]), outside)
    else:
        return Monotone(term)
    inner = _affine(moving[0], name)
    return Monotone(inner.core, (*factors, *inner.factors))


def _logarithm(term: Term) -> Term:
    """Of a product, factor by factor."""
    if term.op in ("prod", "prod_over"):
        return node(term.op.replace("prod", "sum"), _logarithm(term.args[0]), *term.args[1:])
    if term.op == "mul":
        return total(map(_logarithm, term.args))
    if term.op == "div":
        return _logarithm(term.args[0]) - _logarithm(term.args[1])
    if term.name == "exp" or (term.op == "pow" and term.args[0] == E):
        return term.args[-1]
    return fn("log", term)


def _at_value(place: Term, value: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    """The body is strictly concave on an interval, and level at the value."""
    x = _point(0)
    if range_of(place, value, facts) is None:
        return
    for core, factors, needs in _layers(_at(place, x), x.name):
        body = product([*factors, core])
        if (edges := _edges(body, x.name)) is None:
            continue
        derivative = node("derivative", body, x, x)
        premises = [*_inside(place, x, facts), *_positive_under_logs(_at(place, x))]
        if not all(_is_convex(each, x.name) for each in premises):
            continue
        everywhere = node("and", *needs, *edges, rel(node("derivative", derivative, x, x), "<", 0))
        parts = [
            rel(node("derivative", body, x, value), "=", 0),
            *(substitute(each, {x.name: value}) for each in premises),
            node("implies", node("and", *premises), everywhere) if premises else everywhere,
        ]
        meanings = {x.name: place.args[1]}
        yield Reduction(node("and", *parts), facts, ("concavity",), meanings=meanings)


def _is_convex(condition: Term, name: str) -> bool:
    is_order = condition.op == "rel" and condition.name in ("<", "<=", ">", ">=")
    return is_order and all(degree(side, name) in (0, 1) for side in condition.args)


def _edges(term: Term, name: str) -> list[Term] | None:
    """What must be positive for the term to be smooth; None if it may have a corner."""
    if name not in term.free:
        return []
    inner = [_edges(arg, name) for arg in term.args]
    found = [edge for edges in inner for edge in edges or ()]
    if None in inner or (term.op == "sum" and any(term.args[1].name in e.free for e in found)):
        return None
    if term.op in _SMOOTH or term.name == "exp" or degree(term, name) is not None:
        return found
    if term.op == "div":
        return [*found, rel(term.args[1], ">" if name in term.args[1].free else "!=", 0)]
    if term.op == "pow" or (term.op == "fn" and term.name in ("log", "sqrt")):
        return [*found, rel(term.args[0], ">", 0)]
    return None


def _by_vertices(claim: Term, extrema: list[Term], facts: tuple[Term, ...]) -> Iterator[Reduction]:
    """A parabola that opens the right way has its extremum at its vertex."""
    values, parts, x = {}, [], _point(0)
    for each in extrema:
        if degree(body := _at(each, x), x.name) != 2:
            return
        _, linear, square = coefficients(body, x.name)
        vertex = -linear / (2 * square)
        if range_of(each, vertex, facts) is None:
            return
        parts += [rel(square, "<", 0), *_inside(each, vertex, facts)]
        values[each] = substitute(each.args[0], {each.args[1].name: vertex})
    yield Reduction(node("and", *parts, replaced(claim, values)), facts, ("concavity",))


def _by_witnesses(claim: Term, extrema: list[Term], facts: tuple[Term, ...]) -> Iterator[Reduction]:
    """Each extremum is taken at a point of its own.

    That is so on every finite part of the sets, and a closed claim passes to their union.
    """
    if claim.name not in ("=", "<=", ">=") or len(extrema) > _MOST_EXTREMA:
        return
    points = {each: _point(number) for number, each in enumerate(extrema)}
    values = {each: substitute(each.args[0], {each.args[1].name: x}) for each, x in points.items()}
    symbols = replaced(claim, points)
    if any(degree(side, x.name) is None for side in symbols.args for x in points.values()):
        return
    left, right = (replaced(side, values) for side in claim.args)
    ranges = [part for each, x in points.items() for part in _inside(each, x, facts)]
    known = []
    for each, x in points.items():
        known += _inside(each, x, facts)
        rivals = [points[other] for other in extrema if other is not each and _shares(each, other)]
        if each.args[2].op == "range" and each.args[1].name in claim.free:
            rivals.append(each.args[1])
        if each.args[2].op == "range" and not any(each.args[1].name in f.free for f in facts):
            rivals += _points_named(each, claim)
        known += [
            rel(_at(each, rival), "<=", _at(each, x))
            for rival in rivals
            if _is_defined_with(_at(each, rival), left - right, (*facts, *ranges))
        ]
    signs = ("<=", ">=") if claim.name == "=" else (claim.name,)
    parts = [rel(left, sign, right) for sign in signs]
    meanings = {x.name: each.args[1] for each, x in points.items()}
    shown = node("implies", node("and", *known), node("and", *parts))
    yield Reduction(shown, facts, ("extremum",), meanings=meanings)


def _is_defined_with(term: Term, other: Term, facts: tuple[Term, ...]) -> bool:
    """Has the term a value wherever the other has? A premise would take that for granted."""
    search = Search(rel(ZERO * term + other, "=", other), facts, (), is_false=True)
    with suppress(Stuck, Undefined):
        return search.relation(search.claim, ()) and not search.excluded
    return False


def _points_named(extremum: Term, claim: Term) -> list[Term]:
    """Where the claim itself takes the body's function, which is then within its whole range."""
    body, x, _ = extremum.args
    values = (match(body, part, [x.name]) for part in applied_outside(claim))
    points = [found[x.name] for found in values if found and found[x.name].free <= claim.free]
    # The range of an index need not hold 0, nor n + 1.
    return [point for point in points if body.op != "index" or point.op == "sym" or point == ONE]


def _shares(first: Term, second: Term) -> bool:
    """A range that is not stated belongs to its letter."""
    return first.args[1:] == second.args[1:]
