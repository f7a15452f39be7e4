"""Which rows of a table sum up the others, as a mean or a total does.

A label may be in any language, and Max may be a person. So a summary is told by its value, which
is a statistic of the data, and by something that makes chance unlikely: many digits, a place
apart, or a label of another kind than the data have. With only one of the two, the row is in doubt.
"""

from __future__ import annotations

import bisect
import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Kind = Literal["none", "number", "code", "words"]  # of a label: "", "12", "P-12", "Ann"

_LONGEST_BLOCK = 12  # of summaries, at an end of the table
_SURVEYED = 1000
_OBSERVED = {"median", "minimum", "maximum", "count"}  # often equal to a value by chance


@dataclass(slots=True, eq=False)
class Entry:
    row: int
    cell: str
    value: float
    label: str
    kind: Kind
    after_gap: bool  # an empty row is above it


@dataclass(frozen=True)
class Summary:
    entry: Entry
    statistic: str  # empty if its value is none that we know
    is_sure: bool


def summaries(entries: Sequence[Entry], kept: Collection[int] = ()) -> list[Summary]:
    """The rows that are summaries or may be. `kept` has those that the user calls data."""
    kinds = Counter([entry.kind for entry in entries])
    if not kinds:
        return []
    usual = max(kinds, key=lambda kind: (kinds[kind], kind != "words"))
    if usual == "words" and entries[0].kind == entries[1 % len(entries)].kind == "number":
        usual = "number"  # more summaries than data
    table = _Table(entries, usual, kept)
    found = list(table.labelled_apart())
    if usual in ("words", "none"):
        found += table.among_their_like()
    return sorted(found, key=lambda summary: summary.entry.row)


