"""Notation to terms: one parser for LaTeX, calculator notation and Unicode.

No token is ever dropped: what is not understood raises `ReadError`, with the place and the reason.
"""

from verify.reading.errors import ReadError
from verify.reading.formulas import other_readings, read
from verify.reading.notation import READINGS, Notation
from verify.reading.pieces import Piece, split
from verify.reading.survey import notation_of

__all__ = [
    "READINGS",
    "Notation",
    "Piece",
    "ReadError",
    "notation_of",
    "other_readings",
    "read",
    "split",
]
