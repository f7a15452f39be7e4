"""The variables and events of a claim, and which of them each symbol is a value of."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations

from verify.terms.alphabet import stem_of
from verify.terms.build import ONE, node, sym
from verify.terms.probability.masses import Unsupported
from verify.terms.probability.nodes import EVENTS, SET_OPERATIONS, parts_of
from verify.terms.probability.randomness import is_capital
from verify.terms.probability.variables import (
    are_apart,
    is_run,
    letter_of,
    segments,
    variable_of,
    written,
)
from verify.terms.term import MOMENTS, RUNNING_LETTERS, Term
from verify.terms.text import to_text
from verify.terms.walk import conjuncts, subterms

_DECLARATIONS = ("random", "independent", "identical", "independent_given", "partition")
_VALUE = re.compile(r"\\[a-z]+(_0|_\{0\}|\^\{?\*\}?)")


class Space:
    def __init__(self, claim: Term, facts: Sequence[Term]) -> None:
        self.claim = claim
        self.facts = [part for fact in facts for part in conjuncts(fact)]
        self.premises = conjuncts(claim.args[0]) if claim.op == "implies" else []
        self.parts = [part for term in (claim, *self.facts) for part in subterms(term)]
        self.densities = list(dict.fromkeys(p for p in self.parts if p.op == "density"))
        declared = (x for f in self.facts if f.op in _DECLARATIONS[:3] for x in f.args)
        self.random = {x.name for x in declared} | {
            fact.args[0].name for fact in self.facts if fact.name == "~"
        }

    @cached_property
    def events(self) -> set[str]:
        """The letters that are events. In E[Pr(A | X)] and Σ_Y Pr(X, Y), X and Y are variables."""
        letters = {p.args[0].name for p in self.parts if p.op == "event"}
        combined = {
            x.args[0].name
            for part in self.parts
            if part.op in (*SET_OPERATIONS, "indicator")
            for x in part.args
            if x.op == "event"
        }
        stated = (t for t in (self.claim, *self.facts) if t.op not in _DECLARATIONS)
        numbers = {name for term in stated for name in _numbers(term)}
        inner = (p for outer in self.parts if outer.op in MOMENTS for p in outer.inner_parts)
        numbers |= {
            x.args[0].name
            for part in inner
            if part.op == "prob"
            for x in parts_of(part)[1]
            if x.op == "event"
        }
        return combined | (letters - numbers)

    @cached_property
    def _arguments(self) -> list[set[Term]]:
        """The variables of each density, as they are written."""
        return [{t.args[0] for t in (*d.args[0].args, *d.args[1].args)} for d in self.densities]

    def _canonical(self, variable: Term) -> Term:
        """X is the variable of x, and the x' of p(x') is x unless a density has both."""
        bare = Term("variable", variable.args, self._unmarked(variable.name))
        names = self._names
        if not any({bare, variable} <= each for each in self._arguments if bare != variable):
            variable = bare
        small = re.sub(
            r"(?<![\\a-z])[A-Z]|(?<=\\)[A-Z]", lambda m: m[0].lower(), variable.name, count=1
        )
        is_same = small in names and variable.name not in names
        return Term("variable", variable.args, small) if is_same else variable

    def _unmarked(self, name: str) -> str:
        """θ₀ is a value of θ, where a density has θ and no other θ is marked."""
        stem, names = stem_of(name), {x.name for each in self._arguments for x in each}
        marked = {other for other in names if stem_of(other) == stem} - {stem}
        is_a_value = (
            stem[:1] == "\\" and stem in names and marked == {name} and _VALUE.fullmatch(name)
        )
        plain = name.replace("'", "")
        is_another = name not in names or is_capital(name) or {name, plain} <= self.random
        return stem if is_a_value else name if is_another else plain

    @cached_property
    def _names(self) -> set[str]:
        """The letters that densities are written with, as the x of p(x) is."""
        return {
            t.args[1].name.replace("'", "")
            for density in self.densities
            for t in (*density.args[0].args, *density.args[1].args)
            if variable_of(t.args[1]) == t.args[0] and t.args[1].op != "run"
        }

    def variable(self, value: Term) -> Term:
        """The variable that a symbol, an entry, a run or an event stands for."""
        letter = value.args[0] if value.op == "event" else value
        found = variable_of(letter)
        if found is None:
            raise Unsupported(f"{to_text(value)} is not a variable")
        return node("event", found) if letter.name in self.events else self._canonical(found)

    def own_value(self, variable: Term) -> Term:
        return ONE if variable.op == "event" else sym(f"{to_text(written(variable))}*")

    def is_random(self, value: Term) -> bool:
        name = value.args[0].name if value.op == "run" else value.name
        return value.op == "event" or name in self.random

    @cached_property
    def _segments(self) -> dict[Term, list[Term]]:
        found = (x for term in (self.claim, *self.facts) for x in _entries(term))
        return segments(filter(None, map(variable_of, found)))

    def overlap(self, variables: Iterable[Term]) -> str:
        """Why these variables cannot be given any joint law that one likes, or nothing."""
        pieces = {piece for each in self._segments.values() for piece in each}
        for pair in combinations(sorted(set(variables), key=repr), 2):
            are_cut_apart = pieces.issuperset(pair) and pair[0].name == pair[1].name
            if not are_cut_apart and not are_apart(*pair):
                names = (to_text(written(x)) for x in pair)
                return "{} and {} may be bound up with each other".format(*names)
        return ""

    def pieces(self, variable: Term) -> list[Term]:
        return self._segments.get(variable, [variable])

    def is_variable(self, variable: Term) -> bool:
        return any(variable in each for each in self._arguments)

    def is_continuous(self, value: Term) -> bool:
        """Whether its density is integrated, so that no one value has a chance."""
        variable = value.op in ("sym", "index") and self.is_random(value) and self.variable(value)
        return variable in self._integrated

    @cached_property
    def _integrated(self) -> set[Term]:
        return {
            self._canonical(taken.args[0])
            for part in self.parts
            if part.op == "integral"
            for taken in subterms(part.args[0])
            if taken.op == "takes" and taken.args[1] == part.args[1]
        }

    def assignments(
        self, items: Iterable[Term], taken: Mapping[Term, Term]
    ) -> tuple[dict[Term, Term], list[Term]]:
        """The items that give a new variable a value, and the others, which are events."""
        values: dict[Term, Term] = {}
        others = []
        for item in (part for each in items for part in conjuncts(each)):
            found = self._assignment(item)
            if found is not None and all(x not in taken and x not in values for x in found):
                values |= found
            elif item.op in (*EVENTS, "rel", "or", "finite_set"):
                others.append(item)
            else:
                raise Unsupported(f"conditioning on {to_text(item)} is not supported")
        return values, others

    def _assignment(self, item: Term) -> dict[Term, Term] | None:
        if item.op == "rel" and item.name == "=":
            subject, value = item.args
            if self.is_random(value) and not self.is_random(subject):
                subject, value = value, subject
            is_fixed = not any(map(self.is_random, subterms(value)))
            return {self.variable(subject): value} if is_fixed and variable_of(subject) else None
        letter = item.args[0] if item.op == "event" else item
        if (variable := variable_of(letter)) is None:
            return None
        if letter.name in self.events and letter.name not in self.partitions:
            return {self.variable(item): ONE}
        return self.values(variable, letter)

    def values(self, variable: Term, value: Term) -> dict[Term, Term]:
        if family := self._partitioned(value):
            return {family: value.args[0]}
        if is_run(variable) and variable_of(value) == variable:
            return {self._canonical(x): written(x) for x in self.pieces(variable)}
        return {self._canonical(variable): value}

    def _partitioned(self, letter: Term) -> Term | None:
        is_member = (
            letter.op == "index" and len(letter.args) == 1 and letter.name in self.partitions
        )
        return Term("variable", name=letter.name) if is_member else None

    @cached_property
    def partitions(self) -> dict[str, tuple[Term, ...]]:
        """Each family of events that is one, with the range of its index."""
        return {f.args[0].name: f.args[1:] for f in self.facts if f.op == "partition"}

    @cached_property
    def laws(self) -> list[tuple[Term, Term]]:
        """Each variable whose distribution is stated, with that."""
        stated = (f.args for f in self.facts if f.name == "~" and f.args[1].op == "distribution")
        return [(x, distribution) for x, distribution in stated if variable_of(x)]

    def law_of(self, variable: Term) -> Term | None:
        """What is stated of X or of X_i holds for each x_j."""
        for subject, distribution in self.laws:
            own = self.variable(subject)
            if own == variable:
                return distribution
            is_general = not own.args or (
                own.args[0].op == "sym" and own.free.isdisjoint(distribution.free)
            )
            if is_general and own.name == variable.name and variable.args and not is_run(variable):
                return distribution
        return None


def is_any_value(variable: Term, value: Term) -> bool:
    if variable.op == "event":
        return True
    own = variable_of(value)
    return own is not None and (
        letter_of(own.name) == letter_of(variable.name) or value.name in RUNNING_LETTERS
    )


def _entries(term: Term) -> list[Term]:
    """Its entries and runs. The ends of a run are not entries that it speaks of."""
    return [term] if term.op in ("run", "index") else [x for a in term.args for x in _entries(a)]


def _numbers(term: Term) -> Iterator[str]:
    """The letters that stand for numbers, or that are summed over."""
    if term.op in ("sym", "index"):
        yield term.name
    elif term.op == "given":
        yield from _numbers(term.args[0])
        yield from (
            name for x in term.args[1:] if x.args and x.op != "index" for name in _numbers(x)
        )
    elif term.op not in ("event", "takes", "independent", "independent_given"):
        yield from (name for arg in term.args for name in _numbers(arg))
