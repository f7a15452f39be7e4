"""Recognising Beta, Gamma and Gaussian integrals, after an affine change. Lemmas check it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from verify.proof import lemmas
from verify.proof.algebra import powers, signs
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    ZERO,
    Atom,
    Form,
    Stuck,
    as_form,
    depends,
    is_infinite,
    polynomial_in,
)
from verify.proof.algebra.polynomials import cancel, is_zero
from verify.proof.calculus import binders, integrals
from verify.proof.context import Context
from verify.terms.lemma import Identity

Guess = tuple[Identity, dict[str, Form]]


def closed_form(
    ctx: Context, inner: Context, x: Atom, body: Form, low: Form, high: Form
) -> Form | None:
    if not integrals.in_order(ctx, low, high):
        return None
    if not low:
        return _by_lemma(ctx, inner, x, body, high, _guesses(inner, x, body, high))
    centres = _centres(ctx, x, body)
    if is_infinite(low) and is_infinite(high):
        if not centres:
            return None
        right = integrals.changed(ctx, x, body, lambda u: centres[0] + u, ZERO, INFINITY)
        left = integrals.changed(ctx, x, body, lambda u: centres[0] - u, INFINITY, ZERO)
        return _if_closed(left + right, body)
    if is_infinite(low) and any(is_zero(high - centre) for centre in centres):
        return _if_closed(integrals.changed(ctx, x, body, lambda u: high - u, INFINITY, ZERO), body)
    if any(is_zero(low - centre) for centre in centres):
        length = high if is_infinite(high) else high - low
        return _if_closed(integrals.changed(ctx, x, body, lambda u: low + u, ZERO, length), body)
    return None


def _by_lemma(
    ctx: Context, inner: Context, x: Atom, body: Form, high: Form, guesses: Iterable[Guess]
) -> Form | None:
    for lemma, values in guesses:
        if any(x in form.variables for form in values.values()):
            continue
        if lemmas.value(ctx, lemma.left.args[3], values) != high:
            continue
        constant = lemmas.multiple(ctx, inner, x, body, lemma, {**values, "x": as_form(x)})
        if constant is not None and lemmas.applies(ctx, lemma, values):
            lemmas.cite(ctx, lemma, values)
            return constant * lemmas.value(ctx, lemma.right, values)
    return None


def by_symmetry(
    ctx: Context, inner: Context, x: Atom, body: Form, low: Form, high: Form
) -> Form | None:
    """Fold the negative part of a range over, so that odd and even integrands show."""
    if low == -high and integrals.in_order(ctx, ZERO, high):
        right = integrals.changed(ctx, x, body, lambda u: u, ZERO, high)
    elif not high and integrals.in_order(ctx, low, high):
        right = ZERO
    else:
        return None
    return right + integrals.changed(ctx, x, body, lambda u: -u, -low, ZERO)


def on_log_scale(
    ctx: Context, inner: Context, x: Atom, body: Form, low: Form, high: Form
) -> Form | None:
    """Put x = e^u when log x stands in the body, as in the log-normal density."""
    if not any(atom.is_fn("log") and atom.args[0].atom == x for atom in body.atoms()):
        return None
    if not integrals.in_order(ctx, low, high) or (low and not signs.holds(ctx, low, ">")):
        return None
    ends = [powers.log(ctx, low) if low else -INFINITY]
    ends.append(high if is_infinite(high) else powers.log(ctx, high))
    return _if_closed(integrals.changed(ctx, x, body, lambda u: powers.exp(ctx, u), *ends), body)


def _if_closed(value: Form, body: Form) -> Form | None:
    return value if value.height <= body.height else None


def _centres(ctx: Context, x: Atom, body: Form) -> list[Form]:
    """The peak of each quadratic, and the root of each line with a power that is not whole."""
    found = []
    for atom, exponent in body.factors():
        inside = as_form(exponent) if x not in atom.variables else powers.value_of(atom)
        polynomial = polynomial_in(inside, x) or []
        is_power = x in atom.variables and not (isinstance(exponent, int) and 0 < exponent < 13)
        if (len(polynomial) == 3 or (len(polynomial) == 2 and is_power)) and signs.holds(
            ctx, polynomial[-1], "!="
        ):
            slope = polynomial[-1] * (len(polynomial) - 1)
            found.append(cancel(-polynomial[-2] * powers.inverse(ctx, slope)))
    return found


def _monomial_in(x: Atom, form: Form) -> tuple[Form, Form, Form]:
    """The form as c + r·x^q."""
    split = binders.pieces(form, x)
    constant = split.pop(ONE, ZERO)
    if len(split) == 1:
        ((power, rate),) = split.items()
        if [atom for atom, _ in power.factors()] == [x]:
            return constant, rate, as_form(power.factors()[0][1])
    raise Stuck


def _guesses(inner: Context, x: Atom, body: Form, high: Form) -> Iterator[Guess]:
    values = {"a": ONE, "b": ONE}
    others, exponent, base = [], ZERO, None
    for atom, times in body.factors():
        if not depends((atom, times), x):
            continue
        if atom == x:
            values["a"] = as_form(times) + 1
        elif x not in atom.variables:
            exponent += powers.log(inner, powers.value_of(atom)) * times
        elif atom.kind == "base" and base is None:
            base, values["b"] = atom.args[0], as_form(times) + 1
        else:
            others.append(atom)
    if others and all(atom.is_fn("sin", "cos") for atom in others) and high != INFINITY:
        waves = {atom.name: as_form(times) for atom, times in body.factors()}
        yield (
            lemmas.WALLIS_INTEGRAL,
            {"a": waves.get("sin", ZERO) + 1, "b": waves.get("cos", ZERO) + 1},
        )
    elif high != INFINITY:
        if base is not None and not others and not exponent:
            yield lemmas.BETA_INTEGRAL, {**values, "h": high}
        elif base is not None and not others and None in (v.integer for v in values.values()):
            yield lemmas.KUMMER_INTEGRAL, {**values, "z": _monomial_in(x, exponent)[1]}
        elif len(others) == 1 and others[0].is_fn("log") and not exponent:
            yield lemmas.BETA_LOG if others[0].args[0].atom else lemmas.BETA_LOG_COMPLEMENT, values
    elif exponent and base is None:
        _, rate, q = _monomial_in(x, exponent)
        lemma = lemmas.GAUSSIAN_INTEGRAL if q.integer == 2 else lemmas.GAMMA_INTEGRAL
        yield lemmas.GAMMA_LOG if others else lemma, {**values, "r": -rate, "q": q}
    elif base is not None and not others:
        constant, rate, q = _monomial_in(x, base)
        if signs.holds(inner, rate, ">"):
            c = constant * powers.inverse(inner, rate)
            yield lemmas.BETA_PRIME, {**values, "c": c, "q": q, "s": 1 - values["b"]}
    elif len(others) == 1 and others[0].is_fn("sin"):
        yield lemmas.DIRICHLET_INTEGRAL, {"r": _monomial_in(x, others[0].args[0])[1]}
