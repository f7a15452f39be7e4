"""Reading one formula, within limits that keep every later stage quick."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from verify.reading.chunks import Chunk
from verify.reading.errors import ReadError
from verify.reading.lexing.groups import grouped
from verify.reading.lexing.words import has_modulus
from verify.reading.notation import READINGS, UNKNOWN, Notation, Usage
from verify.reading.pieces import layout
from verify.reading.survey import notation_of
from verify.terms import Term

MAX_LENGTH = 20_000
MAX_DEPTH = 100


def read(text: str, notation: Notation = UNKNOWN, start: int = 0, end: int | None = None) -> Term:
    """The expression or statement in `text[start:end]`. Offsets count from the start of `text`.

    Without a notation, the text itself is the whole page.
    """
    return _read(text, notation, start, end)[0]


def other_readings(
    text: str, notation: Notation = UNKNOWN, start: int = 0, end: int | None = None
) -> list[tuple[str, Term]]:
    """What else the author may have meant, each with a description."""
    usual, usage = _read(text, notation, start, end)
    seen = {usual}
    found = []
    for reading in (key for key in READINGS if ("reading", key) in usage.answers):
        try:
            term = read(text, replace(notation, reading=reading), start, end)
        except ReadError:
            continue
        if term not in seen:
            seen.add(term)
            found.append((READINGS[reading], term))
    return found


def _read(text: str, notation: Notation, start: int, end: int | None) -> tuple[Term, Usage]:
    end = len(text) if end is None else end
    if end - start > MAX_LENGTH:
        raise ReadError(f"the formula is longer than {MAX_LENGTH:,} characters", start, "too-large")
    if notation == Notation(reading=notation.reading):
        notation = _own_notation(text) | notation
    if notation.has_congruences and _is_congruence(text, start, end):
        raise ReadError("a congruence is not checked", start, "unknown-operator")
    chunk = layout(text).chunks.get((start, end))
    term, usage = (chunk or Chunk(text, grouped(text, start, end), start)).reading(notation)
    if isinstance(term, ReadError):
        raise ReadError(term.message, term.offset, term.code)
    level = [term]
    for _ in range(MAX_DEPTH):
        if not (level := [arg for part in level for arg in part.args]):
            return term, usage
    raise ReadError(
        f"the formula has more than {MAX_DEPTH} operations inside one another", start, "too-large"
    )


def _is_congruence(text: str, start: int, end: int) -> bool:
    """Whether the chunk is in a chain with ≡, or in a row that ends with a modulus."""
    row_start, row_end = text.rfind("\\\\", 0, start), text.find("\\\\", end)
    row = text[row_start + 1 : row_end if row_end > 0 else None]
    return r"\equiv" in row or "≡" in row or has_modulus(row)


@lru_cache(maxsize=16)
def _own_notation(text: str) -> Notation:
    return notation_of([text])
