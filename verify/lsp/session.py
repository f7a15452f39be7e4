"""One open file: when it is read, which of its steps are decided, and when results are shown."""

from __future__ import annotations

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from verify.baseline import Baseline, baseline_for
from verify.documents import SUFFIXES, Outcome, Plan
from verify.lsp.deciding import Decider
from verify.lsp.drafts import Agenda, Draft, Question, read_draft
from verify.lsp.focus import Focus
from verify.lsp.marks import Buffer, Mark
from verify.results import Problem, Report, unchecked
from verify.results.diagnostics import Diagnostic, diagnostics
from verify.settings import SettingsError
from verify.workers.limits import PATIENCE
from verify.workers.pool import Pool, Stopped

SHORT = 60  # blocks: a document of so few is read whole at every key
LARGE_EDIT = 100  # lines
PAUSE_SECONDS = 0.3  # in typing, before a longer document is read whole
FIRST_SECONDS, NEXT_SECONDS = 0.1, 0.4  # of waiting for slow steps, before showing the others
READING_SECONDS = 120

_PENDING = Outcome(unchecked("it is being checked"))


@dataclass(frozen=True)
class Pools:
    """Reading a whole book must not hold up the reading of an edit."""

    edits: Pool
    documents: Pool
    steps: Pool


class Session:
    def __init__(
        self, path: Path, pools: Pools, draft: Callable[[], Draft], publish: Callable[[], None]
    ) -> None:
        """`draft` gives the file as it now is, and `publish` shows the marks of its buffers."""
        self.path, self._pools, self._draft, self._publish = path, pools, draft, publish
        self.buffers: dict[int | None, Buffer] = {}  # by the number of the cell
        self.whole = Agenda(Plan((), ()), (), (), 0)  # as last read
        self._decider = Decider(pools.steps)
        self._round: asyncio.Task[None] | None = None

    def check(self, edited: tuple[int, int] | None = None, *, delay: float = 0) -> Awaitable[None]:
        """Begin anew. `edited` are the first and last line of an edit, if that is the cause."""
        if self._round:
            self._round.cancel()
        self._round = asyncio.create_task(self._check(edited, delay))
        return self._round

    def close(self) -> None:
        if self._round:
            self._round.cancel()
        self._decider.stop_all_but(())

    def text(self, changed: Mapping[int | None, str] | None = None) -> str:
        """Of the whole file, if some of its buffers were `changed`."""
        texts = {cell: buffer.text for cell, buffer in self.buffers.items()} | {**(changed or {})}
        if None in texts:
            return texts[None]
        numbers = range(1, max(filter(None, texts), default=0) + 1)
        cells = [{"cell_type": "markdown", "source": texts.get(n, "")} for n in numbers]
        return json.dumps({"cells": cells})

    async def tried(self, cell: int | None, text: str, line: int) -> list[Mark]:
        """The marks that a line would have, if its buffer held this text."""
        draft = self._draft()
        draft = replace(draft, buffers={**draft.buffers, self.path: self.text({cell: text})})
        agenda = await self._read(draft, self._focus((line, line)))
        links = [site.link for site in agenda.plan.sites]
        own = (at for at in self._own(agenda) if links[at].formula.source.cell == cell)
        sites = [at for at in own if links[at].line == line]
        await self._decider.settle(_questions(agenda, sites))
        return self._marks(agenda, draft, sites)

    async def _check(self, edited: tuple[int, int] | None, delay: float) -> None:
        await asyncio.sleep(delay)
        try:
            draft = self._draft()
            gives_only_macros = self.path.suffix.lower() not in (*SUFFIXES, "")
            if gives_only_macros or draft.settings.excludes(self.path):
                self._show([])
                return
            if edited and (focus := self._focus(edited)):
                await self._check_edit(draft, focus)
            await self._check_whole(draft, edited[0] if edited else 1)
        except Exception as error:  # or the last results would stand, as if they still held
            is_explained = isinstance(error, SettingsError | OSError | Stopped)
            why = str(error) if is_explained else f"internal error: {error!r}"
            self._show(_problems([Problem(str(self.path), why, unreadable=True)]))

    def _focus(self, lines: tuple[int, int]) -> Focus | None:
        buffer = self.buffers.get(None)
        is_small = self.whole.blocks > SHORT and lines[1] - lines[0] <= LARGE_EDIT
        if not (buffer and is_small) or self.path.suffix == ".ipynb":
            return None
        return Focus(*lines, buffer.premises(*lines), self.whole.plan.notations)

    async def _check_edit(self, draft: Draft, focus: Focus) -> None:
        agenda = await self._read(draft, focus)
        formulas = [site.link.formula for site in agenda.plan.sites]
        sites = [at for at in self._own(agenda) if focus.touches(formulas[at])]
        questions = _questions(agenda, _nearest_first(agenda, sites, focus.first))
        self._decider.stop_all_but([*questions, *filter(None, self.whole.questions)])

        def show() -> None:
            self.buffers[None].renew(self._marks(agenda, draft, sites))
            self._publish()

        work = _showing_progress(self._decider.settle(questions), show)
        await asyncio.gather(asyncio.sleep(PAUSE_SECONDS), _for_a_while(work, 2 * NEXT_SECONDS))

    async def _check_whole(self, draft: Draft, line: int) -> None:
        agenda = self.whole = await self._read(draft, None)
        sites = self._own(agenda)
        # What it includes is decided too, as far as its own steps may rest on that.
        earlier = sorted(set(range(max(sites, default=0))).difference(sites))
        questions = _questions(agenda, [*_nearest_first(agenda, sites, line), *earlier])
        self._decider.stop_all_but(questions)
        self._decider.forget_all_but(questions)

        def show() -> None:
            self._show(self._marks(agenda, draft, sites, with_problems=True))

        await _showing_progress(self._decider.settle(questions), show)

    async def _read(self, draft: Draft, focus: Focus | None) -> Agenda:
        is_quick = focus or 0 < self.whole.blocks <= SHORT
        pool = self._pools.edits if is_quick else self._pools.documents
        agenda: Agenda = await pool.run(
            partial(read_draft, draft, focus), READING_SECONDS, PATIENCE
        )
        return agenda

    def _own(self, agenda: Agenda) -> list[int]:
        """The sites that stand in this file, and not in one that it includes."""
        files = (site.link.formula.source.file for site in agenda.plan.sites)
        name = str(self.path)
        return [at for at, file in enumerate(files) if file == name]

    def _marks(
        self, agenda: Agenda, draft: Draft, sites: Sequence[int], *, with_problems: bool = False
    ) -> list[Mark]:
        """Of those `sites` that have been decided."""
        outcomes = {
            at: self._decider.outcome(question)
            for at, question in enumerate(agenda.questions)
            if question
        }
        report = _less_accepted(agenda.plan.report(o or _PENDING for o in outcomes.values()), draft)
        said: dict[int, list[Diagnostic]] = defaultdict(list)
        for diagnostic in diagnostics(report, draft.settings.require):
            said[id(diagnostic.step)].append(diagnostic)
        steps, marks = report.steps, []
        for at in (at for at in sites if outcomes.get(at, _PENDING)):
            step, question = steps[at], agenda.questions[at]
            lines = [*step.span, *([step.excerpt.line] if step.excerpt else [])]
            site, premises = agenda.plan.sites[at], question.lines if question else ()
            marks.append(
                Mark((min(lines), max(lines)), tuple(said[id(step)]), step, site, premises)
            )
        own = [each for each in report.problems if each.file == str(self.path)]
        return marks + _problems(own if with_problems else [])

    def _show(self, marks: Sequence[Mark]) -> None:
        for buffer in self.buffers.values():
            buffer.marks = []
        first = next(iter(self.buffers.values()), None)
        for mark in marks:
            cell = mark.step.cell if mark.step else None
            if own := self.buffers.get(cell, first):
                own.add(mark)
        self._publish()


def _questions(agenda: Agenda, sites: Sequence[int]) -> list[Question]:
    return [question for at in sites if (question := agenda.questions[at])]


def _nearest_first(agenda: Agenda, sites: Sequence[int], line: int) -> list[int]:
    return sorted(sites, key=lambda at: abs(agenda.plan.sites[at].link.line - line))


def _less_accepted(report: Report, draft: Draft) -> Report:
    if not draft.path.is_absolute():
        return report
    path = baseline_for(draft.path.parent, draft.settings, draft.root)
    return Baseline(path).apply(report, draft.settings.require)


def _problems(problems: Sequence[Problem]) -> list[Mark]:
    found = diagnostics(Report(problems=tuple(problems)), "unrefuted")
    return [Mark((each.line or 1, each.line or 1), (each,)) for each in found]


async def _showing_progress(settling: Awaitable[None], show: Callable[[], None]) -> None:
    work, seconds = asyncio.ensure_future(settling), FIRST_SECONDS
    try:
        while not work.done():
            await asyncio.wait([work], timeout=seconds)
            show()
            seconds = NEXT_SECONDS
        work.result()
    finally:
        work.cancel()


async def _for_a_while(work: Awaitable[None], seconds: float) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(work, seconds)
