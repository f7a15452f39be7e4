"""A file as the editor has it, read into the questions that it raises. This runs in a worker."""

from __future__ import annotations

import gc
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, is_dataclass, replace
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path

from verify.documents import Document, Outcome, Plan, Task, load, parse, plan
from verify.documents.files.formats import format_of
from verify.documents.rows import Written
from verify.lsp.focus import Focus
from verify.reading import ReadError, other_readings
from verify.results import Fact, Problem
from verify.settings import Settings
from verify.terms import Term, subterms


@dataclass(frozen=True)
class Draft:
    path: Path
    buffers: Mapping[Path, str]  # its own text among them
    settings: Settings
    root: Path | None = None

    def document(self) -> Document:
        preamble = self.settings.preamble
        if not self.path.is_absolute():  # it has never been saved, so it has no folder
            return parse(self.buffers[self.path], str(self.path), preamble=preamble)
        return load(self.path, self.root, buffers=self.buffers, preamble=preamble)


@dataclass(frozen=True)
class Question:
    """A task with its lines numbered from 1, so that an edit above it leaves it the same."""

    task: Task
    key: bytes  # equal for two tasks that must have one verdict
    layout: int  # equal if, moreover, their parts stand at the same offsets
    lines: tuple[int, ...]
    notes: tuple[str, ...]  # these cite lines too, so the task holds only a slot for each

    @staticmethod
    def of(task: Task) -> Question:
        facts = (f for r in task.readings for f in (*r.facts, *r.presumed, *r.sources))
        cited = {fact.line for fact in facts} | {reading.reaches for reading in task.readings}
        lines = tuple(sorted(filter(None, cited)))
        numbers = {line: number for number, line in enumerate(lines, 1)}
        notes = tuple(dict.fromkeys(reading.note for reading in task.readings if reading.note))
        readings = tuple(
            replace(
                reading,
                facts=_moved(reading.facts, numbers),
                presumed=_moved(reading.presumed, numbers),
                sources=_moved(reading.sources, numbers),
                note=reading.note and _slot(notes.index(reading.note)),
                reaches=numbers.get(reading.reaches or 0),
            )
            for reading in task.readings
        )
        task = replace(task, readings=readings)
        says = _spelled(replace(task, written=())), *map(_meanings, task.written)
        key = blake2b(ascii(says).encode(), digest_size=16).digest()
        spans = (part.span for reading in readings for part in subterms(reading.claim))
        return Question(task, key, hash(tuple(filter(None, spans))), lines, notes)

    def placed(self, outcome: Outcome) -> Outcome:
        """An outcome of `task`, with the lines of the document."""
        if not (self.lines or self.notes):
            return outcome
        lines, judgement = dict(enumerate(self.lines, 1)), outcome.judgement
        message = judgement.message
        for number, note in enumerate(self.notes):
            message = message.replace(_slot(number), note)
        judgement = replace(judgement, message=message, facts=_moved(judgement.facts, lines))
        if candidate := outcome.candidate:
            candidate = replace(candidate, refutation=self.placed(candidate.refutation))
        reaches = lines.get(outcome.reaches or 0)
        return replace(outcome, judgement=judgement, reaches=reaches, candidate=candidate)


def _slot(number: int) -> str:
    return f"\0{number}\0"  # no document holds a NUL


def _moved(facts: tuple[Fact, ...], lines: Mapping[int, int]) -> tuple[Fact, ...]:
    return tuple(replace(fact, line=lines.get(fact.line or 0)) for fact in facts)


def _spelled(value: object) -> str:
    """In full, and alike in every process. To compare the values would take the server too long."""
    if isinstance(value, Term):
        return f"{value.op} {value.name!r}({','.join(map(_spelled, value.args))})"
    if isinstance(value, tuple):
        return f"({','.join(map(_spelled, value))})"
    if isinstance(value, frozenset):
        return _spelled(tuple(sorted(map(_spelled, value))))
    return _spelled(tuple(vars(value).values())) if is_dataclass(value) else repr(value)


@lru_cache(maxsize=4096)
def _meanings(side: Written) -> str:
    """All that matters of a side's text and notation, which change with edits that are far off."""
    text, _, start, end = side
    with suppress(ReadError):
        return _spelled((text[start:end].strip(), *other_readings(*side)))
    return text[start:end].strip()


@dataclass(frozen=True)
class Agenda:
    plan: Plan
    questions: tuple[Question | None, ...]  # for each site that has a task
    included: tuple[Path, ...]  # the other files that it rests on
    blocks: int
    has_one_source: bool = True  # no cells, and no text from other files


def read_draft(draft: Draft, focus: Focus | None = None) -> Iterator[Agenda]:
    document, settings = draft.document(), draft.settings
    try:
        planned = plan(
            focus.narrowed(document) if focus else document,
            assume=settings.assume,
            strict=settings.strict,
            known=focus.notations if focus else (),
            wanted=focus.needs if focus else None,
        )
    except ValueError as error:
        planned = Plan((), (Problem(document.file, str(error), unreadable=True),))
    works = (site.work for site in planned.sites)
    questions = tuple(Question.of(work) if isinstance(work, Task) else None for work in works)
    for site, question in zip(planned.sites, questions, strict=True):
        site.work = question.task if question else site.work  # so that only one is sent
    is_one = not document.contained and format_of(draft.path) != "notebook"
    yield Agenda(planned, questions, document.included, len(document.blocks), is_one)


def warm_up(*, is_urgent: bool = True) -> None:
    """Prepares a process of the server."""
    if not is_urgent and sys.platform != "win32":
        os.nice(10)
    gc.set_threshold(300_000, 30)  # terms are many, and hold no cycles
    gc.freeze()  # or each full collection stalls an answer while it walks every loaded module
