"""The theorems of DeGroot and Schervish, section 5.8."""

from sympy import Eq, Function, Integral, Product, binomial, evaluate, gamma, oo

from derivations.beta.common import POSITIVE, X_IS_BETA, chain, constant, density, kernel
from derivations.notation import Expr, X, count, e, f, g, j, k, n, natural, p, q, u, v, x, y, α, β
from verify import Expectation, Variance

B, f_1, f_2, g_1, g_2 = map(Function, ["B", "f_1", "f_2", "g_1", "g_2"])

SUCCESSES = [natural(n), count(x), x <= n, "0 < p < 1"]
QUADRANT_TO_STRIP = [u > 0, v > 0, "0 < x < 1", y > 0]


def standard_gamma(x: Expr, shape: Expr) -> Expr:
    return x ** (shape - 1) * e**-x / gamma(shape)


def joint(p: Expr, successes: Expr, failures: Expr, trials: Expr) -> Expr:
    """The chance of the data, times the prior density."""
    return binomial(trials, successes) * p**successes * (1 - p) ** failures * density(p)


with evaluate(False):
    DENSITY = {f(x): density(x)}
    GAMMAS = {f_1(u): standard_gamma(u, α), f_2(v): standard_gamma(v, β)}

with chain(
    "The share of one Gamma variable in a sum of two",
    name="ds-gamma-ratio",
    assume=[*POSITIVE, *QUADRANT_TO_STRIP],
    where=GAMMAS,
    note="U and V are independent Gamma variables with shapes α and β and rate 1. The joint "
    "density of X = U/(U + V) and Y = U + V is a Beta density in x times a Gamma density in y. "
    "So X and Y have those distributions, and are independent.",
) as d:
    d.define(f(u, v), f_1(u) * f_2(v), "independence")
    d.equals(
        u ** (α - 1) * v ** (β - 1) * e ** (-(u + v)) / (gamma(α) * gamma(β)),
        "insert the densities",
    )
    d.change_variables(
        g(x, y),
        f(u, v),
        maps={x: u / (u + v), y: u + v},
        inverse={u: x * y, v: (1 - x) * y},
        jacobian=y,
    )
    in_y = y ** (α + β - 1) * e**-y
    d.equals(kernel(x) * in_y / (gamma(α) * gamma(β)), "gather the powers of y")
    factored = d.equals(density(x) * standard_gamma(y, α + β), "one factor for each variable")
    d.keep_total()
    area = d.equals(1, "two Gamma densities", by="gamma-integral")
    d.start(Integral(g(x, y), (y, 0, oo)))
    d.equals(Integral(kernel(x) * in_y / (gamma(α) * gamma(β)), (y, 0, oo)), "insert g")
    d.equals(
        kernel(x) / (gamma(α) * gamma(β)) * Integral(in_y, (y, 0, oo)), "take out the constant"
    )
    marginal = d.equals(density(x), "the density of X alone", by="gamma-integral")
    d.conclude(factored)

with chain(
    "The Beta function, from the area under that density",
    name="ds-beta-function-by-area",
    assume=[*POSITIVE, "0 < x < 1"],
    note="This is the textbook's proof. The density of X is a constant times the integrand of "
    "B(α, β), and has area 1 as the two Gamma densities do. No step uses the Beta integral.",
) as d:
    B_integral = Integral(kernel(x), (x, 0, 1))
    d.show(Eq(density(x), Integral(g(x, y), (y, 0, oo))), "the density of X", by=marginal)
    d.integrate((x, 0, 1), Eq(Integral(density(x), (x, 0, 1)), 1), "its area is 1", by=area)
    d.implies(Eq(constant() * B_integral, 1), "take out the constant")
    d.implies(Eq(B_integral, gamma(α) * gamma(β) / gamma(α + β)), "solve for the integral")

with chain(
    "The Beta function in terms of Γ",
    name="ds-beta-function",
    assume=POSITIVE,
    note="The checker has this identity among its lemmas, and other derivations cite it from here.",
) as beta_function:
    d = beta_function
    d.define(B(α, β), Integral(kernel(x), (x, 0, 1)))
    d.equals(gamma(α) * gamma(β) / gamma(α + β), "Euler's Beta integral", by="beta-integral")

with chain(
    "A Beta prior gives a Beta posterior",
    name="ds-conjugate-update",
    assume=[*POSITIVE, *SUCCESSES],
    note="After x successes in n trials, the successes are added to α and the failures to β.",
) as conjugate_update:
    d = conjugate_update
    d.define(
        g_2(p), joint(p, x, n - x, n) / Integral(joint(q, x, n - x, n), (q, 0, 1)), "Bayes' rule"
    )
    d.equals(
        kernel(p, α + x, β + n - x) / Integral(kernel(q, α + x, β + n - x), (q, 0, 1)),
        "cancel the constants",
    )
    posterior = d.equals(
        gamma(α + β + n) / (gamma(α + x) * gamma(β + n - x)) * kernel(p, α + x, β + n - x),
        "Euler's Beta integral",
        by="beta-integral",
    )
    d.start(Integral(p * g_2(p), (p, 0, 1)))
    d.equals((α + x) / (α + β + n), "the posterior mean", by="beta-integral")
    d.conclude(posterior)

with chain(
    "Every moment", name="ds-moments", assume=[*X_IS_BETA, natural(k)], where=DENSITY
) as moments:
    d = moments
    d.start(Expectation(X**k))
    d.equals(Integral(x**k * f(x), (x, 0, 1)), "expectation by the density")
    d.equals(constant() * Integral(kernel(x, α + k), (x, 0, 1)), "gather the powers of x")
    d.equals(
        constant() * (gamma(α + k) * gamma(β) / gamma(α + k + β)),
        "Euler's Beta integral",
        by="beta-integral",
    )
    d.equals(
        Product(α + j, (j, 0, k - 1)) / Product(α + β + j, (j, 0, k - 1)),
        "Γ(a + 1) = a Γ(a), k times",
        by="gamma-recurrence",
    )

with chain("The mean and variance again", name="ds-mean-variance", assume=X_IS_BETA) as d:
    mean = d.show(Eq(Expectation(X), α / (α + β)), "k = 1", by=moments)
    square = α * (α + 1) / ((α + β) * (α + β + 1))
    second_moment = d.show(Eq(Expectation(X**2), square), "k = 2", by=moments)
    d.start(Variance(X))
    d.equals(square - (α / (α + β)) ** 2, "variance from two moments", by=[mean, second_moment])
    d.equals(α * β / ((α + β) ** 2 * (α + β + 1)), "a common denominator")
