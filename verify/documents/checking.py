"""A document to a plan, and the plan's outcomes to a report."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, starmap

from verify.documents.decision import decide, reported
from verify.documents.elaboration import Elaborator, Policy, notations, passages
from verify.documents.elaboration.declarations import read_fact
from verify.documents.files import Boundary, Document, Formula, Ignore, parse
from verify.documents.ignoring import with_ignores
from verify.documents.placing import step_at
from verify.documents.readings import Outcome, Task
from verify.documents.sites import Site
from verify.reading import Notation, ReadError
from verify.results import Chain, Judgement, Problem, Report
from verify.terms import Term
from verify.terms.latex import to_latex


@dataclass(frozen=True)
class Plan:
    """Each task can be decided alone, in any order and in any process."""

    sites: tuple[Site, ...]
    problems: tuple[Problem, ...]
    ignores: tuple[Ignore, ...] = ()
    notations: tuple[Notation, ...] = ()  # of the sections

    @property
    def tasks(self) -> list[Task]:
        return [site.work for site in self.sites if isinstance(site.work, Task)]

    def outcomes(self, decided: Iterable[Outcome | Judgement]) -> list[Outcome]:
        """One for each site, given those of `tasks`, in order."""
        pending = iter(decided)
        results = (next(pending) if isinstance(s.work, Task) else s.work for s in self.sites)
        return [each if isinstance(each, Outcome) else Outcome(each) for each in results]

    def report(self, decided: Iterable[Outcome | Judgement]) -> Report:
        final = zip(self.sites, reported(self.sites, self.outcomes(decided)), strict=True)
        steps, unused = with_ignores(self.ignores, self.sites, list(starmap(step_at, final)))
        placed = zip(self.sites, steps, strict=True)
        chains = (
            Chain(tuple(step for _, step in pairs), kind="display")
            for _, pairs in groupby(placed, key=lambda pair: pair[0].link.formula)
        )
        return Report(tuple(chains), (*self.problems, *unused))


def check(
    text: str,
    *,
    path: str = "<text>.md",
    assume: Sequence[str | Term] = (),
    strict: bool = False,
    untrusted: bool = False,
) -> Report:
    """Judge every step of a text. `path` names it and tells its format; no file is opened."""
    return check_document(parse(text, path, untrusted=untrusted), assume=assume, strict=strict)


def check_document(
    document: Document, *, assume: Sequence[str | Term] = (), strict: bool = False
) -> Report:
    planned = plan(document, assume=assume, strict=strict)
    return planned.report(map(decide, planned.tasks))


def plan(
    document: Document,
    *,
    assume: Sequence[str | Term] = (),
    strict: bool = False,
    known: Sequence[Notation] = (),
    wanted: Callable[[Formula], bool] | None = None,
) -> Plan:
    """Raises ValueError if something in `assume` is not a fact that can be read.

    An extract is read with the notations `known` from the whole, if it has the same headings.
    The steps of formulas that are not `wanted` may be left out.
    """
    assume = [assume] if isinstance(assume, str) else assume
    headings = sum(isinstance(b, Boundary) and b.part == "heading" for b in document.blocks)
    sections = known if len(known) == headings + 1 else _notations(document, assume)
    items = passages(document.blocks, sections)
    elaborator = Elaborator(items, Policy.STRICT if strict else Policy.CHARITABLE)
    for fact in assume:
        try:
            elaborator.table.declare(read_fact(fact, sections[0]), None)
        except ReadError as error:
            raise ValueError(f"cannot read the assumption '{fact}': {error.message}") from error
    sites = elaborator.elaborate(wanted)
    problems = (*document.problems, *elaborator.problems)
    return Plan(tuple(sites), problems, document.ignores, tuple(sections))


def _notations(document: Document, assume: Sequence[str | Term]) -> list[Notation]:
    texts = [fact if isinstance(fact, str) else to_latex(fact) for fact in assume]
    return notations(document.blocks, texts)
