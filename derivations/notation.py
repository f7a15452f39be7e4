"""The symbols and facts that the chapters share."""

from __future__ import annotations

from typing import Any

from sympy import Contains, Function, IndexedBase, Rational, S, Sum, symbols

Expr = Any

α, β, λ, μ, σ = symbols("alpha beta lambda mu sigma")
p, q, s, t, u, v, x, y = symbols("p q s t u v x y")
i, j, k, n, N = symbols("i j k n N")
X = symbols("X")
xs = IndexedBase("x")  # a sample

f, g, M = Function("f"), Function("g"), Function("M")
L, ell = Function(r"\mathcal{L}"), Function(r"\ell")

e, zero, one, half = S.Exp1, S.Zero, S.One, Rational(1, 2)


def natural(symbol: Expr) -> Expr:
    """It is one of 1, 2, 3, ..."""
    return Contains(symbol, S.Naturals, evaluate=False)


def count(symbol: Expr) -> Expr:
    """It is one of 0, 1, 2, ..."""
    return Contains(symbol, S.Naturals0, evaluate=False)


def sample_sum(term: Expr) -> Expr:
    return Sum(term, (i, 1, n))
