"""Differentials: one that stands alone, and moving one to the end of its integral."""

from __future__ import annotations

import re
from copy import copy
from typing import TYPE_CHECKING

from verify.reading.errors import LONE_DIFFERENTIAL, ReadError
from verify.reading.grammar.cursor import Cursor
from verify.reading.lexing.groups import LAYOUT, group_of
from verify.reading.lexing.tokens import Token
from verify.terms import Term

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

DIFFERENTIAL = r"\mathrm{d}"  # begins the name of one that stands alone
_LONE = r"d(?:[a-z]|\\[a-z]+)"
_RELATES_DIFFERENTIALS = re.compile(
    rf"(?<![a-zA-Z\\]){_LONE}[\s&]*=[^=]{{0,200}}(?<![a-zA-Z\\]){_LONE}\s*(?:$|[,.;&]|\\[\\q])"
)


def lone(p: Parser) -> Term:
    """It is no number, so it is read only for a caller that knows what to do with it."""
    start, after = p.next.start, p.peek(1)
    is_plain = after.kind == "letter" and p.peek(2).kind not in ("_", "'")
    is_total = not p.text.startswith((r"\partial", "∂"), start)
    if not (p.prefers("differentials") and is_total and (is_plain or after.text in ("()", "[]"))):
        raise ReadError(LONE_DIFFERENTIAL, start, "differential")
    p.at += 2
    if is_plain:
        return p.make("sym", start, name=DIFFERENTIAL + after.text)
    return p.make("call", start, p.value([after], start), name=DIFFERENTIAL)


def is_a_symbol(p: Cursor) -> bool:
    """A page that has a number d may still write `du = 2x dx`."""
    return p.knows("symbols", "d") and not _RELATES_DIFFERENTIALS.search(p.text)


def is_differential(tokens: list[Token], place: int) -> bool:
    token = tokens[place]
    if token.kind == "d":
        return True
    if token.text != "d" or token.kind != "letter" or place + 1 == len(tokens):
        return False
    after = tokens[place + 1]
    if place and tokens[place - 1].kind in ("^", "_"):
        return False
    if after.kind == "group":
        return after.text in ("()", "[]") and all(t.kind == "end" for t in tokens[place + 2 :][:1])
    return after.kind in ("letter", "accent") and after.text not in ("d", "e")


def move_to_end(tokens: list[Token], start: int) -> None:
    """∫ dx/x, ∫ \\frac{dx}{x} and ∫ [dx / x] all become ∫ 1/x dx."""
    if tokens[start].text == "{}" and _ends_with_differential(tokens[start].items):
        tokens[start : start + 1] = [t for t in tokens[start].items if t.kind not in LAYOUT]
    if is_differential(tokens, start) and [t.kind for t in tokens[start + 2 : start + 3]] == ["/"]:
        size = 6 if [t.kind for t in tokens[start + 4 : start + 5]] == ["^"] else 4
        if start + size < len(tokens):
            moved = tokens[start + 2 : start + size] + tokens[start : start + 2]
            tokens[start : start + size] = [_one(tokens[start]), *moved]
        return
    first = None  # of the differentials passed, in ∫∫ f dx [x dt]
    for place in range(start, len(tokens)):
        if tokens[place].text == "int" or (first is not None and tokens[place].kind in "+-"):
            return
        if is_differential(tokens, place):
            first = place if first is None else first
        elif first is None and _out_of_fraction(tokens, place):
            return
        elif _out_of_bracket(tokens, place):
            if first is not None:
                tokens.insert(first, tokens.pop(place))
            return


def _ends_with_differential(tokens: list[Token]) -> bool:
    return any(is_differential(tokens, place) for place in range(len(tokens))[-4:])


def _one(token: Token) -> Token:
    return Token("number", "1", token.start, token.start)


def _placed(tokens: list[Token], end: int) -> list[Token]:
    moved = [copy(token) for token in tokens]
    for token in moved:
        token.end = end
    return moved


def _out_of_fraction(tokens: list[Token], place: int) -> bool:
    if tokens[place].text != "frac" or place + 2 >= len(tokens):
        return False
    above, below = tokens[place + 1 : place + 3]
    size = len(above.items)
    if size < 2 or not is_differential(above.items, size - 2):
        return False
    if below.items and is_differential(below.items, 0):
        return False
    tokens[place + 1] = group_of(above.items[:-2] or [_one(above)], "{}", above, above)
    tokens[place + 3 : place + 3] = _placed(above.items[-2:], below.end)
    return True


def _out_of_bracket(tokens: list[Token], place: int) -> bool:
    group, items = tokens[place], list(tokens[place].items)
    after = [token.kind for token in tokens[place + 1 : place + 2]]
    if group.text not in ("()", "[]") or after in (["^"], ["_"]) or tokens[place - 1].text == "d":
        return False
    if tokens[place - 1].kind in ("name", "/", "^") or any(t.text == "int" for t in items):
        return False
    if any(token.kind in "+-" for token in items[1:]):
        return False
    if len(items) > 2:
        _out_of_fraction(items, len(items) - 3)
    end = len(items)
    while end > 1 and is_differential(items, end - 2):
        end -= 2
    if end == len(items) or (end and items[end - 1].kind == "/"):
        return False
    has_factor = any(token.kind != "-" for token in items[:end])
    rest = group_of(items[:end] + [_one(group)] * (not has_factor), group.text, group, group)
    tokens[place : place + 1] = [rest, *_placed(items[end:], group.end)]
    return True
