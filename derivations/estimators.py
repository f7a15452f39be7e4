"""Fitting a Beta distribution to a sample, by evaluating the certified formulas.

>>> result = fit(SAMPLE)
>>> round(result.moments.alpha, 4), round(result.mle.alpha, 4), result.integer_pair
(86.5527, 94.1477, Estimate(alpha=94, beta=181))
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from operator import neg
from typing import NamedTuple

import mpmath
from mpmath import mpf

from derivations.beta import likelihood
from derivations.beta.common import PRINTED_SAMPLE
from derivations.beta.method_of_moments import mom_alpha, mom_beta, pbar
from derivations.climbing import Surface, best_whole_point, summit
from derivations.notation import s, α, β

SAMPLE = tuple(map(float, PRINTED_SAMPLE))

moment_alpha, moment_beta = mom_alpha.function(pbar, s), mom_beta.function(pbar, s)
mean_log_likelihood = likelihood.mean_log_likelihood.function(
    α, β, likelihood.mean_log, likelihood.mean_log_complement
)
score_alpha = likelihood.score_alpha.function(α, β)
score_beta = likelihood.score_beta.function(α, β)
curvature_alpha = likelihood.α_curvature.function(α, β)
curvature_mixed = likelihood.mixed_curvature.function(α, β)
curvature_beta = likelihood.β_curvature.function(α, β)


class SampleError(ValueError):
    """The sample has no estimate of the kind asked for."""


class Estimate(NamedTuple):
    alpha: float
    beta: float


@dataclass(frozen=True)
class Summary:
    """All that the estimators need of a sample, as mpmath numbers."""

    n: int
    mean: mpf
    deviation: mpf  # with the divisor n - 1
    mean_log: mpf
    mean_log_complement: mpf
    digits: int  # to work with: the formulas cancel more as the parameters grow


@dataclass(frozen=True)
class Fit:
    n: int
    moments: Estimate
    mle: Estimate
    integer_pair: Estimate
    log_likelihood: float  # at the maximum


Sample = Iterable[float] | Summary


def fit(values: Sample) -> Fit:
    sample = summarise(values)
    moments, mle = method_of_moments(sample), maximum_likelihood(sample)
    return Fit(sample.n, moments, mle, best_integer_pair(sample), log_likelihood(sample, *mle))


def method_of_moments(values: Sample) -> Estimate:
    sample = summarise(values)
    with mpmath.workdps(sample.digits):
        alpha, beta = _matching(sample.mean, sample.deviation)
        if alpha <= 0:
            variance, most = sample.deviation**2, sample.mean * (1 - sample.mean)
            raise SampleError(
                f"the sample variance, {float(variance):.6g}, is impossible: a Beta distribution "
                f"with the mean {float(sample.mean):.6g} has a variance below {float(most):.6g}"
            )
    return _as_floats(alpha, beta)


def maximum_likelihood(values: Sample) -> Estimate:
    """The root of the two digamma equations."""
    sample = summarise(values)
    with mpmath.workdps(sample.digits):
        return _as_floats(*_peak(sample))


def best_integer_pair(values: Sample) -> Estimate:
    """The whole numbers of greatest likelihood, which need not lie next to the real maximum."""
    sample = summarise(values)
    with mpmath.workdps(sample.digits):
        return Estimate(*best_whole_point(_surface(sample), _peak(sample)))


def log_likelihood(values: Sample, alpha: float, beta: float) -> float:
    sample = summarise(values)
    with mpmath.workdps(sample.digits):
        return float(sample.n * _surface(sample).height(alpha, beta))


def summarise(values: Sample) -> Summary:
    if isinstance(values, Summary):
        return values
    data = list(map(float, values))
    _validate(data)
    n = len(data)
    # Measured from a centre, a tight sample keeps the digits that tell its values apart.
    centre = math.fsum(data) / n
    offsets = [value - centre for value in data]
    spread = max(max(data) - centre, centre - min(data))
    digits = 50 - 3 * math.floor(math.log10(spread))
    with mpmath.workdps(digits):
        shift = mpf(math.fsum(offsets)) / n
        squares = mpf(math.hypot(*offsets)) ** 2 - n * shift**2
        if spread < min(centre, 1 - centre) / 2:
            logs = _mean_log_near(mpf(centre), offsets, spread, shift)
            complements = _mean_log_near(mpf(centre) - 1, offsets, spread, shift)
        else:
            logs = mpf(math.fsum(map(math.log, data))) / n
            complements = mpf(math.fsum(map(math.log1p, map(neg, data)))) / n
        return Summary(n, centre + shift, mpmath.sqrt(squares / (n - 1)), logs, complements, digits)


def _mean_log_near(centre: mpf, offsets: list[float], spread: float, shift: mpf) -> mpf:
    """log|c + x| is log|c| + x/c and a small remainder, which is all that floats have to add."""
    scale = float(centre)
    ratios = (x / scale for x in offsets)
    if spread / abs(scale) < 1e-3:  # here log1p(r) - r would cancel, and r² might underflow
        series = (
            (x / spread) ** 2 * (-1 / 2 + r * (1 / 3 + r * (-1 / 4 + r * (1 / 5 - r / 6))))
            for x, r in zip(offsets, ratios, strict=True)
        )
        remainder = mpf(math.fsum(series)) * (spread / centre) ** 2
    else:
        remainder = mpf(math.fsum(math.log1p(r) - r for r in ratios))
    return mpmath.log(abs(centre)) + shift / centre + remainder / len(offsets)


def _validate(data: list[float]) -> None:
    if outside := [value for value in data if not 0 < value < 1]:
        place = data.index(outside[0]) + 1
        raise SampleError(f"value {place}, {outside[0]}, is not strictly between 0 and 1")
    if len(data) < 2:
        raise SampleError(f"a fit needs at least two values, and there are {len(data)}")
    if data.count(data[0]) == len(data):
        raise SampleError(f"the sample is constant: every value is {data[0]}, so its variance is 0")


def _matching(mean: mpf, deviation: mpf) -> tuple[mpf, mpf]:
    return moment_alpha(mean, deviation), moment_beta(mean, deviation)


def _peak(sample: Summary) -> tuple[mpf, mpf]:
    # With the divisor n the variance is always possible, so there is always a place to start.
    start = _matching(sample.mean, sample.deviation * mpmath.sqrt(1 - mpf(1) / sample.n))
    return summit(_surface(sample), start if min(start) > 0 else (mpf(1), mpf(1)))


def _surface(sample: Summary) -> Surface:
    logs = sample.mean_log, sample.mean_log_complement
    return Surface(
        lambda a, b: mean_log_likelihood(a, b, *logs),
        lambda a, b: (score_alpha(a, b) + logs[0], score_beta(a, b) + logs[1]),
        lambda a, b: (
            curvature_alpha(a, b),
            curvature_mixed(a, b),
            curvature_beta(a, b),
        ),
    )


def _as_floats(alpha: mpf, beta: mpf) -> Estimate:
    estimate = Estimate(float(alpha), float(beta))
    if math.isinf(max(estimate)):
        raise SampleError("the values are so near 0 that the estimate of β is beyond any float")
    return estimate
