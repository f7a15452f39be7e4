"""Numerals in another base: `101_2`, `(0.1)_2`, and the `1.1` of `1.1 × 2³`."""

from __future__ import annotations

import re
from fractions import Fraction

from verify.reading.grammar.cursor import Cursor
from verify.reading.lexing.tokens import Token
from verify.terms import Term, as_term

_BASES = ("2", "8", "10", "16")
_BINARY = re.compile(r"[01]+\.[01]+")
_SPEAKS_OF_TWO = re.compile(r"(?<![\d.])2\}?\s*\^|[\d)]_\{?2")


def numeral(p: Cursor, digits: Token) -> Term:
    may_be_binary = "." in digits.text and _BINARY.fullmatch(digits.text)
    if may_be_binary and _SPEAKS_OF_TWO.search(p.text) and p.prefers("binary"):
        return _in_base(digits.text, 2)
    return Term("num", (), digits.text, (digits.start, digits.end))


def with_base(p: Cursor) -> Term | None:
    """If the next number, bare or in brackets, has its base as a subscript."""
    first, script = p.next, p.peek(2)
    inside, base = (first.items or [first]), (script.items or [script])
    if p.peek(1).kind != "_" or len(inside + base) != 2 or base[0].text not in _BASES:
        return None
    digits, radix = inside[0].text, int(base[0].text)
    if inside[0].kind != "number" or len(digits) < 2 or int(max(digits)) >= radix:
        return None
    p.at += 3
    value = _in_base(digits, radix)
    return p.make(value.op, first.start, *value.args, name=value.name)


def _in_base(digits: str, base: int) -> Term:
    whole, _, part = digits.partition(".")
    return as_term(Fraction(int(whole + part, base), base ** len(part)))
