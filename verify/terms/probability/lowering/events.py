"""An event as its indicator: a polynomial in the indicators of letters and of comparisons."""

from __future__ import annotations

from functools import partial

from verify.terms.build import INFINITY, ZERO, node, product, rel
from verify.terms.probability.lowering.state import State
from verify.terms.probability.masses import Unsupported, occurrences
from verify.terms.probability.nodes import IMPOSSIBLE
from verify.terms.term import ORDERS, Term, as_term
from verify.terms.text import to_text


def indicator(state: State, event: Term) -> Term:
    """1 where it happens, and 0 elsewhere."""
    if event == IMPOSSIBLE:
        return ZERO
    if event.op == "event" and event.args[0].op not in ("sym", "index"):
        return indicator(state, event.args[0])
    if event.op == "event":
        return event
    parts = map(partial(indicator, state), event.args)
    if event.op == "complement":
        return 1 - next(parts)
    if event.op in ("intersection", "and", "joint"):
        return product(parts)
    if event.op in ("union", "or"):
        return 1 - product(1 - part for part in parts)
    if event.op != "rel":
        raise Unsupported(f"{to_text(event)} is not an event")
    return _comparison(state, event.with_args(map(state.lower, event.args)))


def _comparison(state: State, relation: Term) -> Term:
    """In one of three forms: a ≤ b, a = b and a ∈ S."""
    (left, right), sign = relation.args, relation.name
    if sign == "!=":
        return 1 - node("indicator", rel(left, "=", right))
    if sign == "in" and right.op == "interval":
        low, high = right.args
        above = rel(low, "<" if right.name[0] == "(" else "<=", left)
        below = rel(left, "<" if right.name[1] == ")" else "<=", high)
        ends = [end for end in (above, below) if {INFINITY, -INFINITY}.isdisjoint(end.args)]
        return product(map(partial(_comparison, state), ends))
    if sign not in ORDERS:
        return node("indicator", relation)
    left, right = (left, right) if sign[0] == "<" else (right, left)
    is_strict = len(sign) == 1
    are_random = all(any(map(state.model.space.is_random, occurrences(x))) for x in (left, right))
    if (
        state.model.space.is_continuous(left) != state.model.space.is_continuous(right)
        and not are_random
    ):
        is_strict = state.model.space.is_continuous(right)  # a tie has probability 0
    return 1 - is_below(right, left) if is_strict else is_below(left, right)


def is_below(left: Term, right: Term) -> Term:
    if INFINITY in (left, right) or -INFINITY in (left, right):
        return as_term(int(right == INFINITY or left == -INFINITY))
    return node("indicator", rel(left, "<=", right))
