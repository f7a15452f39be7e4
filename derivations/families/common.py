"""What the families share: a sample mean, and the way from two moments to the variance."""

from sympy import Eq, Symbol, evaluate

from derivations.notation import Expr, X, i, n, sample_sum, t, xs
from verify import Derivation, Expectation, Result, Variance

xbar = Symbol("xbar")

with evaluate(False):
    SAMPLE_MEAN = {xbar: 1 / n * sample_sum(xs[i])}


def mean_from(d: Derivation, mgf: Derivation, derivative: Expr, mean: Expr) -> Result:
    """Differentiate the generating function and put t = 0. Returns the line of the derivative."""
    d.recall(mgf, "the generating function")
    line = d.differentiate(t, derivative)
    d.substitute({t: 0}, mean, "put t = 0")
    d.show(Eq(Expectation(X), mean), "M′(0) is the mean")
    return line


def variance_from(d: Derivation, line: Result, derivative: Expr, square: Expr, mean: Expr) -> None:
    """Differentiate once more, and leave the variance as a difference to be simplified."""
    d.recall(line, "the first derivative")
    d.differentiate(t, derivative)
    d.substitute({t: 0}, square, "put t = 0")
    d.show(Eq(Expectation(X**2), square), "M″(0) is the second moment")
    d.start(Variance(X))
    d.equals(Expectation(X**2) - Expectation(X) ** 2, "variance from two moments")
    d.equals(square - mean**2, "insert both moments")
