"""Shows that a term is real nowhere on the domain, which no number of points could."""

from __future__ import annotations

import math
from collections.abc import Callable

from verify.numeric.search.facts import Facts
from verify.terms import BINDERS, Term

Range = tuple[float, float]
_ANY: Range = (-math.inf, math.inf)
_JUST_INSIDE = 1e-14
_RISING: dict[str, Callable[[float], float]] = {
    "exp": lambda x: math.exp(x) if x < 700 else math.inf,
    "log": lambda x: math.log(x) if x > 0 else -math.inf,
    "sqrt": lambda x: math.sqrt(max(x, 0)),
    "arctan": math.atan,
    "tanh": math.tanh,
    "erf": math.erf,
}


def is_real_nowhere(term: Term, facts: Facts, bound: frozenset[str] = frozenset()) -> bool:
    if term.op == "cases" or not term.args:
        return False
    if term.op == "fn" and term.name in ("log", "sqrt", "arcsin", "arccos"):
        low, high = _range(term.args[0], facts, bound)
        if (low > 1 or high < -1) if term.name.startswith("arc") else high < 0:
            return True
    inner = bound | {term.args[1].name} if term.op in BINDERS else bound
    return any(is_real_nowhere(arg, facts, inner) for arg in term.args)


def _range(term: Term, facts: Facts, bound: frozenset[str]) -> Range:
    if term.op == "num":
        return float(term.name), float(term.name)
    if term.op == "const":
        return (getattr(math, term.name),) * 2
    if term.op in ("sym", "index"):
        key = term.name if term.op == "sym" else (term.name,)
        return _ANY if key in bound else _domain_range(facts, key)
    if term.op not in ("add", "neg", "mul", "div", "pow", "fn"):
        return _ANY
    (low, high), *rest = (_range(arg, facts, bound) for arg in term.args)
    if term.op == "neg":
        return -high, -low
    if term.op == "add":
        return low + sum(r[0] for r in rest), high + sum(r[1] for r in rest)
    if term.op == "div":
        a, b = rest[0]
        return _times((low, high), (1 / b, 1 / a)) if a > 0 or b < 0 else _ANY
    if term.op == "mul":
        for other in rest:
            low, high = _times((low, high), other)
        return low, high
    if term.name == "abs" or (term.op == "pow" and rest[0] == (2, 2)):
        size = (max(low, -high, 0), max(-low, high))
        return size if term.name else _times(size, size)
    if term.op == "pow" and low > 0:
        a, b = _times((math.log(low), math.log(high)), rest[0])
        return _RISING["exp"](a), _RISING["exp"](b)
    if term.name in _RISING:
        return _RISING[term.name](low), _RISING[term.name](high)
    return (-1, 1) if term.name in ("sin", "cos") else _ANY


def _domain_range(facts: Facts, key: str | tuple[str]) -> Range:
    domain = facts.domain(key)

    def end(x: object, inwards: int) -> float:
        if x is None:
            return -inwards * math.inf
        value = float(x)  # type: ignore[arg-type]
        return value if x in domain else value + inwards * _JUST_INSIDE * max(1, abs(value))

    return end(domain.low, 1), end(domain.high, -1)


def _times(x: Range, y: Range) -> Range:
    corners = [a * b if a and b else 0 for a in x for b in y]
    return min(corners), max(corners)
