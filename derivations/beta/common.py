"""The parts of the Beta density, and the primer's sample.

The parts are functions so that they are built inside a derivation, where SymPy keeps their order.
"""

from functools import partial

from sympy import gamma

from derivations.notation import Expr, α, β
from verify import Derivation

chain = partial(Derivation, topic="beta")
exercise = partial(Derivation, topic="beta", kind="exercise")

POSITIVE = [α > 0, β > 0]
P_IS_BETA = [*POSITIVE, r"p \sim \mathrm{Beta}(\alpha, \beta)"]
X_IS_BETA = [*POSITIVE, r"X \sim \mathrm{Beta}(\alpha, \beta)"]

# Twelve draws from Beta(65, 121), as the primer prints them.
PRINTED_SAMPLE = [
    "0.396",
    "0.355",
    "0.337",
    "0.341",
    "0.290",
    "0.334",
    "0.344",
    "0.376",
    "0.365",
    "0.345",
    "0.299",
    "0.324",
]


def constant(a: Expr = α, b: Expr = β) -> Expr:
    return gamma(a + b) / (gamma(a) * gamma(b))


def kernel(x: Expr, a: Expr = α, b: Expr = β) -> Expr:
    return x ** (a - 1) * (1 - x) ** (b - 1)


def density(x: Expr, a: Expr = α, b: Expr = β) -> Expr:
    return constant(a, b) * kernel(x, a, b)
