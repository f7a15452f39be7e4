"""Plain text: maths in the usual delimiters, or on bare lines that hold a relation sign."""

from __future__ import annotations

import re
from functools import cached_property

from verify.documents.files.markdown.layout import Region
from verify.documents.files.markdown.scanner import PROSE_MARKUP, MarkdownScanner
from verify.documents.files.traced import Traced

_DELIMITER = r"\$|\\[\[(]|\\begin\s*\{(?!cases|array|[pbv]?matrix)"
_SIGN = (
    r"[=<>≤≥≠≈∝⇒⇔⟹⟺∈]|\\(?:le|ge|leq|geq|ne|neq|approx|propto|in|sim|implies|iff|\w*[aA]rrow)\b"
    r"|[~∼] ?[A-Z][a-z]*\("  # a tilde has other uses, so only before a distribution
)
_REMARK = r"(?:[A-Za-z ,.:]+\n)"  # between the rows of a chain
_BARE_LINE = (
    rf"^(?![ \t]*(?:[%\#]|<!--|===|\\(?:(?:re)?newcommand|def|Declare)))(?![^\n]*?(?:{_DELIMITER}))"
    rf"(?=[^\n]*?(?:{_SIGN})|[^\n]*\n{_REMARK}?[ \t&]*(?:=(?![=>])|≈))[^\n]+\n?"
    r"(?:^[ \t]*[-+*/−×·][^\n]*\n?)*"
)
_LIST_MARK = re.compile(r"[ \t]*(?:(?:Step )?\(?\d{1,2}[.):]|\(?[a-h]\))[ \t]+(?=[^-+*/^=<>\s])")
_CODE_OR_PROSE = re.compile(
    r"<-|\"|[{(]$|\w=[^\s,]+,$|^[ \t]+\w+ +=|(?:\b[a-z]{3,} ){3}"
    r"|\((?:[^()\n]|\([^()\n]*\))*\w = ",  # a named argument
    re.M,
)


class TextScanner(MarkdownScanner):
    FINDS_STRAY_MATHS = False
    MARKUP = (
        r"(?P<remark>^[ \t]*[%\#][ \t]*stepcheck[^\n]*)"
        r"|(?P<numbered>(?:(?<=\n\n)|\A)\d{1,2}(?:\.\d{1,2})+\.? +(?=[A-Z\\][^\n=]{0,100}\n\n))"
        rf"|(?P<lines>(?:{_BARE_LINE})+)|{PROSE_MARKUP}"
    )

    def regions(self, text: str) -> list[Region]:
        """Of Markdown's blocks, only fences mean the same here."""
        found = super().regions(text) if "```" in text else []
        return [region for region in found if region.kind == "fence"]

    def on_numbered(self, match: re.Match[str]) -> int:
        """A short line such as "2.1 Moments" is a heading."""
        self.skip(*match.span())
        self.harvest.outline.heading(len(re.findall(r"\d+", match[0])))
        return match.end()

    @cached_property
    def _has_delimiters(self) -> bool:
        return bool(re.search(r"\$\$|\\[\[(]|\$[^$\n]*[=\\][^$\n]*\$", self.text))

    def on_lines(self, match: re.Match[str]) -> int:
        """Neighbouring lines form one display."""
        if self._has_delimiters and _CODE_OR_PROSE.search(match[0]):
            return match.end()
        self.skip(*match.span())
        self.formula(self.written(*match.span()), display=True, bare=True)
        return match.end()

    def written(self, start: int, end: int) -> Traced:
        """Blank the numbers of a list, which would be read as factors."""
        if self.source.column(start) > 1:
            return super().written(start, end)
        lines = self.text[start:end].split("\n")
        marks = [_LIST_MARK.match(line) for line in lines]
        text = "\n".join(
            line[mark.end() :].rjust(len(line)) if mark else line
            for line, mark in zip(lines, marks, strict=True)
        )
        return self.traced.cut(start, end).overwritten(text)
