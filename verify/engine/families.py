"""Keeping a fact on a family to the indices that it was stated for.

Beside n ≥ 10, `a_n ≤ 1/n` is not used in a step on a₁. The kernel and the numerics take such a fact
for every index, so it is withheld from both unless all that they could reach is in range. Only its
numbered instances in range are then left.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from verify.engine import in_range, ranges
from verify.engine.implication import follows
from verify.engine.uses import Use, uses
from verify.sorts import is_declaration, whole_names
from verify.terms import (
    FIRST_INTEGER,
    NEGATED,
    ONE,
    Term,
    contains,
    match,
    member,
    node,
    rel,
    substitute,
    subterms,
    sym,
    unknowns,
)
from verify.terms.matrices import has_matrices

_APPLIED = ("index", "call")
_MOST_USES = 300
_SIZE = sym("#size")  # of a vector that is not declared


def in_place_of(
    fact: Term, claim: Term, facts: Sequence[Term], stated: Sequence[Term]
) -> list[Term] | None:
    """The instances to use instead of the fact; None if it may stand for all that can be reached.

    `stated` are the facts on plain letters.
    """
    patterns = _patterns(fact)
    slots = _slots(fact, patterns)
    on_slots = [each for each in stated if each.free & slots]
    ties = [each for each in on_slots if len(each.free & slots) > 1]
    limits = ranges.limits_of(slots, fact, (each for each in on_slots if each not in ties))
    if fact.op != "independent" and fact.name != "~":
        ties = []  # The kernel tests those of an inequality.
    ties = [tie for tie in ties if not _says_distinct(tie, fact)]
    if not limits and not ties:
        return None
    others = [each for each in facts if each != fact]
    reached = [_reached(fact, claim, others, f"#{place}.") for place in range(len(patterns))]
    if len(reached[0]) > _MOST_USES:
        return []
    matches = [
        [(values, use) for use in found if (values := match(pattern, use.part, slots))]
        for pattern, found in zip(patterns, reached, strict=True)
    ]
    is_misused = not all(
        _is_inside(limit, values, use, stated)
        for found in matches
        for values, use in found
        for limit in limits
        if limit.free & values.keys()
    )
    instances = []
    for chosen in product(*matches) if ties or is_misused else ():
        values = {slot: value for some, _ in chosen for slot, value in some.items()}
        elements = [use.part for _, use in chosen]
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


def _is_inside(limit: Term, values: dict[str, Term], use: Use, stated: Sequence[Term]) -> bool:
    """A free index may be taken to be inside. A bound one must be shown to stay there."""
    known = [*stated, *use.guards]
    numbers = ranges.numbers_in(known)
    need = substitute(substitute(limit, values), numbers)
    if not use.is_bound(need) and need.free and need.name != "=":
        letters = frozenset().union(*(values[slot].free for slot in limit.free & values.keys()))
        if not _fails(need, known) and in_range.is_taken_as_met(need, letters, known):
            return True
        return use.unmet(need, stated) == []
    stated = [substitute(each, numbers) for each in stated]
    use = use._replace(binders=tuple(substitute(each, numbers) for each in use.binders))
    left = use.unmet(need, stated)
    return left is not None and all(
        not _fails(each, stated)
        and (_SIZE.name in each.free or follows(each, stated, _as_counts(each)))
        for each in left
    )


def _as_counts(need: Term) -> list[Term]:
    return [member(sym(name), "N") for name in sorted(need.free)]


def _reached(fact: Term, claim: Term, others: Sequence[Term], mark: str) -> list[Use]:
    """The elements in the claim, those in single facts, and those that general facts lead to."""
    patterns = _patterns(fact)
    is_chain = (
        len({p for p in subterms(fact) if p.op == "index"}) > 1
    )  # It may carry x₁ > 0 over to x₂.
    links = [each for each in others if _patterns(each, _APPLIED) and contains(each, "index")]
    single = (each for each in others if not _patterns(each) and not is_declaration(each))
    terms = [claim, *(each for each in single if is_chain or len(unknowns(each)) > 1)]
    found = [use for term in terms for use in uses(Use(term), _APPLIED, mark)]
    shapes = dict.fromkeys([*patterns, *(p for link in links for p in _patterns(link))])
    found += [use for pattern in shapes for use in _entries(pattern, terms, others, mark)]
    for _ in links:
        more = (new for link in links for use in found for new in _linked(link, use, mark))
        if len(found := list(dict.fromkeys([*found, *more]))) > _MOST_USES:
            break
    return list(dict.fromkeys(found))


def _linked(link: Term, use: Use, mark: str) -> Iterator[Use]:
    """Beside y_j ≥ x_j, a use of y₁ is one of x₁."""
    patterns = _patterns(link, _APPLIED)
    for pattern in patterns:
        if values := match(pattern, use.part, _slots(link, patterns)):
            yield from uses(use._replace(part=substitute(link, values)), _APPLIED, mark)


def _entries(
    pattern: Term, terms: Sequence[Term], facts: Sequence[Term], mark: str
) -> Iterator[Use]:
    """A whole vector or matrix is a use of all its entries."""
    wholes = {pattern.name, *whole_names(pattern.name, len(pattern.args))}
    shapes = {f.args[0].name: f.args[1].args for f in facts if f.name == "in" and is_declaration(f)}
    for name in sorted(wholes & frozenset().union(*(term.free for term in terms))):
        if shapes.get(name) or any(map(has_matrices, terms)):
            sizes = [size for size in shapes.get(name, ()) if size != ONE]
            letters = [sym(f"#{place}") for place in range(len(pattern.args))]
            entry = pattern.with_args(letters)
            for letter, size in zip(letters, [*sizes, *[_SIZE] * len(letters)], strict=False):
                entry = node("sum", entry, letter, ONE, size)
            yield from uses(Use(entry), _APPLIED, mark)


def excludes(fact: Term, values: dict[str, Term], stated: Sequence[Term]) -> bool:
    """Whether the conditions on its indices rule these values out."""
    limits = ranges.limits_of(frozenset(values), fact, stated)
    return any(_fails(substitute(limit, values), stated) for limit in limits)


def _slots(fact: Term, patterns: Sequence[Term]) -> frozenset[str]:
    return frozenset(x.name for p in patterns for x in p.args if x.op == "sym") & fact.free


def _patterns(fact: Term, ops: Sequence[str] = ("index",)) -> list[Term]:
    elements = (part for part in subterms(fact) if part.op in ops)
    general = (p for p in elements if any(x.op == "sym" and x.name in fact.free for x in p.args))
    return list(dict.fromkeys(general))


def _says_distinct(tie: Term, fact: Term) -> bool:
    """In X_i ⊥ X_j, i ≠ j and i < j say only that the two are not the same variable."""
    is_one_family = len({(arg.name, len(arg.args)) for arg in fact.args}) == 1
    is_bare = tie.name in ("!=", "<", ">") and all(side.op == "sym" for side in tie.args)
    return fact.op == "independent" and is_one_family and is_bare and len(fact.args[0].args) == 1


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
