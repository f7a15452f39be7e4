"""Joint masses and their totals, the terms that `lowering` writes.

A total is a `sum_over` the set `VALUES`, whether it was written as a sum or as an integral.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import product as choices

from verify.terms.build import ONE, rel, total
from verify.terms.probability.nodes import joint
from verify.terms.probability.variables import takes
from verify.terms.term import BINDERS, Term
from verify.terms.walk import substitute, subterms, transform

AMBIENT = "p"  # the law of Pr and E
NO_INDICES = joint([])
VALUES = Term("range", name="values")
DUMMY = "#"  # between the letter of a total's variable and its number


class Unsupported(Exception):
    """A part of the claim has no one meaning in this theory. The message says why."""


def mass(name: str, indices: Term, values: Mapping[Term, Term]) -> Term:
    pairs = sorted(values.items(), key=lambda pair: repr(pair[0]))
    return Term("mass", (indices, *(takes(*pair) for pair in pairs)), name) if pairs else ONE


def values_of(term: Term) -> dict[Term, Term]:
    """The variables of a `mass`, with their values."""
    return {taken.args[0]: taken.args[1] for taken in term.args[1:]}


def is_total(term: Term) -> bool:
    return term.op == "sum_over" and term.args[2] == VALUES


def totalled(body: Term, dummies: Iterable[Term]) -> Term:
    for dummy in dummies:
        body = Term("sum_over", (body, dummy, VALUES))
    return body


def is_lowered(term: Term) -> bool:
    return any(part.op == "mass" or is_total(part) for part in subterms(term))


def by_cases(term: Term, finite: Mapping[Term, list[Term]]) -> tuple[Term, list[Term]]:
    """With each mass split over the few values of these variables, whose masses total 1."""

    def change(part: Term) -> Term:
        if is_total(part):
            taken = {x for x, value in taken_in(part.args[0]) if value == part.args[1]}
            if len(taken) == 1 and (values := finite.get(taken.pop())):
                return total(substitute(part.args[0], {part.args[1].name: v}) for v in values)
        if part.op == "mass" and (part.name, part.args[0].args) == (AMBIENT, ()):
            return split(values_of(part))
        return part

    def split(values: dict[Term, Term]) -> Term:
        missing = [x for x in finite if x not in values]
        cases = choices(*(finite[x] for x in missing))
        return total(
            mass(AMBIENT, NO_INDICES, {**values, **dict(zip(missing, case, strict=True))})
            for case in cases
        )

    return transform(term, change), [rel(split({}), "=", 1)]


def taken_in(term: Term) -> list[tuple[Term, Term]]:
    return [(part.args[0], part.args[1]) for part in subterms(term) if part.op == "takes"]


def occurrences(term: Term, bound: frozenset[str] = frozenset()) -> list[Term]:
    """The symbols, entries, runs and events in a lowered term, apart from bound ones."""
    if term.op == "variable" or (term.op == "sym" and term.name in bound):
        return []
    if term.op in ("sym", "index", "run", "event"):
        return [term]
    if term.op == "takes":
        return occurrences(term.args[1], bound)
    inner = bound | {term.args[1].name} if term.op in BINDERS and term.op != "derivative" else bound
    found = (occurrences(arg, bound if place > 1 else inner) for place, arg in enumerate(term.args))
    return list(dict.fromkeys(value for each in found for value in each))


def with_values(term: Term, changes: Mapping[Term, Term]) -> Term:
    """Replace values, but not the variables that take them, nor what an inner binder holds."""
    if term in changes:
        return changes[term]
    if term.op == "takes":
        return takes(term.args[0], with_values(term.args[1], changes))
    if term.op in ("event", "run") or not term.args:
        return term
    if term.op in BINDERS:
        body, variable, *ends = term.args
        inside = {old: new for old, new in changes.items() if old != variable}
        met = {old: new for old, new in inside.items() if old in subterms(body)}
        if any(variable.name in new.free ^ old.free for old, new in met.items()):
            raise Unsupported("a bound variable is used for two things")
        outside = (with_values(end, changes) for end in ends)
        return term.with_args([with_values(body, inside), variable, *outside])
    return term.with_args(with_values(arg, changes) for arg in term.args)
