"""Keeping a fact on a family from the indices that its conditions exclude.

Beside n ≥ 10, `a_n ≤ 1/n` is not used in a step on a₁. The kernel and the numerics take such a fact
for every index, so it is withheld from both, and only its numbered instances in range are left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from verify.engine import ranges
from verify.engine.implication import follows
from verify.terms import (
    BINDERS,
    FIRST_INTEGER,
    INFINITY,
    NEGATED,
    ONE,
    Term,
    contains,
    match,
    member,
    rel,
    substitute,
    subterms,
    sym,
    unknowns,
)
from verify.terms.walk import range_of


class Use(NamedTuple):
    element: Term
    known: tuple[Term, ...] = ()  # of the bound letters in its indices


def in_place_of(fact: Term, terms: Sequence[Term], stated: Sequence[Term]) -> list[Term] | None:
    """The instances to use instead of the fact; None if it may stand for all that the terms use.

    `stated` are the facts on plain letters.
    """
    patterns = _patterns(fact)
    slots = frozenset(x.name for p in patterns for x in p.args if x.op == "sym") & fact.free
    on_slots = [each for each in stated if each.free & slots]
    ties = [each for each in on_slots if len(each.free & slots) > 1]
    limits = ranges.limits_of(slots, fact, (each for each in on_slots if each not in ties))
    if fact.op != "independent" and fact.name != "~":
        ties = []  # The kernel tests those of an inequality.
    ties = [tie for tie in ties if not _says_distinct(tie, fact)]
    if not limits and not ties:
        return None
    matches = [
        [(values, use) for t in terms for use in _uses(t, f"#{place}.", ()) if (
            values := match(pattern, use.element, slots))]
        for place, pattern in enumerate(patterns)
    ]  # fmt: skip
    is_misused = any(
        _fails(substitute(limit, values), [*stated, *use.known])
        for found in matches
        for values, use in found
        for limit in limits
        if limit.free & values.keys()
    )
    instances = []
    for chosen in product(*matches) if ties or is_misused else ():
        values = {slot: value for some, _ in chosen for slot, value in some.items()}
        elements = [use.element for _, use in chosen]
        if [substitute(p, values) for p in patterns] != elements:
            continue
        if fact.op == "independent" and len(set(elements)) < len(elements):
            continue
        known = [*stated, *(each for _, use in chosen for each in use.known)]
        if not all(follows(substitute(tie, values), known) for tie in ties):
            is_misused = True
        elif not any(value.free for value in values.values()):
            if all(follows(substitute(limit, values), known) for limit in limits):
                instances.append(substitute(fact, values))
    return list(dict.fromkeys(instances)) if is_misused else None


def excludes(fact: Term, values: dict[str, Term], stated: Sequence[Term]) -> bool:
    """Whether the conditions on its indices rule these values out."""
    limits = ranges.limits_of(frozenset(values), fact, stated)
    return any(_fails(substitute(limit, values), stated) for limit in limits)


def brings_in_elements(fact: Term) -> bool:
    """As b > a₁ does, which carries what is known of a₁ over to b."""
    return contains(fact, "index") and not _patterns(fact) and len(unknowns(fact)) > 1


def _patterns(fact: Term) -> list[Term]:
    elements = (part for part in subterms(fact) if part.op == "index")
    general = (p for p in elements if any(x.op == "sym" and x.name in fact.free for x in p.args))
    return list(dict.fromkeys(general))


def _says_distinct(tie: Term, fact: Term) -> bool:
    """In X_i ⊥ X_j, i ≠ j and i < j say only that the two are not the same variable."""
    is_one_family = len({(arg.name, len(arg.args)) for arg in fact.args}) == 1
    is_bare = tie.name in ("!=", "<", ">") and all(side.op == "sym" for side in tie.args)
    return fact.op == "independent" and is_one_family and is_bare and len(fact.args[0].args) == 1


def _uses(term: Term, mark: str, known: tuple[Term, ...]) -> Iterator[Use]:
    """Each element. One in a sum is taken at a letter of its own, and at the sum's ends."""
    if not contains(term, "index"):
        return
    if term.op == "index":
        yield Use(term, known)
    if term.op not in BINDERS:
        yield from (use for arg in term.args for use in _uses(arg, mark, known))
        return
    body, variable, *rest = term.args
    letter = sym(mark + variable.name)
    inside = (*known, *range_of(term.with_args([body, letter, *rest])))
    found = list(_uses(substitute(body, {variable.name: letter}), mark, inside))
    yield from found
    if term.op in ("sum", "prod"):
        low, high = rest
        ends = [end for end in rest if INFINITY not in subterms(end)]
        if low in ends and (high.free or high == INFINITY or follows(rel(low, "<", high), ())):
            ends.append(low + ONE)  # for a condition such as "i is odd"
        for use, end in product(found, ends):
            if letter.name in use.element.free:
                yield Use(substitute(use.element, {letter.name: end}), use.known)
    yield from (use for arg in rest for use in _uses(arg, mark, known))


def _fails(need: Term, known: Sequence[Term]) -> bool:
    """Whether it is provably false."""
    if need.op in ("and", "or"):
        return (any if need.op == "and" else all)(_fails(arg, known) for arg in need.args)
    left, right = need.args
    if need.name in NEGATED:
        return follows(rel(left, NEGATED[need.name], right), known)
    if right.op == "finite_set":
        return all(follows(rel(left, "!=", each), known) for each in right.args)
    if right.op != "set":
        return False
    if right.name in FIRST_INTEGER and follows(rel(left, "<", FIRST_INTEGER[right.name]), known):
        return True
    if not left.free:
        return not follows(need, ())
    return left.op != "sym" and follows(member(left + ONE / 2, "Z"), known)
