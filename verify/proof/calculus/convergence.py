"""Showing that a series or an integral converges."""

from __future__ import annotations

from verify.proof.algebra import divisors, powers, rebuilding, requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    INFINITY,
    ONE,
    Atom,
    Form,
    Stuck,
    as_form,
    depends,
    is_infinite,
    monomial_form,
)
from verify.proof.calculus import continuity, limits, ratios
from verify.proof.calculus.scales import Scale, growth


def of_series(inner: Context, k: Atom, term: Form, *, absolutely: bool = False) -> bool:
    try:
        if ratios.by_ratio(inner, k, term := _evaluated(inner, k, term)):
            return True
    except Stuck:
        pass
    if _is_small_at(inner, k, term, INFINITY, 1):
        inner.use("convergence", "the series' terms fall faster than 1/k")
        return True
    return not absolutely and _alternates_to_zero(inner, k, term)


def _evaluated(inner: Context, k: Atom, term: Form) -> Form:
    """Closed forms for the integrals in a term serve the test, and stay out of the proof."""
    if not term.height:
        return term
    return rebuilding.substitute(inner.evaluating(), term, k, as_form(k))


def _alternates_to_zero(inner: Context, k: Atom, term: Form) -> bool:
    """Leibniz's test. A rational ratio near -1 makes the sizes monotone in the end."""
    try:
        ratio = ratios.hypergeometric(inner, k, term)
        if ratio is None or len(ratio.above) != len(ratio.below) or ratio.scale.number != -1:
            return False
        for slope in ratio.slopes:
            divisors.divide(inner, ONE, slope)
    except Stuck:
        return False
    decay = sum(ratio.below, as_form(0)) - sum(ratio.above, as_form(0))
    if requirements.needs(inner, decay, ">"):
        inner.use("convergence", "the series' terms alternate and fall to 0")
        return True
    return False


def of_integral(inner: Context, x: Atom, body: Form, low: Form, high: Form) -> bool:
    """Absolute convergence, from continuity inside and the size at both ends."""
    if not continuity.is_continuous(inner, body, x):
        return False
    if (as_form(x) - low, True) not in inner.positive and not is_infinite(low):
        return True  # the ends are in no known order, so it is continuous everywhere
    if _is_small_at(inner, x, body, low, 1) & _is_small_at(inner, x, body, high, -1):
        inner.use("convergence", "the integrand is continuous, and integrable at both ends")
        return True
    return False


def _is_small_at(inner: Context, x: Atom, body: Form, point: Form, side: int) -> bool:
    """Is the body of the order of something integrable, on approaching the point?"""
    threshold = 1 if is_infinite(point) else -1
    for order in limits.ORDERS[:2]:
        try:
            scales = limits.expansion(inner, _in_size(inner, x, body), x, point, side, order).scales
            if all(_beats(inner, scale, threshold) for scale in scales):
                return True
        except Stuck:
            continue
    return False


def _in_size(inner: Context, x: Atom, body: Form) -> Form:
    """z^k has the size of |z|^k, and its sign would only hinder the expansion."""
    if len(body.terms) != 1:
        return body
    size = monomial_form((a, e) for a, e in body.factors() if x in a.variables)
    for atom, exponent in body.factors():
        if x not in atom.variables and depends((atom, exponent), x):
            size *= powers.power(
                inner, powers.absolute(inner, powers.value_of(atom)), as_form(exponent)
            )
    return size


def _beats(inner: Context, scale: Scale, threshold: int) -> bool:
    if scale.exponent:
        return growth(inner, scale) < 0
    if scale.power == as_form(threshold):
        return signs.holds(inner, scale.logs + 1, "<")
    return requirements.needs(inner, scale.power - threshold, ">")
