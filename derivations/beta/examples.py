"""The worked examples of DeGroot and Schervish, section 5.8."""

from sympy import (
    Eq,
    Function,
    Integral,
    Rational,
    S,
    Symbol,
    betainc_regularized,
    binomial,
    evaluate,
    factorial,
    gamma,
)

from derivations.beta.common import POSITIVE, chain, density, kernel
from derivations.beta.theorems import SUCCESSES, B, beta_function, g_2, joint
from derivations.notation import n, p, q, x, α, β
from verify import decimal

m = Symbol("m")
D = Function("D")
share, cutoff = decimal("0.791"), decimal("0.6328")

with evaluate(False):
    MARGINAL = {m: Integral(joint(q, 100, 120, 220), (q, 0, 1))}

with chain(
    "Defective parts",
    name="ds-defective-parts",
    assume=SUCCESSES,
    note="Of n parts, x are defective. A flat prior on the share p of defective parts "
    "becomes Beta(x + 1, n − x + 1).",
) as defective_parts:
    d = defective_parts
    area = Integral(q**x * (1 - q) ** (n - x), (q, 0, 1))
    d.start(area)
    d.equals(
        gamma(x + 1) * gamma(n - x + 1) / gamma(n + 2), "Euler's Beta integral", by="beta-integral"
    )
    d.equals(factorial(x) * factorial(n - x) / factorial(n + 1), "Γ at whole numbers")
    d.define(g_2(p), p**x * (1 - p) ** (n - x) / area, "Bayes' rule, flat prior")
    d.equals(
        factorial(n + 1) / (factorial(x) * factorial(n - x)) * p**x * (1 - p) ** (n - x),
        "insert the area",
    )

with chain(
    "Jury selection: the posterior",
    name="ds-jury-posterior",
    assume=[*POSITIVE, "0 < p < 1"],
    where=MARGINAL,
    note="In Castaneda v. Partida, a group that made up 79.1% of the population gave 100 of 220 "
    "grand jurors. Let p be its chance at each draw, and call it discrimination if p is at most "
    "four fifths of 0.791. The prior is Beta(α, β), and m is the chance of the data.",
) as d:
    d.start(220 * share)
    d.equals(decimal("174.02"), "expected under a fair draw")
    d.start(decimal("0.8") * share)
    d.equals(cutoff, "the line of discrimination")
    updated = gamma(α + β + 220) / (gamma(α + 100) * gamma(β + 120))
    d.start(1 / B(100 + α, 120 + β))
    d.equals(updated, "the constant to expect", by=beta_function.at({α: 100 + α, β: 120 + β}))
    d.define(g_2(p), joint(p, 100, 120, 220) / m, "Bayes' rule")
    d.equals(
        binomial(220, 100) * gamma(α + β) / (gamma(α) * gamma(β) * m) * kernel(p, α + 100, β + 120),
        "gather the powers",
    )
    d.equals(updated * kernel(p, α + 100, β + 120), "Euler's Beta integral", by="beta-integral")

with chain(
    "Jury selection: a fair prior",
    name="ds-jury-prior",
    assume=POSITIVE,
    note="A prior that takes neither side has the mean 0.791. That fixes the ratio of α to β.",
) as d:
    d.suppose(Eq(α / (α + β), share), "the prior mean")
    d.implies(Eq(α, Rational(791, 209) * β), "solve for α")
    d.start(Rational(791, 209))
    d.rounds_to("3.785", "three places")

with chain(
    "Jury selection: how strong a prior must be",
    name="ds-jury-threshold",
    assume=[β > 0],
    note="D(β) is the posterior probability of discrimination under the fair Beta prior with that "
    "β. It is still above one half at β = 51.5, the value read from the textbook's plot, and "
    "crosses near 51.684. Such a prior gave discrimination almost no chance before the data.",
) as jury_threshold:
    d = jury_threshold
    a, b = decimal("3.785") * β + 100, β + 120
    d.define(D(β), Integral(density(p, a, b), (p, 0, cutoff)), "area under the posterior")
    d.equals(betainc_regularized(a, b, 0, cutoff), "incomplete Beta function")
    d.start(decimal("3.785") * decimal("51.5"))
    d.rounds_to("194.9", "α at β = 51.5")
    a, b = decimal("194.9"), decimal("51.5")
    d.start(betainc_regularized(a + 100, b + 120, 0, cutoff))
    d.rounds_to("0.5057", "after the data")
    d.start(S(10) ** 8 * betainc_regularized(a, b, 0, cutoff))
    d.rounds_to("3.28", "before the data")
    d.start(D(decimal("51.684")))
    d.rounds_to("0.50000", "the crossing")

with chain(
    "A clinical trial",
    name="ds-clinical-trial",
    assume=POSITIVE,
    note="Doctors expect one patient in three to recover, and would expect nine in ten after 20 "
    "recoveries in a row. That fixes their prior. Then 22 of 40 patients recover.",
) as d:
    d.suppose(Eq(α / (α + β), Rational(1, 3)), "the prior mean")
    ratio = d.implies(Eq(β, 2 * α), "clear the denominators")
    d.suppose(Eq(decimal("0.9"), (α + 20) / (α + β + 20)), "the mean after 20 recoveries")
    d.implies(Eq(α + 20, 9 * β), "clear the denominator")
    d.implies(Eq(α, Rational(20, 17)), "insert β = 2α", by=ratio)
    prior = d.implies([Eq(α, Rational(20, 17)), Eq(β, Rational(40, 17))], "double it", by=ratio)
    d.start(Rational(20, 17))
    d.rounds_to("1.18", "α to two places")
    d.start(Rational(40, 17))
    d.rounds_to("2.35", "β to two places")
    d.start(decimal("1.18") + 22)
    d.equals(decimal("23.18"), "add the recoveries")
    d.start(decimal("2.35") + 18)
    d.equals(decimal("20.35"), "add the others")
    d.start(decimal("23.18") / (decimal("23.18") + decimal("20.35")))
    d.rounds_to("0.5325", "the posterior mean")
    d.start((Rational(20, 17) + 22) / (Rational(20, 17) + Rational(40, 17) + 40))
    d.equals(Rational(197, 370), "the same, from the exact prior")
    d.rounds_to("0.5324", "four places")
    d.start(S(22) / 40)
    d.equals(decimal("0.55"), "the share that recovered")
    d.conclude(prior)
