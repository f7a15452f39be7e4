"""The values in a file for `fit`: a list, or a column of a table as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice, tee

from verify.cli.summary_rows import Entry, Kind, Summary, summaries

Row = tuple[int, list[str]]  # its number in the file, and its cells

SURVEYED = 1000  # rows, to tell the layout from

_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d{1,4})?)\s*(%?)")
_FRACTION = re.compile(r"[.,]\d|\d[eE]-\d|\d\s*%")
_DECIMAL_COMMA = re.compile(r"(?<!\S)[-+]?\d*,\d+(?:[eE][-+]?\d+)?%?(?!\S)")
_MISSING = re.compile(r"#?n/?a|nan|null|none|-?inf(inity)?|#\S+[!?]|[-?.–—]+", re.IGNORECASE)
_LETTER, _DIGIT = re.compile(r"[^\W\d_]"), re.compile(r"\d")


class SampleFileError(ValueError):
    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(f"row {row}: {message}" if row else message)


@dataclass
class Column:
    name: str = ""  # its heading, or its position among several
    values: list[float] = field(default_factory=list)
    first_row: int = 0
    last_row: int = 0
    notes: list[str] = field(default_factory=list)  # on what was left out


def read_sample(text: str, wanted: str | None = None, kept: Collection[int] = ()) -> Column:
    """`wanted` is a heading, a position counted from 1, or "all" for every cell.

    `kept` has the rows that are data, however much they look like summaries.
    """
    if "\0" in text or text.startswith("PK\3\4"):
        raise SampleFileError("this is not a text file; save the sheet as CSV")
    column = Column()
    entries = _entries(_rows(text), wanted and unicodedata.normalize("NFKC", wanted), column)
    left_out = set()
    for summary in summaries(entries, kept):
        entry = summary.entry
        if not summary.is_sure:
            _check(entry.cell, entry.value, entry.row)
            raise SampleFileError(_doubt(summary), entry.row)
        left_out.add(entry)
        column.notes.append(
            f"row {entry.row} ({entry.label[:40]!r}) is the {summary.statistic} of other rows, "
            "and was left out"
        )
    data = [entry for entry in entries if entry not in left_out] if left_out else entries
    if outside := next((entry for entry in data if not 0 < entry.value < 1), None):
        _check(outside.cell, outside.value, outside.row)
    if data:
        column.values = [entry.value for entry in data]
        column.first_row, column.last_row = data[0].row, data[-1].row
    return column


def _doubt(summary: Summary) -> str:
    entry = summary.entry
    why = (
        f"{entry.cell} is also the {summary.statistic} of other rows"
        if summary.statistic
        else "it stands apart from the data"
    )
    return (
        f"{(entry.label or entry.cell)[:40]!r} may be a summary, since {why}; "
        f"if so, delete the row, and if it is data, add --keep-row {entry.row}"
    )


def _check(cell: str, value: float | None, row: int) -> None:
    if value is None or not 0 < value < 1:
        raise SampleFileError(_complaint(cell, value), row)


def _entries(rows: Iterator[Row], wanted: str | None, column: Column) -> list[Entry]:
    """The numbers of the sample, summaries and all. `column` is given its name and notes."""
    rows, surveyed = tee(rows)
    head = list(islice((row for row in surveyed if "".join(row[1]).strip()), SURVEYED))
    del surveyed  # or every row would be held for it
    numeric = [row for row in head if any(_number(cell) is not None for cell in row[1])]
    if not numeric:
        raise SampleFileError("there are no numbers in it")
    shares = [row for row in numeric if any(map(_is_share, row[1]))] or numeric
    if wanted == "all" or (wanted is None and len(shares) == 1 and _is_list(shares[0][1])):
        return list(_every_cell(islice(rows, (numeric if wanted else shares)[0][0] - 1, None)))
    above = head[: head.index(shares[0])]
    place = _chosen(wanted, above, shares)
    start, heading = _first_value(head, place)
    column.name = heading or (str(place + 1) if len(shares[0][1]) > 1 else "")
    skipped = head[start - 1][0] if start else 0
    return _one_column(islice(rows, skipped, None), place, column.notes)


def _rows(text: str) -> Iterator[Row]:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if re.match(r"\s*(\[\s*[\d.]|c\()", text):  # as Python, JSON or R print a list
        text = re.sub(r"\[\d+\](?=[ \t]+\S)|c\(|[\[\])]", " ", text)
    if "#" in text or "`" in text:
        text = re.sub(r"(?m)^(# |```)[^\r\n]*", "", text)
    lines = io.StringIO(text.rstrip("\x1a") + "\n", newline=None)
    delimiter = _delimiter(islice(lines, SURVEYED))
    lines.seek(0)
    tidied = (" ".join(line.split()) + "\n" for line in lines) if delimiter == " " else lines
    reader = csv.reader(tidied, delimiter=delimiter, skipinitialspace=True)
    row, has_quotes = 0, '"' in text
    try:
        for row, cells in enumerate(reader, start=1):
            if has_quotes and any(_holds_rows(cell, delimiter) for cell in cells):
                raise SampleFileError('a quote (") is not closed on its line; remove it', row)
            yield row, cells
    except csv.Error as error:
        raise SampleFileError(
            f"a cell is too long, or a quote is not closed: {error}", row + 1
        ) from error


def _holds_rows(cell: str, delimiter: str) -> bool:
    """A stray quote makes one cell of all that follows, up to the next quote."""
    return "\n" in cell and any(map(_is_share, re.split(f"[\n{delimiter}]", cell)))


def _delimiter(lines: Iterable[str]) -> str:
    """What separates the cells in most rows of data. Titles and quoted text have no say."""
    data = [re.sub(r'"[^"]*"', "x", line) for line in lines if _FRACTION.search(line)]
    # Whole numbers cannot be the sample, so "0,35" by itself is one number and not two.
    data = [_DECIMAL_COMMA.sub("0", line) for line in data]
    for delimiter in "\t;|,":
        if 2 * sum(delimiter in line for line in data) >= max(len(data), 1):
            return delimiter
    spaced = sum(len(line.replace("%", "").split()) > 1 for line in data)
    return " " if 2 * spaced >= max(len(data), 1) else "\t"


def _number(cell: str) -> float | None:
    match = _NUMBER.fullmatch(cell.strip().strip("'=\""))
    if not match:
        return None
    digits = match[1].replace(",", ".")
    return float(Decimal(digits) / 100) if match[2] else float(digits)


def _is_share(cell: str) -> bool:
    return 0 < (_number(cell) or 0) < 1


def _is_list(cells: list[str]) -> bool:
    return sum(_number(cell) is not None for cell in cells) > 1


def _complaint(cell: str, value: float | None) -> str:
    shown = repr(cell if len(cell) <= 40 else f"{cell[:40]}…")
    if value is None:
        missing = _MISSING.fullmatch(cell)
        return f"{shown} is not a number" + ("; delete a missing value" if missing else "")
    if value in (0, 1) and re.search(r"^0?[.,]9{16}|[1-9].*[eE]-\d{3}", cell):
        return f"{shown} is too close to {value:.0f} to be told from it"
    advice = "; if it is a percentage, write it with %" if 1 < value < 100 else ""
    return f"{shown} is outside (0, 1), where all values of a Beta distribution lie{advice}"


def _cell(cells: list[str], place: int) -> str:
    return cells[place].strip() if place < len(cells) else ""


def _chosen(wanted: str | None, above: list[Row], data: list[Row]) -> int:
    width = max(len(cells) for _, cells in data)
    header = next((cells for _, cells in reversed(above) if len(cells) >= width), [])

    def listed(places: Iterable[int]) -> str:
        return ", ".join(repr(_cell(header, p)[:40] or p + 1) for p in islice(places, 20))

    if wanted is not None:
        for fold in (str.strip, lambda name: name.strip().casefold()):
            named = {p for _, row in above for p, c in enumerate(row) if fold(c) == fold(wanted)}
            if len(named) > 1:
                raise SampleFileError(f"several columns are called {wanted!r}; give a position")
            if named:
                return named.pop()
        if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= width:
            return int(wanted) - 1
        raise SampleFileError(f"there is no column {wanted!r}, only {listed(range(width))}")
    places = sorted({p for _, cells in data for p, cell in enumerate(cells) if _is_share(cell)})
    if not places:
        return max(p for p, cell in enumerate(data[-1][1]) if _number(cell) is not None)
    # A second column of fractions may be the one meant, even if all of it is out of range.
    fractions = {p for _, cells in data for p, c in enumerate(cells) if (_number(c) or 0) % 1}
    if len(fractions) > 1:
        advice = "" if header else ", or take every cell with --column all"
        raise SampleFileError(
            f"several columns could be the sample ({listed(sorted(fractions))}); "
            f"choose one with --column{advice}"
        )
    return places[0]


def _first_value(head: list[Row], place: int) -> tuple[int, str]:
    """Where the values begin, and their heading. A mistyped value must not pass for a heading."""
    start, heading = 0, ""
    for index, (_, cells) in enumerate(head):
        cell = _cell(cells, place)
        has_numbers = any(_number(other) is not None for other in cells)
        if cell == "-" and not has_numbers and len(cells) > 1:  # a row of units
            start = index + 1
        elif _looks_like_a_value(cell) or (
            start and has_numbers and _number(cell) is None and cell
        ):
            break
        elif (cell and _number(cell) is None) or (not index and cells == ["", "0"]):  # pandas
            start, heading = index + 1, cell
    return start, heading


def _looks_like_a_value(cell: str) -> bool:
    words = cell.split()
    garbled = _FRACTION.search(cell) and not re.search(r"[^\W\d]{3}", cell)
    remarked = len(words) == 2 and any(map(_is_share, words))
    return bool(garbled or remarked or _MISSING.fullmatch(cell) or (_number(cell) or 0) % 1)


def _one_column(rows: Iterable[Row], place: int, notes: list[str]) -> list[Entry]:
    entries: list[Entry] = []
    blanks, after_gap = 0, False
    for row, cells in rows:
        if cell := _cell(cells, place):
            label, kind = _label(cells[:place] or cells[1:]) if len(cells) > 1 else ("", "none")
            if kind == "none" and not place and len(cells) > 1:
                kind = "words"  # a column of notes, most of them empty
            entries.append(Entry(row, cell, _value(cell, row), label, kind, after_gap))
            after_gap = False
        elif "".join(cells).strip():
            blanks += 1
        else:
            after_gap = bool(entries)
    if blanks:
        notes.append(f"rows with no value in the column were left out: {blanks}")
    return entries


def _label(cells: list[str]) -> tuple[str, Kind]:
    label = next(filter(None, map(str.strip, cells)), "")
    if not label or _MISSING.fullmatch(label):
        return "", "none"
    if not _LETTER.search(label):
        return label, "number"
    return label, "code" if _DIGIT.search(label) else "words"


def _value(cell: str, row: int) -> float:
    if cell[:2] == "0." and cell[2:].isdecimal():  # nearly all, of what may be millions
        return float(cell)
    value = _number(cell)
    if value is None or abs(value) > 1e15:  # no summary is so large either
        raise SampleFileError(_complaint(cell, value), row)
    return value


def _every_cell(rows: Iterable[Row]) -> Iterator[Entry]:
    for number, (row, cells) in enumerate(rows):
        label, kind = _label(cells[:1]) if len(cells) > 1 else ("", "none")
        is_labelled = kind == "words"
        if not (is_labelled and number):  # the first label may be the name of the whole list
            label, kind = "", "none"
        for cell in filter(None, map(str.strip, cells[is_labelled:])):
            yield Entry(row, cell, _value(cell, row), label, kind, False)
