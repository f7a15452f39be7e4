"""What can be read off a statement and its facts, without proving anything."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from verify.terms import (
    BINDERS,
    FIRST_INTEGER,
    MOMENTS,
    ORDERS,
    Term,
    conjuncts,
    fresh,
    node,
    rel,
    substitute,
    subterms,
    unknowns,
)

_NOT_SMOOTH = frozenset({"abs", "ceil", "floor", "max", "min", "sign"})
_DECLARATIONS = ("random", "independent", "identical")


def by_derivatives(claim: Term) -> Term:
    """Antiderivatives are equal up to a constant, so their sides are compared by derivative."""
    if (x := variable_of_integration(claim)) is None:
        return claim
    return claim.with_args(node("derivative", side, x, x) for side in claim.args)


def variable_of_integration(claim: Term) -> Term | None:
    """That of an equation between antiderivatives."""
    if claim.op != "rel" or claim.name != "=":
        return None
    points = [point for side in claim.args for point in _indefinite(side)]
    return points[0] if points and points[0].op == "sym" else None


def _indefinite(term: Term) -> list[Term]:
    """The variables of the antiderivatives that are added in with constant weights."""
    if term.op == "antiderivative":
        return [term.args[2]]
    if term.op not in ("add", "neg", "mul", "div"):
        return []
    return [
        point
        for part in (term.args[:1] if term.op == "div" else term.args)
        for point in _indefinite(part)
        if term.op in ("add", "neg") or sum(point.name in arg.free for arg in term.args) == 1
    ]


def may_limit(fact: Term) -> bool:
    """Whether it can narrow the range of a symbol, which x ∈ ℝ does not."""
    if fact.op == "rel" and fact.name == "in":
        return fact.args[1].op != "set" or fact.args[1].name not in ("R", "C")
    return fact.op in ("rel", "or", "implies", "iff", "opaque")


def is_general_in(fact: Term, x: Term) -> bool:
    return x.name in fact.free and any(p.op == "call" and x in p.args for p in subterms(fact))


def is_widened(facts: Iterable[Term], x: Term) -> bool:
    """Whether the open range of x has values that the facts rule out."""
    return any(
        may_limit(part)
        and (kept := on_an_open_range(part, x, widened=False)) != [part]
        and (not kept or part.args[1].op == "set")
        for fact in facts
        for part in conjuncts(fact)
    )


def on_an_open_range(fact: Term, x: Term, *, widened: bool) -> list[Term]:
    """What is left of a fact when x is a variable of integration: the inside of its range.

    Antiderivatives are compared by derivative, which at isolated points shows nothing.
    A fact on f(x) was stated for the range as it was, and is lost if that is `widened`.
    """
    if fact.op == "and":
        return [kept for part in fact.args for kept in on_an_open_range(part, x, widened=widened)]
    if x.name not in fact.free:
        return [fact]
    if is_general_in(fact, x):
        return [] if widened else [fact]
    if fact.op != "rel":
        return []
    left, right = fact.args
    if fact.name in ("<", ">", "!=") and is_smooth(fact):
        return [fact]
    if x not in fact.args or x.name in left.free & right.free:
        return []
    if fact.name in ORDERS:
        return [rel(left, fact.name[0], right)]
    if fact.name == "in" and right.op == "interval":
        return [rel(left, "in", node("interval", *right.args, name="()"))]
    is_natural = fact.name == "in" and right.op == "set" and right.name in FIRST_INTEGER
    return [rel(left, ">", 0)] if is_natural else []


def is_smooth(term: Term) -> bool:
    return not any(
        part.op in ("cases", "call", "sum", "prod", "limit")
        or (part.op == "fn" and part.name in _NOT_SMOOTH)
        for part in subterms(term)
    )


def open_constants(statement: Term) -> frozenset[str]:
    """The variables in which an equation of the statement holds only up to a constant."""
    if statement.op in ("and", "or", "implies", "iff"):
        return frozenset().union(*map(open_constants, statement.args))
    if statement.op == "rel" and statement.name == "propto":
        return unknowns(statement)
    x = variable_of_integration(statement)
    return frozenset() if x is None else x.free


@lru_cache(maxsize=4096)
def names_in(term: Term) -> frozenset[str]:
    """With those that it binds, since `n ∈ ℕ` bears on a limit in n."""
    return unknowns(term).union(p.args[1].name for p in subterms(term) if p.op in BINDERS)


def connected(names: Iterable[str], facts: Sequence[Term]) -> tuple[Term, ...]:
    """The facts that have one of the names, or none at all, or share one with another such fact."""
    reached, left = set(names), [fact for fact in facts if names_in(fact)]
    while near := [fact for fact in left if not reached.isdisjoint(names_in(fact))]:
        reached.update(*map(names_in, near))
        left = [fact for fact in left if fact not in near]
    return tuple(fact for fact in facts if fact not in left)


def instance(fact: Term, general: frozenset[str], values: Mapping[str, Term]) -> Term:
    """The fact with the values put in. Its `general` letters stay so, and capture no value."""
    inside = {name: values[name] for name in fact.free - general if name in values}
    incoming = frozenset().union(*(value.free for value in inside.values()))
    for name in sorted(general & incoming):
        taken = fact.free.union(*(value.free for value in inside.values()))
        inside[name] = fresh(next((c for c in "uvwstyzjk" if c not in taken), name), taken)
    return substitute(fact, inside)


def random_names(facts: Iterable[Term]) -> frozenset[str]:
    names: set[str] = set()
    for fact in facts:
        if fact.op == "and":
            names |= random_names(fact.args)
        elif fact.op in _DECLARATIONS:
            names.update(variable.name for variable in fact.args)
        elif fact.op == "rel" and fact.name == "~":
            names.add(fact.args[0].name)
    return frozenset(names)


@lru_cache(maxsize=4096)
def averaged_names(term: Term) -> frozenset[str]:
    """The names inside E, Var, Cov and Pr."""
    return frozenset().union(*(unknowns(part) for part in subterms(term) if part.op in MOMENTS))


def outside_means(term: Term) -> frozenset[str]:
    """The names outside E, Var, Cov and Pr."""
    if term.op in MOMENTS or not averaged_names(term):
        return frozenset() if term.op in MOMENTS else unknowns(term)
    return frozenset().union(*map(outside_means, term.args))


def is_range(fact: Term) -> bool:
    """Whether it gives only a sign, a range or integrality, of plain symbols."""
    return (
        fact.op == "rel"
        and fact.name in ("<", "<=", ">", ">=", "!=", "in")
        and names_in(fact) == fact.free
        and not any(part.op in ("finite_set", *MOMENTS) for part in subterms(fact))
    )
