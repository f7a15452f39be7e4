"""Sorts the facts into domains, conditions on a point, and conditions on every index."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import product

from flint import fmpq

from verify.numeric.evaluation.compiler import compile_term
from verify.numeric.evaluation.conditions import spelled_out
from verify.numeric.evaluation.frame import Frame, Key
from verify.numeric.evaluation.moments import FAIR, UNEQUAL, WEIGHTS
from verify.numeric.evaluation.shape import counts_in, interned, shape
from verify.numeric.numbers.values import Failure, Infinite, Value, integer
from verify.numeric.search.domains import Domain
from verify.terms import (
    BINDERS,
    FIRST_INTEGER,
    ONE,
    ZERO,
    Term,
    as_term,
    conjuncts,
    contains,
    rel,
    substitute,
    subterms,
    unknowns,
)

_FLIPPED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "!=": "!="}
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,), "!=": (-1, 1)}
_ANYTHING = Domain()
_COUNTING = ("sum", "prod", "index")


def flattened(facts: Sequence[Term]) -> list[Term]:
    return [part for f in facts for c in conjuncts(f) for part in conjuncts(spelled_out(c))]


class Facts:
    """What a point must satisfy, for the terms that will be evaluated there."""

    def __init__(self, terms: Sequence[Term], facts: Sequence[Term], frame: Frame) -> None:
        self.domains: dict[Key, Domain] = {}  # that of a whole family is under (name,)
        self.conditions: list[Term] = []
        self.universal: list[tuple[Term, list[str]]] = []
        self.rounded: dict[tuple[Key, str], Term] = {}  # the facts behind irrational bounds
        self.frame = frame
        self._instances: dict[range, list[Term]] = {}
        self._used = frozenset().union(*(term.free for term in terms))
        facts = list(map(interned, flattened(facts)))
        everything = [*terms, *facts]
        # The domain of a single cell starts from that of its family.
        for fact in sorted(facts, key=lambda fact: not _every_index(fact)):
            self._add(fact)
        self.has_dice = any("outcome" in shape(term).kinds for term in everything)
        is_unequal = self.has_dice and any(
            p.name == UNEQUAL for t in everything for p in subterms(t)
        )
        self.faces = len(WEIGHTS[UNEQUAL if is_unequal else FAIR])
        parts = [part for term in everything for part in _counting_parts(term, frozenset())]
        self._imply_integers(parts)
        self.families = sorted({part.name for part, _ in parts if part.op == "index"})
        self.written_indices = {
            int(index.name)
            for part, _ in parts
            for index in counts_in(part)
            if index.op == "num" and index.name.isdigit()
        }
        cells = (part for fact, _ in self.universal for part in subterms(fact))
        self.bound_families = {cell.name for cell in cells if cell.op == "index"}
        free = [term.free for term in (*terms, *self.conditions)]
        free += [fact.free - set(names) for fact, names in self.universal]
        self.symbols = sorted(frozenset().union(*free))

    def domain(self, key: Key) -> Domain:
        if key in self.domains or isinstance(key, str):
            return self.domains.get(key, _ANYTHING)
        return self.domains.get(key[:1], _ANYTHING)

    @property
    def is_empty(self) -> bool:
        return not all(domain.simple for domain in self.domains.values())

    def instances(self, indices: range) -> list[Term]:
        if indices not in self._instances:
            self._instances[indices] = list(map(interned, self._instantiated(indices)))
        return self._instances[indices]

    def _instantiated(self, indices: range) -> Iterator[Term]:
        for fact, names in self.universal:
            ties = [c for c in self.conditions if len(c.free) > 1 and c.free <= {*names}]
            for chosen in product(indices, repeat=len(names)):
                values = dict(zip(names, map(as_term, chosen), strict=True))
                if not any(self._fails(substitute(tie, values)) for tie in ties):
                    yield substitute(fact, values)

    def _fails(self, tie: Term) -> bool:
        """Whether a comparison of numbers is false."""
        if tie.op != "rel" or tie.name not in _SIGNS or unknowns(tie):
            return False
        gap = self._value(tie.args[0] - tie.args[1])
        if gap is None or type(gap) is not fmpq:
            return False
        return (gap > 0) - (gap < 0) not in _SIGNS[tie.name]

    def _add(self, fact: Term) -> None:
        if fact.op == "rel":
            left, right = fact.args
            if self._narrow(left, fact.name, right):
                return
            if fact.name in _FLIPPED and self._narrow(right, _FLIPPED[fact.name], left):
                return
        names = _every_index(fact)
        if names:
            self.universal.append((fact, names))
        else:
            self.conditions.append(fact)

    def _narrow(self, unknown: Term, sign: str, other: Term) -> bool:
        key = _key(unknown)
        if key is None:
            return False
        domain = self.domain(key)
        if sign == "in" and other.op == "set":
            domain = replace(domain, whole=domain.whole or other.name != "R")
            least = FIRST_INTEGER.get(other.name)
            self.domains[key] = domain if least is None else domain.above(integer(least), False)
            return True
        bound = None if unknowns(other) or sign not in (*_FLIPPED, "=") else self._value(other)
        if isinstance(bound, Infinite):
            return bound.direction == {"<": 1, ">": -1}.get(sign[0])
        if bound is None or (sign in ("=", "!=") and type(bound) is not fmpq):
            return False
        strict = sign in ("<", ">") or type(bound) is not fmpq
        if type(bound) is not fmpq:
            ar = self.frame.ar
            inwards = fmpq(2) ** max(ar.size(bound) - 60, ar.error(bound) + 2, -100_000)
            bound = ar.fraction(bound) + (inwards if sign[0] == ">" else -inwards)
            self.rounded[key, str(bound)] = rel(unknown, sign, other)
        if sign == "=":
            self.domains[key] = domain.among([bound])
        elif sign == "!=":
            self.domains[key] = replace(domain, excluded=(*domain.excluded, bound))
        else:
            self.domains[key] = (domain.above if sign[0] == ">" else domain.below)(bound, strict)
        return True

    def _value(self, term: Term) -> Value | None:
        try:
            value = compile_term(term)(self.frame)
            if not isinstance(value, Infinite):
                self.frame.ar.fraction(value)  # refuses a tower of powers
        except Failure:
            return None
        return value

    def _imply_integers(self, parts: list[tuple[Term, frozenset[str]]]) -> None:
        """Limits of sums and indices are integers; unless declared, they are positive and keep
        the sums from running backwards; and a loose index lies in the range of its family."""
        undeclared: set[Key] = set()
        declared = {c.args[0] for c in self.conditions if c.name == "in" and c.args[1].op == "set"}
        for part, bound in parts:
            counts = [count for count in counts_in(part) if count not in declared]
            for key in (key for count in counts for key in _counted(count, bound)):
                domain = self.domain(key)
                if not domain.whole:
                    undeclared.add(key)
                    domain = replace(domain, whole=True)
                    positive = domain.above(integer(1), False)
                    keep = domain.low is not None or not positive.simple
                    self.domains[key] = domain if keep else positive
        loose = [(p, x) for p, bound in parts if p.op == "index" for x in p.args if x.free - bound]
        for loop, bound in parts:
            if not _is_loop(loop):
                continue
            body, variable, first, last = loop.args
            ends = first.free | last.free
            if not ends.isdisjoint(bound):
                continue
            is_plain = first in (ZERO, ONE) and last.op in ("sym", "const")
            implied = [rel(first, "<=", last + 1)] if undeclared & ends and not is_plain else []
            summed = {p.name for p in subterms(body) if p.op == "index" and variable in p.args}
            for cell, index in loose:
                is_free = index.op == "sym" and index.name not in ends and index.name in self._used
                if is_free and cell.name in summed:
                    implied += [rel(first, "<=", index), rel(index, "<=", last)]
            self.conditions += [c for c in dict.fromkeys(implied) if c not in self.conditions]


def _is_loop(term: Term) -> bool:
    return term.op in ("sum", "prod")


@lru_cache(maxsize=1024)
def _counting_parts(term: Term, bound: frozenset[str]) -> list[tuple[Term, frozenset[str]]]:
    """The sums, products and cells, each with the names that are bound around it."""
    parts = [(term, bound)] if term.op in _COUNTING else []
    for place, arg in enumerate(term.args):
        if contains(arg, *_COUNTING):
            inside = term.op in BINDERS and place < 2
            parts += _counting_parts(arg, bound | {term.args[1].name} if inside else bound)
    return parts


def _counted(term: Term, bound: frozenset[str]) -> Iterator[Key]:
    if term.op == "sym" and term.name not in bound:
        yield term.name
    elif term.op == "index":
        yield _key(term) or (term.name,)
    elif term.op in ("add", "neg", "mul", "pow"):
        for arg in term.args:
            yield from _counted(arg, bound)


def _key(term: Term) -> Key | None:
    if term.op == "sym":
        return term.name
    if term.op != "index":
        return None
    if all(index.op == "num" and index.name.isdigit() for index in term.args):
        return (term.name, *(int(index.name) for index in term.args))
    distinct = {index.name for index in term.args if index.op == "sym"}
    return (term.name,) if len(distinct) == len(term.args) else None


def _every_index(fact: Term) -> list[str]:
    """The symbols for which a fact speaks of every value: indices that end none of its sums."""
    if "index" not in shape(fact).kinds:
        return []
    parts = list(subterms(fact))
    indices = {name for p in parts if p.op == "index" for x in p.args for name in x.free}
    ends = {x.name for p in parts if _is_loop(p) for x in p.args[2:] if x.op == "sym"}
    return sorted((indices & fact.free) - ends)
