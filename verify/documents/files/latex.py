"""LaTeX files."""

from __future__ import annotations

import re

from verify.documents.files.blocks import Boundary
from verify.documents.files.macros import MacroError, argument
from verify.documents.files.scanner import SHARED_MARKUP, Scanner

_LEVELS = ("part", "chapter", "section", "subsection", "subsubsection", "paragraph")
_CODE = "verbatim|Verbatim|lstlisting|minted|comment|alltt|tikzpicture|filecontents|algorithmic"
_CONDITIONAL = re.compile(r"\\(?:if(?!f\b|thenelse)[a-z]*|else|fi)(?![a-zA-Z])")


class LatexScanner(Scanner):
    MARKUP = (
        r"(?P<comment>%[^\n]*)"
        rf"|(?P<code>\\begin\s*\{{(?:{_CODE})\*?\}}|^<<[^\n]*>>=)"
        r"|(?P<hidden>\\(?:verb\*?|lstinline)(?P<fence>[^a-zA-Z\s{\[])[^\n]*?(?P=fence)"
        r"|\\(?:url|href|lstinline|Sexpr|label)\{[^{}]*\})"
        r"|(?P<disabled>\\iffalse(?![a-zA-Z]))"
        r"|(?P<finish>\\end\s*\{document\}|\\endinput(?![a-zA-Z]))"
        r"|(?P<input>\\(?:input|include|subfile)(?:\s*\{[^{}]*\}|[ \t]+[\w./-]+)"
        r"|\\(?:sub)?import\s*\{[^{}]*\}\s*\{[^{}]*\})"
        r"|(?P<package>\\usepackage\s*(?:\[[^\[\]]*\])?\s*\{[^{}]*\})"
        r"|(?P<theorem>\\newtheorem\*?\s*\{\w+\}\s*(?:\[\w+\])?\s*\{\w+\})"
        r"|(?P<wrapper>\\(?:re)?newenvironment\*?\s*\{\w+\*?\}(?:\s*\[[^\[\]]*\]){0,2})"
        rf"|(?P<heading>\\(?:{'|'.join(_LEVELS)})\*?(?=\s*[\[{{]))"
        rf"|{SHARED_MARKUP}"
    )

    def on_comment(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        self.directive(*match.span())
        return match.end()

    def on_code(self, match: re.Match[str]) -> int:
        opener = "".join(match[0].split())
        closer = "\n@" if opener[0] == "<" else opener.replace("begin", "end", 1)
        end = self.text.find(closer, match.end())
        if end < 0:
            self.complain(match.start(), f"{opener} is never closed, so the rest is taken as code")
        return self.skip(match.start(), end + len(closer) if end >= 0 else len(self.text))

    def on_disabled(self, match: re.Match[str]) -> int:
        depth = 0
        for token in _CONDITIONAL.finditer(self.text, match.start()):
            depth += {"\\fi": -1, "\\else": 0}.get(token[0], 1)
            if not depth or (depth == 1 and token[0] == "\\else"):
                return self.skip(match.start(), token.end())
        self.complain(match.start(), "\\iffalse is never closed by \\fi, so the rest is skipped")
        return self.on_finish(match)

    def on_finish(self, match: re.Match[str]) -> int:
        return self.skip(match.start(), len(self.text))

    def on_input(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        parts = re.findall(r"\{([^{}]*)\}", match[0]) or match[0].split()[1:]
        name = "/".join(part.strip().strip('"') for part in parts)
        self.harvest.include(self.source, match.start(), name, True)
        return match.end()

    def on_package(self, match: re.Match[str]) -> int:
        """A package that lies beside the document holds the author's own macros."""
        self.skip(*match.span())
        for name in match[0].rpartition("{")[2].rstrip("}").split(","):
            self.harvest.include(self.source, match.start(), f"{name.strip()}.sty", False)
        return match.end()

    def on_theorem(self, match: re.Match[str]) -> int:
        environment, title = re.findall(r"\{(\w+)\}", match[0])
        self.harvest.theorems[environment] = title
        return self.skip(*match.span())

    def on_wrapper(self, match: re.Match[str]) -> int:
        """An environment of the author's own is maths if it opens a display."""
        try:
            opening, end = argument(self.text, match.end())
            end = argument(self.text, end)[1]
        except MacroError as error:
            self.complain(match.start(), str(error))
            return self.skip(*match.span())
        if {found.lastgroup for found in self.markup.finditer(opening)} & {"environment", "opener"}:
            self.harvest.displays.add(re.findall(r"\{(.*?)\}", match[0])[0])
        return self.skip(match.start(), end)

    def on_heading(self, match: re.Match[str]) -> int:
        level = _LEVELS.index(match[0].strip("\\*"))
        return self.skip(*match.span(), Boundary("heading", max(level, 1)))
