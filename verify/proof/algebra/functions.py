"""Each built-in function, applied to forms. Most are defined by a few that stay as atoms."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import floor

from verify.proof.algebra import constants, erf, gamma, powers, requirements, signs, trigonometry
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Atom,
    Form,
    Stuck,
    as_form,
    monomial_form,
)
from verify.proof.algebra.polynomials import cancel, multiply_out

_ELSEWHERE: dict[str, Callable[..., Form]] = {
    "root": lambda ctx, u, degree: powers.power(ctx, u, powers.inverse(ctx, degree)),
    "gamma": gamma.gamma,
    "binomial": gamma.binomial,
    "rising": gamma.rising,
    "double_factorial": gamma.double_factorial,
    "polygamma": gamma.polygamma,
    "zeta": gamma.zeta,
    "lower_gamma": gamma.lower_gamma,
    "incomplete_beta": gamma.incomplete_beta,
}


def apply(ctx: Context, name: str, *args: Form) -> Form:
    if name == "antiderivative":
        raise Stuck  # it has a derivative, but no value at any point
    u = args[0] if args else ZERO
    match name:
        case "exp":
            return powers.exp(ctx, u)
        case "log":
            return powers.log(ctx, u)
        case "abs":
            return powers.absolute(ctx, u)
        case "sin" | "cos":
            return trigonometry.sine_and_cosine(ctx, u)[name == "cos"]
        case "arcsin" | "arctan":
            return trigonometry.inverse_function(ctx, name, cancel(u))
        case "atan2":
            return _angle(ctx, *map(cancel, args))
        case "erf" | "erfinv":
            return erf.apply(ctx, name, cancel(u))
        case "sign":
            return _step(ctx, u) - _step(ctx, -u)
        case "step":
            return _step(ctx, u)
        case "delta" if not u or signs.holds(ctx, u, "!="):
            return ZERO if u else ONE
        case "floor":
            return _floor(ctx, cancel(u))
        case "max" | "min":
            return reduce(partial(_extreme, ctx, 1 if name == "max" else -1), args)
    if name in _ELSEWHERE:
        return _ELSEWHERE[name](ctx, *args)
    return ctx.known(Atom("fn", name, tuple(map(cancel, args))))


def _angle(ctx: Context, y: Form, x: Form) -> Form:
    """That of the point (x, y), in (-π, π]. The origin has the angle 0."""
    if not y:
        return PI * _step(ctx, -x)
    if signs.holds(ctx, x, ">"):
        return apply(ctx, "arctan", y * powers.inverse(ctx, x))
    for side in (1, -1):
        if signs.holds(ctx, y * side, ">"):
            return PI * side / 2 - apply(ctx, "arctan", x * powers.inverse(ctx, y))
    return ctx.known(Atom("fn", "atan2", (y, x)))


def _extreme(ctx: Context, direction: int, u: Form, v: Form) -> Form:
    return (u + v + powers.absolute(ctx, u - v) * direction) / 2


def _step(ctx: Context, u: Form) -> Form:
    """1 where u > 0, and 0 elsewhere."""
    possible = signs.sign(ctx, u)
    if possible == signs.POSITIVE or not possible & signs.POSITIVE:
        return ONE if possible == signs.POSITIVE else ZERO
    coefficient, factors = powers.factored(ctx, u)
    unsure = [f for f in factors if signs.of_power(ctx, *f) != signs.POSITIVE]
    u = multiply_out(monomial_form(unsure, 1 if coefficient > 0 else -1))
    ctx.ledger.splits[u] = None
    return as_form(Atom("fn", "step", (u,)))


def _floor(ctx: Context, u: Form) -> Form:
    whole = Form({m: c for m, c in u.terms.items() if signs.is_integer(ctx, Form({m: c}))})
    whole += floor((u - whole).constant)
    u -= whole
    if signs.is_integer(ctx, u) or u.number is not None:
        return whole + (u if u.number is None else ZERO)
    if signs.is_integer(ctx, u + HALF):
        return whole + u - HALF
    if signs.is_integer(ctx, u * 2):
        ctx.ledger.halves[u] = None
    guesses = range(-12, 13)
    if not u.variables and (ends := constants.enclosure(u, 256)):
        guesses = range(floor(ends[0]), floor(ends[0]) + 1)
    if signs.holds(ctx, u - guesses[0], ">="):
        below = next(n for n in reversed(guesses) if signs.holds(ctx, u - n, ">="))
        if signs.holds(ctx, u - below - 1, "<"):
            return whole + below
        if signs.holds(ctx, u - below - 4, "<="):
            ctx.ledger.splits[u - below - 1] = None
    return whole + as_form(Atom("fn", "floor", (u,)))


def derivative(ctx: Context, atom: Atom, position: int) -> Form:
    """The partial derivative of a function's atom in one of its arguments."""
    u = atom.args[position]
    match atom.name, position:
        case "log", _:
            return powers.inverse(ctx, u)
        case "abs", _ if not any(inside.is_fn("abs") for inside in u.atoms()):
            return apply(ctx, "sign", u)  # whoever reads it at a point looks for corners
        case "sin", _:
            return apply(ctx, "cos", u)
        case "cos", _:
            return -apply(ctx, "sin", u)
        case "arcsin", _:
            return powers.power(ctx, 1 - u * u, -HALF)
        case "arctan", _:
            return powers.inverse(ctx, 1 + u * u)
        case "erf", _:
            return powers.exp(ctx, -u * u) * powers.power(ctx, PI, -HALF) * 2
        case "erfinv", _:
            return powers.exp(ctx, as_form(atom) ** 2) * powers.root(ctx, PI) / 2
        case "gamma", _:
            if any(x in u.variables and signs.is_integer(ctx, at) for x, at in ctx.near.items()):
                if not requirements.needs(ctx, u, ">"):
                    raise Stuck  # 1/Γ has a derivative at its zeros, which ψ/Γ does not show
            return as_form(atom) * gamma.polygamma(ctx, ZERO, u)
        case "polygamma", 1:
            return gamma.polygamma(ctx, atom.args[0] + 1, u)
        case "lower_gamma", 1:
            return powers.power(ctx, u, atom.args[0] - 1) * powers.exp(ctx, -u)
        case "incomplete_beta", 0:
            _, a, b = atom.args
            return powers.power(ctx, u, a - 1) * powers.power(ctx, 1 - u, b - 1)
    raise Stuck


def smooth_where(atom: Atom) -> list[Form] | None:
    """Forms that are all positive where the function is analytic; None if it is not known."""
    u = atom.args[-1]
    match atom.name:
        case "sin" | "cos" | "arctan" | "erf":
            return []
        case "log" | "gamma" | "polygamma":
            return [u]
        case "arcsin" | "erfinv":
            return [1 - u, 1 + u]
        case "lower_gamma":
            return list(atom.args)
        case "incomplete_beta":
            return [*atom.args, 1 - atom.args[0]]
    return None
