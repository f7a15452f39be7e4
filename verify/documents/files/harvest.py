"""What the readers of one document gather, across its cells and included files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby
from typing import Literal

from verify.documents.files.blocks import Block, Formula, Ignore, Prose, Source
from verify.documents.files.outline import Outline
from verify.documents.files.rejoining import is_blank, rejoined
from verify.documents.files.tex.macros import Macros
from verify.reading import with_decimal_points, writes_decimal_commas
from verify.results import Problem
from verify.terms import Span

MAX_PROBLEMS = 100  # that are listed for one document

# What a file is wanted for: its text, its text if it exists, or its macros if it exists.
Need = Literal["text", "optional", "macros"]
Include = Callable[["Harvest", Source, int, str, Need], None]  # (into, from, offset, name, need)

STRAY = "this maths stands in no delimiters, macro or environment that is known"

_END_OF_PROOF = re.compile(r"\s*(?:\\(?:hfill|quad|qquad)\s*)*\\(?:blacksquare|square|Box|qed)\s*")


class Harvest:
    def __init__(self, include: Include, macros: Macros, *, untrusted: bool = False) -> None:
        self._include, self.macros, self.untrusted = include, macros, untrusted
        self.macros_only = False  # so that readers may pass over the rest
        self.problems: list[Problem] = []
        self.ignores: list[Ignore] = []
        self.ignoring: Ignore | None = None  # one that awaits its display
        self.blocks: list[Block] = []
        self.outline = Outline(self.blocks)
        self._seen: set[tuple[Source, Span, str]] = set()

    def for_macros(self, include: Include | None = None) -> Harvest:
        """One that shares our macros, and whose blocks and problems are dropped."""
        other = Harvest(include or self._include, self.macros, untrusted=self.untrusted)
        other.macros_only = True
        return other

    def include(self, source: Source, offset: int, name: str, need: Need = "text") -> None:
        self._include(self, source, offset, name, need)

    def complain(self, source: Source, offset: int, message: str, *, lost: bool = False) -> None:
        """`lost` says that input which was asked for has not been read."""
        self.problems.append(source.problem(offset, message, unreadable=lost))

    def prose(self, text: str) -> None:
        if text:
            self.blocks.append(Prose(text))

    def cite(self, label: str) -> None:
        self.prose(rf"\eqref{{{label}}}")

    def add(self, formula: Formula) -> None:
        if formula.display and self.ignoring:
            formula, self.ignoring = replace(formula, ignore=self.ignoring), None
        if formula.origins:  # A macro may print its argument twice.
            key = formula.source, formula.locate((0, len(formula.text))), formula.text
            if key in self._seen:
                return
            self._seen.add(key)
        if formula.text.strip():
            self.blocks.append(formula)
        if _END_OF_PROOF.fullmatch(formula.text):
            self.outline.end_run_in()

    def ignore(self, source: Source, offset: int, line: int = 0) -> None:
        """With no `line`, it is for that of the formula which it follows, or the next display."""
        last = next((block for block in self.blocks[:-9:-1] if isinstance(block, Formula)), None)
        if last and last.source is source and not line:
            ends_here = last.line(max(len(last.text.rstrip()) - 1, 0)) == source.line(offset)
            line = source.line(offset) if ends_here else 0
        self.ignores.append(Ignore(source, offset, line))
        if not line:
            self.ignoring = self.ignores[-1]

    def unread(self, source: Source, span: Span, why: str, *, display: bool = True) -> None:
        """Count maths that could not be read as a step that is unchecked."""
        self.add(Formula(source, span[0], source.text[slice(*span)], display, broken=why))

    def label(self, label: str) -> None:
        """Name the formula that came last, if nothing has come since."""
        at = -2 if self.blocks[1:] and is_blank(self.blocks[-1]) else -1
        if self.blocks and isinstance(last := self.blocks[at], Formula):
            self.blocks[at] = replace(last, labels=(*last.labels[:100], label))

    def finish(self) -> tuple[tuple[Block, ...], tuple[Problem, ...]]:
        self.outline.close_all()
        problems = list(dict.fromkeys(self.problems))
        listed, rest = problems[:MAX_PROBLEMS], problems[MAX_PROBLEMS:]
        if rest:
            lost = any(problem.unreadable for problem in rest)
            message = f"{len(rest):,} more problems, from here on, are not listed"
            listed.append(replace(rest[0], message=message, unreadable=lost))
        return _in_one_notation(tuple(rejoined(self._merged()))), tuple(listed)

    def _merged(self) -> Iterator[Block]:
        for is_prose, blocks in groupby(self.blocks, key=lambda block: isinstance(block, Prose)):
            if is_prose:
                yield Prose("".join(block.text for block in blocks if isinstance(block, Prose)))
            else:
                yield from blocks


def _in_one_notation(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
    """With decimal points, if the document has commas for them."""
    if not writes_decimal_commas(block.text for block in blocks if isinstance(block, Formula)):
        return blocks
    return tuple(
        replace(block, text=with_decimal_points(block.text))
        if isinstance(block, Formula)
        else block
        for block in blocks
    )
