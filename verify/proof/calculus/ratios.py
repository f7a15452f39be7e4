"""The ratio of a series' successive terms, and the ratio test."""

from __future__ import annotations

from dataclasses import dataclass

from verify.proof.algebra import powers, rebuilding, requirements, showing
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    INFINITY,
    ZERO,
    Atom,
    Factor,
    Form,
    Stuck,
    as_form,
    depends,
    multiply_all,
    polynomial_in,
    raised,
)
from verify.proof.algebra.polynomials import cancel, factorise, term_power
from verify.proof.calculus import limits
from verify.terms import INFINITY as UNBOUNDED
from verify.terms import node, rel, sym


@dataclass(frozen=True)
class Ratio:
    """Each term is the one before times scale · ∏(k + above) / ∏(k + below)."""

    scale: Form
    above: list[Form]
    below: list[Form]
    slopes: list[Form]  # what k was multiplied by: the ratio says nothing where one is 0


def term_ratio(inner: Context, k: Atom, term: Form) -> Form:
    single = factorise(term)
    if not single:
        raise Stuck
    shifted = [
        factorise(rebuilding.substitute(inner, raised(*factor), k, as_form(k) + 1))
        * term_power(raised(*factor), -1)
        for factor in single.factors()
        if depends(factor, k)
    ]
    return factorise(multiply_all(shifted))


def hypergeometric(inner: Context, k: Atom, term: Form) -> Ratio | None:
    quotient = term_ratio(inner.aside(), k, term)
    if not quotient:
        return None
    scale = as_form(*quotient.terms.values())
    above: list[Form] = []
    below: list[Form] = []
    slopes = []
    for atom, exponent in quotient.factors():
        if not depends((atom, exponent), k):
            scale *= raised(atom, exponent)
            continue
        line = polynomial_in(powers.value_of(atom), k)
        if not line or len(line) != 2 or not isinstance(exponent, int) or abs(exponent) > 12:
            return None
        slopes.append(line[1])
        scale *= powers.whole_power(inner, line[1], exponent)
        offset = cancel(line[0] * powers.inverse(inner, line[1]))
        (above if exponent > 0 else below).extend([offset] * abs(exponent))
    return Ratio(scale, above, below, slopes)


def by_ratio(inner: Context, k: Atom, term: Form, rule: str = "convergence") -> bool:
    """The ratio test. It shows absolute convergence, locally uniform for a power series."""
    ratio = term_ratio(inner.aside(), k, term)
    if not ratio:
        return False
    moving = [factor for factor in ratio.factors() if depends(factor, k)]
    limit = ZERO if _degree(moving, k) < 0 else limits.limit(inner, ratio, k, INFINITY, 1)
    if not requirements.all_positive(inner, 1 + limit, 1 - limit):
        return False
    shown = node("limit", showing.to_term(ratio), sym(k), UNBOUNDED)
    how = "the ratio of successive terms tends to less than 1 in size"
    inner.use(rule, how, rel(shown, "=", showing.to_term(limit)))
    return True


def _degree(factors: list[Factor], k: Atom) -> int:
    """Of a product of powers of polynomials with numbers for leading coefficients; else 0."""
    total = 0
    for atom, exponent in factors:
        polynomial = polynomial_in(powers.value_of(atom), k)
        if not polynomial or not polynomial[-1].number or not isinstance(exponent, int):
            return 0
        total += (len(polynomial) - 1) * exponent
    return total


def is_power_series(inner: Context, k: Atom, term: Form, x: Atom) -> bool:
    """Is the term c(k)·u(x)^k·v(x), strictly inside the radius of convergence?"""
    try:
        ratio = term_ratio(inner.aside(), k, term)
        if any(depends(factor, k) and depends(factor, x) for factor in ratio.factors()):
            return False
        return by_ratio(inner, k, term, "termwise-derivative")
    except Stuck:
        return False
