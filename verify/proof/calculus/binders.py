"""Opening and closing the atoms that bind a variable.

A closed atom names its variable after the depth of the binders inside it, so two binders that
differ only in their letter are the same atom. Every closed series or integral converges.
"""

from __future__ import annotations

from collections.abc import Callable

from verify.proof.algebra import divisors, rebuilding, requirements, showing, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    BINDING,
    INFINITY,
    ONE,
    Atom,
    Factor,
    Form,
    Monomial,
    Stuck,
    add_all,
    depends,
    is_infinite,
    monomial_form,
    polynomial_in,
    raised,
    rename,
)
from verify.proof.algebra.polynomials import cancel, factorise, multiply_out
from verify.proof.facts import stated
from verify.terms import INFINITY as UNBOUNDED
from verify.terms import fn, node, rel, sym


def scope(ctx: Context, kind: str, *ends: Form) -> tuple[Context, Atom]:
    if kind in ("sum", "prod"):
        return ctx.with_range(*ends, whole=True)
    if kind == "integral" and in_order(ctx, *ends):
        return ctx.with_range(*ends, whole=False)
    return ctx.with_variable(*ends)


def opened(ctx: Context, atom: Atom) -> tuple[Context, Atom, Form]:
    inner, variable = scope(ctx, atom.kind, *atom.args[1:])
    return inner, variable, body_of(inner, atom, variable)


def body_of(inner: Context, atom: Atom, variable: Atom) -> Form:
    body = rename(atom.args[0], atom.name, variable)
    if inner.general:
        for part in body.atoms():
            stated.recall(inner, part)
    return body


def closed(ctx: Context, kind: str, variable: Atom, body: Form, *ends: Form) -> Form:
    name = Atom("sym", f"#{body.height + 1}")
    return ctx.known(Atom(kind, name.name, (rename(body, variable, name), *ends)))


def build(ctx: Context, kind: str, inner: Context, variable: Atom, body: Form, *ends: Form) -> Form:
    ctx.ledger.met_binder = True
    if kind in ctx.methods.totals:
        value = ctx.methods.totals[kind](ctx, inner, variable, body, *ends)
        if not is_infinite(ends[0]) and not is_infinite(ends[1]):
            if not _keeps_range(value, kind, ends):
                _cover_empty_range(ctx, body, value, ends[1] - ends[0] + int(kind != "integral"))
        return value
    ctx.use("linearity")
    return add_all(
        weight * on_trust(ctx, kind, variable, piece, *ends)
        for piece, weight in pieces(body, variable).items()
    )


def _keeps_range(value: Form, kind: str, ends: tuple[Form, ...]) -> bool:
    """Is the value still a total over these ends, and so right when nothing lies between them?"""

    def is_same(atom: Atom, exponent: Form | int) -> bool:
        return (atom.kind, atom.args[1:], exponent) == (kind, ends, 1)

    if kind == "prod":
        return value.atom is not None and is_same(value.atom, 1)
    return all(any(is_same(*factor) for factor in monomial) for monomial in value.terms)


def _cover_empty_range(ctx: Context, body: Form, value: Form, length: Form) -> None:
    """The body was read as if the range had a point, as in Σ 1/n = 1. That leaves n = 0 open."""
    tied = length.variables.union(
        *(fact.variables for fact, _ in ctx.positive if fact.variables & length.variables)
    )
    for atom, exponent in body.factors():
        is_total = isinstance(exponent, int) and exponent > 0 and atom.kind in ("sym", "index")
        if (
            not is_total
            and tied & raised(atom, exponent).variables
            and not signs.holds(ctx, length, "!=")
        ):
            if signs.holds(ctx, length, ">="):
                divisors.divide(ctx, value, length)
            return


def on_trust(ctx: Context, kind: str, variable: Atom, body: Form, *ends: Form) -> Form:
    """Nothing can show that an unknown function's integral converges, so that is a condition."""
    ends_shown = map(showing.to_term, ends)
    size = node(kind, fn("abs", showing.to_term(body)), sym(variable), *ends_shown)
    ctx.ledger.assumed[rel(size, "<", UNBOUNDED)] = None
    return closed(ctx, kind, variable, body, *ends)


