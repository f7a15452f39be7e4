"""Estimates that match the sample mean and variance (primer, 8.6.5)."""

from sympy import Eq, symbols

from derivations.beta.common import POSITIVE, chain
from derivations.notation import s, v, α, β
from verify import decimal

pbar, α_hat, β_hat, m = symbols("pbar alphahat betahat m")

MEAN = [*POSITIVE, r"0 < \bar{p} < 1"]
MOMENTS = [*MEAN, s > 0]

# The mean and variance of the primer's twelve draws, before they were rounded for print.
SAMPLE_MOMENTS = {m: decimal("0.342234509768343"), v: decimal("0.000886977460882290")}

with chain(
    "Matching the mean",
    name="mom-beta-from-mean",
    assume=MEAN,
    note="The method of moments sets the mean and variance of the distribution equal to those of "
    "the sample. The first equation gives β in terms of α.",
) as mom_beta_from_mean:
    d = mom_beta_from_mean
    d.suppose(Eq(pbar, α / (α + β)), "match the sample mean")
    d.implies(Eq(α * pbar + β * pbar, α), "clear the denominator")
    d.implies(Eq(β * pbar, α - α * pbar), "isolate the term in β")
    d.implies(Eq(β, α / pbar - α), "divide by the mean")

with chain(
    "The moment estimate of α",
    name="mom-alpha",
    assume=MOMENTS,
    where={α_hat: α},
    note=r"The estimate is positive only if $s^2 < \bar{p}(1 - \bar{p})$. "
    "No Beta distribution has a larger variance at that mean.",
) as mom_alpha:
    d = mom_alpha
    b = α / pbar - α
    d.suppose(Eq(s**2, α * β / ((α + β) ** 2 * (α + β + 1))), "match the sample variance")
    d.equals(α * b / ((α + b) ** 2 * (α + b + 1)), "eliminate β", by=mom_beta_from_mean)
    d.equals(α**2 * (1 / pbar - 1) / ((α / pbar) ** 2 * (α / pbar + 1)), "simplify the brackets")
    d.equals(
        α**2 * (1 / pbar - 1) / (α**2 * (α / pbar**3 + 1 / pbar**2)) * (pbar**3 / pbar**3),
        "take out α², multiply by 1",
    )
    d.equals((1 - pbar) * pbar**2 / (α * pbar**3 / pbar**3 + pbar**3 / pbar**2), "cancel α²")
    d.equals((1 - pbar) * pbar**2 / (α + pbar), "cancel the powers")
    d.implies(Eq(s**2 * (α + pbar), (1 - pbar) * pbar**2), "clear the denominator")
    d.implies(Eq(s**2 * α, (1 - pbar) * pbar**2 - s**2 * pbar), "isolate the term in α")
    α_formula = (1 - pbar) * (pbar**2 / s**2) - pbar
    d.implies(Eq(α_hat, α_formula), "divide by s²")

with chain(
    "The moment estimate of β", name="mom-beta", assume=MOMENTS, where={β_hat: β}
) as mom_beta:
    d = mom_beta
    d.recall(mom_beta_from_mean, "from the mean")
    d.equals(α * (1 / pbar - 1), "take out α")
    d.implies(Eq(β_hat, α_formula * (1 / pbar - 1)), "insert the estimate of α", by=mom_alpha)

with chain(
    "Computing both estimates",
    name="mom-code",
    assume=MOMENTS,
    where=SAMPLE_MOMENTS,
    note="A program computes the first estimate, and the second from it. Here m and v are the "
    "mean and variance of twelve draws from Beta(65, 121).",
) as mom_code:
    d = mom_code
    d.start(α_hat)
    first_line = d.equals((1 - pbar) * (pbar**2 / s**2) - pbar, "first line", by=mom_alpha)
    d.start(β_hat)
    second_line = d.equals(α_hat * (1 / pbar - 1), "second line", by=[mom_alpha, mom_beta])
    d.start((1 - m) * (m**2 / v) - m)
    d.rounds_to("86.5", "α on the sample")
    d.start(((1 - m) * (m**2 / v) - m) * (1 / m - 1))
    d.rounds_to("166.3", "β on the sample")
    d.conclude(first_line, second_line)
