"""Derivatives. They pass into a series only inside its radius, and into an integral by Leibniz."""

from __future__ import annotations

from collections.abc import Callable

from verify.proof.algebra import divisors, functions, powers, requirements, showing, signs
from verify.proof.algebra.context import Context, Undefined
from verify.proof.algebra.forms import (
    ONE,
    ZERO,
    Atom,
    E,
    Factor,
    Form,
    Stuck,
    add_all,
    as_form,
    coefficients,
    depends,
    is_series,
    polynomial_in,
    raised,
)
from verify.proof.calculus import binders, continuity, definedness, expectations, ratios
from verify.proof.facts import stated
from verify.proof.work import spend
from verify.terms import INFINITY, fn, node, rel, sym


def at_point(ctx: Context, read: Callable[[Context, Atom], Form], point: Form) -> Form:
    """The body is read near the point, where only strict facts about it still hold."""
    inner, x = ctx.with_variable()
    inner.near[x] = point
    ctx.use("derivative")
    rate = derivative(inner, read(inner, x), x)
    _note_corners(inner, rate, x)
    _note_poles(inner, rate, x)
    return binders.at(inner, x, rate, point)


def _note_poles(ctx: Context, rate: Form, x: Atom) -> None:
    """The chain rule fails where a root's base is 0, and a factor that is 0 would hide that."""
    point = ctx.near.get(x)
    if point is None or (point.atom in point.variables and point.atom not in rate.variables):
        return  # a new name for the variable hides nothing
    for atom, exponent in rate.factors():
        if x in atom.variables and (atom.is_fn("root") or isinstance(exponent, Form)):
            times = as_form(exponent)
            is_whole = not atom.is_fn("root") and signs.is_integer(ctx, times)
            if not is_whole and not signs.holds(ctx, times, ">="):
                divisors.divide(ctx, ONE, binders.at(ctx, x, powers.value_of(atom), point))


def _note_corners(ctx: Context, rate: Form, x: Atom) -> None:
    """|u| brings the sign of u into a derivative. Where that jumps, there is no derivative."""
    for atom, _ in rate.factors():
        if x in ctx.near and atom.is_fn("step") and x in atom.variables:
            inside, line = atom.args[0], coefficients(rate, atom)
            if line is None or len(line) != 2:
                raise Stuck
            there, jump = (binders.at(ctx, x, form, ctx.near[x]) for form in (inside, line[1]))
            if not jump:
                continue
            if not there:
                raise Undefined
            level = _vanishes_with(ctx, jump)
            for factor in divisors.vanishing_factors(ctx, there):
                if factor not in level and -factor not in level:
                    definedness.defined_if(ctx, factor, "!=")


def _vanishes_with(ctx: Context, form: Form) -> list[Form]:
    """Forms at whose zeros this one is zero."""
    return [
        atom.args[0] if atom.is_fn("abs") else powers.value_of(atom)
        for atom, exponent in powers.factored(ctx, form)[1]
        if signs.holds(ctx, as_form(exponent), ">")
    ]


def derivative(ctx: Context, form: Form, x: Atom) -> Form:
    spend(len(form.terms))
    rates = {factor: _factor(ctx, factor, x) for factor in form.factors() if depends(factor, x)}
    return add_all(
        Form({tuple(other for other in monomial if other != factor): c}) * rates[factor]
        for monomial, c in form.terms.items()
        for factor in monomial
        if factor in rates
    )


def _factor(ctx: Context, factor: Factor, x: Atom) -> Form:
    atom, exponent = factor
    rate = ZERO
    if x in atom.variables:
        rate += raised(atom, exponent - 1) * exponent * _atom(ctx, atom, x)
    if isinstance(exponent, Form) and x in exponent.variables:
        if atom != E and not signs.holds(ctx, powers.value_of(atom), ">="):
            raise Stuck
        logarithm = powers.log(ctx, powers.value_of(atom))
        rate += raised(atom, exponent) * logarithm * derivative(ctx, exponent, x)
    return rate


