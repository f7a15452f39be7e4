"""What elaboration hands on. A task knows nothing of the page, so any worker can take it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from verify.documents.clues import Clue
from verify.documents.rows import Written
from verify.results import Code, Fact, Judgement, Verdict, unchecked
from verify.terms import Term

CONFIRMED = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.NUMERIC)


@dataclass(frozen=True)
class Reading:
    """One thing that the author may have meant, with the facts to judge it by.

    Any reading can confirm a step. Only a principal one, which has `clues`, is searched for
    conditions and counterexamples.
    """

    claim: Term
    facts: tuple[Fact, ...] = ()
    clues: frozenset[Clue] | None = None
    note: str = ""  # how the step was understood, if not as it stands
    proviso: str = ""  # the step is at best conditional on this
    presumed: tuple[Fact, ...] = ()  # those of the facts that are not in force
    sources: tuple[Fact, ...] = ()  # already put into the claim
    instead: Judgement | None = None  # in place of a confirmation, when that would say too much
    unstated: str = ""  # a guess among its facts: it can excuse the step, but not confirm it
    is_a_defence: bool = False  # tried only when the step would otherwise be reported
    reaches: int | None = None  # the line of a side that comes from another display
    bound: frozenset[str] | None = None  # of a claim on inner parts: the variables bound around it

    def provided(self, *conditions: str) -> Reading:
        return replace(self, proviso=" and ".join(filter(None, (self.proviso, *conditions))))


def weighed(readings: Iterable[Reading], *clues: Clue) -> list[Reading]:
    """With more evidence on each principal reading."""
    return [r if r.clues is None else replace(r, clues=r.clues.union(clues)) for r in readings]


def confirming(readings: Iterable[Reading]) -> list[Reading]:
    """The same, to be tried only for a plain proof."""
    return [replace(reading, clues=None) for reading in readings]


@dataclass(frozen=True)
class Task:
    readings: tuple[Reading, ...]  # the likeliest first
    otherwise: Judgement | None = None  # when the step is neither confirmed nor reported
    written: tuple[Written, ...] = ()  # the sides, to be read in other ways if need be
    before: Term | None = None  # the lines of its chain that are said to equal its two sides
    after: Term | None = None
    strays: frozenset[str] = frozenset()  # its letters that stand nowhere else
    strict: bool = False  # any counterexample refutes


@dataclass(frozen=True)
class Outcome:
    judgement: Judgement
    claim: Term | None = None  # the one that the judgement is about
    reaches: int | None = None
    candidate: Candidate | None = None


@dataclass(frozen=True)
class Candidate:
    """A counterexample, with the evidence so far on whether to report it."""

    refutation: Outcome
    clues: frozenset[Clue]


def not_in_force(guess: str) -> Judgement:
    return unchecked(f"it holds if {guess}, which is not in force here", Code.MISSING_FACT)
