"""Whether a form is defined, continuous or analytic in a variable, throughout the facts."""

from __future__ import annotations

from verify.proof.algebra import functions, powers, requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import Atom, Factor, Form, as_form, depends, is_infinite, is_series
from verify.proof.calculus import binders, ratios


def is_continuous(ctx: Context, form: Form, x: Atom, *, smoothly: bool = False) -> bool:
    return all(_factor(ctx, f, x, smoothly) for f in form.factors() if depends(f, x))


def is_defined(ctx: Context, form: Form, k: Atom) -> bool:
    """For an integer variable: no divisor vanishes and no Γ meets a pole."""
    for atom, exponent in form.factors():
        if not depends((atom, exponent), k):
            continue
        times = as_form(exponent)
        if atom.is_fn("gamma") and signs.holds(ctx, times, "<"):
            continue
        if atom.kind in ("base", "sym") and not is_continuous(ctx, powers.value_of(atom), k):
            return False
        if atom.kind == "fn" and not _atom(ctx, atom, k, smoothly=False):
            return False
        if not signs.holds(ctx, times, ">=") and signs.of_atom(ctx, atom) & signs.NULL:
            requirements.note_unmet(ctx, powers.value_of(atom), ">")
            return False
    return True


def _factor(ctx: Context, factor: Factor, x: Atom, smoothly: bool) -> bool:
    atom, exponent = factor
    base, times = powers.value_of(atom), as_form(exponent)
    if x in atom.variables and not _atom(ctx, atom, x, smoothly):
        return False
    if x in times.variables:
        return is_continuous(ctx, times, x, smoothly=smoothly) and requirements.needs(
            ctx, base, ">"
        )
    if signs.is_integer(ctx, times):
        return signs.holds(ctx, times, ">=") or _is_nonzero(ctx, base)
    if not smoothly and signs.holds(ctx, times, ">") and signs.holds(ctx, base, ">="):
        return True
    return requirements.needs(ctx, base, ">")


def _is_nonzero(ctx: Context, form: Form) -> bool:
    return signs.holds(ctx, form, "!=") or requirements.needs(ctx, form, ">")


def _atom(ctx: Context, atom: Atom, x: Atom, smoothly: bool) -> bool:
    if atom.kind in ("sum", "integral"):
        return _binder(ctx, atom, x, smoothly)
    if atom.kind not in ("sym", "base", "fn") and not (atom.kind == "call" and ctx.smooth_unknowns):
        return False
    if not all(is_continuous(ctx, arg, x, smoothly=smoothly) for arg in atom.args):
        return False
    if atom.kind != "fn" or (atom.name in ("abs", "root") and not smoothly):
        return True
    inside = functions.smooth_where(atom)
    return inside is not None and all(requirements.needs(ctx, form, ">") for form in inside)


def _binder(ctx: Context, atom: Atom, x: Atom, smoothly: bool) -> bool:
    moving = [end for end in atom.args[1:] if x in end.variables]
    if atom.kind == "sum":
        inner, k, body = binders.opened(ctx, atom)
        if moving or (is_series(atom) and not ratios.is_power_series(inner, k, body, x)):
            return False
        return is_continuous(inner, body, x, smoothly=smoothly)
    if not all(is_continuous(ctx, end, x, smoothly=smoothly) for end in moving):
        return False
    if x not in atom.args[0].variables and not smoothly:
        return True
    return is_proper(ctx, atom, x)


def is_proper(ctx: Context, integral: Atom, x: Atom) -> bool:
    """Is the integrand smooth in x, and continuous up to and at both ends of a finite range?"""
    low, high = integral.args[1:]
    if x not in integral.args[0].variables:
        inner, t, body = binders.opened(ctx, integral)
        moving = [end for end in (low, high) if x in end.variables]
        return is_continuous(inner, body, t) and all(_near(ctx, integral, end) for end in moving)
    if is_infinite(low) or is_infinite(high):
        return False
    inner, t = ctx.with_variable(low, high)
    if signs.holds(ctx, high - low, ">="):
        inner.learn_positive(as_form(t) - low, strictly=False)
        inner.learn_positive(high - as_form(t), strictly=False)
    body = binders.body_of(inner, integral, t)
    return is_continuous(inner, body, t) and is_continuous(inner, body, x, smoothly=True)


def _near(ctx: Context, integral: Atom, end: Form) -> bool:
    inner, t = ctx.with_variable()
    inner.near[t] = end
    return is_continuous(inner, binders.body_of(inner, integral, t), t, smoothly=True)