def _atom(ctx: Context, atom: Atom, x: Atom) -> Form:
    moving = [(place, arg) for place, arg in enumerate(atom.args) if x in arg.variables]
    match atom.kind:
        case "sym":
            return ONE
        case "base":
            return derivative(ctx, atom.args[0], x)
        case "fn" if atom.name == "antiderivative":
            return atom.args[1] * derivative(ctx, atom.args[0], x)
        case "fn" if atom.name == "root" and (degree := atom.args[1].integer):
            return raised(atom, 1 - degree) / degree * derivative(ctx, atom.args[0], x)
        case "fn":
            return add_all(
                functions.derivative(ctx, atom, place) * derivative(ctx, arg, x)
                for place, arg in moving
            )
        case "call":
            name, *earlier = atom.name.split("\0")
            return add_all(
                stated.unknown(
                    ctx, "call", "\0".join([name, *sorted([*earlier, str(p)])]), atom.args
                )
                * derivative(ctx, arg, x)
                for p, arg in moving
            )
        case "sum" if [place for place, _ in moving] == [0]:
            return _of_sum(ctx, atom, x)
        case "integral":
            return _of_integral(ctx, atom, x)
        case "expect" if _is_generating(ctx, atom.args[0], x):
            ctx.use("generating-function", "it is finite near the point, or it has no derivative")
            return expectations.expectation(ctx, derivative(ctx, atom.args[0], x))
    raise Stuck


def _is_generating(ctx: Context, quantity: Form, x: Atom) -> bool:
    """Does x occur only as in e^(xY) or x^Y? Such a mean is smooth wherever it is finite nearby."""
    for atom, exponent in quantity.factors():
        if atom == x:
            is_allowed = x not in as_form(exponent).variables and requirements.needs(
                ctx, as_form(x), ">"
            )
        else:
            line = polynomial_in(as_form(exponent), x) if atom == E else None
            is_allowed = not depends((atom, exponent), x) or (line is not None and len(line) == 2)
        if not is_allowed:
            return False
    return True


def _of_sum(ctx: Context, atom: Atom, x: Atom) -> Form:
    inner, k, term = binders.opened(ctx, atom)
    first, last = atom.args[1:]
    ctx.use("termwise-derivative")
    if is_series(atom) and not ratios.is_power_series(inner, k, term, x):
        raise Stuck
    for base, exponent in term.factors():
        # The constant term goes first, or its derivative would be 0·x^(-1).
        constant_first = isinstance(exponent, Form) and not binders.at(ctx, k, exponent, first)
        if x in base.variables and constant_first and binders.has_length(ctx, first, last, 1):
            rest = binders.closed(ctx, "sum", k, term, first + 1, last)
            return derivative(ctx, binders.at(ctx, k, term, first) + rest, x)
    rate = derivative(inner, term, x)
    _note_corners(inner, rate, x)
    _note_poles(inner, rate, x)
    return ctx.methods.totals["sum"](ctx, inner, k, rate, first, last)


def _of_integral(ctx: Context, atom: Atom, x: Atom) -> Form:
    inner, t, body = binders.opened(ctx, atom)
    low, high = atom.args[1:]
    if binders.has_unknown(body, t) and x not in body.variables:
        for end in [end for end in (low, high) if x in end.variables]:
            point = showing.to_term(binders.at(ctx, x, end, ctx.near.get(x, as_form(x))))
            limit = node("limit", showing.to_term(body), sym(t), point)
            ctx.ledger.assumed[rel(fn("abs", limit), "<", INFINITY)] = None
    elif not continuity.is_proper(ctx, atom, x):
        raise Stuck
    ctx.use("leibniz-rule", "the integrand is continuous, and smooth in the parameter")
    total = binders.build(ctx, "integral", inner, t, derivative(inner, body, x), low, high)
    for end, direction in ((high, 1), (low, -1)):
        if x in end.variables:
            total += binders.at(ctx, t, body, end) * derivative(ctx, end, x) * direction
    return total
