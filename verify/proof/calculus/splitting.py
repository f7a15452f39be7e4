"""Cutting the range of an integral where a case or an absolute value changes."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from verify.proof.algebra import powers, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    PI,
    ZERO,
    Atom,
    Form,
    Stuck,
    add_all,
    is_infinite,
    polynomial_in,
)
from verify.proof.algebra.polynomials import cancel
from verify.proof.calculus import binders
from verify.proof.facts import randomness

Reader = Callable[[Context, Atom], Form]
_PIECEWISE = ("abs", "step", "floor", "root")


def in_parts(ctx: Context, read: Reader, low: Form, high: Form, *, depth: int = 0) -> Form:
    """The integral of what `read` gives, cut where a case or an absolute value changes."""
    if low == high:
        return ZERO
    if not binders.in_order(ctx, low, high) and binders.in_order(ctx, high, low):
        return -in_parts(ctx, read, high, low)
    inner, x = binders.scope(ctx, "integral", low, high)
    earlier, ctx.ledger.splits = ctx.ledger.splits, {}
    try:
        body: Form | None = read(inner, x)
    except Stuck:
        body = None
    finally:
        changes, ctx.ledger.splits = ctx.ledger.splits, earlier | ctx.ledger.splits
    if depth < 4 and (body is None or any(a.is_fn(*_PIECEWISE) for a in body.atoms())):
        for cut in _cuts(ctx, x, list(changes), low, high):
            ctx.use("splitting")
            ranges = pairwise((low, cut, high))
            return add_all([in_parts(ctx, read, *ends, depth=depth + 1) for ends in ranges])
    if body is None:
        raise Stuck
    return binders.build(ctx, "integral", inner, x, body, low, high)


def _is_between(ctx: Context, low: Form, cut: Form, high: Form) -> bool:
    return binders.in_order(ctx, low, cut) and binders.in_order(ctx, cut, high)


def _cuts(ctx: Context, x: Atom, changes: list[Form], low: Form, high: Form) -> list[Form]:
    cuts = []
    for change in changes:
        if change.atom and change.atom.is_fn("sin", "cos") and change.atom.args[0].atom == x:
            zeros = [PI * (2 * turn + (change.atom.name == "cos")) / 2 for turn in range(-2, 5)]
            cuts += [z for z in zeros if z not in (low, high) and _is_between(ctx, low, z, high)]
        line = polynomial_in(change, x)
        if line and len(line) == 2 and signs.holds(ctx, line[1], "!="):
            cut = cancel(-line[0] * powers.inverse(ctx, line[1]))
            if randomness.is_random(ctx, cut):  # Inside a moment, it is no one place.
                continue
            if cut not in (low, high) and _is_between(ctx, low, cut, high):
                cuts.append(cut)
            ctx.ledger.splits |= {cut - end: None for end in (low, high) if not is_infinite(end)}
    return cuts
