"""The built-in functions and moments that are only shorthand for others."""

from __future__ import annotations

from collections.abc import Callable

from verify.terms import INFINITY, ONE, PI, Term, fn, fresh, node, product


def _hypergeometric(above: list[Term], below: list[Term], x: Term) -> Term:
    k = fresh("k", frozenset().union(*(part.free for part in (*above, *below, x))))
    top, bottom = (product(fn("rising", a, k) for a in row) for row in (above, below))
    return node("sum", top / bottom * x**k / fn("factorial", k), k, 0, INFINITY)


SHORTHAND: dict[str, Callable[..., Term]] = {
    "sqrt": lambda x: x ** (ONE / 2),
    "ceil": lambda x: -fn("floor", -x),
    "logbase": lambda x, base: fn("log", x) / fn("log", base),
    "tan": lambda x: fn("sin", x) / fn("cos", x),
    "cot": lambda x: fn("cos", x) / fn("sin", x),
    "sec": lambda x: 1 / fn("cos", x),
    "csc": lambda x: 1 / fn("sin", x),
    "arccos": lambda x: PI / 2 - fn("arcsin", x),
    "sinh": lambda x: (fn("exp", x) - fn("exp", -x)) / 2,
    "cosh": lambda x: (fn("exp", x) + fn("exp", -x)) / 2,
    "tanh": lambda x: fn("sinh", x) / fn("cosh", x),
    "coth": lambda x: fn("cosh", x) / fn("sinh", x),
    "arsinh": lambda x: fn("log", x + fn("sqrt", x**2 + 1)),
    "arcosh": lambda x: fn("log", x + fn("sqrt", x**2 - 1)),
    "artanh": lambda x: fn("log", (1 + x) / (1 - x)) / 2,
    "factorial": lambda x: fn("gamma", x + 1),
    "digamma": lambda x: fn("polygamma", 0, x),
    "beta": lambda a, b: fn("gamma", a) * fn("gamma", b) / fn("gamma", a + b),
    "erfc": lambda x: 1 - fn("erf", x),
    "normal_cdf": lambda x: (1 + fn("erf", x / fn("sqrt", 2))) / 2,
    "upper_gamma": lambda s, x: fn("gamma", s) - fn("lower_gamma", s, x),
    "regularized_beta": lambda x, a, b: fn("incomplete_beta", x, a, b) / fn("beta", a, b),
    "hyp1f1": lambda a, b, x: _hypergeometric([a], [b], x),
    "hyp2f1": lambda a, b, c, x: _hypergeometric([a, b], [c], x),
}


def covariance(x: Term, y: Term) -> Term:
    return node("expect", x * y) - node("expect", x) * node("expect", y)


def determinant(entries: tuple[Term, ...]) -> Term:
    size = round(len(entries) ** 0.5)
    if size == 1:
        return entries[0]
    minors = [
        node("det", *(e for place, e in enumerate(entries[size:]) if place % size != column))
        for column in range(size)
    ]
    return node("add", *((-1) ** c * entries[c] * minor for c, minor in enumerate(minors)))
