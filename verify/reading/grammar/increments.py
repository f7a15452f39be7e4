"""`Δx` is one name, unless the page also uses Δ as a number."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from verify.reading.lexing.groups import group_of
from verify.reading.lexing.tokens import Token
from verify.terms.alphabet import INCREMENT

if TYPE_CHECKING:
    from verify.reading.grammar.parser import Parser

_TENDS = re.compile(r"(?:\\Delta|[Δ∆])\s*\\?[A-Za-z]+\s*(?:\\to\b|\\rightarrow|→|->)")


def with_increments(p: Parser, tokens: list[Token]) -> list[Token]:
    if not any(spelling in p.text for spelling in ("Delta", "Δ", "∆")):
        return tokens
    is_number = p.knows("symbols", INCREMENT) and not _TENDS.search(p.text)
    joins = p.prefers("increments") if is_number else not p.prefers("scaled")
    return _joined(tokens) if joins else tokens


def _joined(tokens: list[Token]) -> list[Token]:
    done: list[Token] = []
    for token in tokens:
        if token.items:
            done.append(group_of(_joined(token.items), token.text, token, token))
        elif token.kind == "letter" and token.text not in ("d", "e") and _ends_in_increment(done):
            sign = done.pop()
            done.append(
                Token("letter", f"{INCREMENT} {token.text}", sign.start, token.end, sign.gap)
            )
        else:
            done.append(token)
    return done


def _ends_in_increment(tokens: list[Token]) -> bool:
    """In `e^Δ x` and `\\frac Δ x`, the Δ is an argument by itself."""
    if not tokens or tokens[-1].text != INCREMENT:
        return False
    return not any(t.kind in ("^", "_", "accent") or t.text == "frac" for t in tokens[-2:-1])