def pieces(body: Form, variable: str) -> dict[Form, Form]:
    """The body as a sum of constants times products that all hold the variable."""
    weights: dict[Monomial, list[Form]] = {}
    for monomial, coefficient in _expanded(body, variable).terms.items():
        varying: list[Factor] = []
        fixed: list[Factor] = []
        for atom, exponent in monomial:
            if variable in atom.variables:
                varying.append((atom, exponent))
            elif isinstance(exponent, Form) and variable in exponent.variables:
                moving = {m: c for m, c in exponent.terms.items() if _holds(m, variable)}
                if atom.kind in ("const", "prime"):
                    varying.append((atom, Form(moving)))
                    fixed.append((atom, exponent - Form(moving)))
                else:
                    varying.append((atom, exponent))  # t^(k-1) is not t^k/t
            else:
                fixed.append((atom, exponent))
        weights.setdefault(tuple(varying), []).append(monomial_form(fixed, coefficient))
    totals = {Form({varying: 1}): add_all(parts) for varying, parts in weights.items()}
    return {piece: weight for piece, weight in totals.items() if weight}


def by_linearity(ctx: Context, body: Form, variable: Atom, total: Callable[[Form], Form]) -> Form:
    """The total of each piece; or of the body whole, where the pieces may diverge apart."""
    split = pieces(body, variable)
    if len(split) > 1 or ONE not in split.values():
        ctx.use("linearity")
    try:
        return add_all([weight * total(piece) for piece, weight in split.items()])
    except Stuck:
        if len(split) < 2:
            raise
    whole = pieces(cancel(body), variable)
    if len(whole) > 1:
        whole = {factorise(body): ONE}
    return add_all([weight * total(piece) for piece, weight in whole.items()])


def _holds(monomial: Monomial, variable: str) -> bool:
    return any(depends(factor, variable) for factor in monomial)


def _expanded(body: Form, variable: str) -> Form:
    if any(a.kind == "base" and variable in a.variables for a, _ in body.factors()):
        return multiply_out(body)
    return body


def has_unknown(body: Form, variable: str) -> bool:
    """Does the variable reach a function or family of which nothing is known?"""
    return any(
        atom.kind in ("call", "index")
        or (
            atom.kind in BINDING
            and any(has_unknown(atom.args[0], v) for v in (variable, atom.name))
        )
        for atom in body.atoms()
        if variable in atom.variables
    )


def in_order(ctx: Context, low: Form, high: Form) -> bool:
    if is_infinite(low) or is_infinite(high):
        return low == -INFINITY or high == INFINITY
    return signs.holds(ctx, high - low, ">=")


def at(ctx: Context, k: Atom, body: Form, value: Form) -> Form:
    """The body at one value. The variable's name stays taken while the body is rebuilt."""
    inner = ctx if k in ctx.ranges else ctx.with_variable()[0]
    return rebuilding.substitute(inner, body, k, value)


def terms_of(ctx: Context, k: Atom, body: Form, first: Form, count: int) -> Form:
    return add_all([at(ctx, k, body, first + step) for step in range(count)])


def has_length(ctx: Context, first: Form, last: Form, least: int = 0) -> bool:
    return last == INFINITY or requirements.needs(ctx, last - first + 1 - least, ">=")


def root_of(form: Form, k: Atom) -> tuple[Form, int] | None:
    """Where ±k + c vanishes, and its slope."""
    line = polynomial_in(form, k)
    if line and len(line) == 2 and (slope := line[1].integer) in (1, -1):
        assert slope
        return -line[0] * slope, slope
    return None


def meets_zero(ctx: Context, form: Form, k: Atom) -> bool:
    """Is the form zero for one of the terms?"""
    return len(ctx.ranges[k]) == 2 and zero_in_range(ctx, k, form, *ctx.ranges[k]) is not None


def zero_in_range(ctx: Context, k: Atom, form: Form, first: Form, last: Form) -> Form | None:
    found = root_of(form, k)
    if found and signs.is_integer(ctx, found[0]) and signs.holds(ctx, found[0] - first, ">="):
        return found[0] if last == INFINITY or signs.holds(ctx, last - found[0], ">=") else None
    return None
