import doctest
import math

import mpmath
import numpy
import pytest
from scipy import special, stats

from derivations import estimators, formulas
from derivations.estimators import (
    SAMPLE,
    SampleError,
    best_integer_pair,
    fit,
    log_likelihood,
    maximum_likelihood,
    method_of_moments,
)

# The primer's sample before it was rounded: R's rbeta(12, 65, 121) after set.seed(20150516).
UNROUNDED = [
    *(0.39623047584259818, 0.3545635893493515, 0.33662132733764272, 0.34145581889695448),
    *(0.28983856362668609, 0.33359946148911473, 0.34444745332616544, 0.37586453712087409),
    *(0.36543984787040512, 0.34499200557890686, 0.29938109514090638, 0.32437994164051287),
]


@pytest.mark.parametrize(
    ("sample", "moments", "mle", "height", "pair", "pair_height"),
    [
        (
            UNROUNDED,
            (86.5150206458672, 166.279534480759),
            (94.1145060929867, 180.889403234344),
            25.6488536668952,
            (93, 179),
            25.6477259597752,
        ),
        (
            SAMPLE,
            (86.5527140476787, 166.402124864193),
            (94.1476588829185, 181.007769843283),
            25.6527208762932,
            (94, 181),
            25.6518490676644,
        ),
    ],
)
def test_the_reference_figures(sample, moments, mle, height, pair, pair_height):
    result = fit(sample)
    found = (*result.moments, *result.mle, result.log_likelihood, log_likelihood(sample, *pair))
    assert found == pytest.approx((*moments, *mle, height, pair_height), rel=1e-13)
    assert result.integer_pair == pair


SHAPES = [(0.2, 0.3), (0.5, 0.5), (0.3, 6), (9, 0.6), (1, 1), (2, 5), (40, 13), (70, 70)]


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [8, 400])
def test_scipy_agrees(shape, size):
    sample = numpy.random.default_rng(size).beta(*shape, size)
    expected = stats.beta.fit(sample, floc=0, fscale=1)[:2]
    assert maximum_likelihood(sample) == pytest.approx(expected, rel=1e-6)

    a, b = numpy.ogrid[1:500, 1:500]
    heights = (a - 1) * numpy.log(sample).mean() + (b - 1) * numpy.log1p(-sample).mean()
    heights -= special.betaln(a, b)
    row, column = numpy.unravel_index(heights.argmax(), heights.shape)
    assert best_integer_pair(sample) == (row + 1, column + 1)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_moments_are_matched(shape):
    sample = numpy.random.default_rng(1).beta(*shape, 200)
    fitted = stats.beta(*method_of_moments(sample))
    assert fitted.stats() == pytest.approx((sample.mean(), sample.var(ddof=1)), rel=1e-12)


@pytest.mark.parametrize(
    "sample",
    [
        [0.5, 0.5 + 1e-9, 0.5 - 3e-9],
        [1e-12, 3e-12, 9e-12],
        [1 - 1e-12, 1 - 3e-12, 1 - 9e-12],
        [1e-200, 1e-100, 1e-30],
        [1e-300, 0.5, 1 - 1e-16],
    ],
)
def test_extreme_samples_solve_the_score_equations(sample):
    with mpmath.workdps(150):
        logs = mpmath.fsum(map(mpmath.log, sample)) / len(sample)
        others = mpmath.fsum(mpmath.log1p(-x) for x in sample) / len(sample)
        found = maximum_likelihood(sample)

        def scores(u, v):
            a, b = found.alpha * u, found.beta * v
            both = mpmath.digamma(a + b)
            return a * (both - mpmath.digamma(a) + logs), b * (both - mpmath.digamma(b) + others)

        assert list(mpmath.findroot(scores, (1, 1), tol=1e-60)) == pytest.approx([1, 1], rel=1e-11)
    assert min(best_integer_pair(sample)) >= 1


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        ([0.2, 1.0], "value 2, 1.0, is not strictly between"),
        ([math.nan, 0.2], "value 1, nan"),
        ([0.2], "at least two"),
        ([0.1] * 3, "constant"),
        ([0.01, 0.99], "variance, 0.4802, is impossible"),
        ([1e-320, 2e-320], "beyond any float"),
    ],
)
def test_a_sample_with_no_estimate(sample, cause):
    with pytest.raises(SampleError, match=cause):
        fit(sample)


def test_two_neighbouring_floats_can_be_fitted():
    # So tight a sample is all but Normal, and its likelihood peaks at the moments with divisor n.
    result = fit([0.3, math.nextafter(0.3, 1)])
    assert result.mle == pytest.approx([2 * value for value in result.moments], rel=1e-12)


def test_the_formulas_for_figures():
    assert float(formulas.density(0.3, 2, 5)) == pytest.approx(stats.beta.pdf(0.3, 2, 5))
    assert float(formulas.mode(2, formulas.mode_line(2))) == pytest.approx(0.35)
    assert float(formulas.printed_mode_line(2)) == pytest.approx(32 / 7)
    assert float(formulas.jury_posterior(51.6840595956556)) == pytest.approx(0.5, abs=1e-12)


def test_the_docstring_runs():
    assert doctest.testmod(estimators) == (0, 2)
