"""Steps that are exact in a looser arithmetic, which authors use without saying so."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from verify.documents.elaboration.shape import degree
from verify.terms import (
    BINDERS,
    INFINITY,
    MOMENTS,
    ONE,
    ZERO,
    E,
    Term,
    contains,
    fresh,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
)
from verify.terms.alphabet import INCREMENT, stem_of
from verify.terms.text import to_text

Licence = tuple[str, Term]  # what is taken for granted, and what the step then claims

_SMALL_LETTERS = (r"\epsilon", r"\varepsilon", r"\delta", "h")
_CONSTANTS = ("c", "C", "K")


def looser_claims(claim: Term) -> Iterator[Licence]:
    yield from _symmetries(claim)
    if claim.name == "=" and not contains(claim, *BINDERS, *MOMENTS):
        yield from _approximations(*claim.args)
        yield from _truncations(*claim.args)
        yield from _absorbed_constants(*claim.args)


def _symmetries(claim: Term) -> Iterator[Licence]:
    cells = {
        part for part in subterms(claim) if part.op in ("index", "call") and len(part.args) == 2
    }
    for cell in sorted(cells, key=repr)[:2]:
        if (mirror := cell.with_args(cell.args[::-1])) in cells - {cell}:
            yield to_text(rel(cell, "=", mirror)), replaced(claim, {mirror: cell})
    if E in claim.args[0].args and claim.args[0].op == "mul":
        yield "e is an identity element", replaced(claim, {E: ONE})


def _approximations(left: Term, right: Term) -> Iterator[Licence]:
    """A function is often set equal to the start of its Taylor series, or to its limit."""
    for x in sorted(_under_a_function(left) & right.free - _under_a_function(right)):
        # Two sides that both vanish fast agree to first order, whatever they are.
        alike = rel(node("limit", left / right, sym(x), ZERO), "=", ONE)
        yield f"{to_text(sym(x))} is small", node("and", _to_order(1, [x], left, right), alike)
    for n in map(sym, sorted((left.free - right.free) & set("nN"))):
        yield f"{to_text(n)} is large", rel(node("limit", left, n, INFINITY), "=", right)
    if small := [name for name in sorted(left.free | right.free) if name.startswith(INCREMENT)]:
        yield "the increments are small", _to_order(1, small, left, right)


def _under_a_function(term: Term) -> frozenset[str]:
    """The letters in which it is no polynomial."""
    curved = (p for p in subterms(term) if p.op in ("fn", "pow") and degree(p) is None)
    divisors = (part.args[1] for part in subterms(term) if part.op == "div")
    return frozenset().union(*(part.free for part in (*curved, *divisors)))


def _truncations(left: Term, right: Term) -> Iterator[Licence]:
    """Higher powers are left out: of a letter that is small by custom, or of a rising series."""
    small = [name for name in sorted(right.free) if stem_of(name) in _SMALL_LETTERS]
    if not small and len(right.free) == 1 and right.op == "add":
        degrees = [degree(term) or 0 for term in right.args]
        small = [*right.free] * all(a < b for a, b in pairwise(degrees))
    others = dict.fromkeys((left.free | right.free).difference(small), ONE)
    kept, whole = (degree(substitute(side, others)) for side in (right, left))
    if small and kept and whole and kept < whole:
        yield "terms of higher order are left out", _to_order(kept, small, left, right)


def _to_order(order: int, small: list[str], left: Term, right: Term) -> Term:
    t = fresh("t", left.free | right.free)
    error = substitute(left - right, {name: t * sym(name) for name in small})
    return rel(node("limit", error / (t**order if order > 1 else t), t, ZERO), "=", ZERO)


def _absorbed_constants(left: Term, right: Term) -> Iterator[Licence]:
    """The `+ c` that ends both sides takes up whatever is free of the variable."""
    c = right.args[-1] if right.op == "add" else right
    is_added = c.name in _CONSTANTS and left.op == "add" and left.args[-1] == c != right
    if is_added and not {"a", "b"} & left.free:  # Beside those, c is a coefficient.
        for x in map(sym, sorted(left.free & right.free - c.free)):
            slope = node("derivative", left - right, x, x)
            yield f"{c.name} is any constant", rel(slope, "=", ZERO)
