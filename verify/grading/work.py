"""What following a solution leaves behind: its chains, and a verdict on each step."""

from __future__ import annotations

from dataclasses import dataclass, field

from verify.documents import Link, Outcome, Side
from verify.documents.placing import step_at
from verify.documents.sites import Site
from verify.grading.setting import Target
from verify.results import Judgement, Step
from verify.terms import Term

Place = tuple[int, int]  # a notebook's cell, or 0, and the line


@dataclass
class Marked:
    step: Step
    judged: Term | None = None  # the claim as the engine had it
    telling: bool = False  # its counterexample would give the answer away
    solved: bool = False  # it is an equation, and no identity
    slip: str = ""

    @property
    def place(self) -> Place:
        return self.step.cell or 0, self.step.line


@dataclass
class Line:
    """One side of a chain that could be given a meaning."""

    side: Side
    link: Link
    written: Term
    meant: Term  # with the student's own symbols and functions written out
    scaled: bool = False  # a ∝ stands between it and the head
    sound: bool = True  # no step before it in the chain is wrong
    rests_on_given: bool = False  # it uses a function that the student never wrote out


@dataclass
class Calculation:
    """A chain of relations, or a value that stands alone."""

    lead: str  # the words before it
    name: Term | None = None
    is_own: bool = False  # its head is a name of the student's, or words
    is_aside: bool = False  # it defines a helper
    is_special: bool = False  # it holds only for the values that the student chose
    target: Target | None = None  # what its head says that it is
    announced: Target | None = None  # what the words before it say that it is
    aliases: list[Term] = field(default_factory=list)  # the β of α = β = 1
    lines: list[Line] = field(default_factory=list)
    steps: list[Marked] = field(default_factory=list)


def marked(link: Link, sides: tuple[Side, ...], claim: Term | None, verdict: Judgement) -> Marked:
    return Marked(step_at(Site(link, sides, claim, verdict), Outcome(verdict)))
