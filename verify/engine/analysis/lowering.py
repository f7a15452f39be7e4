"""A claim on its way from the notation of analysis to plainer terms."""

from __future__ import annotations

from typing import NamedTuple

from verify.terms import Term


class Lowered(NamedTuple):
    claim: Term
    facts: tuple[Term, ...]
    doubt: str = ""  # why a counterexample would not be believed
    conditions: tuple[Term, ...] = ()  # those of `facts` that a verdict has to name

    def doubting(self, reason: str) -> Lowered:
        return self._replace(doubt=self.doubt or reason)
