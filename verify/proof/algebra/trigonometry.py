"""Sine, cosine and their inverses: exact values, symmetries, and identities by Euler's formula."""

from __future__ import annotations

from fractions import Fraction
from math import floor

from verify.proof.algebra import functions, powers, signs
from verify.proof.algebra.forms import (
    HALF,
    ONE,
    PI,
    ZERO,
    Atom,
    Form,
    add_all,
    as_form,
    function,
    multiply_all,
    raised,
)
from verify.proof.algebra.polynomials import cancel, is_zero, over_one_denominator
from verify.proof.context import Context

# sin² at these multiples of π
_SQUARES = {Fraction(0): 0, Fraction(1, 6): 1, Fraction(1, 4): 2, Fraction(1, 3): 3}
_SQUARES[Fraction(1, 2)] = 4
_TURN = Atom("sym", "\0turn")  # to the power u, it stands for e^(iu)
(_PI_TERM,) = PI.terms


def _table(ctx: Context, angle: Fraction) -> Form:
    return powers.root(ctx, as_form(Fraction(_SQUARES[angle], 4)))


def sine_and_cosine(ctx: Context, argument: Form) -> tuple[Form, Form]:
    argument = cancel(argument)
    multiple = Fraction(argument.terms.get(_PI_TERM, 0))
    rest = argument - PI * multiple
    quarters = floor(multiple * 2)
    multiple -= Fraction(quarters, 2)
    parts = []
    if multiple in _SQUARES:
        parts.append((_table(ctx, multiple), _table(ctx, Fraction(1, 2) - multiple)))
    else:
        rest += PI * multiple
    for monomial, coefficient in list(rest.terms.items()):
        term = Form({monomial: coefficient})
        if known := _of_term(ctx, term):
            parts.append(known)
            rest -= term
    if rest:
        turned = functions.leads_negative(rest)
        rest = -rest if turned else rest
        sine = ctx.known(Atom("fn", "sin", (rest,)))
        parts.append((-sine if turned else sine, ctx.known(Atom("fn", "cos", (rest,)))))
    sine, cosine = ((ZERO, ONE), (ONE, ZERO), (ZERO, -ONE), (-ONE, ZERO))[quarters % 4]
    for s, c in parts:
        sine, cosine = sine * c + cosine * s, cosine * c - sine * s
    return sine, cosine


def _of_term(ctx: Context, term: Form) -> tuple[Form, Form] | None:
    """Whole multiples of π, and small whole multiples of an inverse function."""
    ((monomial, times),) = term.terms.items()
    if (PI.atom, 1) in monomial and signs.is_integer(ctx, n := term * powers.inverse(ctx, PI)):
        return ZERO, powers.power(ctx, -ONE, n)
    atom = Form({monomial: 1}).atom
    if not (atom and atom.is_fn("arcsin", "arctan") and times in range(-4, 5)):
        return None
    (u,) = atom.args
    if atom.name == "arcsin":
        s, c = u, powers.root(ctx, 1 - u * u)
    else:
        c = powers.power(ctx, 1 + u * u, -HALF)
        s = u * c
    sine, cosine = ZERO, ONE
    for _ in range(abs(int(times))):
        sine, cosine = sine * c + cosine * s, cosine * c - sine * s
    return sine if times > 0 else -sine, cosine


def inverse_function(ctx: Context, name: str, u: Form) -> Form:
    """arcsin or arctan."""
    if functions.leads_negative(u):
        return -inverse_function(ctx, name, -u)
    angles = [PI * angle for angle in _SQUARES] if not u.variables else []
    for atom, _ in u.factors():
        if atom.is_fn("sin", "cos"):
            (v,) = atom.args
            angles += [v, PI - v, PI / 2 - v, PI / 2 + v, v - PI, -v]
    for angle in angles:
        sine, cosine = sine_and_cosine(ctx, angle)
        relation = ">=" if name == "arcsin" else ">"
        if is_zero(sine - (u if name == "arcsin" else u * cosine)) and all(
            signs.holds(ctx, PI / 2 + side, relation) for side in (angle, -angle)
        ):
            return angle
    return function(name, u)


def vanishes(form: Form) -> bool:
    """Write the sines and cosines of the numerator as exponentials, and see whether all cancels."""
    parts = [ZERO, ZERO]  # real and imaginary
    for monomial, coefficient in over_one_denominator(form)[1].terms.items():
        factors, sines = [], 0
        for atom, exponent in monomial:
            if atom.is_fn("sin", "cos") and isinstance(exponent, int) and 0 < exponent <= 12:
                forward, back = raised(_TURN, atom.args[0]), raised(_TURN, -atom.args[0])
                factors.append(
                    ((forward + (back if atom.name == "cos" else -back)) / 2) ** exponent
                )
                sines += exponent * (atom.name == "sin")
            else:
                factors.append(raised(atom, exponent))
        scale = coefficient * (-1) ** (sines // 2)  # each sine is divided by i
        parts[sines % 2] = add_all([parts[sines % 2], multiply_all(factors) * scale])
    return all(is_zero(part) for part in parts)
