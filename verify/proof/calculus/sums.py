"""Sums: linear, written out when short, and in closed form where one can be checked."""

from __future__ import annotations

from verify.proof.algebra import rebuilding, requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    ZERO,
    Atom,
    Form,
    Stuck,
    as_form,
    polynomial_in,
    raised,
)
from verify.proof.calculus import binders, convergence, exchange, series

LONGEST_WRITTEN_OUT = 64


def summation(ctx: Context, inner: Context, k: Atom, body: Form, first: Form, last: Form) -> Form:
    length = (last - first + 1).integer
    if length is not None and length <= LONGEST_WRITTEN_OUT:
        return binders.terms_of(ctx, k, body, first, length)
    return binders.by_linearity(ctx, body, k, lambda p: _piece(ctx, inner, k, p, first, last))


def over(ctx: Context, k: Atom, body: Form, first: Form, last: Form) -> Form:
    """The sum of a body over part of the range that it was read for."""
    inner, index = binders.scope(ctx, "sum", first, last)
    assert index == k
    rebuilt = rebuilding.substitute(inner, body, k, as_form(k))
    return summation(ctx, inner, k, rebuilt, first, last)


def _piece(ctx: Context, inner: Context, k: Atom, piece: Form, first: Form, last: Form) -> Form:
    if not piece:
        return ZERO
    if last != INFINITY and signs.holds(ctx, last - first + 1, "<="):
        return ZERO
    if piece == ONE and last != INFINITY and binders.has_length(ctx, first, last):
        return last - first + 1
    for atom, exponent in piece.factors():
        if atom.is_fn("delta") and requirements.needs(inner, as_form(exponent), ">"):  # 0⁰ is 1
            if (found := binders.zero_in_range(ctx, k, atom.args[0], first, last)) is not None:
                return binders.at(ctx, k, piece * raised(atom, -exponent), found)
        is_zero_power = atom.kind == "base" and not atom.args[0]
        if (
            is_zero_power
            and _soon_positive(inner, exponent)
            and binders.has_length(ctx, first, last, 1)
        ):
            return binders.at(ctx, k, piece, first) + over(ctx, k, piece, first + 1, last)
    if last == INFINITY and (swapped := exchange.finite_sum_out(ctx, k, piece, "sum", first, last)):
        return swapped
    if ctx.evaluate:
        if (tighter := _support(ctx, k, piece, first, last)) != (first, last):
            return over(ctx, k, piece, *tighter)
        if (value := series.closed_form(ctx, inner, k, piece, first, last)) is not None:
            return value
    if last == INFINITY:
        if binders.has_unknown(piece, k):
            return binders.on_trust(ctx, "sum", k, piece, first, last)
        if not (ctx.cache.get((piece, first)) or convergence.of_series(inner, k, piece)):
            raise Stuck
        ctx.cache[piece, first] = True
    return binders.closed(ctx, "sum", k, piece, first, last)


def _soon_positive(inner: Context, exponent: Form | int) -> bool:
    line = polynomial_in(as_form(exponent), next(reversed(inner.ranges)))
    rises = line is not None and len(line) == 2 and (line[1].number or 0) >= 1
    return rises and signs.holds(inner, as_form(exponent), ">=")


def _support(ctx: Context, k: Atom, piece: Form, first: Form, last: Form) -> tuple[Form, Form]:
    """The range without the terms that 1/Γ makes zero, as in a binomial coefficient."""
    for atom, exponent in piece.factors():
        if not (atom.is_fn("gamma") and isinstance(exponent, int) and exponent < 0):
            continue
        found = binders.root_of(atom.args[0] - 1, k)
        if found and signs.is_integer(ctx, found[0]):
            end, slope = found
            if slope > 0 and signs.holds(ctx, end - first, ">"):
                first = end
            elif slope < 0 and (last == INFINITY or _exceeds(ctx, last, end)):
                last = end
    return first, last


def _exceeds(ctx: Context, last: Form, end: Form) -> bool:
    return signs.holds(ctx, last - end, ">=" if end.integer is not None else ">")
