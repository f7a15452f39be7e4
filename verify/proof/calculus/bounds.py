"""The sign and the bounds that a function, a sum or a mean has by its nature."""

from __future__ import annotations

from verify.proof.algebra import constants, powers, signs
from verify.proof.algebra.context import Bounds, Context
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Atom,
    E,
    Factor,
    Form,
    as_form,
    is_series,
    monomial_form,
    raised,
)
from verify.proof.calculus import binders, expectations


def intrinsic_bounds(ctx: Context, factor: Factor) -> tuple[Bounds, Bounds]:
    atom, exponent = factor
    if atom.kind in ("sym", "index") and exponent == 1:
        return [], []
    whole = raised(atom, exponent)
    if not whole.variables and (ends := constants.enclosure(whole, 64)):
        return [(as_form(ends[0]), False)], [(as_form(ends[1]), False)]
    if isinstance(exponent, Form):
        return _of_power(ctx, atom, exponent)
    if atom.kind == "sum" and not is_series(atom):
        return _of_sum(ctx, atom)
    if atom.kind == "expect":
        return _of_mean(ctx, atom)
    return _of_function(ctx, atom) if atom.kind == "fn" and atom.args else ([], [])


def _of_mean(ctx: Context, atom: Atom) -> tuple[Bounds, Bounds]:
    if all(event.is_fn("step") for event, _ in atom.args[0].factors()):
        return [(ZERO, False)], [(ONE, False)]
    if root := _root_of(atom.args[0]):
        return [(expectations.expectation(ctx, root) ** 2, False)], []
    if (size := atom.args[0].atom) and size.is_fn("abs"):
        mean = expectations.expectation(ctx, size.args[0])
        return [(mean, False), (-mean, False)], []
    return [], []


def _of_function(ctx: Context, atom: Atom) -> tuple[Bounds, Bounds]:
    u = atom.args[0]
    match atom.name:
        case "sin" if signs.holds(ctx, u, ">="):
            return [(-ONE, False), (u - u**3 / 6, False)], [(ONE, False), (u, False)]
        case "sin":
            return [(-ONE, False)], [(ONE, False)]
        case "cos":
            return [(-ONE, False), (1 - u * u / 2, False)], [(ONE, False)]
        case "step":
            return [(ZERO, False)], [(ONE, False)]
        case "erf":
            return [(-ONE, True)], [(ONE, True)]
        case "arctan" | "arcsin":
            return [(-PI / 2, atom.name == "arctan")], [(PI / 2, atom.name == "arctan")]
        case "abs":
            return [(u, False), (-u, False)], []
        case "floor":
            return [(u - 1, True)], [(u, False)]
        case "log":
            apart = signs.holds(ctx, u - 1, "!=")
            return [(1 - powers.inverse(ctx, u), apart)], [(u - 1, apart)]
    return [], []


def _root_of(square: Form) -> Form | None:
    halves = [(a, e // 2) for a, e in square.factors() if isinstance(e, int) and e % 2 == 0]
    return monomial_form(halves) if monomial_form(halves) ** 2 == square else None


def _of_sum(ctx: Context, atom: Atom) -> tuple[Bounds, Bounds]:
    length = atom.args[2] - atom.args[1] + 1
    if not signs.holds(ctx, length, ">="):
        return [], []
    inner, k, body = binders.opened(ctx, atom)
    has_terms = signs.holds(ctx, length, ">")
    if has_terms and (root := _root_of(body)):  # Cauchy and Schwarz
        total = binders.closed(ctx, "sum", k, root, *atom.args[1:])
        return [(total * total * powers.inverse(ctx, length), False)], []
    if not body.atom:
        return [], []
    lows, highs = (
        [(b * length, strict and has_terms) for b, strict in side if k not in b.variables]
        for side in signs.bounds_of(inner, body.factors()[0], ())
    )
    return lows, highs


def _of_power(ctx: Context, atom: Atom, exponent: Form) -> tuple[Bounds, Bounds]:
    if atom.kind == "prime" and atom.name == "-1":
        return [(-ONE, False)], [(ONE, False)]
    if signs.of_atom(ctx, atom) != signs.POSITIVE:
        return [], []
    lows: Bounds = [(ZERO, True)]
    highs: Bounds = []
    if atom == E:
        lows.append((exponent + 1, signs.holds(ctx, exponent, "!=")))
    base = atom.args[0] if atom.kind == "base" else raised(atom, 1)
    growth = signs.times(signs.sign(ctx, base - 1), signs.sign(ctx, exponent))
    if not growth & signs.NEGATIVE:
        lows.append((ONE, growth == signs.POSITIVE))
    if not growth & signs.POSITIVE:
        highs.append((ONE, growth == signs.NEGATIVE))
    return lows, highs


def _function_sign(ctx: Context, atom: Atom) -> int:
    u = atom.args[0]

    def all_above_zero(*forms: Form) -> int:
        if all(signs.holds(ctx, form, ">") for form in forms):
            return signs.POSITIVE
        return signs.NOT_NEGATIVE if all(signs.holds(ctx, f, ">=") for f in forms) else signs.ANY

    match atom.name:
        case "abs":
            return signs.POSITIVE | signs.sign(ctx, u) & signs.NULL
        case "step":
            return signs.NOT_NEGATIVE
        case "log":
            return signs.sign(ctx, u - 1)
        case "arctan" | "arcsin" | "erf" | "erfinv" | "root":
            return signs.sign(ctx, u)
        case "gamma" | "lower_gamma" | "incomplete_beta":
            return all_above_zero(*atom.args)
        case "polygamma" if u.integer and signs.holds(ctx, atom.args[1], ">"):
            return signs.POSITIVE if u.integer % 2 else signs.NEGATIVE
        case "sin" | "cos":
            angle = u + PI / 2 if atom.name == "cos" else u
            for turn in (0, -1, 1, 2, -2, 3):
                if (
                    found := all_above_zero(angle - PI * turn, PI * (turn + 1) - angle)
                ) != signs.ANY:
                    return signs.flipped(found) if turn % 2 else found
        case "floor" if signs.holds(ctx, u, ">="):
            return signs.POSITIVE if signs.holds(ctx, u - 1, ">=") else signs.NOT_NEGATIVE
    return signs.ANY


def _binder_sign(ctx: Context, atom: Atom) -> int:
    if atom.kind == "integral" and not binders.in_order(ctx, *atom.args[1:]):
        return signs.ANY
    inner, _, body = binders.opened(ctx, atom)
    inside = signs.sign(inner, body)
    if atom.kind == "prod":
        return signs.ANY if inside & signs.NEGATIVE else inside | signs.POSITIVE
    if inside & signs.NOT_NULL == signs.NOT_NULL:
        return signs.ANY
    if atom.kind in ("sum", "integral"):
        low, high = atom.args[1:]
        relation = ">=" if atom.kind == "sum" else ">"
        if high == INFINITY or low == -INFINITY or signs.holds(ctx, high - low, relation):
            return inside
    return inside | signs.NULL


def intrinsic_sign(ctx: Context, atom: Atom) -> int:
    if atom.kind == "base":
        return signs.sign(ctx, atom.args[0])
    if atom.kind == "expect":
        inside = signs.sign(ctx, atom.args[0])
        return inside if inside in (signs.POSITIVE, signs.NEGATIVE) else inside | signs.NULL
    if atom.kind in ("sum", "prod", "integral", "sum_over", "integral_over"):
        return _binder_sign(ctx, atom)
    return _function_sign(ctx, atom) if atom.kind == "fn" and atom.args else signs.ANY
