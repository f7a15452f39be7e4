"""From binomial data to the Beta density (primer, 8.2 and 8.4)."""

from sympy import IndexedBase, Integral, Product, binomial, evaluate, gamma, symbols

from derivations.beta.common import POSITIVE, chain, constant, density, kernel
from derivations.notation import L, N, count, f, i, n, natural, p, sample_sum, xs, α, β

ks, rs = IndexedBase("k"), IndexedBase("r")
S_k, S_r, m = symbols("S_k S_r m")

TRIALS = [natural(n), natural(N), count(xs[i]), xs[i] <= N, "0 < p < 1"]

with evaluate(False):
    COUNTS = {ks[i]: xs[i], rs[i]: N - xs[i], S_k: sample_sum(ks[i]), S_r: sample_sum(rs[i])}
    likelihood = Product(binomial(N, xs[i]) * p ** xs[i] * (1 - p) ** (N - xs[i]), (i, 1, n))
    ways = Product(binomial(rs[i] + ks[i], ks[i]), (i, 1, n))
    powers = p**S_k * (1 - p) ** S_r
    POSTERIOR = {L(p): likelihood, m: Integral(L(p), (p, 0, 1)), α: S_k + 1, β: S_r + 1}
    DENSITY = {f(p): density(p)}

with chain(
    "The likelihood of binomial data",
    name="binomial-likelihood",
    assume=TRIALS,
    where=COUNTS,
    note="Each of n experiments has N trials, and counts its successes k and failures r. "
    "The data reach p only through the two totals.",
) as binomial_likelihood:
    d = binomial_likelihood
    d.define(L(p), likelihood, "independent experiments")
    d.equals(
        Product(binomial(rs[i] + ks[i], ks[i]) * p ** ks[i] * (1 - p) ** rs[i], (i, 1, n)),
        "count successes and failures",
    )
    d.equals(
        ways * Product(p ** ks[i], (i, 1, n)) * Product((1 - p) ** rs[i], (i, 1, n)),
        "one product for each factor",
    )
    d.equals(ways * powers, "add the exponents")

with chain(
    "The posterior under a flat prior",
    name="flat-prior-posterior",
    assume=TRIALS,
    where=COUNTS | POSTERIOR,
    note="Dividing the likelihood by its area m makes it a density in p. "
    "Each parameter is one more than a total: α counts successes, and β failures.",
) as flat_prior_posterior:
    d = flat_prior_posterior
    d.define(f(p), L(p) / m, "Bayes' rule, flat prior")
    d.equals(L(p) / Integral(L(p), (p, 0, 1)), "m is the area")
    d.equals(
        ways * powers / Integral(ways * powers, (p, 0, 1)),
        "insert the likelihood",
        by=binomial_likelihood,
    )
    d.equals(ways * powers / (ways * Integral(powers, (p, 0, 1))), "the product is free of p")
    d.equals(powers / Integral(powers, (p, 0, 1)), "cancel the product")
    shifted = kernel(p, S_k + 1, S_r + 1)
    d.equals(shifted / Integral(shifted, (p, 0, 1)), "add and take away 1")
    d.equals(kernel(p) / Integral(kernel(p), (p, 0, 1)), "name the parameters")

with chain(
    "The Beta density",
    name="beta-density",
    assume=[*POSITIVE, "0 < p < 1"],
    note="From here on α and β need not be whole. "
    "The integral converges exactly when both are positive.",
) as beta_density:
    d = beta_density
    d.define(f(p), kernel(p) / Integral(kernel(p), (p, 0, 1)), "the kernel over its area")
    d.equals(1 / Integral(kernel(p), (p, 0, 1)) * kernel(p), "set the constant apart")
    d.equals(
        1 / (gamma(α) * gamma(β) / gamma(α + β)) * kernel(p),
        "Euler's Beta integral",
        by="beta-integral",
    )
    d.equals(density(p), "invert the fraction")

with chain(
    "The total probability is 1",
    name="normalisation",
    assume=POSITIVE,
    where=DENSITY,
    note="The distribution has the density f on (0, 1), so an integral against dF is one "
    "against f(p) dp.",
) as d:
    d.start(Integral(f(p), (p, 0, 1)))
    d.equals(Integral(density(p), (p, 0, 1)), "insert the density")
    d.equals(constant() * Integral(kernel(p), (p, 0, 1)), "take out the constant")
    d.equals(
        constant() * (gamma(α) * gamma(β) / gamma(α + β)),
        "Euler's Beta integral",
        by="beta-integral",
    )
    d.equals(1, "cancel")