class _Table:
    def __init__(self, entries: Sequence[Entry], usual: Kind, kept: Collection[int]) -> None:
        self.entries, self.usual, self.kept = entries, usual, kept
        self.data = [each for each in entries if each.kind != "words" or not self._is_odd(each)]
        # Of the last digit, for nearly all the data. A summary may have more digits.
        units = sorted(_unit(entry.cell) for entry in self.data[:_SURVEYED])
        self.unit = units[len(units) // 2] if units else 1.0

    def _is_odd(self, entry: Entry) -> bool:
        return entry.kind == "words" != self.usual and entry.row not in self.kept

    def labelled_apart(self) -> Iterator[Summary]:
        """Words where the data have numbers or no labels: of all the data, or of those above."""
        if len(self.data) == len(self.entries):
            return
        whole, group = _Sample(self.data).statistics(), []
        above: dict[str, float] = {}
        for entry in self.entries:
            if not self._is_odd(entry):
                group.append(entry)
                continue
            group, above = [], _Sample(group).statistics() if group else above
            names = _matches(entry, whole) or _matches(entry, above)
            yield Summary(entry, names[0] if names else "", bool(names))

    def among_their_like(self) -> list[Summary]:
        last = self._block(self.data, from_the_top=False)
        data = self.data[: len(self.data) - len(last)]
        first = self._block(data[::-1], from_the_top=True)
        found = [*first, *self._subtotals(data[len(first) :]), *last]
        return [summary for summary in found if summary.entry.row not in self.kept]

    def _block(self, data: Sequence[Entry], from_the_top: bool) -> list[Summary]:
        """The longest run of last rows that opens with a statistic of the rest."""
        earliest = max(len(data) - _LONGEST_BLOCK, 2)
        gaps = sum(entry.after_gap for entry in data[:_SURVEYED])
        rest = _Sample(data[:earliest])
        for start in range(earliest, len(data)):
            block, figures = data[start:], rest.statistics()
            rest.add(block[0].value)
            if any(entry.row in self.kept for entry in block):
                continue
            names = [_matches(entry, figures, self.unit) for entry in block]
            is_apart = data[start - from_the_top].after_gap and 3 * gaps <= len(data)
            evidence = self._evidence(block, names, is_apart) if names[0] else 0
            if evidence > (from_the_top or self.usual == "none"):
                is_sure = evidence > 1 and self.usual == "words"
                return [
                    Summary(entry, own[0] if own else "", is_sure and bool(own))
                    for entry, own in zip(block, names, strict=True)
                ]
        return []

    def _evidence(self, block: Sequence[Entry], names: list[list[str]], is_apart: bool) -> int:
        """2 where chance is unlikely, 1 where it is possible, 0 where it is to be expected."""
        computed = [at for at, own in enumerate(names) if set(own) - _OBSERVED]
        if not all(names[: computed[0] if computed else None]):
            return 0
        is_precise = any(self._is_precise(block[at]) for at in computed)
        found = {own[0] for own in names if own}
        is_varied = len(found) == sum(map(bool, names))
        has_mean_and_more = len(computed) > 1 and "mean" in found and self.usual == "words"
        if is_varied and (is_precise or (all(names) and (has_mean_and_more or is_apart))):
            return 2
        return int(all(names) or has_mean_and_more)

    def _subtotals(self, data: Sequence[Entry]) -> Iterator[Summary]:
        """The mean of the rows since the last one, or since an empty row."""
        total, count = 0.0, 0
        for at, entry in enumerate(data if self.usual == "words" else ()):
            if count > 1 and _matches(entry, {"mean": total / count}, self.unit):
                ends_a_group = at + 1 == len(data) or data[at + 1].after_gap
                has_more_digits = _unit(entry.cell) < self.unit / 10
                if has_more_digits or (ends_a_group and count < at + (at + 1 < len(data))):
                    yield Summary(entry, "mean", has_more_digits)
                    total, count = 0.0, 0
                    continue
            total, count = (entry.value, 1) if entry.after_gap else (total + entry.value, count + 1)

    def _is_precise(self, entry: Entry) -> bool:
        unit = _unit(entry.cell)
        digits = abs(entry.value) / unit
        return entry.value > 1 or digits >= 10**5 or (digits >= 100 and unit < self.unit / 10)


class _Sample:
    """Values whose statistics are at hand after each one that is added."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        values = [entry.value for entry in entries]
        self.values, self.total = sorted(values), math.fsum(values)
        self.squares = math.dist(values, [self.total / max(len(values), 1)] * len(values)) ** 2

    def add(self, value: float) -> None:
        n = len(self.values)
        deviation = value - self.total / n
        self.squares += deviation * deviation * n / (n + 1)
        self.total += value
        bisect.insort(self.values, value)

    def statistics(self) -> dict[str, float]:
        values, total, squares, n = self.values, self.total, self.squares, len(self.values)
        if n < 2:
            return {}
        variance = squares / (n - 1)
        found = {"mean": total / n, "sum": total, "standard deviation": math.sqrt(variance)}
        if n == 2:  # the others are the values themselves, or half their difference
            return found
        return found | {
            "variance": variance,
            "population standard deviation": math.sqrt(squares / n),
            "population variance": squares / n,
            "standard error": math.sqrt(variance / n),
            "median": (values[(n - 1) // 2] + values[n // 2]) / 2,
            "minimum": values[0],
            "maximum": values[-1],
            "count": n,
        }


def _matches(entry: Entry, figures: dict[str, float], data_unit: float = 1.0) -> list[str]:
    """The statistics that it is, to the digits written. Among hundredths, 0.3 is 0.30."""
    unit = _unit(entry.cell)
    if entry.value < 10 * unit:
        unit = min(unit, data_unit)
    # A sheet shows rounded data, and computes with all their digits.
    slack = unit * (1 if entry.value >= 100 * unit else 0.5001)
    return [
        name
        for name, figure in figures.items()
        if abs(figure - entry.value) <= (min(slack, unit / 2) if name in _OBSERVED else slack)
    ]


def _unit(cell: str) -> float:
    """What its last digit is worth."""
    exponent = Decimal(cell.strip(" '=\"%").replace(",", ".")).as_tuple().exponent
    return 10.0 ** min(max(int(exponent) - 2 * ("%" in cell), -14), 0)
