"""Whether two sides are the same, in any way in which the student can have meant them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from verify.documents import Link, Side, Task, decide
from verify.documents.decision.alternatives import otherwise_read
from verify.documents.elaboration import Elaborator, Policy
from verify.documents.readings import Reading
from verify.grading.exercise.key import CONSTANT
from verify.grading.solution.remainders import REST, trails_off
from verify.grading.solution.script import Script
from verify.grading.solution.statements import Statement
from verify.grading.truth.comparing import (
    compare,
    congruent,
    fails,
    holds,
    up_to_a_constant,
    up_to_a_factor,
)
from verify.grading.truth.meanings import Meanings
from verify.grading.truth.series import agrees_as_a_series
from verify.results import Code, Judgement, Verdict, unchecked
from verify.terms import Term, contains, rel, replaced, substitute, subterms, sym

_MOST_READINGS = 6
_SO_FAR = Judgement(Verdict.NUMERIC, "the terms that are written out agree")
_NOT_SO_FAR = Judgement(Verdict.REFUTED, "the terms that are written out differ")
_TOO_SHORT = unchecked("it is not clear what the dots stand for")
OPAQUE = unchecked("it uses something that is never defined", Code.MISSING_FACT)


@dataclass(frozen=True)
class Sign:
    """A relation sign, with the last side before it that has a value."""

    statement: Statement
    at: int  # the side that follows it
    claim: Term  # as written
    sides: tuple[Side, Side]
    conditions: tuple[Term, ...]  # the exercise's, and the ranges that the student states
    values: tuple[dict[str, Term], ...]  # "at x = 2": each is a case

    @property
    def link(self) -> Link:
        return self.statement.links[self.at - 1]

    @property
    def opens(self) -> bool:
        return self.sides[0] is self.statement.sides[0]


class Identities:
    def __init__(self, meanings: Meanings, script: Script) -> None:
        self.meanings, self.key, self.script = meanings, meanings.key, script

    def judge(self, sign: Sign) -> tuple[Judgement, Term | None]:
        """The judgement of a reading that holds; or else of the plainest, with that reading."""
        first: tuple[Judgement, Term | None] | None = None
        sure = (self.meanings.plain(sign.claim), self.meanings.true(sign.claim))
        for claim in self.meanings.readings(sign.claim):
            if self.meanings.is_opaque(claim):
                continue
            found = self._in_any_case(claim, sign)
            if holds(found):
                return found, claim
            if claim in sure and (first is None or self.strays(first[1])):
                first = found, claim
        return first or (OPAQUE, None)

    def strays(self, claim: Term | None) -> frozenset[str]:
        """The letters on one side only that the exercise does not know."""
        if claim is None:
            return frozenset()
        left, right = (side.free for side in claim.args)
        known = self.key.parameters | self.key.variables | self.key.unknowns | REST.free
        if self.key.integrates or contains(claim, "antiderivative"):
            known = known.union(
                *(c.free for side in claim.args for c in self.added_constants(side))
            )
        return (left ^ right) - known | (left ^ right) & {name.name for name in self.key.true}

    def otherwise(self, sign: Sign) -> Judgement | None:
        """Under another reading of the formulas, or with what the elaborator finds on the page."""
        written = [side.written for side in sign.sides if side.term]
        for other in islice(otherwise_read(Reading(sign.claim), written), _MOST_READINGS):
            if other.claim.free <= sign.claim.free:
                claim = self.meanings.plain(other.claim)
                if not self.meanings.is_opaque(claim) and holds(found := self._as_is(claim, sign)):
                    return found
        task = self._tasks.get(sign.link) if not sign.opens else None
        found = decide(task).judgement if task else OPAQUE
        is_special = any(fact.term.args[0].name in self.key.letters for fact in found.facts)
        return found if holds(found) and found.facts and not is_special else None

    @cached_property
    def _tasks(self) -> dict[Link, Task]:
        elaborator = Elaborator(self.script.passages, Policy.CHARITABLE)
        for fact in self.key.conditions:
            elaborator.table.declare(fact, None)
        return {s.link: s.work for s in elaborator.elaborate() if isinstance(s.work, Task)}

    def _in_any_case(self, claim: Term, sign: Sign) -> Judgement:
        found = self._as_is(claim, sign)
        if holds(found):
            return found
        for other in self._cases(claim, sign):
            if holds(special := self._as_is(other, sign)):
                return special
        return found

    def _cases(self, claim: Term, sign: Sign) -> Iterator[Term]:
        """At a value that the student names; or, with no range stated, on one piece."""
        yield from (substitute(claim, each) for each in sign.values if claim.free & each.keys())
        pieces = [part for part in subterms(claim) if part.op == "cases"]
        if not any(each.is_bound for each in sign.statement.conditions):
            for piece in pieces[:2]:
                yield from (replaced(claim, {piece: value}) for value in piece.args[::2])

    def _as_is(self, claim: Term, sign: Sign) -> Judgement:
        if claim.name == "propto" or ("propto" in sign.statement.signs[: sign.at] and sign.opens):
            return up_to_a_factor(claim, self.key.parameters, sign.conditions)
        if modulus := sign.statement.modulus:
            return congruent(claim, modulus)
        is_cut = trails_off(claim)
        if is_cut or self.key.highest_power or (claim.name == "approx" and claim.free):
            agrees = agrees_as_a_series(claim, self.key.highest_power)
            if agrees or is_cut:
                return _SO_FAR if agrees else _TOO_SHORT if agrees is None else _NOT_SO_FAR
        is_indefinite = contains(claim, "antiderivative")
        x = self._variable(claim)
        if is_indefinite and x:
            return up_to_a_constant(claim, x, sign.conditions)
        found = compare(claim, sign.conditions)
        if fails(found) and x and claim.name == "=" and self._is_up_to_a_constant(claim, sign):
            loosely = up_to_a_constant(claim, x, sign.conditions)
            return loosely if holds(loosely) or self.key.integrates else found
        return found

    def _variable(self, claim: Term) -> Term | None:
        ends = [p.args[2].free for p in subterms(claim) if p.op == "antiderivative"]
        moving = frozenset().union(*ends)
        moving = moving - self.key.parameters or moving
        letters = frozenset(
            n for n in claim.free - self.key.parameters if not CONSTANT.fullmatch(n)
        )
        moving = moving & self.key.variables or moving or claim.free & self.key.variables or letters
        return sym(min(moving)) if len(moving) == 1 else None

    def _is_up_to_a_constant(self, claim: Term, sign: Sign) -> bool:
        """In a chain that integrates, or where both sides end in a constant."""
        sides = (side.term for side in sign.statement.sides[: sign.at] if side.term)
        integrates = any(contains(term, "antiderivative") for term in sides)
        added = [self._ends_in_a_constant(side) for side in claim.args]
        is_drawn_from_one = self.key.integrates or not sign.opens
        return integrates or all(added) or (any(added) and is_drawn_from_one)

    def _ends_in_a_constant(self, side: Term) -> bool:
        """Where nothing is integrated, only a bare letter that stands nowhere else can be one."""
        added = self.added_constants(side)
        if self.key.integrates:
            return bool(added)
        parts = list(subterms(side))
        is_bare = any(each.op == "sym" and parts.count(each) == 1 for each in added)
        return is_bare and not self.key.is_induction

    def added_constants(self, side: Term) -> Sequence[Term]:
        summands = side.args if side.op == "add" else ()
        return [
            term
            for term in summands
            if term.free and all(CONSTANT.fullmatch(n) for n in term.free - self.key.letters)
            if term.free.isdisjoint(self.key.letters)
        ]

    def in_general(self, left: Term, right: Term) -> Judgement:
        """Between means or probabilities that have no value: by the laws of probability alone."""
        return compare(rel(left, "=", right), self.key.conditions)
