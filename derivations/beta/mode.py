"""Parameters with a chosen mode (primer, 8.6.1 and 8.6.2)."""

from sympy import Eq, Rational, S

from derivations.beta.common import chain
from derivations.notation import Expr, α, β
from verify import decimal

target = decimal("0.35")


def mode(a: Expr, b: Expr) -> Expr:
    return (a - 1) / (a + b - 2)


with chain(
    "The parameters whose mode is 0.35",
    name="mode-frontier",
    assume=[α > 1, β > 1],
    note="Fixing the mode leaves one free parameter. The formula for the mode needs both "
    "parameters above 1: the line ends at (1, 1), where the density is flat.",
) as mode_frontier:
    d = mode_frontier
    d.suppose(Eq(target, mode(α, β)), "ask for the mode 0.35")
    d.implies(Eq(target * α + target * β - decimal("0.7"), α - 1), "clear the denominator")
    d.implies(Eq(target * β, decimal("0.65") * α - decimal("0.3")), "collect the terms")
    d.implies(Eq(β, Rational(13, 7) * α - Rational(6, 7)), "divide by 0.35")

with chain(
    "Every point of that line has the mode 0.35",
    name="mode-on-frontier",
    assume=[α > 1],
    note="A larger α narrows the density, but does not move its peak.",
) as mode_on_frontier:
    d = mode_on_frontier
    d.start(mode(α, Rational(13, 7) * α - Rational(6, 7)))
    d.equals(7 * (α - 1) / (20 * (α - 1)), "multiply through by 7")
    d.equals(target, "cancel α − 1")

with chain(
    "The mode after 64 successes and 120 failures",
    name="mode-value",
    note="The sample of the next sections is drawn from this distribution, Beta(65, 121).",
) as d:
    d.start(mode(S(65), S(121)))
    d.equals(Rational(8, 23), "reduce")
    d.rounds_to("0.348", "three places")
