"""An impulse δ, under an integral or a sum, picks out one value of what stands beside it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.engine.analysis.lowering import Lowered
from verify.engine.implication import follows
from verify.terms import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Term,
    member,
    node,
    product,
    rel,
    substitute,
    subterms,
    sym,
    total,
    transform,
    unknowns,
)
from verify.terms.analysis.nodes import IMPULSE, only_where


def sifted(found: Lowered) -> Lowered:
    claim = found.claim
    if IMPULSE not in unknowns(claim) or not any(map(_is_impulse, subterms(claim))):
        return found
    if any(_is_impulse(part) for fact in found.facts for part in subterms(fact)):
        return found
    needs: list[Term] = []
    plain = transform(claim, partial(_sifted, found, needs))
    if any(map(_is_impulse, subterms(plain))) or not any(map(_is_shifted, subterms(claim))):
        found = found.doubting("δ may be an impulse, or another function")
    is_on_both_sides = all(any(map(_is_impulse, subterms(side))) for side in claim.args)
    return (
        found if is_on_both_sides and found.doubt else found._replace(claim=plain).granting(needs)
    )


def _is_impulse(part: Term) -> bool:
    return part.op == "call" and part.name == IMPULSE and len(part.args) == 1


def _is_shifted(part: Term) -> bool:
    return _is_impulse(part) and part.args[0].op == "add"


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        yield from (factor for arg in term.args for factor in _factors(arg))
    else:
        yield term


def _sifted(found: Lowered, conditions: list[Term], part: Term) -> Term:
    if part.op not in ("integral", "sum"):
        return part
    body, x, low, high = part.args
    factors = list(_factors(body))
    impulses = [each for each in subterms(body) if _is_impulse(each) and x.name in each.free]
    if len(impulses) != 1 or impulses[0] not in factors:
        return part
    if (root := _root(impulses[0].args[0], x)) is None:
        return part
    factors.remove(impulses[0])
    value = substitute(product(factors) if factors else ONE, {x.name: root})
    if part.op == "integral":
        return _integrated(value, root, low, high) or part
    if low == INFINITY or high == -INFINITY or (needs := _to_be_whole(root, found)) is None:
        return part
    conditions += needs
    return _if_between(value, low, "<=", root, high)


def _integrated(value: Term, root: Term, low: Term, high: Term) -> Term | None:
    ends = [end for end in (low, high) if end not in (INFINITY, -INFINITY)]
    if any(root == end or follows(rel(root, "=", end), ()) for end in ends):
        return None  # Books give an impulse at the end of a range all of its weight, half or none.
    if low == high:
        return None
    if low == INFINITY or high == -INFINITY:
        return -_if_between(value, high, "<", root, low)
    forwards = _if_between(value, low, "<", root, high)
    if len(ends) < 2 or follows(rel(low, "<=", high), ()):
        return forwards
    return forwards - _if_between(value, high, "<", root, low)


def _if_between(value: Term, low: Term, sign: str, root: Term, high: Term) -> Term:
    ends = [rel(low, sign, root)] * (low != -INFINITY)
    ends += [rel(root, sign, high)] * (high != INFINITY)
    return only_where(value, node("and", *ends) if ends[1:] else ends[0]) if ends else value


def _to_be_whole(root: Term, found: Lowered) -> list[Term] | None:
    """A sum meets its impulse only at a whole number. None if no condition can see to that."""
    binders = [part for part in subterms(found.claim) if part.op in BINDERS]
    bound = {each.args[1].name for each in binders}
    real = {each.args[1].name for each in binders if each.op not in ("sum", "prod")}
    counters = [member(sym(name), "Z") for name in sorted(bound - real - found.claim.free)]
    facts = [fact for fact in found.facts if real.isdisjoint(fact.free)]
    if follows(member(root, "Z"), facts, counters):
        return []
    return [member(root, "Z")] if root.free and bound.isdisjoint(root.free) else None


def _root(argument: Term, x: Term) -> Term | None:
    """Where x − a or a − x is zero."""
    terms = argument.args if argument.op == "add" else (argument,)
    moving = [term for term in terms if x.name in term.free]
    if moving not in ([x], [-x]):
        return None
    rest = total(term for term in terms if term not in moving)
    if moving == [-x] or rest == ZERO:
        return rest
    return rest.args[0] if rest.op == "neg" else -rest
