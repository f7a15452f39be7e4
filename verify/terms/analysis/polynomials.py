"""Terms that are polynomials in one symbol as they are written."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from itertools import product as combinations
from itertools import zip_longest

from verify.terms.build import ONE, ZERO, product, total
from verify.terms.term import Term


def degree(term: Term, name: str) -> int | None:
    """A bound on the degree; None if it is not written as a polynomial in that symbol."""
    if name not in term.free:
        return 0
    if term.op == "sym":
        return 1
    first, *rest = term.args
    if term.op in ("add", "neg", "mul"):
        degrees = [degree(arg, name) for arg in term.args]
        known = [each for each in degrees if each is not None]
        return None if None in degrees else sum(known) if term.op == "mul" else max(known)
    if any(name in arg.free for arg in rest) or (inner := degree(first, name)) is None:
        return None
    if term.op == "pow" and rest[0].op == "num" and rest[0].name.isdigit():
        return inner * int(rest[0].name)
    return inner if term.op in ("div", "sum", "sum_over") else None


def coefficients(term: Term, name: str) -> tuple[Term, Term, Term]:
    """Those of 1, x and x², for a term whose degree is at most 2."""
    constant, linear, square = [*by_power(term, name), ZERO, ZERO][:3]
    return constant, linear, square


def by_power(term: Term, name: str) -> list[Term]:
    """All the coefficients, from the constant one up, for a term that has a degree."""
    if name not in term.free:
        return [term]
    if term.op == "sym":
        return [ZERO, ONE]
    if term.op == "add":
        rows = (by_power(arg, name) for arg in term.args)
        return [_total(column) for column in zip_longest(*rows, fillvalue=ZERO)]
    if term.op in ("mul", "pow"):
        factors = term.args if term.op == "mul" else term.args[:1] * int(term.args[1].name)
        return reduce(_times, (by_power(factor, name) for factor in factors), [ONE])
    inner = by_power(term.args[0], name)
    return [ZERO if each == ZERO else term.with_args([each, *term.args[1:]]) for each in inner]


def _total(terms: Iterable[Term]) -> Term:
    return total(term for term in terms if term != ZERO)


def _times(left: list[Term], right: list[Term]) -> list[Term]:
    columns: list[list[Term]] = [[] for _ in range(len(left) + len(right) - 1)]
    for (i, a), (j, b) in combinations(enumerate(left), enumerate(right)):
        if ZERO not in (a, b):
            columns[i + j].append(product(factor for factor in (a, b) if factor != ONE))
    return [_total(column) for column in columns]
