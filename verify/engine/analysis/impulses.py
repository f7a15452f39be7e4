"""An impulse δ, under an integral or a sum, picks out one value of what stands beside it."""

from __future__ import annotations

from collections.abc import Iterator

from verify.engine.analysis.lowering import Lowered
from verify.terms import (
    INFINITY,
    ONE,
    ZERO,
    Term,
    node,
    product,
    rel,
    substitute,
    subterms,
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
    plain = transform(claim, _sifted)
    if any(map(_is_impulse, subterms(plain))) or not any(map(_is_shifted, subterms(claim))):
        found = found.doubting("δ may be an impulse, or another function")
    is_on_both_sides = all(any(map(_is_impulse, subterms(side))) for side in claim.args)
    return found if is_on_both_sides and found.doubt else found._replace(claim=plain)


def _is_impulse(part: Term) -> bool:
    return part.op == "call" and part.name == IMPULSE and len(part.args) == 1


def _is_shifted(part: Term) -> bool:
    return _is_impulse(part) and part.args[0].op == "add"


def _factors(term: Term) -> Iterator[Term]:
    if term.op == "mul":
        yield from (factor for arg in term.args for factor in _factors(arg))
    else:
        yield term


def _sifted(part: Term) -> Term:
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
    if (low, high) == (-INFINITY, INFINITY):
        return value
    if part.op == "integral" and root in (low, high):
        return part  # Books give an impulse at the end of a range all of its weight, half or none.
    sign = "<" if part.op == "integral" else "<="
    ends = [rel(low, sign, root)] * (low != -INFINITY) + [rel(root, sign, high)] * (
        high != INFINITY
    )
    return only_where(value, node("and", *ends) if ends[1:] else ends[0])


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
