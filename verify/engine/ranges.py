"""The range that the facts give a definition, as x > 0 does to `f(x) = x`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from verify.proof.facts.hypotheses import membership
from verify.terms import (
    NEGATED,
    ORDERS,
    Term,
    conjuncts,
    member,
    node,
    rel,
    substitute,
    subterms,
    unknowns,
)

_ALIKE = tuple(map(frozenset, ("ijkl", "mn", "st", "uvw", "xyz", "ab")))
_RANGE = "range"  # the style of a comparison of two letters that confines an index


def limits_of(slots: frozenset[str], body: Term, facts: Iterable[Term]) -> tuple[Term, ...]:
    """The facts that confine a definition's slots."""
    own, facts = slots | body.free, _through_other_letters(slots, list(facts))
    limits = (f for f in facts if f.free & slots and confines(f) and not _names_another(f, slots))
    kept = (f for f in limits if f.free <= own or not compares_two_points(f))
    return tuple(each for fact in kept for each in conjuncts(spelled_out(fact)))


def _through_other_letters(slots: frozenset[str], facts: Sequence[Term]) -> list[Term]:
    """With what a second argument passes on: x < y gives no range, but x < y < 1 gives x < 1."""
    found = list(facts)
    orders = [
        fact for each in facts for fact in conjuncts(spelled_out(each)) if fact.name in ORDERS
    ]
    for link in found:  # It grows, so that a longer chain is followed to its end.
        if link.name in ORDERS and len(link.free & slots) == 1 and compares_two_points(link):
            x, y = sorted(link.args, key=lambda side: side.name not in slots)
            is_below = (link.args[0] == x) == (link.name[0] == "<")
            for fact in orders:
                near, far = fact.args if is_below == (fact.name[0] == "<") else fact.args[::-1]
                sign = "<>"[not is_below] + "=" * ("=" in link.name and "=" in fact.name)
                if near == y and slots.isdisjoint(far.free) and rel(x, sign, far) not in found:
                    found.append(rel(x, sign, far))
    return found


def named_ranges(facts: Sequence[Term], equations: Iterable[Term]) -> list[Term]:
    """With u = x², the range u < 1 is also one of x."""
    sides = (equation.args for equation in equations)
    named = {u.name: body for u, body in sides if u.op == "sym" and body.free - u.free}
    bounds = (fact for fact in facts if confines(fact) and not fact.free.isdisjoint(named))
    return [substitute(fact, named) for fact in bounds]


def confines(fact: Term) -> bool:
    if fact.op == "rel" and fact.name == "in":
        where = fact.args[1]
        is_a_sort = any(p.op == "set" and p.name in ("R", "C") for p in subterms(where))
        return not is_a_sort
    return fact.op == "or" or (fact.op == "rel" and fact.name in NEGATED)


def _names_another(fact: Term, slots: frozenset[str]) -> bool:
    """m = 2i says nothing of i, while i = 3 and i = 2k confine it."""
    named = [side.name for side in fact.args if side.op == "sym"]
    return fact.name == "=" and bool(named) and named[0] not in slots


def compares_two_points(fact: Term) -> bool:
    """x < y names a second argument, while x > c and i ≤ n give a range."""
    is_bare = fact.name != "in" and all(side.op == "sym" for side in fact.args)
    return is_bare and fact.style != _RANGE and any(fact.free <= letters for letters in _ALIKE)


def as_range(fact: Term, claim: Term, facts: Iterable[Term]) -> Term:
    """Beside a_i > 0, i ≠ j is marked as a range, unless it belongs to a fact on both indices.

    Beside a formula such as a_i = 2i, it may also belong to a claim on both.
    """
    if fact.op != "rel" or fact.name == "=" or not compares_two_points(fact):
        return fact
    indexed = [each for each in facts if fact.free & index_letters(each)]
    if not indexed or any(fact.free <= index_letters(each) for each in indexed):
        return fact
    if fact.free <= index_letters(claim) and all(map(_is_a_formula, indexed)):
        return fact
    return Term("rel", fact.args, fact.name, fact.span, style=_RANGE)


def _is_a_formula(fact: Term) -> bool:
    letters = index_letters(fact)
    return fact.name == "=" and any(letters & x.free - index_letters(x) for x in fact.args)


def index_letters(term: Term) -> frozenset[str]:
    return term.free & frozenset().union(*(p.free for p in subterms(term) if p.op == "index"))


def numbers_in(facts: Iterable[Term]) -> dict[str, Term]:
    """The letters that an equation gives a number."""
    sides = (pair for f in facts if f.name == "=" for pair in (f.args, f.args[::-1]))
    return {x.name: value for x, value in sides if x.op == "sym" and not unknowns(value)}


def spelled_out(fact: Term) -> Term:
    if fact.op in ("and", "or"):
        return fact.with_args(map(spelled_out, fact.args))
    if fact.name == "in" and fact.args[1].op == "interval":
        return node("and", *(each for each in membership(fact) if each.name in ORDERS))
    if fact.name == "in" and fact.args[1].op == "finite_set":
        x, listed = fact.args[0], fact.args[1].args
        whole = sorted({int(each.name) for each in listed if each.name.isdigit()})
        if len(whole) == len(listed) > 1 and whole[-1] - whole[0] == len(whole) - 1:
            return node("and", member(x, "Z"), rel(x, ">=", whole[0]), rel(x, "<=", whole[-1]))
    return fact
