"""How one sign of a solution stands."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from verify.documents import Link, Outcome, Side
from verify.documents.placing import step_at
from verify.documents.sites import Site
from verify.grading.solution.statements import Place, Statement
from verify.results import Code, Judgement, Step, Verdict, given, unchecked
from verify.terms import Term


class Standing(Enum):
    SOUND = auto()
    GIVEN = auto()  # a condition, a name, or the result of an earlier slip
    ASSUMED = auto()  # the student's own starting point, which nothing confirms
    SUSPECT = auto()  # false in general, but the exercise may make it true
    UNDECIDED = auto()  # not read, or not decided
    CONFLICTING = auto()  # at odds with what is known, but it may be meant otherwise
    WRONG = auto()


class Finding(NamedTuple):
    standing: Standing
    judgement: Judgement
    judged: Term | None = None  # the identity that was put to the engine
    is_local: bool = True  # the lines above show it, with no help from the answers
    is_worded: bool = False  # by the marker, so its message holds no value that was worked out


def sound(message: str) -> Finding:
    return Finding(Standing.SOUND, Judgement(Verdict.NUMERIC, message), is_worded=True)


def laid_down(message: str) -> Finding:
    return Finding(Standing.GIVEN, given(message), is_worded=True)


def assumed(message: str) -> Finding:
    return Finding(Standing.ASSUMED, given(message), is_worded=True)


def undecided(message: str, code: Code = Code.UNDECIDED) -> Finding:
    return Finding(Standing.UNDECIDED, unchecked(message, code), is_worded=True)


def conflicting(message: str) -> Finding:
    return Finding(
        Standing.CONFLICTING, unchecked(message, Code.AMBIGUOUS), is_local=False, is_worded=True
    )


def wrong(message: str, *, is_local: bool = True) -> Finding:
    return Finding(
        Standing.WRONG, Judgement(Verdict.REFUTED, message), is_local=is_local, is_worded=True
    )


RESTS = assumed("it rests on what the student says of it")
CARRIED = laid_down("it follows from the earlier slip, and costs nothing more")


@dataclass(eq=False)
class Marked:
    statement: Statement
    link: Link
    sides: tuple[Side, ...]
    claim: Term | None  # as written
    finding: Finding
    value: Term | None = None  # what its last side means

    @property
    def standing(self) -> Standing:
        return self.finding.standing

    @property
    def place(self) -> Place:
        return self.link.formula.source.cell or 0, self.link.line

    @property
    def step(self) -> Step:
        judgement = self.finding.judgement
        return step_at(Site(self.link, self.sides, self.claim, judgement), Outcome(judgement))


def marked_at(statement: Statement, at: int, finding: Finding) -> Marked:
    """The sign before side `at`; or the side itself, if it opens the statement."""
    side = statement.sides[at]
    if at == 0:
        return Marked(statement, Link(side.formula, side.span[0], "other"), (side,), None, finding)
    link, before = statement.links[at - 1], statement.sides[at - 1]
    claim = before.term and side.term and Term("rel", (before.term, side.term), link.sign)
    claim = claim if link.sign != "other" else None
    return Marked(statement, link, (before, side), claim, finding)
