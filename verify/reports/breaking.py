"""Where a long formula may be broken across lines.

TeX and the browser do the measuring. They are given the formula as summands, each a list of
factors, and break between summands if they can and between factors if they must.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

Pieces = list[list[str]]

# In characters. A phone shows about the first on a line, and a page about the second.
SHORT, LONG = 22, 56

_TOKEN = re.compile(
    r"\s*(\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\(?:begin|end)\{\w+\}"
    r"|\\[a-zA-Z]+|\\?.)",
    re.DOTALL,
)
_SIGNS = re.compile(
    r"[-+=<>]|\\(?:[lgn]eq?|approx|propto|in|sim|implies|iff|Long\w+arrow|land|lor|quad)"
)
_TIMES = (r"\cdot", r"\times")
_FRACTIONS = (r"\frac", r"\dfrac", r"\tfrac", r"\binom")
_LARGE_OPERATORS = (r"\sum", r"\prod", r"\int", r"\lim")
_DERIVATIVE = re.compile(r"\{(?:d|\\partial|\\mathrm\{d\})(?![a-zA-Z])")


@dataclass
class _Unit:
    """A symbol, a command with its arguments or a pair of brackets, with any scripts."""

    head: str
    text: str
    inside: list[_Unit]
    close: str
    arguments: list[_Unit]
    scripts: list[_Unit]
    script_text: str = ""

    @property
    def width(self) -> float:
        arguments = [argument.width for argument in self.arguments]
        if self.head in _FRACTIONS:
            return 0.5 + max(arguments, default=0)
        scripts = 0.6 * max((script.width for script in self.scripts), default=0)
        if self.head in _LARGE_OPERATORS:
            return max(3, scripts)
        if self.close:
            return _width(self.inside) + (self.head != "{") * 1.5 + scripts
        return (sum(arguments) or (2 if _SIGNS.fullmatch(self.head) else 1)) + scripts


def width(latex: str) -> float:
    """Roughly how many characters wide the formula is when typeset."""
    return _width(_parse(latex))


def pieces(latex: str) -> Pieces:
    """Each piece is well-formed LaTeX, and side by side they are the same formula."""
    units = _parse(latex)
    return _summands(units) if _width(units) > SHORT else [[latex]]


def _width(units: list[_Unit]) -> float:
    return sum(unit.width for unit in units)


def _parse(latex: str) -> list[_Unit]:
    return _units(latex, _TOKEN.finditer(latex), nested=False)[0]


def _units(
    latex: str, tokens: Iterator[re.Match[str]], *, nested: bool
) -> tuple[list[_Unit], re.Match[str] | None]:
    """The units up to the next closing bracket, and that bracket."""
    units: list[_Unit] = []
    script = ""
    for token in tokens:
        head = token[1]
        if nested and (head in ("}", ")", "]", r"\}") or re.match(r"\\(right|end)\b", head)):
            return units, token
        if head in ("_", "^") and units:
            script = head
            continue
        unit = _Unit(head, token[0], [], "", [], [])
        if head in ("{", "(", "[", r"\{") or re.match(r"\\(left|begin)\b", head):
            unit.inside, close = _units(latex, tokens, nested=True)
            unit.close = close[1] if close else ""
            unit.text = latex[token.start() : close.end() if close else None]
        if script:
            units[-1].scripts.append(unit)
            units[-1].script_text += script + unit.text
            units[-1].text += script + unit.text
            script = ""
        elif head == "{" and units and _takes_argument(units[-1]):
            units[-1].arguments.append(unit)
            units[-1].text += unit.text
        else:
            units.append(unit)
    return units, None


def _takes_argument(unit: _Unit) -> bool:
    return unit.head.startswith("\\") and not unit.close and not unit.scripts


def _summands(units: list[_Unit]) -> Pieces:
    runs: list[list[_Unit]] = [[]]
    for unit in units:
        if _SIGNS.fullmatch(unit.head) and runs[-1] and not _SIGNS.fullmatch(runs[-1][-1].head):
            runs.append([])
        runs[-1].append(unit)
    return [summand for run in runs for summand in _factors(run)]


def _factors(units: list[_Unit]) -> Pieces:
    """One summand; or several, when a bracket in it is too long to keep on one line."""
    summands = [[""]]
    breakable = _width(units) > SHORT
    for before, unit in zip([None, *units], units, strict=False):
        if breakable and before and _may_break(before, unit):
            summands[-1].append("")
        if unit.width > LONG and (opened := _opened(unit)):
            summands[-1][-1] += opened[0][0]
            summands[-1] += opened[0][1:]
            summands += opened[1:]
        else:
            summands[-1][-1] += unit.text
    return summands


def _may_break(before: _Unit, unit: _Unit) -> bool:
    """Never between an operator or a function and what it applies to, nor before `dx`."""
    if unit.head in _TIMES:
        return True
    if before.head in _FRACTIONS:
        complete = not any(_DERIVATIVE.match(a.text.lstrip()) for a in before.arguments[1:])
    else:
        complete = bool(before.close) and before.head != "{"
    starts_factor = unit.head.lstrip("\\").isalpha() or bool(unit.close)
    return complete and starts_factor and unit.head != "d"


def _opened(unit: _Unit) -> Pieces | None:
    r"""`\left(` and `\right)` must share a line, so they become brackets of a fixed size. A long
    numerator becomes a bracket after one over its denominator."""
    if (
        unit.head == r"\frac"
        and len(unit.arguments) == 2
        and not unit.scripts
        and unit.arguments[1].width < SHORT
    ):
        above, below = (argument.text.strip() for argument in unit.arguments)
        return _factors(_parse(rf"\frac{{1}}{below}\left({above[1:-1]}\right)"))
    left, right = unit.head.removeprefix(r"\left"), unit.close.removeprefix(r"\right")
    if left not in ("(", "[", r"\{") or not unit.inside:
        return None
    inside = _summands(unit.inside)
    if len(inside) == 1 and len(inside[0]) == 1:
        return None
    size = ""
    if left != unit.head:
        size = r"\Bigg" if any(name in unit.text for name in _LARGE_OPERATORS) else r"\bigg"
    inside[0][0] = f"{size}{'l' if size else ''}{left}{inside[0][0]}"
    inside[-1][-1] += f"{size}{'r' if size else ''}{right}{unit.script_text}"
    return inside
