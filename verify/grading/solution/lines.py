"""A document as words and formulas alone, with the maths that was typed among its words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from verify.documents.files import Block, Boundary, Formula, Prose, Source
from verify.documents.files.traced import Traced, joined
from verify.grading.solution.habits import Usage, tidy_formula, tidy_line
from verify.grading.solution.typed import islands
from verify.terms import Span

LONGEST_LINE = 2000

_OPENING = r"(?:[\s#*_{\[]|\\(?:textbf|textit|emph|noindent|paragraph)\b)*"
_PART = re.compile(
    rf"{_OPENING}(?:(?i:part) \(?(?P<worded>[a-hA-H]|[iv]{{1,4}})\b\)?"
    r"|(?:\d{1,2} ?)?\(?(?P<letter>[a-h]|[iv]{1,4})\)|(?P<dotted>[a-h])\.(?= |$))"
    r"[\]}*_:.]*(?=\s+[^-+*/^=<>\s]|\s+-\S|\s*$)"
)
# Whatever only numbers or bullets a line.
_COUNTER = re.compile(
    r"\s*(?=[^:]*(?:\(\d\)|R_?\d))[-+−×*/\d()R_ ]{3,30}:(?!=)|"  # how equations are combined
    rf"{_OPENING}(?:(?i:step|problem|exercise|question|q|homework|hw|task|sheet) ?[\d.]+\b[.:)]?"
    r"|\(?\d{1,2}[.)](?= +[^-+*/^=<>\s])|[-*•](?= +(?:[A-Za-z*]{3}|.*[=<>])| +$))"
    r"|\s*(?i:name|date|student|id)\b[^=]*:.*"
)
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")
_CONGRUENT = re.compile(r"\\equiv|≡")
_CASE = re.compile(r"(?i)\b(case|exercise|problem|theorem|line|equation|row|column) \d+\b(?!\.\d)")
_MODULUS = re.compile(
    r"(?:\\[ ,;]|\\quad|\s)*\(?\s*(?:\\[pb]?mod|\\text\{\s*\(?mod\s*\}|\bmod(?:ulo)?)"
    r"(?:\\[ ,;]|\s)*(?:\{(\d+)\}|(\d+))\)?"
)
_GOES_ON = re.compile(r"\s*[-+*/×·−] [^=<>]*$")
_UNIT = r"(?<=[\d)|}}]) +{}(?:/s(?:\^2|²)?|\^?[23²³])?(?= *$|[,.;]| +(?:\(|[a-z]{{2}}))"
_UNITS = ("m", "s", "g", "h", "N", "J", "L", "W", "cm", "mm", "km", "kg", "ml", "ft", "ms")


@dataclass(frozen=True)
class Part:
    """The label that opens a part of a problem."""

    label: str


@dataclass(frozen=True, eq=False)
class Boxed(Formula):
    """With each box blanked, so that a list or words may stand in one."""

    boxes: tuple[Span, ...] = ()
    modulus: int = 0  # of the congruences that its equals signs stand for


Piece = Prose | Formula | Part


def pieces(blocks: Iterable[Block], whole: Source, usage: Usage) -> list[Piece]:
    """`whole` is the source, if no formula has it."""
    blocks = list(blocks)
    first = next((block for block in blocks if isinstance(block, Formula)), None)
    reader = _Reader(first.source if first else whole, usage)
    words = ""
    for block in blocks:
        if isinstance(block, Prose):
            words += block.text
        elif isinstance(block, Formula) and block.bare:
            words += block.source.text[block.start : block.start + len(block.text)]
        elif isinstance(block, Formula):
            reader.words(words)
            reader.formula(block)
            words = ""
        elif isinstance(block, Boundary):
            words += "\n"
    reader.words(words)
    return reader.found


class _Reader:
    def __init__(self, source: Source, usage: Usage) -> None:
        self.source, self.usage = source, usage
        self.at = 0  # in the source
        self.opens_line = True
        self.found: list[Piece] = []
        self.units = _units_in(source.text)

    def formula(self, formula: Formula) -> None:
        self.source, self.at = formula.source, formula.locate((0, len(formula.text)))[1]
        self._add(formula, Traced(formula.text, formula.start, formula.origins))
        self.opens_line = False

    def words(self, text: str) -> None:
        for number, line in enumerate(text.split("\n")):
            self.opens_line |= number > 0
            if number:
                self.found.append(Prose("\n"))
            if line.strip():
                self._line(self._placed(line))

    def _add(self, formula: Formula, traced: Traced, modulus: int = 0) -> None:
        traced, own = _without_modulus(traced)
        tidy = tidy_formula(traced, self.usage)
        text, boxes = tidy.text, []
        for box in _BOX.finditer(tidy.text):
            if end := tidy.group_end(box.end() - 1):
                boxes.append((box.start(), end))
                text = (
                    text[: box.start()]
                    + text[box.end() : end - 1].rjust(end - box.start() - 1)
                    + " "
                    + text[end:]
                )
        place = formula.source, tidy.start, text, formula.display, False, tidy.origins
        self.found.append(
            Boxed(*place, broken=formula.broken, boxes=tuple(boxes), modulus=own or modulus)
        )

    def _placed(self, line: str) -> Traced:
        """Prose does not say where it stood, so it is looked for."""
        text = self.source.text
        if (start := text.find(line.strip(), self.at, self.at + 20 * LONGEST_LINE)) >= 0:
            self.at = start + len(line.strip())
            return Traced(line, max(start - len(line) + len(line.lstrip()), 0)).cut(0)
        start = text.find(line.split()[0], self.at, self.at + LONGEST_LINE)
        self.at = max(start, self.at)
        return Traced.standing_for((self.at, self.at + 1), line)

    def _line(self, line: Traced) -> None:
        if self.opens_line:
            line = self._without_labels(line)
        if len(line.text) > LONGEST_LINE:
            reason = f"the line is longer than {LONGEST_LINE:,} characters"
            self.found.append(Formula(self.source, line.start, "=", broken=reason))
            return
        line, modulus = _without_modulus(line)
        line = tidy_line(line.sub(_CASE, lambda match: match[1]), self.usage)
        line = line.sub(re.compile(r"\\%"), lambda _: "%")
        for unit in self.units:
            line = line.sub(unit, lambda _: " units")
        done = 0
        for start, end in islands(line.text):
            maths = line.cut(start, end)
            if not line.text[:start].strip():
                maths = self._with_the_line_above(maths)
            self.found.append(Prose(line.text[done:start]))
            self._add(Formula(self.source, 0, ""), maths, modulus)
            done = end
        self.found.append(Prose(line.text[done:]))
        self.opens_line = False

    def _without_labels(self, line: Traced) -> Traced:
        if counter := _COUNTER.match(line.text):
            is_sum = _GOES_ON.match(line.text) and self._formula_above()
            line = line if is_sum else line.cut(counter.end())
        if label := _PART.match(line.text):
            self.found.append(Part(label[label.lastgroup or 0].lower()))
            return line.cut(label.end())
        return line

    def _formula_above(self) -> Formula | None:
        *_, above, rest, end = [None, None, None, *self.found[-3:]]
        is_bare = isinstance(rest, Prose) and not rest.text.strip() and end == Prose("\n")
        return above if is_bare and isinstance(above, Formula) else None

    def _with_the_line_above(self, maths: Traced) -> Traced:
        """A line that opens with an operator is more of the one above."""
        above = self._formula_above()
        if not above or not (_GOES_ON.match(maths.text) or above.text[-1] in "+-*"):
            return maths
        del self.found[-3:]
        space = Traced.standing_for(maths.span(0, 1), " ")
        return joined([Traced(above.text, above.start, above.origins), space, maths])


def _without_modulus(text: Traced) -> tuple[Traced, int]:
    moduli = {int(match[1] or match[2]) for match in _MODULUS.finditer(text.text)}
    if len(moduli) != 1:
        return text, 0
    return text.sub(_MODULUS, lambda _: " ").sub(_CONGRUENT, lambda _: "="), moduli.pop()


def _units_in(text: str) -> list[re.Pattern[str]]:
    """A letter is a unit if it follows a number, and no formula has it on its own."""
    return [re.compile(_UNIT.format(unit)) for unit in _unit_letters(text)]


def _unit_letters(text: str) -> Iterator[str]:
    for unit in _UNITS:
        if f" {unit}" in text:
            rest = re.sub(_UNIT.format(unit), "", text, flags=re.MULTILINE)
            is_variable = re.search(rf"(?<![A-Za-z'’\\/]){unit}(?![A-Za-z(.])", rest)
            yield from [unit] * (len(unit) > 1 or not is_variable)
