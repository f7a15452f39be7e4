"""Finding a sum's closed form from the ratio of its terms. Every guess is checked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

from verify.proof import lemmas, rebuilding
from verify.proof.algebra import powers, signs
from verify.proof.algebra.forms import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    ZERO,
    Atom,
    Form,
    Stuck,
    add_all,
    as_form,
    depends,
    multiply_all,
    polynomial_in,
    raised,
)
from verify.proof.algebra.polynomials import cancel, factorise, term_power
from verify.proof.calculus import binders, fractions, limits, sums, telescoping
from verify.proof.context import Context
from verify.terms.lemma import Identity

Guess = tuple[Identity, Form, dict[str, Form]]  # with the index at which the lemma's sum starts


@dataclass(frozen=True)
class Ratio:
    """Each term is the one before times scale · ∏(k + above) / ∏(k + below)."""

    scale: Form
    above: list[Form]
    below: list[Form]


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
    for atom, exponent in quotient.factors():
        if not depends((atom, exponent), k):
            scale *= raised(atom, exponent)
            continue
        line = polynomial_in(powers.value_of(atom), k)
        if not line or len(line) != 2 or not isinstance(exponent, int) or abs(exponent) > 12:
            return None
        scale *= powers.whole_power(inner, line[1], exponent)
        offset = cancel(line[0] * powers.inverse(inner, line[1]))
        (above if exponent > 0 else below).extend([offset] * abs(exponent))
    return Ratio(scale, above, below)


def closed_form(
    ctx: Context, inner: Context, k: Atom, term: Form, first: Form, last: Form
) -> Form | None:
    if binders.has_unknown(term, k) or not sums.has_length(ctx, first, last):
        return None
    ratio = hypergeometric(inner, k, term)
    for method in (_by_lemma, telescoping.closed_form, _by_moments, _by_partial_fractions):
        try:
            if (value := method(ctx, inner, k, term, ratio, first, last)) is not None:
                return value
        except Stuck:
            continue
    return None


def _by_lemma(
    ctx: Context, inner: Context, k: Atom, term: Form, ratio: Ratio | None, first: Form, last: Form
) -> Form | None:
    guesses = [*_of_one_factor(inner, k, term, first, last)]
    if ratio:
        guesses += _series(ctx, ratio, first) if last == INFINITY else _finite(ratio)
    for lemma, start, values in guesses:
        try:
            if (found := _apply(ctx, k, term, first, last, (lemma, start, values))) is not None:
                return found
        except Stuck:
            continue
    return None


def _apply(ctx: Context, k: Atom, term: Form, first: Form, last: Form, guess: Guess) -> Form | None:
    """The lemma's value, corrected for the few terms by which the two ranges differ."""
    lemma, start, values = guess
    if any(k in form.variables for form in (start, *values.values())):
        return None
    their_last = lemmas.value(ctx, lemma.left.args[3], values)
    late = (first - start).integer
    short = 0 if last == their_last == INFINITY else (start + their_last - last).integer
    if late is None or short is None or max(abs(late), abs(short)) > 20:
        return None
    low, high = start if late < 0 else first, last + min(short, 0)
    if not sums.has_length(ctx, low, high) or not lemmas.applies(ctx, lemma, values):
        return None
    shared, _ = binders.scope(ctx, "sum", low, high)
    constant = lemmas.multiple(ctx, shared, k, term, lemma, {**values, "k": as_form(k) - start})
    if constant is None:
        return None
    skipped = [as_form(step) for step in range(late)] + [their_last - s for s in range(short)]
    theirs = lemmas.value(ctx, lemma.right, values) - add_all(
        [lemmas.value(ctx, lemma.left.args[0], {**values, "k": index}) for index in skipped]
    )
    ours = sums.terms_of(ctx, k, term, first, -late) + sums.terms_of(ctx, k, term, high + 1, -short)
    lemmas.cite(ctx, lemma, values)
    return constant * theirs + ours


def _of_one_factor(inner: Context, k: Atom, term: Form, first: Form, last: Form) -> Iterator[Guess]:
    factors = [factor for factor in term.factors() if factor[0] != MINUS_ONE]
    for atom, exponent in factors:
        if atom.is_fn("binomial") and exponent == 1 and last == INFINITY:
            z = term_ratio(inner.aside(), k, term * raised(atom, -1))
            if k not in z.variables | atom.args[0].variables:
                yield lemmas.NEWTON_SERIES, as_form(k) - atom.args[1], {"a": atom.args[0], "z": z}
    if len(factors) != 1:
        return
    ((atom, exponent),) = factors
    line = polynomial_in(atom.args[0] if atom.is_fn("log") else powers.value_of(atom), k)
    if not line or len(line) != 2 or not line[1].number:
        return
    start = line[0] / line[1].number + first
    if last == INFINITY:
        lemma = lemmas.ZETA_SERIES if factors == term.factors() else lemmas.ETA_SERIES
        yield lemma, first + 1 - start, {"s": -as_form(exponent)}
    elif atom.is_fn("log"):
        yield lemmas.LOG_GAMMA_SUM, first, {"a": start, "n": last - first + 1}
    elif as_form(exponent).constant < 0:
        order = as_form(-exponent - 1)
        yield lemmas.RECIPROCAL_POWERS, first, {"a": start, "n": last - first + 1, "s": order}


