"""Plain text: maths in the usual delimiters or, where there are none, on bare lines."""

from __future__ import annotations

import re

from verify.documents.files.markdown import PROSE_MARKUP, MarkdownScanner

_DIRECTIVE = r"(?P<note>^[ \t]*[%\#][ \t]*stepcheck[^\n]*)"
_SIGN = r"[=<>≤≥≠≈∝⇒⇔⟹⟺∈]|\\(?:le|ge|leq|geq|ne|neq|approx|propto|in|sim|implies|iff|\w*[aA]rrow)\b"
_CONTINUES = r"[ \t]*[-+*/−×·][^\n]*"
_LIST_MARK = re.compile(r"[ \t]*(?:(?:Step )?\(?\d{1,2}[.):]|\(?[a-h]\))[ \t]+(?=[^-+*/^=<>\s])")


class TextScanner(MarkdownScanner):
    MARKUP = re.compile(rf"{_DIRECTIVE}|{PROSE_MARKUP}", re.MULTILINE)

    def on_note(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        self.directive(match.end() - len(match[0].lstrip(" \t%#")), match.end())
        return match.end()


class BareScanner(TextScanner):
    """Lines that hold a relation are maths, and neighbouring ones form one display."""

    MARKUP = re.compile(
        rf"{_DIRECTIVE}|(?P<comment><!--)|(?P<hidden>^[ \t]*(?:[%\#][^\n]*|[=-]{{3,}}[ \t]*$))"
        r"|(?P<fence>^[ \t]*```[^`\n]*$)"
        r"|(?P<line>^(?=[ \t]*\\(?:(?:re)?newcommand|def|DeclareMathOperator))[^\n]*)"
        rf"|(?P<lines>(?:^(?![ \t]*(?:[%\#]|<!--|===))"
        rf"(?=[^\n]*?(?:{_SIGN})|[^\n]*\n[ \t&]*(?:=(?![=>])|≈))[^\n]+\n?(?:^{_CONTINUES}\n?)*)+)",
        re.MULTILINE,
    )

    on_line = TextScanner.on_definition

    def on_lines(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        self.formula(*match.span(), display=True, bare=True)
        return match.end()

    def written(self, start: int, end: int) -> str:
        """Blank the numbers of a list, which would be read as factors."""
        lines = self.text[start:end].split("\n")
        marks = [_LIST_MARK.match(line) for line in lines]
        return "\n".join(
            line[mark.end() :].rjust(len(line)) if mark else line
            for line, mark in zip(lines, marks, strict=True)
        )
