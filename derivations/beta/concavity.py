"""The log-likelihood is strictly concave, so the score equations find its one maximum."""

from sympy import Derivative, digamma, log, symbols, trigamma

from derivations.beta.common import X_IS_BETA, chain
from derivations.beta.likelihood import DATA, log_likelihood
from derivations.notation import Expr, X, ell, n, u, v, α, β
from verify import Covariance, Expectation, Variance

a, b = symbols("alphahat betahat")


def spread(shape: Expr) -> Expr:
    return trigamma(shape) - trigamma(α + β)


with chain(
    "The covariance of log X and log(1 − X)",
    name="log-covariance",
    assume=X_IS_BETA,
    note="The trigamma function ψ′ is the derivative of ψ.",
) as d:
    d.start(Variance(log(X)))
    d.equals(
        Expectation(log(X) ** 2) - (digamma(α) - digamma(α + β)) ** 2,
        "the mean of log X",
        by="beta-log-integral",
    )
    first = d.equals(spread(α), "its second moment", by="beta-log-square-integral")
    d.start(Variance(log(1 - X)))
    second = d.equals(spread(β), "the same, reflected")
    d.start(Covariance(log(X), log(1 - X)))
    mixed = d.equals(-trigamma(α + β), "the mixed moment", by="beta-log-product-integral")
    d.conclude(first, second, mixed)

with chain(
    "The log-likelihood curves down in every direction",
    name="likelihood-concavity",
    assume=[*DATA, r"X \sim \mathrm{Beta}(\alpha, \beta)", "u^2 + v^2 > 0"],
    note="The Hessian of the log-likelihood is −n times the covariance matrix of log X and "
    "log(1 − X). So along any direction (u, v) its second derivative is −n times a variance, and "
    "u log x + v log(1 − x) is not constant.",
) as concavity:
    d = concavity
    d.start(Derivative(ell(α, β), α, α))
    d.equals(-n * spread(α), "twice in α", by=log_likelihood)
    d.equals(-n * Variance(log(X)), "a variance", by=first)
    d.start(Derivative(ell(α, β), β, β))
    d.equals(-n * spread(β), "twice in β", by=log_likelihood)
    d.equals(-n * Variance(log(1 - X)), "a variance", by=second)
    d.start(Derivative(ell(α, β), α, β))
    d.equals(n * trigamma(α + β), "once in each", by=log_likelihood)
    d.equals(-n * Covariance(log(X), log(1 - X)), "a covariance", by=mixed)
    statistic = u * log(X) + v * log(1 - X)
    d.show(-n * Variance(statistic) < 0, "it is not constant", by="positive-variance")
    curvature = -n * (u**2 * spread(α) - 2 * u * v * trigamma(α + β) + v**2 * spread(β))
    d.implies(curvature < 0, "the curvature along (u, v)")

with chain(
    "The likelihood has one maximum",
    name="likelihood-maximum",
    assume=[*DATA, a > 0, b > 0, (α - a) ** 2 + (β - b) ** 2 > 0],
    note="Where the score equations hold, the log-likelihood is greater than at every other point. "
    "So they have no second solution, and there is no other maximum.",
) as d:
    d.recall(log_likelihood, "the log-likelihood")
    d.maximum(at={α: a, β: b}, along=(u, v), by=concavity)
