"""Strict mode: the declared facts are all there is, and every relation is a claim."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.files import Boundary
from verify.documents.page.memory import Memory
from verify.documents.page.passages import Passage
from verify.documents.rows import ARROWS, Run, Side, implication, joined, qualified, statements
from verify.documents.sites import NOT_CHECKED, Site, given, unchecked, unread
from verify.documents.tasks import Attempt, Task
from verify.results import Fact
from verify.terms import Term, conjuncts, node, unknowns


class StrictReader:
    def __init__(self, memory: Memory) -> None:
        self.memory = memory
        self.sites: list[Site] = []
        self.before: list[Run] = []  # what an arrow that opens the next formula comes from

    def cross(self, boundary: Boundary) -> None:
        self.before = []

    def take(self, passage: Passage) -> None:
        self.sites += _sites(passage, self.memory, self.before)
        if any(run.links for run in passage.runs):
            self.before = statements(passage.runs)[-1]

    def finish(self) -> list[Site]:
        return self.sites


def _sites(passage: Passage, memory: Memory, before: list[Run]) -> Iterator[Site]:
    groups = statements(passage.runs)
    conditions = dict(qualified(passage.runs))
    for number, group in enumerate(groups):
        first = group[0]
        stated = [
            Fact(part, run.whole.line)
            for run in conditions[first]
            if run.whole.term
            for part in conjuncts(run.whole.term)
        ]
        premise = groups[number - 1] if number else before
        leads_on = number + 1 < len(groups) and groups[number + 1][0].joint in ARROWS
        if first.arrow:
            yield _arrow(premise, group, stated, memory)
        elif leads_on and first.links:
            yield Site(first.links[0], (first.whole,), _said(first), given("a premise"))
        for run in group:
            inside = first.arrow or leads_on
            for at in range(_opening_links(run) if inside else 0, len(run.links)):
                sides, claim = (run.sides[at], run.sides[at + 1]), run.relation(at)
                if claim is None:
                    yield unread(run.links[at], sides)
                elif reason := NOT_CHECKED.get(claim.name):
                    yield Site(run.links[at], sides, None, unchecked(reason))
                else:
                    yield Site(run.links[at], sides, claim, _task(claim, stated, memory))


def _opening_links(run: Run) -> int:
    """How many links make up the statement itself; rows after that are a calculation."""
    later = (at for at, link in enumerate(run.links) if at and link.opens_row)
    return next(later, len(run.links))


def _said(run: Run, *, reached: bool = False) -> Term | None:
    count = _opening_links(run)
    if run.is_condition or not count:
        return run.whole.term
    parts = [run.relation(at) for at in range(len(run.links) if reached else count)]
    read = [part for part in parts if part]
    if len(read) < len(parts):
        return None
    if len(read) > count and all(part.name == "=" for part in read):
        return read[0].with_args([read[0].args[0], read[-1].args[1]])
    return read[0] if len(read) == 1 else node("and", *read)


def _arrow(premise: list[Run], conclusion: list[Run], stated: list[Fact], memory: Memory) -> Site:
    arrow = conclusion[0].arrow
    assert arrow
    last = conclusion[-1]
    sides: tuple[Side, ...] = (
        *(side for run in premise for side in run.sides),
        *(side for run in conclusion[:-1] for side in run.sides),
        *last.sides[: _opening_links(last) + 1],
    )
    before = joined([_said(run, reached=True) for run in premise], premise)
    after = joined([_said(run) for run in conclusion], conclusion)
    if not (before and after) and any(side.error for side in sides):
        return unread(arrow, sides)
    if not (before and after and all(run.links for run in [*premise, *conclusion])):
        return Site(arrow, sides, None, unchecked("the arrow does not join two relations"))
    claim = implication(arrow.sign, before, after)
    return Site(arrow, sides, claim, _task(claim, stated, memory))


def _task(claim: Term, stated: list[Fact], memory: Memory) -> Task:
    names = unknowns(claim).union(*(unknowns(fact.term) for fact in stated))
    facts = (*memory.declared_for(names), *stated)
    return Task((Attempt(claim, facts, thorough=True, accuses=True),), strict=True)
