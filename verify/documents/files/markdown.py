"""Markdown, with the additions of Quarto, R Markdown, Jupyter, GitHub and MyST."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import replace
from functools import cached_property

from verify.documents.files.blocks import Boundary, Formula
from verify.documents.files.macros import DEFINITION
from verify.documents.files.scanner import SHARED_MARKUP, Scanner, part_named

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w\"'-]+:|#).*?\n(?:---|\.\.\.)[ \t]*$", re.M | re.S)
_LIST_ITEM = re.compile(r"(?:[-*+:]|\(?\w{1,3}[.)]|\[\^\w+\]:|!!!|\?\?\?|<\w+)")
_INLINE = re.compile(
    r"\$((?:\\text\{[^{}]{0,200}\}|\\.|[^\\$\n`]|\n(?![ \t]*\n)){1,2000}+)\$(?!\d)", re.DOTALL
)
_MATHS_SIGN = re.compile(r"[\\=^_<>]")
_QUOTE_MARK = re.compile(r"(?<=\n)[ \t]*>[> \t]*")
_ESCAPE = re.compile(r"\\\\|\\[_'*]|&(?:lt|gt|amp);")
_UNESCAPED = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_WORDS = re.compile(r"[ \t]*(?:#|[^\\\n]*?[a-zA-Z]{3,} [a-zA-Z]{2,})")
_PRICE_AND_WORDS = re.compile(r"\d[\d,.]*[kKM]?[,.;]? (?:[a-z]{2,} ){2}")
PROSE_MARKUP = (
    r"(?P<comment><!--)"
    r"|(?P<title>^[> \t]*(?:\*\*|__|\*|_)?(?:Theorem|Lemma|Proposition|Corollary|Claim|Proof"
    r"|Definition|Example|Exercise|Problem|Solution|Remark)"
    r"(?: [\d.]*\d)?(?: \([^()\n]*\))?(?:[.:]|\*\*|__))"
    r"|(?P<escaped_opener>\\\\[\[(])"
    rf"|{SHARED_MARKUP}"
)


class MarkdownScanner(Scanner):
    MARKUP = (
        r"(?P<fence>^[> \t]*(?:[-*+] +)?(?:`{3,}[^`\n]*|~{3,}[^\n]*)$)"
        r"|(?P<indented>(?:(?<=\n\n)|\A)(?: {4}|\t)[^\n]*(?:\n+(?: {4}|\t)[^\n]*)*)"
        r"|(?P<github>\$`[^`]+`\$)"
        r"|(?P<hidden>(?<!`)(?P<ticks>`+)(?!`)"
        r"(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)(?P=ticks)(?!`)"
        r"|(?<=\])\([^()\s]*(?:\([^()\s]*\)[^()\s]*)*\)|<?https?://[^\s<>]*>?)"
        r"|(?P<element><(?:pre|code|script|style)\b)"
        r"|(?P<heading>^ {0,3}\#{1,6}[ \t]+\w*)"
        r"|(?P<division>^:{3,}[^\n]*)"
        r"|(?P<label>\{\#eq-[\w-]+\})"
        r"|(?P<include>\{\{<\s*include\s[^<>{}]*>\}\})"
        rf"|{PROSE_MARKUP}"
    )

    def scan(self, at: int = 0) -> None:
        if front := _FRONT_MATTER.match(self.text):
            for definition in re.finditer(DEFINITION, front[0]):
                self.define(definition.start())
            at = front.end()
        super().scan(at)

    def on_fence(self, match: re.Match[str]) -> int:
        fence, language = re.findall(r"(`{3,}|~{3,})(.*)", match[0])[0]
        if language.strip() in ("{=latex}", "{=tex}"):
            language = "raw"
        closer = re.compile(rf"^[> \t]*{fence}{fence[0]}*[ \t]*$", re.MULTILINE)
        closing = closer.search(self.text, match.end())
        if not closing:
            self.complain(match.start(), f"{fence} is never closed, so the rest is taken as code")
            return self.skip(match.start(), len(self.text))
        self.skip(match.start(), closing.end())
        if language.strip(" {}") == "math":
            self.formula(match.end(), closing.start(), display=True)
        elif language == "raw":
            inside = self.text[match.end() : closing.start()]
            for definition in re.finditer(DEFINITION, inside):
                self.define(match.end() + definition.start())
        return closing.end()

    @cached_property
    def _margin_lines(self) -> list[int]:
        return [match.end() for match in re.finditer(r"(?m)^ {0,3}(?=\S)", self.text)]

    def on_indented(self, match: re.Match[str]) -> int:
        """Indented lines are code, unless they belong to an item of a list."""
        above = bisect_right(self._margin_lines, match.start()) - 1
        in_list = above >= 0 and _LIST_ITEM.match(self.text, self._margin_lines[above])
        if in_list or match[0].lstrip().startswith(("$$", "\\[", "\\begin", "<!--")):
            fence = self.markup.match(match[0].partition("\n")[0].lstrip())
            if fence and fence.lastgroup == "fence":
                return self.skip(*match.span())
            return match.start() + 1
        return self.skip(*match.span())

    def on_github(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        self.formula(match.start() + 2, match.end() - 2, display=False)
        return match.end()

    def on_element(self, match: re.Match[str]) -> int:
        end = self.text.find(f"</{match[0][1:]}>", match.end())
        if end < 0:
            self.complain(match.start(), f"{match[0]}> is never closed, so the rest is skipped")
        return self.skip(match.start(), end if end >= 0 else len(self.text))

    def on_comment(self, match: re.Match[str]) -> int:
        end = self.text.find("-->", match.end())
        if end < 0:
            self.complain(match.start(), "<!-- is never closed by -->, so the rest is skipped")
            return self.skip(match.start(), len(self.text))
        self.skip(match.start(), end + 3)
        self.directive(match.end(), end)
        return end + 3

    def on_heading(self, match: re.Match[str]) -> int:
        part = part_named(match[0].lstrip("# \t"))
        boundary = Boundary(part) if part else Boundary("heading", match[0].count("#"))
        return self.skip(*match.span(), boundary)

    def on_title(self, match: re.Match[str]) -> int:
        part = part_named(re.findall("[A-Za-z]+", match[0])[0])
        return self.skip(*match.span(), Boundary(part or "aside"))

    def on_division(self, match: re.Match[str]) -> int:
        words = re.findall("[a-z]+", match[0])
        part = next(filter(None, map(part_named, words[:2])), None) if words else "end"
        return self.skip(*match.span(), *([Boundary(part)] if part else []))

    def on_label(self, match: re.Match[str]) -> int:
        blocks = self.harvest.blocks
        if blocks and isinstance(last := blocks[-1], Formula):
            blocks[-1] = replace(last, labels=(*last.labels, match[0].strip("{#}")))
        return self.skip(*match.span())

    def on_include(self, match: re.Match[str]) -> int:
        self.skip(*match.span())
        name = match[0].strip("{}<> ").removeprefix("include").strip().strip("\"'")
        self.harvest.include(self.source, match.start(), name, True)
        return match.end()

    def on_escaped_opener(self, match: re.Match[str]) -> int:
        """Some converters need the backslash doubled, but `\\\\[2pt]` is a line break."""
        closer = "\\\\]" if match[0][-1] == "[" else "\\\\)"
        if self.text.find(closer, match.end(), match.end() + 5000) < 0:
            return match.end()
        return self.maths(match, match[0])

    def on_dollar(self, match: re.Match[str]) -> int:
        """A dollar opens maths unless it looks like a price, or like R's `data$column`."""
        start = match.start()
        inline = _INLINE.match(self.text, start)
        if not inline:
            return match.end()
        inside, before = inline[1], self.text[start - 1 : start]
        loose = inside != inside.strip()
        if (
            before.isdigit()
            or (before.isalpha() and self.text[inline.end() : inline.end() + 1].isalpha())
            or (loose and not _MATHS_SIGN.search(inside) and len(inside.split()) > 1)
            or _PRICE_AND_WORDS.match(inside)
        ):
            return match.end()
        self.skip(*inline.span())
        self.formula(*inline.span(1), display=False)
        return inline.end()

    def is_comment(self, offset: int) -> bool:
        """In Markdown, a % straight after a number was meant as a percentage."""
        return not self.text[max(offset - 2, 0) : offset].rstrip()[-1:].isdigit()

    def ends_maths(self, offset: int, closer: str) -> bool:
        """Most renderers allow a blank line in a display, so only prose after it ends one."""
        return closer[-1] == ")" or bool(_WORDS.match(self.text, offset, offset + 200))

    def written(self, start: int, end: int) -> str:
        text = self.text[start:end]
        line = start - self.source.column(start) + 1
        if self.text[line : min(start, line + 8)].lstrip().startswith(">"):
            text = _QUOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
        return _ESCAPE.sub(_unescaped, text)


def _unescaped(match: re.Match[str]) -> str:
    """Authors escape these for Markdown's sake, and the maths renderer sees them bare."""
    if match[0] == "\\\\":
        return match[0]
    return _UNESCAPED.get(match[0], match[0][1:]).rjust(len(match[0]))
