"""A claim on its way from the notation of analysis to plainer terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from verify.terms import Term


class Lowered(NamedTuple):
    claim: Term
    facts: tuple[Term, ...]
    doubt: str = ""  # why a counterexample would not be believed
    conditions: tuple[Term, ...] = ()  # those of `facts` that a verdict has to name
    meanings: tuple[tuple[str, Term], ...] = ()  # of the functions that were made up

    def doubting(self, reason: str) -> Lowered:
        return self._replace(doubt=self.doubt or reason)

    def granting(self, conditions: Iterable[Term]) -> Lowered:
        new = tuple(each for each in dict.fromkeys(conditions) if each not in self.conditions)
        return self._replace(facts=(*self.facts, *new), conditions=(*self.conditions, *new))
