"""A formula cut at its relation signs, so that one unreadable side costs only its own steps."""

from __future__ import annotations

from functools import lru_cache
from typing import Literal, NamedTuple

from verify.reading.chunks import Chunk
from verify.reading.lexing.groups import grouped
from verify.reading.lexing.tokens import Token
from verify.terms import RELATIONS, Span

Kind = Literal["math", "relation", "arrow", "row", "separator", "words"]

_KINDS: dict[str, Kind] = {"rel": "relation", "arrow": "arrow", "row": "row", "words": "words"}
_KINDS |= dict.fromkeys((",", ";", ":", "quad"), "separator")
_WIDEST = 12  # tokens, of the left side of a second column


class Piece(NamedTuple):
    r"""`name` says which relation, arrow or separator it is, or holds the words in lower case.
    `label` is the text of an `\overset`."""

    kind: Kind
    text: str
    start: int
    end: int
    name: str = ""
    label: str = ""


class Layout(NamedTuple):
    pieces: list[Piece]
    chunks: dict[Span, Chunk]  # of each piece of maths, and of the whole text


def split(text: str) -> list[Piece]:
    return list(layout(text).pieces)


@lru_cache(maxsize=2048)  # a formula is surveyed, cut into pieces and read
def layout(text: str) -> Layout:
    tokens = grouped(text, 0, len(text))
    pieces: list[Piece] = []
    chunks = {(0, len(text)): Chunk(text, tokens, 0)}
    run: list[Token] = []

    def end_run() -> None:
        while run and run[-1].kind == ".":
            run.pop()
        if run:
            start, end = run[0].start, run[-1].end
            pieces.append(Piece("math", text[start:end], start, end))
            chunks[start, end] = Chunk(text, run.copy(), start)
        run.clear()

    def add(kind: Kind, token: Token, name: str) -> None:
        end_run()
        shown = text[token.start : token.end]
        pieces.append(Piece(kind, shown, token.start, token.end, name, token.label))

    columns = 0
    for place, token in enumerate(tokens):
        kind = _KINDS.get(token.kind)
        columns = 0 if kind == "row" else columns + (token.kind == "&")
        if kind == "relation":
            add(kind, token, token.text if token.text in (*RELATIONS, ":=", "=:") else "other")
        elif kind:
            add(kind, token, token.kind if kind in ("separator", "row") else token.text)
        elif token.kind != "&":
            run.append(token)
        elif columns % 2 == 0 and _ends_a_column(tokens, place):
            add("separator", token, "&")
    end_run()
    return Layout(pieces, chunks)


def _ends_a_column(tokens: list[Token], place: int) -> bool:
    """As in `a &= b & c &= d`, `a &= b && reason` and `u &= & v &= x`, but not in `a &=& b`."""
    if not any(beside.kind in ("rel", "arrow") for beside in tokens[place - 1 : place + 2]):
        return True
    ahead = [token.kind for token in tokens[place + 1 : place + _WIDEST]]
    row = ahead[: ahead.index("row")] if "row" in ahead else ahead
    after = row[row.index("&") + 1 :] if "&" in row[1:] and row[0] != "&" else []
    return tokens[place - 1].kind == "rel" and after[:1] == ["rel"] and after[1:2] != ["&"]
