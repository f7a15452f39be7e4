"""Notation to terms: one parser for LaTeX, calculator notation and Unicode.

No token is ever dropped: what is not understood raises `ReadError`, with the place and the reason.

`lexing` makes tokens from the spellings in `vocabulary`, `pieces` cuts them at relation signs, and
`grammar` makes terms. `survey` derives a page's `notation` from a first reading of its formulas,
which `chunks` keeps for `formulas` to use again.
"""

from verify.reading.errors import ReadCode, ReadError
from verify.reading.formulas import other_readings, read
from verify.reading.grammar.calculus.differentials import DIFFERENTIAL
from verify.reading.lexing.commas import with_decimal_points, writes_decimal_commas
from verify.reading.notation import READINGS, Notation
from verify.reading.pieces import Piece, split
from verify.reading.survey import notation_of

__all__ = [
    "DIFFERENTIAL",
    "READINGS",
    "Notation",
    "Piece",
    "ReadCode",
    "ReadError",
    "notation_of",
    "other_readings",
    "read",
    "split",
    "with_decimal_points",
    "writes_decimal_commas",
]
