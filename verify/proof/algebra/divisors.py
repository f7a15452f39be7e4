"""Where a form vanishes, and what it takes to divide by one that the author did not divide by."""

from __future__ import annotations

from collections.abc import Iterator

from verify.proof.algebra import functions, powers, requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import BINDING, Atom, Form, Stuck, as_form


def vanishing_factors(ctx: Context, form: Form, *, exactly: bool = False) -> list[Form]:
    """The form is zero only where one of these is. If `exactly`, it has no other value there, as
    x^y has at x = y = 0."""
    coefficient, factors = powers.factored(ctx, form)
    if not coefficient:
        raise Stuck
    found = []
    for atom, exponent in factors:
        if signs.of_power(ctx, atom, exponent) & signs.NULL:
            if exactly and isinstance(exponent, Form) and not signs.holds(ctx, exponent, "!="):
                found.append(Form({((atom, exponent),): 1}))
            elif not atom.is_fn("gamma"):
                found.append(atom.args[0] if atom.is_fn("abs", "root") else powers.value_of(atom))
            elif not (isinstance(exponent, int) and exponent > 0):
                found.append(Form({((atom, -1),): 1}))
    return found


def divide(ctx: Context, top: Form, bottom: Form) -> Form:
    """Divide by something that the author did not divide by."""
    for factor in vanishing_factors(ctx, bottom):
        if ctx.is_open(factor):
            requirements.note_unmet(ctx, factor, ">")
            raise Stuck
        if ctx.ledger.refused is not None:
            ctx.ledger.refused.append(factor)
            ctx.ledger.splits[factor] = None
            raise Stuck
        ctx.ledger.introduced[factor] = None
    return top * powers.inverse(ctx, bottom)


def cover(ctx: Context, guess: Form, original: Form, variable: str = "") -> None:
    """Show that a guessed form is defined wherever the original is.

    Factors that hold the variable are left to the caller.
    """
    for atom, exponent in _new_factors(guess, original, variable):
        if atom.is_fn("gamma"):
            if not signs.holds(ctx, exponent, "<") and not requirements.needs(
                ctx, atom.args[0], ">"
            ):
                raise Stuck
        elif not signs.holds(ctx, exponent, ">="):
            divide(ctx, guess, powers.value_of(atom))
    cover_roots(ctx, guess, original, variable)


def cover_roots(ctx: Context, guess: Form, original: Form, variable: str = "") -> None:
    """Signs are read as if every root and logarithm were real, so a new one must be."""
    theirs = list(_all_factors(original))
    for atom, exponent in _new_factors(guess, original, variable):
        is_new = atom.kind == "fn" and all(atom != other for other, _ in theirs)
        inside = (functions.smooth_where(atom) or []) if is_new and atom.name != "gamma" else []
        if not all(
            requirements.needs(ctx, form, ">" if atom.name == "log" else ">=") for form in inside
        ):
            raise Stuck
        if signs.is_integer(ctx, exponent) or requirements.needs(ctx, powers.value_of(atom), ">="):
            continue
        if not any(a == atom and signs.is_integer(ctx, e - exponent) for a, e in theirs):
            raise Stuck


def _all_factors(form: Form) -> Iterator[tuple[Atom, Form]]:
    for atom, exponent in form.factors():
        yield atom, as_form(exponent)
        for inside in (as_form(exponent), *(() if atom.kind in BINDING else atom.args)):
            yield from _all_factors(inside)


def _new_factors(guess: Form, original: Form, variable: str) -> list[tuple[Atom, Form]]:
    theirs = set(_all_factors(original))
    ours = dict.fromkeys(_all_factors(guess))
    return [f for f in ours if f not in theirs and variable not in f[0].variables]
