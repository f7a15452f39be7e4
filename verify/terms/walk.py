"""Looking inside terms, and substitution that never captures a variable."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import lru_cache

from verify.terms.build import INFINITY, member, node, rel, sym
from verify.terms.term import BINDERS, Term

_DERIVED = re.compile(r"^\\d+ot\{(.+?)\}|'+$")
_RANGING = ("limit", "derivative", "extremum")
_MOMENT_NAMES = (r"\mathrm{E}", r"\mathrm{Var}", r"\mathrm{Cov}")


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that is inside it, in the order written."""
    return iter((term, *term.inner_parts))


def contains(term: Term, *ops: str) -> bool:
    return not term.ops.isdisjoint(ops)


@lru_cache(maxsize=4096)
def unknowns(term: Term) -> frozenset[str]:
    """The names of the free symbols, indexed families and functions that the author named."""
    if not contains(term, "index", "call"):
        return term.free
    return term.free | {part.name for part in subterms(term) if part.op in ("index", "call")}


def subject_names(claim: Term) -> frozenset[str]:
    """The names on which a fact may bear: its unknowns, and the variables whose range it omits."""
    names = unknowns(claim)
    if marked := {name for name in claim.free if _DERIVED.search(name)}:
        # Under a binder, what y′ and ẏ stand for depends on how y is defined.
        bound = (part.args[0].free & marked for part in subterms(claim) if part.op in BINDERS)
        names |= {_DERIVED.sub(r"\1", name) for inside in bound for name in inside}
    if not contains(claim, *_RANGING):
        return names
    return names | {part.args[1].name for part in subterms(claim) if part.op in _RANGING}


def is_unknown_moment(term: Term) -> bool:
    """As E[x|y] is. It is read as a function, and obeys laws that a function need not."""
    return term.op == "call" and term.name.startswith(_MOMENT_NAMES)


def has_a_constant(side: Term) -> bool:
    """Of integration, which may take another value in the next line."""
    return side.op == "add" and side.args[-1].op == "sym" and side.args[-1].name[0] in "CcK"


def range_of(binder: Term) -> list[Term]:
    """What may be assumed of the variable inside a sum, a product or an integral."""
    if binder.op not in ("sum", "prod", "integral"):
        return []
    _, x, low, high = binder.args
    ends = [end for end in (rel(low, "<=", x), rel(x, "<=", high)) if INFINITY not in subterms(end)]
    if binder.op != "integral":
        return [member(x, "Z"), *ends]
    return ends if _is_ascending(low, high) else []


def _is_ascending(low: Term, high: Term) -> bool:
    if low.op == high.op == "num":
        return low.value < high.value
    return low == -INFINITY or high == INFINITY


def transform(term: Term, change: Callable[[Term], Term]) -> Term:
    """Apply `change` to every node, innermost first. It takes no notice of binding."""
    if term.args:
        term = term.with_args([transform(arg, change) for arg in term.args])
    return change(term)


def replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    """With other parts in place of these, outermost first. It takes no notice of binding."""
    if term in changes:
        return changes[term]
    return term.with_args([replaced(arg, changes) for arg in term.args]) if term.args else term


def fresh(name: str, taken: Collection[str]) -> Term:
    while name in taken:
        name += "'"
    return sym(name)


def as_limit(term: Term) -> Term:
    """A term with ∞ in it, as the limit that it stands for."""
    x = fresh("x", term.free)
    return node("limit", transform(term, lambda p: x if p == INFINITY else p), x, INFINITY)


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """Replace free symbols, all at once, renaming bound variables that are in the way."""
    if term.free.isdisjoint(values):
        return term
    if term.op == "sym":
        return values[term.name]
    if term.op not in BINDERS:
        return term.with_args([substitute(arg, values) for arg in term.args])
    body, variable, *rest = term.args
    inside = {name: values[name] for name in body.free if name in values and name != variable.name}
    incoming = frozenset().union(*(value.free for value in inside.values()))
    if variable.name in incoming:
        inside[variable.name] = fresh(variable.name, incoming | body.free)
        variable = inside[variable.name]
    outside = [substitute(arg, values) for arg in rest]
    return term.with_args([substitute(body, inside), variable, *outside])


def conjuncts(condition: Term) -> list[Term]:
    if condition.op != "and":
        return [condition]
    return [part for arg in condition.args for part in conjuncts(arg)]


def match(pattern: Term, term: Term, slots: Collection[str]) -> dict[str, Term] | None:
    """The values of the slots that make the pattern into the term, whatever its bound letters."""
    found: dict[str, Term] = {}

    def fits(pattern: Term, term: Term, bound: dict[str, Term]) -> bool:
        if pattern.op == "sym":
            if pattern.name in bound:
                return bound[pattern.name] == term
            if any(variable.name in term.free for variable in bound.values()):
                return False
            is_slot = pattern.name in slots
            return (found.setdefault(pattern.name, term) if is_slot else pattern) == term
        if (pattern.op, pattern.name, len(pattern.args)) != (term.op, term.name, len(term.args)):
            return False
        pairs = list(zip(pattern.args, term.args, strict=True))
        if pattern.op in BINDERS:
            (body, inside), (variable, its), *pairs = pairs
            if not fits(body, inside, {**bound, variable.name: its}):
                return False
        return all(fits(part, other, bound) for part, other in pairs)

    return found if fits(pattern, term, {}) else None
