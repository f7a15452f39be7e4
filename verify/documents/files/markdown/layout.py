"""Which lines of a Markdown text are code, headings and lists, as markdown-it finds them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

from verify.documents.files.sphinx import CODE_DIRECTIVES

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MAX_NESTING = 20  # of directives inside one another
_LISTS_A_LINE = 100

# The languages of Quarto's and knitr's chunks, which are written as MyST's directives are.
_CHUNK = re.compile(
    r"(?:r|python\d?|julia|ojs|bash|sh|sql|stan|stata|sas|rcpp|c|cpp|js|css|dot|octave|matlab|sage"
    r"|webr|pyodide|shinylive|verbatim|cat|embed|comment|asy|maxima|ruby|perl|go|scala)(?![a-z])",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(r"\{([a-zA-Z][\w:-]*)[^{}]*\}")
_MARKER = re.compile(
    r"^(?P<margin>[ \t>]*+)(?:(?P<division>:{3,}[^\n]*)"
    r"|(?P<hanging>(?:!!!|\?\?\?\+?|===[+!]*) +(?=[\w\"])|\[\^[\w-]+\]: +|:(?: {1,3}|\t)(?=\S))"
    r"|(?P<lettered>(?:\*\*)?(?:\((?:[a-h]|i{1,3}|iv|vi?|\d)\)|(?:[a-h]|i{1,3}|iv|vi?)[.)])"
    r"(?:\*\*)?)(?=[ \t]))",
    re.MULTILINE,
)
_STRUCTURE = re.compile(
    r"^(?:[ \t]*(?:[-+*][ \t]|\d+[.)][ \t]|\#|>|```|~~~|===|---)| {4}|\t)", re.MULTILINE
)
_SECTION = re.compile(r"^(?=\#{1,6} )", re.MULTILINE)
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi")
_NOT_CODE = re.compile(r"\s*(?:\\\[|\\begin|<[!a-z]|:::)|(?:.*\n)*?[ \t]*\$\$")


class Region(NamedTuple):
    kind: Literal["code", "fence", "heading", "item", "list"]
    first: int  # line, from 0
    end: int  # the line after the last
    level: int = 0  # of a heading; for a list and its items, a line that tells the list
    text: str = ""  # a heading's title, or what follows a fence's opening mark
    closed: bool = True

    def lower(self, lines: int) -> Region:
        level = self.level + _LISTS_A_LINE * lines * (self.kind in ("item", "list"))
        return self._replace(first=self.first + lines, end=self.end + lines, level=level)


def directive_of(info: str) -> str:
    """The name of the directive that a fence holds, or "" if it holds code."""
    name = _DIRECTIVE.match(info)
    return name[1] if name and not _CHUNK.match(name[1]) else ""


def regions(text: str) -> list[Region]:
    """Each after those that hold it."""
    found: list[Region] = []
    sections, line = iter(_SECTION.split(text)), 0
    for section in sections:
        # A `#` in a fence is no heading. Doubling keeps the time linear.
        while _ends_in_a_fence(section) and (more := _at_least(len(section), sections)):
            section += more
        found += (region.lower(line) for region in _section_regions(section))
        line += section.count("\n")
    return found


@lru_cache(maxsize=512)
def _section_regions(section: str) -> tuple[Region, ...]:
    """A heading closes all but a fence, so an editor need not parse the other sections again."""
    standard = _MARKER.sub(_as_commonmark, section)
    return tuple(_regions(standard, 0, 0)) if _STRUCTURE.search(standard) else ()


def _ends_in_a_fence(section: str) -> bool:
    end = section.count("\n")
    return any(not region.closed and region.end >= end for region in _section_regions(section))


def _at_least(length: int, sections: Iterator[str]) -> str:
    text = ""
    while len(text) < length and (section := next(sections, "")):
        text += section
    return text


def _as_commonmark(marker: re.Match[str]) -> str:
    """What other dialects add, as the CommonMark that holds its lines together in the same way."""
    if marker["division"]:
        return marker["margin"] + "***"
    if marker["hanging"]:
        return marker["margin"] + "+   "
    name = marker["lettered"].strip("*().")
    number = _ROMAN.index(name) + 1 if name in _ROMAN else int(name, 36) % 9 or 9
    return f"{marker['margin']}{number}) "


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    # Only blocks are wanted. Pandoc and MyST read Markdown inside HTML, so that is no block.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    return parser.disable(["inline", "text_join", "reference"])


def _regions(text: str, shift: int, depth: int) -> Iterator[Region]:
    lists: list[int] = []  # of those that are open, the line that tells each
    resumable: dict[int, tuple[int, int]] = {}  # by level: the last list, and its next number
    tokens = _parser().parse(text)
    for at, token in enumerate(tokens):
        first, end = (line + shift for line in token.map or (0, 0))
        if token.type.endswith("list_open"):
            earlier, expected = resumable.get(len(lists), (0, 0))
            resumes = token.attrGet("start") == expected
            lists.append(earlier if resumes else first * _LISTS_A_LINE + len(lists) + depth)
            yield Region("list", first, end, lists[-1])
        elif token.type.endswith("list_close"):
            lists.pop()
        elif token.type == "list_item_open":
            if token.info.isdigit():
                resumable[len(lists) - 1] = lists[-1], int(token.info) + 1
            yield Region("item", first, end, lists[-1])
        elif token.type == "heading_open" and _is_heading(token, tokens[at + 1].content):
            resumable.clear()
            yield Region("heading", first, end, int(token.tag[1]), tokens[at + 1].content)
        elif token.type in ("fence", "code_block"):
            yield from _literal(token, first, end, depth, in_list=bool(lists))


def _is_heading(token: Token, title: str) -> bool:
    """A display may have an equals sign alone on a line, which is no underline."""
    return token.markup[0] == "#" or not re.search(r"\n|\$\$|\\[\[b]", title)


def _literal(token: Token, first: int, end: int, depth: int, *, in_list: bool) -> Iterator[Region]:
    if token.type == "fence":
        info = token.info.strip()
        closed = token.content.count("\n") + 2 == end - first
        yield Region("fence", first, end, text=info, closed=closed)
        name = directive_of(info)
        holds_prose = name not in ("", "math", "eval-rst") and not CODE_DIRECTIVES.match(name)
        first += 1
    else:  # Indented lines are code, unless they are only set in too far.
        holds_prose = in_list or bool(_NOT_CODE.match(token.content[:2000]))
        if not holds_prose:
            yield Region("code", first, end)
    if holds_prose and depth < MAX_NESTING and _STRUCTURE.search(token.content):
        inner = _regions(token.content, first, depth + 1)
        yield from (each for each in inner if each.kind != "code" or token.type == "fence")
