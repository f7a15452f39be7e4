"""What a student's term means: by their own definitions, by the answers, or as the key has it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from verify.documents.elaboration.names import estimated
from verify.grading.exercise.definitions import (
    as_observed,
    base_name,
    is_general,
    primed_letters,
    respelled,
    with_values,
)
from verify.grading.exercise.key import Key
from verify.grading.solution.remainders import REST
from verify.grading.solution.statements import is_wordy
from verify.reading import DIFFERENTIAL
from verify.terms import (
    MOMENTS,
    ONE,
    Term,
    as_term,
    contains,
    node,
    product,
    substitute,
    subterms,
    sym,
    total,
    transform,
)

_LABELLED = re.compile(r"(.+?)_\{?(?:[\d,]+|(?:\\\w+\{)?[A-Za-z]{2,}\}?|[a-z+-])\}?")


class Meanings:
    def __init__(self, key: Key) -> None:
        self.key = key
        self.own: dict[Term, Term] = {}

    def define(self, name: Term, value: Term) -> None:
        """The value is fixed now, so that a later definition cannot change it."""
        name = self.spelled(name)
        inner = name.free if name.op == "call" else frozenset()
        kept = {n: v for n, v in self.own.items() if n.op != "sym" or n.name not in inner}
        value = self._under(value, self.key.given | kept)
        self.forget(name)
        if name not in subterms(value):
            self.own[name] = value

    def forget(self, name: Term) -> None:
        letter = base_name(name) if is_general(name) else ""
        for old in list(self.own):
            stale = letter and letter in {base_name(p) for p in subterms(old) if p.op != "num"}
            is_argument = old.op != "sym" and letter in old.free and old.op != "derivative"
            if old == name or (stale and not is_argument and old.op not in MOMENTS):
                del self.own[old]

    def is_own(self, name: Term) -> bool:
        return self._under(name, self.own) != self.spelled(name)

    def spelled(self, term: Term) -> Term:
        """In one spelling, and with θ̂, x* or λ₁ as the unknown that it is a value of."""
        key, variable = self.key, self.key.variable
        primed = primed_letters(term)
        for name, value in self.own.items() if primed else ():
            moving = (value.free if name.op == "sym" else name.free) - key.parameters
            if (
                base_name(name) in primed
                and len(moving) == 1
                and not moving <= key.functions - key.unknowns
            ):
                variable = sym(min(moving))
        functions = key.functions | {base_name(name) for name in (*self.own, *key.given)}
        is_own = {name.name for name in self.own}
        term = respelled(term, variable, functions - {n[:-1] for n in is_own if n[-1:] == "'"})
        renamed = {
            name: self._unknown(name)
            for name in term.free - is_own
            if name not in key.letters or estimated(name) in key.unknowns
        }
        return substitute(term, {old: sym(new) for old, new in renamed.items() if new})

    def _unknown(self, name: str) -> str:
        labelled = _LABELLED.fullmatch(name)
        plain = estimated(labelled[1] if labelled else name)
        for answer in self.key.answers:
            if answer.kind == "roots" and sym(name) in answer.names and answer.name:
                return answer.name.name
        means = (each for each in self.key.parameters if each.startswith(r"\bar"))
        mean = next((each for each in means if each.lower() == name.lower()), "")
        return plain if plain in self.key.unknowns else mean

    def plain(self, term: Term) -> Term:
        return self._under(term, self.key.given | self.own)

    def true(self, term: Term) -> Term:
        meant = self._under(term, self._but(self.key.true) | self.key.given | self.key.true)
        return transform(meant, self._in_closed_form) if self.key.closed_forms else meant

    def _in_closed_form(self, part: Term) -> Term:
        if part.op != "index" or part.name not in self.key.closed_forms:
            return part
        index, value = self.key.closed_forms[part.name]
        return substitute(value, {index.name: part.args[0]})

    def usual(self, term: Term) -> Iterator[Term]:
        for choice in self.key.usual:
            yield self._under(term, choice | self.key.true | self.key.given | self.own)
            if not choice.keys().isdisjoint([*self.key.given, *self.own]):
                if choice.keys() <= {answer.name for answer in self.key.answers}:
                    yield self._under(term, self.key.given | self.own | choice)

    def readings(self, term: Term) -> list[Term]:
        return list(dict.fromkeys([self.plain(term), self.true(term), *self.usual(term)]))

    def final(self, term: Term) -> Iterator[Term]:
        """Of an answer, which no value given to the exercise's own letters may change."""
        own = {name: value for name, value in self.own.items() if name.name not in self.key.letters}
        own = {name: value for name, value in own.items() if name.name not in self.key.variables}
        yield self._under(term, self.key.given | own)
        for choice in self.key.usual:
            yield self._under(term, choice | self.key.given | own)

    def _but(self, named: dict[Term, Term]) -> dict[Term, Term]:
        """The student's definitions, less those of these names and of their derivatives."""
        taken = {base_name(name) for name in named} - {""}
        return {
            name: value
            for name, value in self.own.items()
            if name not in named and taken.isdisjoint(map(base_name, subterms(name)))
        }

    def _under(self, term: Term, named: dict[Term, Term]) -> Term:
        term = _with_derivatives(self.spelled(term), self.key.variable)
        if contains(term, "derivative"):
            rated = {part.args[0] for part in subterms(term) if part.op == "derivative"}
            at_an_instant = {n for n in rated if n in self.own and not self.own[n].free}
            named = {name: value for name, value in named.items() if name not in at_an_instant}
            term = transform(term, lambda part: self._by_the_chain_rule(part, named))
        found = with_values(term, named, self.key.parameters)
        if (integrated := self.key.under_its_density(found)) != found:
            found = with_values(integrated, named, self.key.parameters)
        found = as_observed(found)
        return _with_data(found, self.key.fields.data) if self.key.fields.data else found

    def _by_the_chain_rule(self, part: Term, named: dict[Term, Term]) -> Term:
        """For a derivative by a letter that has a value, or through one that has only a slope."""
        if part.op != "derivative" or part.args[1] != part.args[2]:
            return part
        body, by = part.args[:2]
        moving = named[by].free - self.key.parameters if by in named else frozenset()
        if len(moving) == 1 and part not in named:
            x = sym(min(moving))
            return node("derivative", body, x, x) / node("derivative", by, x, x)
        for y in (sym(name) for name in sorted(body.free) if body.args and sym(name) not in named):
            if (slope := node("derivative", y, by, by)) in named and slope not in subterms(body):
                return part + node("derivative", body, y, y) * slope
        return part

    def is_opaque(self, meant: Term) -> bool:
        """Whether it holds something to which nobody has given a value."""
        random = {subject.name for subject in self.key.laws}
        for part in subterms(meant):
            if part.op in MOMENTS:
                has_law = part.free & random and part.free <= self.key.letters | self.key.variables
                if not has_law or contains(part, "event") or contains(part, "given"):
                    return True
            elif part.op in ("call", "transform") or is_wordy(part) or self._is_unknown(part):
                return True
        return meant.free == REST.free or any(name.endswith("'") for name in meant.free)

    def _is_unknown(self, part: Term) -> bool:
        """As the rate of a letter is, and a term of the student's own sequence."""
        if part.op == "derivative":
            return part.args[0].op == "sym" and part.args[0] != part.args[1]
        return part.op == "index" and part.name.lower() not in self.key.sequences


def _with_derivatives(term: Term, variable: Term) -> Term:
    """With each differential divided by that of the exercise's variable."""
    letters = [name for name in term.free if name.startswith(DIFFERENTIAL)]
    rates = {
        name: node("derivative", sym(name.removeprefix(DIFFERENTIAL)), variable, variable)
        for name in letters
    }
    return substitute(term, rates)


def _with_data(term: Term, data: list[Term]) -> Term:
    def listed(part: Term) -> Term:
        if part.op == "index" and part.args[0] in map(as_term, range(1, len(data) + 1)):
            return data[int(part.args[0].name) - 1]
        ends = (ONE, as_term(len(data))), (ONE, sym("n"))
        if part.op not in ("sum", "prod") or part.args[2:] not in ends:
            return part
        body, index = part.args[:2]
        places = (substitute(body, {index.name: as_term(n + 1)}) for n in range(len(data)))
        return (total if part.op == "sum" else product)(transform(t, listed) for t in places)

    return transform(term, listed) if contains(term, "index") else term
