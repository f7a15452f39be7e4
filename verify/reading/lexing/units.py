r"""A unit in upright type after a figure, as in `9.8\,\mathrm{m/s^2}`, is words and no factor."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verify.reading.lexing.tokenizer import Tokenizer

_SPACE = r"(?:\\[,;: ]|~)"
_POWER = r"(?:\^(?:\d|\{-?\d\}))?"
_SYMBOL = r"(?:[nmckMG]?(?:mol|Hz|Pa|eV|Wh|[mgsAKNJWVCFLl])|min|h|yr|rad|dB|ft|lb|atm)"
_JOINT = rf"\s*(?:/|\\cdot|{_SPACE})\s*"
_PRODUCT = rf"{_SYMBOL}{_POWER}(?:{_JOINT}{_SYMBOL}{_POWER})*"
_UPRIGHT = rf"\\mathrm\s*(?:\{{{_PRODUCT}\}}|(?<= )[AKNJWV]){_POWER}"
_END_OF_A_SIDE = r"(?=\s*(?:[.,;=&]|\\\\|\\q?quad|\\approx|\\end|\\label|\Z))"
_UNIT = re.compile(rf"{_UPRIGHT}(?:{_JOINT}{_UPRIGHT})*{_END_OF_A_SIDE}")
_SPACED = re.compile(rf"\s*(?:{_SPACE}\s*)+")


def takes_a_unit(t: Tokenizer) -> bool:
    """Whether one starts at this command. If so, it is now a token."""
    figure = t.tokens[-1] if t.tokens else None
    if not (figure and figure.kind == "number" and _SPACED.fullmatch(t.text, figure.end, t.start)):
        return False
    if found := _UNIT.match(t.text, t.start, t.end):
        t.at = found.end()
        t.add("words", "unit")
    return bool(found)
