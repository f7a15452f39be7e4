"""Before a step is called wrong, the other ways in which its lines can be read are tried."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from verify.documents.rows import Written
from verify.documents.tasks import Attempt
from verify.reading import ReadError, other_readings, read
from verify.terms import Term


def otherwise_read(attempt: Attempt, sides: Sequence[Written]) -> Iterator[Attempt]:
    """Each reading is given to one side at a time, and then to all."""
    readings: dict[str, dict[Term, Term]] = {}
    for side in sides:
        with suppress(ReadError):
            for how, term in other_readings(*side):
                readings.setdefault(how, {})[read(*side)] = term
    seen = {attempt.claim}
    for how, changes in readings.items():
        for chosen in [*({old: new} for old, new in changes.items()), changes]:
            if (claim := _replaced(attempt.claim, chosen)) not in seen:
                seen.add(claim)
                yield replace(attempt, claim=claim, proviso=f"if {how}", accuses=False)


def _replaced(term: Term, changes: Mapping[Term, Term]) -> Term:
    return changes.get(term) or term.with_args(_replaced(arg, changes) for arg in term.args)
