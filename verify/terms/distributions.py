"""What `X ~ ...` says: the density, the support and the range of the parameters."""

from __future__ import annotations

from dataclasses import dataclass

from verify.terms.build import INFINITY, ONE, PI, ZERO, fn, member, node, rel
from verify.terms.term import Term


@dataclass(frozen=True)
class Law:
    variable: Term
    density: Term
    low: Term
    high: Term
    conditions: tuple[Term, ...]
    discrete: bool = False

    def mean_of(self, quantity: Term, low: Term | None = None, high: Term | None = None) -> Term:
        ends = (low or self.low, high or self.high)
        kind = "sum" if self.discrete else "integral"
        return node(kind, quantity * self.density, self.variable, *ends)

    def support(self, element: Term) -> list[Term]:
        sign = "<=" if self.discrete else "<"
        ends = [rel(self.low, sign, element), rel(element, sign, self.high)]
        finite = [end for end in ends if INFINITY not in end.args and -INFINITY not in end.args]
        return [*finite, member(element, "Z")] if self.discrete else finite


def law(distribution: Term, x: Term) -> Law:
    a, b = distribution.args[0], distribution.args[-1]
    positive = tuple(rel(parameter, ">", 0) for parameter in distribution.args)
    chance = (rel(b, ">=", 0), rel(b, "<=", 1))
    match distribution.name:
        case "bernoulli":
            return Law(x, b**x * (1 - b) ** (1 - x), ZERO, ONE, chance, discrete=True)
        case "binomial":
            mass = fn("binomial", a, x) * b**x * (1 - b) ** (a - x)
            return Law(x, mass, ZERO, a, (member(a, "N"), *chance), discrete=True)
        case "poisson":
            mass = a**x * fn("exp", -a) / fn("factorial", x)
            return Law(x, mass, ZERO, INFINITY, positive, discrete=True)
        case "uniform":
            return Law(x, 1 / (b - a), a, b, (rel(a, "<", b),))
        case "exponential":
            return Law(x, a * fn("exp", -a * x), ZERO, INFINITY, positive)
        case "gamma":
            density = b**a / fn("gamma", a) * x ** (a - 1) * fn("exp", -b * x)
            return Law(x, density, ZERO, INFINITY, positive)
        case "chi_squared":
            return law(node("distribution", a / 2, ONE / 2, name="gamma"), x)
        case "beta":
            return Law(x, x ** (a - 1) * (1 - x) ** (b - 1) / fn("beta", a, b), ZERO, ONE, positive)
        case "normal":
            return Law(x, _bell(x, a, b), -INFINITY, INFINITY, positive[1:])
        case "lognormal":
            return Law(x, _bell(fn("log", x), a, b) / x, ZERO, INFINITY, positive[1:])
    raise ValueError(f"unknown distribution {distribution.name}")


def _bell(x: Term, mean: Term, variance: Term) -> Term:
    return fn("exp", -((x - mean) ** 2) / (2 * variance)) / fn("sqrt", 2 * PI * variance)
