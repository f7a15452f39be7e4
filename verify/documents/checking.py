"""A document to a plan, and the plan's outcomes to a report."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from verify.documents.files import Assumption, Boundary, Document, Formula, parse
from verify.documents.judging import CONFIRMED, decide
from verify.documents.page.memory import Memory
from verify.documents.page.passages import Passage, explained_first, passages
from verify.documents.placing import step_at
from verify.documents.rows import Link, Run, Side
from verify.documents.sites import Site, unchecked
from verify.documents.strict import StrictReader
from verify.documents.tasks import Outcome, Task
from verify.reading import Notation, ReadError, notation_of, read
from verify.results import Chain, Judgement, Problem, Report, Step, Verdict
from verify.terms import Term, conjuncts

if TYPE_CHECKING:
    from verify.documents.page.reader import Reader

_WEAKEST_FIRST = (Verdict.REFUTED, Verdict.UNCHECKED, Verdict.NUMERIC, Verdict.CONDITIONAL)
_STATEMENTS = ("rel", "or", "random", "independent", "identical")


@dataclass(frozen=True)
class Plan:
    """Each task can be decided alone, in any order and in any process."""

    sites: tuple[Site, ...]
    problems: tuple[Problem, ...]

    @property
    def tasks(self) -> list[Task]:
        return [site.work for site in self.sites if isinstance(site.work, Task)]

    def report(self, outcomes: Iterable[Outcome | Judgement]) -> Report:
        """`outcomes` are those of `tasks`, in order."""
        pending = iter(outcomes)
        weakest: dict[Term, Step] = {}  # of the steps that led to each equation
        chains = []
        for _, sites in groupby(self.sites, key=lambda site: site.link.formula):
            steps = []
            for site in sites:
                result = next(pending) if isinstance(site.work, Task) else site.work
                outcome = result if isinstance(result, Outcome) else Outcome(result)
                step = step_at(site, _no_stronger(site, outcome, weakest))
                if site.supports and step.verdict in _WEAKEST_FIRST:
                    steps_so_far = weakest.get(site.supports, step), step
                    weakest[site.supports] = min(steps_so_far, key=_strength)
                steps.append(step)
            chains.append(Chain(tuple(steps), kind="display"))
        return Report(tuple(chains), self.problems)


def _strength(step: Step) -> int:
    return _WEAKEST_FIRST.index(step.verdict)


def _no_stronger(site: Site, outcome: Outcome, weakest: dict[Term, Step]) -> Outcome:
    """Nothing follows from a refuted equation, and repeating one does not make it any surer."""
    judgement = outcome.judgement
    sources = (weakest[fact.term] for fact in judgement.facts if fact.term in weakest)
    if judgement.fix and any(step.verdict not in CONFIRMED for step in sources):
        judgement = replace(judgement, fix=None)  # It was proved from a line that may be wrong.
    for fact in judgement.facts if judgement.verdict in CONFIRMED else ():
        step = weakest.get(fact.term)
        repeats = site.claim and site.claim.args[0] == fact.term.args[0]
        if not step or (step.verdict is Verdict.UNCHECKED and not repeats):
            continue
        why = f"it rests on line {step.line}, which is {step.verdict}"
        if step.verdict is Verdict.REFUTED and step.claim == site.claim:
            return Outcome(replace(step.judgement, fix=None))
        if step.verdict not in CONFIRMED:
            return Outcome(unchecked(why))
        if judgement.verdict is Verdict.PROVED:
            conditions, digits = step.judgement.conditions, step.judgement.digits
            judgement = replace(judgement, verdict=step.verdict, conditions=conditions)
            judgement = replace(judgement, digits=digits, message=f"{why}: {judgement.message}")
    return replace(outcome, judgement=judgement)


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


def read_chains(document: Document, *, assume: Sequence[str | Term] = ()) -> list[Run]:
    """The chains as they were read, in the order written. Nothing is judged."""
    items = passages(document.blocks, _notation(document, assume))
    return [run for item in items if isinstance(item, Passage) for run in item.runs]


def plan(document: Document, *, assume: Sequence[str | Term] = (), strict: bool = False) -> Plan:
    """Raises ValueError if something in `assume` is not a fact that can be read."""
    assume = [assume] if isinstance(assume, str) else assume
    notation = _notation(document, assume)
    memory = Memory()
    for fact in assume:
        try:
            memory.declare(_fact(fact, notation), None)
        except ReadError as error:
            raise ValueError(f"cannot read the assumption '{fact}': {error.message}") from error
    items = passages(document.blocks, notation)
    problems = list(document.problems)
    reader: Reader | StrictReader = StrictReader(memory) if strict else _charitable(memory, items)
    sites: list[Site] = []
    for item in items if strict else explained_first(items):
        if isinstance(item, Boundary):
            reader.cross(item)
        elif item.declared:
            problems += _declare(item.formula, notation, memory)
        elif item.formula.broken:
            whole = Side(item.formula, notation, 0, len(item.formula.text), item.formula.broken)
            link = Link(item.formula, whole.span[0], "other")
            sites.append(Site(link, (whole,), None, unchecked(item.formula.broken)))
        else:
            reader.take(item)
    place = {item.formula: at for at, item in enumerate(items) if isinstance(item, Passage)}
    sites += reader.finish()
    sites.sort(key=lambda site: (place[site.link.formula], site.link.offset))
    return Plan(tuple(sites), tuple(problems))


def _charitable(memory: Memory, items: Sequence[Passage | Boundary]) -> Reader:
    from verify.documents.page.reader import Reader  # Strict mode starts faster without it.

    return Reader(memory, items)


def _notation(document: Document, assume: Sequence[str | Term]) -> Notation:
    formulas = (b.formula if isinstance(b, Assumption) else b for b in document.blocks)
    texts = [f.text for f in formulas if isinstance(f, Formula) and not f.broken]
    if any(isinstance(fact, Term) for fact in assume):
        from verify.terms.latex import to_latex

        assume = [fact if isinstance(fact, str) else to_latex(fact) for fact in assume]
    return notation_of([*texts, *map(str, assume)])


def _fact(fact: str | Term, notation: Notation) -> Term:
    if isinstance(fact, str) and not fact.strip():
        raise ReadError("it is empty", 0)
    term = read(fact, notation) if isinstance(fact, str) else fact
    if any(part.op not in _STATEMENTS for part in conjuncts(term)):
        raise ReadError("a fact needs a relation, as in x > 0", 0)
    return term


def _declare(formula: Formula, notation: Notation, memory: Memory) -> list[Problem]:
    try:
        if formula.broken:
            raise ReadError(formula.broken, 0)
        memory.declare(_fact(formula.text, notation), formula.line(0))
    except ReadError as error:
        message = f"the assume directive cannot be read: {error.message}"
        return [formula.source.problem(formula.start, message)]
    return []
