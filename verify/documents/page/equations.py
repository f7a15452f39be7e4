"""Telling an equation, true for some values, from an identity that went wrong."""

from __future__ import annotations

from verify.terms import BINDERS, MOMENTS, Term, subterms, unknowns


def is_only_an_equation(relation: Term) -> bool:
    """Nobody offers `0 = a - b`, `(x - 2)(x - 3) = 0` or `x = x + 1` as an identity."""
    left, right = relation.args
    return (
        not unknowns(left)
        or left.op == "sym"
        or (not unknowns(right) and _degree(left) is not None)
    )


def looks_like_an_equation(relation: Term) -> str:
    """Why a relation that stands alone may be a hypothesis, or "" if it reads as a rewriting."""
    (left, right), sign = relation.args, relation.name
    reason = "it may be a condition rather than an identity"
    operators = [
        {part.op for part in subterms(side)} & (BINDERS | MOMENTS) for side in (left, right)
    ]
    if sign != "=":
        return reason
    if any(operators):
        return ""
    if not unknowns(right) or _is_transcendental(left) != _is_transcendental(right):
        return reason
    degrees = _degree(left), _degree(right)
    if None not in degrees and degrees[0] != degrees[1]:
        return reason
    return reason if degrees == (1, 1) or not (_has_brackets(left) or _has_brackets(right)) else ""


def is_polynomial(equation: Term) -> bool:
    return None not in map(_degree, equation.args)


def has_several_roots(equation: Term) -> bool:
    return len(unknowns(equation)) == 1 and any((_degree(x) or 0) > 1 for x in equation.args)


def _is_transcendental(term: Term) -> bool:
    return any(
        (part.op == "fn" and part.name not in ("sqrt", "abs") and unknowns(part))
        or (part.op == "pow" and unknowns(part.args[1]))
        for part in subterms(term)
    )


def _has_brackets(term: Term) -> bool:
    """Whether there is anything to multiply out, or to take apart."""
    return any(
        arg.op in (("add", "mul", "div", "pow") if part.op in ("fn", "pow") else ("add", "div"))
        for part in subterms(term)
        if part.op in ("mul", "div", "pow", "fn")
        for arg in part.args
    )


def _degree(term: Term) -> int | None:
    """Of a polynomial as written, or None if it is not one."""
    if not unknowns(term):
        return 0
    if term.op in ("sym", "index"):
        return 1
    degrees = [degree for arg in term.args if (degree := _degree(arg)) is not None]
    if len(degrees) < len(term.args):
        return None
    if term.op == "pow" and term.args[1].name.isdecimal() and len(term.args[1].name) < 4:
        return degrees[0] * int(term.args[1].name)
    if term.op == "mul" or (term.op == "div" and not degrees[1]):
        return sum(degrees)
    return max(degrees) if term.op in ("add", "neg") else None
