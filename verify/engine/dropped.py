"""What a fact still says once it is taken as a definition, and so is gone from the facts.

P(A) = 1 − q says that q ≤ 1, and y = x^(1/2) that x ≥ 0. A counterexample has to respect that.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from verify.engine.definitions import Definition, Definitions
from verify.numeric import value_of
from verify.results import Counterexample
from verify.sorts import is_declaration
from verify.terms import (
    BINDERS,
    MOMENTS,
    ORDERS,
    Term,
    contains,
    substitute,
    subterms,
    unknowns,
)
from verify.terms.analysis.nodes import functions_in
from verify.terms.matrices import bare, has_matrices
from verify.terms.text import to_text

_NUMBERS = frozenset({"num", "const", "neg", "div", "add", "mul", "pow", "fn"})


def undefined_at(example: Counterexample, definitions: Definitions) -> str:
    """Why the point is none at which every definition has a value; empty if it is one."""
    point = {x.name: value for x, value in example.point if x.op == "sym" and value.ops <= _NUMBERS}
    arrays = {bare(x).name for x, value in example.point if has_matrices(value)}
    applied = {x.name for x, _ in example.point if x.op in ("call", "index")}
    for definition in (d for d in definitions if d.fact not in definitions.used):
        name, body = to_text(definition.head), definitions.peek(definition.body)
        for part in _fixed_by(body, frozenset(point) - definition.slots):
            if value_of(substitute(part, point)) is None:
                return f"{name} has no value where the sides differ"
        lost = (need for need in definitions.needs(definition) if not definition.passes_on(need))
        single = (p for need in lost for p in subterms(need) if p.free <= need.free)
        if any(part.name in applied for part in single) or arrays & _inverted(body):
            return f"{name} may have no value where the sides differ"
    return ""


def _inverted(term: Term) -> frozenset[str]:
    """The names under its inverses and negative powers."""
    bases = (
        part.args[0]
        for part in subterms(term)
        if part.op == "inverse" or (part.op in ("pow", "power") and contains(part.args[1], "neg"))
    )
    return frozenset().union(*map(unknowns, bases))


def _fixed_by(term: Term, names: frozenset[str]) -> Iterator[Term]:
    """Its largest parts that have no other unknowns."""
    if unknowns(term) <= names and not contains(term, *MOMENTS):
        yield from [term] * bool(term.free and term.ops - BINDERS <= _NUMBERS | {"sym"})
    elif term.op not in (*BINDERS, *MOMENTS, "cases"):
        yield from (part for arg in term.args for part in _fixed_by(arg, names))


def tied_values(names: frozenset[str], definitions: Definitions, facts: Sequence[Term]) -> str:
    """Why the values given to a function or a family may not be free: f(0) = a < f(1) = b."""
    given = [d for d in definitions if d.head.op in ("call", "index", "derivative")]
    for value in (d for d in given if not d.slots):
        symbols = value.head.free | unknowns(definitions.peek(value.body))
        if names.isdisjoint(symbols):
            continue
        own = functions_in(value.head)
        others = (d for d in given if d is not value and own & functions_in(d.head))
        is_spoken_of = any(own & unknowns(fact) and not _is_passed_on(fact) for fact in facts)
        if is_spoken_of or any(_may_clash(value, other) for other in others):
            return f"what is given of {to_text(value.head)} may bear on it"
    return ""


def _is_passed_on(fact: Term) -> bool:
    """A bound on each value alone, as x_i > 0 is, reaches the symbols that stand for them."""
    applied = {part for part in subterms(fact) if part.op in ("call", "index")}
    is_bound = fact.name in (*ORDERS, "!=", "in") and len(applied) == 1
    return is_declaration(fact) or (is_bound and not contains(fact, *BINDERS))


def _may_clash(value: Definition, other: Definition) -> bool:
    if other.slots:
        return other.head.op == "derivative"
    return value.head.op == other.head.op and bool(value.head.free | other.head.free)


def may_confine(claim: Term, equations: Sequence[Term], facts: Sequence[Term]) -> bool:
    """Whether these values of moments may rule out every point at which the claim fails.

    Unless they are tied to each other they only set bounds, and bounds make no smooth identity.
    """
    if claim.name != "=" or any(map(_has_a_corner, subterms(claim))):
        return True
    moments = [side for equation in equations for side in equation.args if side.op in MOMENTS]
    if any(a.op == b.op and unknowns(a) & unknowns(b) for a, b in combinations(moments, 2)):
        return True
    laws = (f for f in facts if f.name not in ORDERS and not is_declaration(f))
    return any(unknowns(fact) & unknowns(moment) for fact in laws for moment in moments)


def _has_a_corner(part: Term) -> bool:
    if part.op == "pow":
        return any(x.op == "div" or "." in x.name for x in subterms(part.args[1]))
    return part.op == "cases" or (part.op == "fn" and part.name not in ("exp", "log"))