def _series(ctx: Context, ratio: Ratio, first: Form) -> Iterator[Guess]:
    z = ratio.scale
    match ratio.above, ratio.below:
        case [], []:
            yield lemmas.GEOMETRIC_SERIES, first, {"z": z}
        case [], [d]:
            yield lemmas.EXPONENTIAL_SERIES, 1 - d, {"z": z}
        case [u], [d] if d - u != ONE:
            yield lemmas.BINOMIAL_SERIES, 1 - d, {"z": z, "a": u + 1 - d}
            yield lemmas.NEWTON_SERIES, 1 - d, {"z": -z, "a": d - 1 - u}
        case [u], [_] if u.integer is not None:
            yield lemmas.LOG_SERIES, 1 - u, {"z": z}
        case [u], [_]:
            yield lemmas.ARCTAN_SERIES, HALF - u, {"z": _square_root(-z)}
        case [], [_, _]:
            direction = -1 if min(z.terms.values()) < 0 else 1
            for d, other in permutations(ratio.below):
                if (other - d).number in (0.5, -0.5):
                    lemma = lemmas.TRIGONOMETRIC_SERIES[direction, int(other - d == HALF)]
                    yield lemma, 1 - d, {"z": _square_root(z * direction * 4)}


def _square_root(square: Form) -> Form:
    """Any square root will do for a guess, so x² gives x and not |x|."""
    ((monomial, coefficient),) = factorise(square).terms.items()
    if coefficient < 0:
        raise Stuck
    halves = [*powers.primes(coefficient), *monomial]
    return multiply_all(raised(atom, as_form(exponent) / 2) for atom, exponent in halves)


def _finite(ratio: Ratio) -> Iterator[Guess]:
    if len(ratio.above) == len(ratio.below) == 1:
        start = 1 - ratio.below[0]
        yield lemmas.BINOMIAL_THEOREM, start, {"n": -ratio.above[0] - start, "z": -ratio.scale}
    if len(ratio.above) == len(ratio.below) == 2 and ratio.scale == ONE:
        for d, other_below in permutations(ratio.below):
            for u, other_above in permutations(ratio.above):
                start = 1 - d
                n, a, c = -u - start, other_above + start, other_below + start
                yield lemmas.BETA_BINOMIAL, start, {"n": n, "a": a, "b": 1 - c - n}
                yield lemmas.VANDERMONDE, start, {"n": n, "a": -a, "b": c + n - 1}


def _by_moments(
    ctx: Context, inner: Context, k: Atom, term: Form, ratio: Ratio | None, first: Form, last: Form
) -> Form | None:
    """Write a power of the index in falling factorials, each of which only shifts the series."""
    degree = dict(term.factors()).get(k)
    if not isinstance(degree, int) or not 0 < degree <= 8:
        return None
    plain = term * raised(k, -degree)
    if (its := hypergeometric(inner, k, plain)) is None:
        return None
    start = next((1 - d for d in its.below if signs.is_integer(ctx, d) and not d.variables), first)
    remaining, falling, total = [*[ZERO] * degree, ONE], plain, ZERO
    for step in range(degree + 1):
        for place in range(len(remaining) - 2, -1, -1):  # divide by k - start - step
            remaining[place] += remaining[place + 1] * (start + step)
        if weight := remaining.pop(0):
            piece = factorise(falling)
            value = _by_lemma(ctx, inner, k, piece, hypergeometric(inner, k, piece), first, last)
            if value is None:
                return None
            total += weight * value
        falling *= as_form(k) - start - step
    return total


def _by_partial_fractions(
    ctx: Context, inner: Context, k: Atom, term: Form, ratio: Ratio | None, first: Form, last: Form
) -> Form | None:
    """A rational term's partial sums are digammas, and a series is their limit."""
    parts = fractions.partial(ctx, inner, k, term)
    if parts is None or (last != INFINITY and parts == term):
        return None
    outer, n = (ctx, None) if last != INFINITY else ctx.with_range(first, INFINITY, whole=True)
    end = last if n is None else as_form(n)
    deeper, index = binders.scope(outer, "sum", first, end)
    body = rebuilding.substitute(deeper, parts, k, as_form(index))
    total = ZERO
    for piece, weight in binders.pieces(body, index).items():
        value = _by_lemma(outer, deeper, index, piece, None, first, end)
        if value is None:
            its = hypergeometric(deeper, index, piece)
            value = telescoping.closed_form(outer, deeper, index, piece, its, first, end)
        if value is None:
            return None
        total += weight * value
    return total if n is None else limits.limit(outer, total, n, INFINITY, 1)
