"""Whether a definition is used within the range that it was stated for.

Beside x > 0, `f(x) = x` gives f(2), gives f(y) on the condition y > 0, and does not give f(−x).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.engine.implication import follows
from verify.proof.facts.hypotheses import membership
from verify.terms import (
    INFINITY,
    NEGATED,
    ORDERS,
    Term,
    fresh,
    member,
    rel,
    substitute,
    subterms,
)

_COUNTED = ("sum", "prod")
_WITH_ENDS = (*_COUNTED, "integral", "bar")


def limits_of(slots: frozenset[str], body: Term, facts: Iterable[Term]) -> tuple[Term, ...]:
    """The facts that confine a definition's slots, by numbers or by its own parameters."""
    found = []
    for fact in facts:
        if fact.op != "rel" or not fact.free & slots or not fact.free <= slots | body.free:
            continue
        if fact.name in NEGATED or (fact.name == "in" and fact.args[1].name in ("Z", "N", "N0")):
            found.append(fact)
        elif fact.name == "in" and fact.args[1].op == "interval":
            found += [each for each in membership(fact) if each.name in ORDERS]
    return tuple(found)


def unmet(
    need: Term, binders: Sequence[Term], facts: Sequence[Term], *, is_continuous: bool
) -> list[Term] | None:
    """The conditions under which it holds throughout the binders; None if it does not.

    An end is not outside: a function that is given for t > 0 is taken at 0 as a matter of course.
    """
    needs = [need]
    for depth in reversed(range(len(binders))):
        bound = {binder.args[1].name for binder in binders[: depth + 1]}
        known = [fact for fact in facts if bound.isdisjoint(fact.free)]
        found = [_throughout(each, binders[depth], known, is_continuous) for each in needs]
        if None in found:
            return None
        needs = [each for some in found for each in some or ()]
    needs = [x for x in needs if x not in facts and not follows(_eased(x, is_continuous), facts)]
    return None if any(_leaves_no_room(each, facts) for each in needs) else needs


def _throughout(
    need: Term, binder: Term, facts: Sequence[Term], is_continuous: bool
) -> list[Term] | None:
    _, variable, *places = binder.args
    if variable.name not in need.free:
        return [need]
    if binder.op not in (*_WITH_ENDS, "derivative", "antiderivative", "limit"):
        return []  # It runs over all that its variable can be.
    at_ends = [substitute(need, {variable.name: x}) for x in places if _is_finite(x)]
    if binder.op not in _WITH_ENDS:
        return at_ends if need.name != "!=" or binder.op != "limit" else []
    x = fresh(variable.name, {part.name for term in (need, binder) for part in subterms(term)})
    goal, sign = substitute(need, {variable.name: x}), "<=" if binder.op in _COUNTED else "<"
    steps = ((places[0], x), (x, places[1]))
    inside = [rel(a, sign, b) for a, b in steps if _is_finite(a) and _is_finite(b)]
    # A sum that runs backwards is empty, but an integral that does is not.
    tries = [at_ends]
    if binder.op in _COUNTED:
        inside.append(member(x, "Z"))
        tries = [[], at_ends[:1], at_ends[-1:], at_ends]
    elif need.name == "!=":
        return []  # One point is nothing to an integral.
    for ends in tries:
        eased = [_eased(each, is_continuous) for each in (goal, *ends)]
        if follows(eased[0], facts, [*inside, *eased[1:]]):
            return ends
    return None


def _is_finite(place: Term) -> bool:
    return place not in (INFINITY, -INFINITY)


def _eased(need: Term, is_continuous: bool) -> Term:
    is_strict = need.name in ("<", ">")
    return Term("rel", need.args, need.name + "=") if is_strict and is_continuous else need


def _leaves_no_room(need: Term, facts: Sequence[Term]) -> bool:
    if not need.free:
        return True
    if need.name not in NEGATED:
        return False
    return follows(_eased(Term("rel", need.args, NEGATED[need.name]), True), facts)
