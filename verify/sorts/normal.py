"""The density and the divergence of normal laws of vectors, written out."""

from __future__ import annotations

import re

from verify.terms import ONE, PI, Term, fn, node
from verify.terms.matrices import matmul, shape_of, sides, transposed

_NAME = re.compile(r"(?:N|\\math(?:cal|rm|sf)\{(?:N|Normal|MVN)\})(?:_\{?\w\}?)?(\|1)?")


def is_density(term: Term) -> bool:
    """As N(x | μ, Σ) is."""
    named = term.op == "call" and _NAME.fullmatch(term.name)
    return bool(named and named[1] and len(term.args) == 3)


def is_law(term: Term) -> bool:
    """As N(μ, Σ) is."""
    return term.op == "call" and bool(_NAME.fullmatch(term.name)) and len(term.args) == 2


def _distance(gap: Term, covariance: Term) -> Term:
    return node("trace", matmul(transposed(gap), node("inverse", covariance), gap))


def density(point: Term, mean: Term, covariance: Term) -> Term:
    if not shape_of(point):
        return fn("exp", -((point - mean) ** 2) / (2 * covariance)) / fn(
            "sqrt", 2 * PI * covariance
        )
    scale = (2 * PI) ** (sides(point)[0] / 2) * node("determinant", covariance) ** (ONE / 2)
    return fn("exp", -_distance(point - mean, covariance) / 2) / scale


def divergence(mean: Term, covariance: Term, other_mean: Term, other: Term) -> Term:
    spread = node("trace", matmul(node("inverse", other), covariance)) - sides(mean)[0]
    volume = fn("log", node("determinant", other) / node("determinant", covariance))
    return (spread + _distance(other_mean - mean, other) + volume) / 2
