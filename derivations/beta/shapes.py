"""The shapes of eight Beta densities (DeGroot and Schervish, exercise 3)."""

from sympy import Eq, Limit, Rational, S, beta, oo, pi, sqrt

from derivations.beta.common import density, exercise
from derivations.notation import Expr, f, half, x
from verify import Derivation

SHAPES = {
    "a": (half, half),
    "b": (half, S(1)),
    "c": (half, S(2)),
    "d": (S(1), S(1)),
    "e": (S(1), S(2)),
    "f": (S(2), S(2)),
    "g": (S(25), S(100)),
    "h": (S(100), S(25)),
}


def shape(part: str) -> Derivation:
    a, b = SHAPES[part]
    return exercise(
        f"The shape of Beta({a}, {b})",
        name=f"beta-shapes-{part}",
        assume=["0 < x < 1"],
        note="Describe the density: where it rises and falls, and its extreme values.",
    )


def open_with(d: Derivation, part: str, simplified: Expr) -> None:
    d.define(f(x), density(x, *SHAPES[part]), "the density")
    d.conclude(d.equals(simplified, "evaluate the constant"))


def ends(d: Derivation, at_zero: Expr, at_one: Expr) -> None:
    d.show(Eq(Limit(f(x), x, 0, "+"), at_zero), "the left end")
    d.show(Eq(Limit(f(x), x, 1, "-"), at_one), "the right end")


with shape("a") as d:
    open_with(d, "a", 1 / (pi * sqrt(x * (1 - x))))
    d.differentiate(
        x, (2 * x - 1) / (2 * pi * (x * (1 - x)) ** Rational(3, 2)), "falls, then rises"
    )
    d.show(Eq(f(half), 2 / pi), "the bottom of the U")
    ends(d, oo, oo)

with shape("b") as d:
    open_with(d, "b", 1 / (2 * sqrt(x)))
    d.differentiate(x, -(1 / (4 * x * sqrt(x))), "falls throughout")
    ends(d, oo, half)

with shape("c") as d:
    open_with(d, "c", 3 * (1 - x) / (4 * sqrt(x)))
    d.differentiate(x, -(3 * (1 + x) / (8 * x * sqrt(x))), "falls throughout")
    ends(d, oo, 0)

with shape("d") as d:
    open_with(d, "d", 1)
    d.differentiate(x, 0, "flat")

with shape("e") as d:
    open_with(d, "e", 2 * (1 - x))
    d.differentiate(x, -2, "a falling line")
    ends(d, 2, 0)

with shape("f") as d:
    open_with(d, "f", 6 * x * (1 - x))
    d.differentiate(x, 6 * (1 - 2 * x), "rises, then falls")
    d.show(Eq(f(half), Rational(3, 2)), "the top of the arch")
    ends(d, 0, 0)

with shape("g") as d:
    open_with(d, "g", x**24 * (1 - x) ** 99 / beta(25, 100))
    d.differentiate(
        x, 3 * (8 - 41 * x) * x**23 * (1 - x) ** 98 / beta(25, 100), "rises until x = 8/41"
    )
    d.start(f(Rational(8, 41)))
    d.rounds_to("11.2145507114", "the peak")

with shape("h") as d:
    open_with(d, "h", x**99 * (1 - x) ** 24 / beta(100, 25))
    d.differentiate(
        x, 3 * (33 - 41 * x) * x**98 * (1 - x) ** 23 / beta(100, 25), "rises until x = 33/41"
    )
    d.show(Eq(f(1 - x), density(x, *SHAPES["g"])), "the mirror image of Beta(25, 100)")
    d.start(f(Rational(33, 41)))
    d.rounds_to("11.2145507114", "the peak")
