"""What the formats share: maths delimiters, macros, directives and theorem-like parts.

A format is a subclass with one regular expression, `MARKUP`. Each of its named groups has a
method `on_NAME`, which is handed the match and returns where scanning goes on.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from verify.documents.files.blocks import (
    Assumption,
    Block,
    Boundary,
    Formula,
    Part,
    Prose,
    Source,
)
from verify.documents.files.macros import DEFINITION, MacroError, Macros
from verify.results import Problem

MAX_FORMULA = 200_000  # characters

_DISPLAYS = "equation|align|alignat|flalign|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath"
_INNER = "aligned|alignedat|gathered|split|multlined"
SHARED_MARKUP = (
    rf"(?P<environment>\\begin\s*\{{(?:{_DISPLAYS}|{_INNER}|math)\*?\}})"
    rf"|(?P<definition>{DEFINITION})"
    r"|(?P<part>\\(?:begin|end)\s*\{[a-zA-Z]+\*?\})"
    r"|(?P<opener>\$\$|\\\[|\\\()|(?P<dollar>\$)|(?P<command>\\[a-zA-Z]+|\\.)"
)
_CLOSERS = {"$$": "$$", "$": "$", "\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_DELIMITER = re.compile(r"\\(?:begin|end)\s*\{[a-zA-Z]+\*?\}|\\[\[\]]|\$\$")
_IN_MATHS = re.compile(
    r"\\(?:text|mbox|intertext)\s*\{[^{}]*\}|\\end\s*\{[a-zA-Z]+\*?\}|\\[a-zA-Z]+|\\.|\$\$?"
    r"|%|\n[ \t]*\n",
    re.DOTALL,
)
_NOT_MATHS = re.compile(
    r"\\(?:label|tag\*?)\s*\{(?P<label>(?:[^{}]|\{[^{}]*\})*)\}|\(\\#(?P<bookdown>eq:[\w/-]+)\)"
    r"|\\(?:nonumber|notag|qedhere|displaybreak|allowdisplaybreaks)(?![a-zA-Z])"
    rf"|\\begin\s*\{{(?:alignat|alignedat|IEEEeqnarray)\*?\}}\s*\{{[^{{}}]*\}}"
    rf"|\\(?:begin|end)\s*\{{(?:{_DISPLAYS}|{_INNER}|math)\*?\}}(?:\[[tbc]\])?"
    rf"|(?P<definition>{DEFINITION})|(?P<comment>%[^\n]*)|(?P<kept>\\.)"
)
_DIRECTIVE = re.compile(r"[\s%]*stepcheck\s*:\s*(\S*)\s*(.*?)\s*", re.DOTALL | re.IGNORECASE)
_PARTS: dict[Part, str] = {
    "statement": "theorem|thm|lemma|lem|proposition|prop|prp|corollary|cor|claim",
    "proof": "proof|solution|sol",
    "aside": "definition|defn|def|example|exm|exercise|exr|problem|remark|rem",
}


def part_named(word: str) -> Part | None:
    word = word.lower()
    return next((part for part, names in _PARTS.items() if word in names.split("|")), None)


@dataclass
class Harvest:
    """What the scanners of one document gather, across its cells and included files."""

    include: Callable[[Source, int, str, bool], None]  # (from, offset, name, must exist)
    untrusted: bool = False
    blocks: list[Block] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    macros: Macros = field(default_factory=Macros)
    theorems: dict[str, str] = field(default_factory=dict)  # environment -> its printed name
    displays: set[str] = field(default_factory=set)  # environments of the author's own
    ignoring: tuple[Source, int] | None = None  # an `ignore` that awaits its display


class Scanner:
    MARKUP: ClassVar[str]

    def __init__(self, source: Source, harvest: Harvest) -> None:
        self.source, self.text, self.harvest = source, source.text, harvest
        self.markup = re.compile(self.MARKUP, re.MULTILINE)
        self._prose_start = 0

    def scan(self, at: int = 0) -> None:
        self._prose_start = at
        while match := self.markup.search(self.text, at):
            at = getattr(self, f"on_{match.lastgroup}")(match)
        self.skip(len(self.text), len(self.text))

    def skip(self, start: int, end: int, *blocks: Block) -> int:
        """Close the prose at `start`, add the blocks, and take up the prose again at `end`."""
        if prose := self.text[self._prose_start : start]:
            self.harvest.blocks.append(Prose(prose))
        self.harvest.blocks.extend(blocks)
        self._prose_start = end
        return end

    def complain(self, offset: int, message: str) -> None:
        self.harvest.problems.append(self.source.problem(offset, message))

    def on_hidden(self, match: re.Match[str]) -> int:
        return self.skip(*match.span())

    def on_definition(self, match: re.Match[str]) -> int:
        return self.skip(match.start(), self.define(match.start()))

    def define(self, start: int) -> int:
        try:
            return self.harvest.macros.define(self.text, start)
        except MacroError as error:
            self.complain(start, str(error))
            return start + 1

    def on_part(self, match: re.Match[str]) -> int:
        name = match[0].partition("{")[2].rstrip("}")
        if name in self.harvest.displays and match[0].startswith("\\begin"):
            return self.on_environment(match)
        name = name.rstrip("*")
        part = part_named(self.harvest.theorems.get(name, name))
        if not part:
            return self.skip(*match.span())
        return self.skip(*match.span(), Boundary("end" if match[0].startswith("\\end") else part))

    def on_command(self, match: re.Match[str]) -> int:
        """Only a shorthand that opens maths, such as `\\be`, matters in prose."""
        opener = self._spelled_out(match[0])
        meaning = self.markup.fullmatch(opener)
        if meaning and meaning.lastgroup in ("environment", "opener"):
            return self.maths(match, opener)
        return match.end()

    def _spelled_out(self, token: str) -> str:
        macro = self.harvest.macros.known.get(token)
        if macro and _DELIMITER.fullmatch(macro.body.strip()):
            token = macro.body
        return "".join(token.split())

    def on_environment(self, match: re.Match[str]) -> int:
        return self.maths(match, "".join(match[0].split()))

    on_opener = on_dollar = on_environment

    def maths(self, match: re.Match[str], opener: str) -> int:
        closer = _CLOSERS.get(opener) or opener.replace("begin", "end", 1)
        end, after = self._closing(match.end(), closer)
        # An environment's own arguments are blanked with it.
        start = match.start() if match.lastgroup == "environment" else match.end()
        self.skip(match.start(), after)
        if end == after:
            self.complain(match.start(), f"{opener} is never closed by {closer}")
            return self.skip(after, after)
        self.formula(start, end, display=opener not in ("$", "\\(", "\\\\(", "\\begin{math}"))
        return after

    def _closing(self, at: int, closer: str) -> tuple[int, int]:
        """The span of the closing delimiter, or an empty one where the maths must have ended."""
        while token := _IN_MATHS.search(self.text, at):
            at = token.end()
            if self.text.startswith(closer, token.start()):
                return token.start(), token.start() + len(closer)
            if self._spelled_out(token[0]) == closer:
                return token.span()
            if token[0] == "%" and self.is_comment(token.start()):
                at = self.end_of_line(at)
            elif token[0][0] == "\n" and self.ends_maths(at, closer):
                return token.start(), token.start()
        return len(self.text), len(self.text)

    def is_comment(self, offset: int) -> bool:
        return True

    def ends_maths(self, offset: int, closer: str) -> bool:
        """Whether the blank line before `offset` shows that the closer was forgotten."""
        return True

    def end_of_line(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return end if end >= 0 else len(self.text)

    def written(self, start: int, end: int) -> str:
        """The maths between two offsets, with the format's own marks blanked."""
        return self.text[start:end]

    def formula(self, start: int, end: int, *, display: bool, bare: bool = False) -> None:
        formula = self._formula(start, end, display, bare)
        if display and self.harvest.ignoring:
            self.harvest.ignoring = None
            formula = replace(formula, broken="skipped by an ignore directive")
        if formula.text.strip():
            self.harvest.blocks.append(formula)

    def _formula(self, start: int, end: int, display: bool = False, bare: bool = False) -> Formula:
        if end - start > MAX_FORMULA:
            reason = f"the formula is longer than the limit of {MAX_FORMULA:,} characters"
            return Formula(self.source, start, "=", display, bare, broken=reason)
        labels: list[str] = []
        text = self._blanked(self.written(start, end), labels, start)
        try:
            expanded, origins = self.harvest.macros.expand(text, start)
        except MacroError as error:
            return Formula(self.source, start, text, display, bare, broken=str(error))
        if origins:
            expanded = self._blanked(expanded, labels, None)
        return Formula(self.source, start, expanded, display, bare, origins, tuple(labels))

    def _blanked(self, text: str, labels: list[str], start: int | None) -> str:
        """Spaces in place of what is not maths. `start` is None once macros have moved the text."""
        parts, at = [], 0
        while match := _NOT_MATHS.search(text, at):
            end, kept = match.end(), bool(match["kept"])
            if label := match["label"] or match["bookdown"]:
                labels.append(label)
            elif match["definition"] and start is not None:
                end = min(self.define(start + match.start()) - start, len(text))
            elif match["comment"] and start is not None and self.is_comment(start + match.start()):
                self.directive(start + match.start(), start + end)
            elif match["comment"] or match["definition"]:
                end, kept = match.start() + 1, True
            parts.append(text[at:end] if kept else text[at : match.start()].ljust(end - at))
            at = end
        return "".join(parts) + text[at:]

    def directive(self, start: int, end: int) -> None:
        """Act on the comment between two offsets, if it is addressed to us."""
        match = _DIRECTIVE.fullmatch(self.text, start, end)
        if not match or self.harvest.untrusted:
            return
        if match[1] == "ignore":
            self.harvest.ignoring = self.source, start
        elif match[1] == "assume" and match[2]:
            first, last = match.span(2)
            if len(match[2]) > 2 and match[2][0] == match[2][-1] == "$":
                first, last = first + 1, last - 1
            self.harvest.blocks.append(Assumption(self._formula(first, last)))
        elif match[1] == "assume":
            self.complain(start, "the assume directive lacks its fact, as in: assume x > 0")
        else:
            self.complain(start, f"unknown directive '{match[1][:40]}': use assume or ignore")
