"""What planning hands to judging. A task knows nothing of the page, so any worker can take it."""

from __future__ import annotations

from dataclasses import dataclass, replace

from verify.documents.rows import Written
from verify.results import Fact, Judgement, Verdict
from verify.terms import Term


@dataclass(frozen=True)
class Attempt:
    """One thing that the author may have meant, with the facts to judge it by."""

    claim: Term
    facts: tuple[Fact, ...] = ()
    note: str = ""  # how the step was understood, if not as it stands
    proviso: str = ""  # the step is at best conditional on this
    lapsed: tuple[Fact, ...] = ()  # those of the facts that are no longer in force
    thorough: bool = False  # worth a search for conditions and for a counterexample
    accuses: bool = False  # a counterexample to this is a counterexample to the step
    is_guess: bool = False  # at what the author left unsaid, so it is tried last
    doubt: str = ""  # why a counterexample needs more evidence of a slip
    strays: tuple[str, ...] = ()  # the doubt is void if their side does not depend on these
    sources: tuple[Fact, ...] = ()  # already put into the claim
    agreed: Judgement | None = None  # in place of a confirmation, when that would say too much
    before: Term | None = None  # the lines of its chain that are said to equal its two sides
    after: Term | None = None
    reaches: int | None = None  # the line of a side that comes from another display

    def provided(self, *conditions: str) -> Attempt:
        return replace(self, proviso=" and ".join(filter(None, (self.proviso, *conditions))))


@dataclass(frozen=True)
class Task:
    """The first attempt to be confirmed settles the step; one that accuses may refute it."""

    attempts: tuple[Attempt, ...]
    otherwise: Judgement | None = None  # when the step is neither confirmed nor refuted
    written: tuple[Written, ...] = ()  # the sides, to be read in other ways if need be
    strict: bool = False
    may_be_a_case: bool = False  # the step may be meant for part of its range only


@dataclass(frozen=True)
class Outcome:
    judgement: Judgement
    claim: Term | None = None  # the one that the judgement is about
    reaches: int | None = None


def not_in_force(guess: str) -> Judgement:
    return Judgement(Verdict.UNCHECKED, f"it holds if {guess}, which is not in force here")
