"""Readings to a task, with the evidence that their place on the page gives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.clues import Clue, present
from verify.documents.elaboration import words
from verify.documents.elaboration.context import Context
from verify.documents.readings import Reading, Task, weighed
from verify.documents.rows import Side
from verify.results import Code, Judgement, unchecked

_DENIED = unchecked("the words around it say that it is not meant as it stands", Code.DENIED)
_LITERALS = ("num", "neg", "matrix")
_ALONE = unchecked("nothing on the page bears on it", Code.MISSING_FACT)


def _as_it_stands(reading: Reading) -> Reading:
    """Numbers are sure evidence only if they stand in the step, or were given just before it."""
    clues = reading.clues or frozenset()
    # What is worked out may be another function by now.
    if Clue.DISTANT in clues or {Clue.DEFINITION, Clue.INLINE} <= clues:
        reading = replace(reading, clues=clues - {Clue.EVALUATES})
    if Clue.NUMBERS not in clues:
        return reading
    if all(part.op in _LITERALS for part in reading.claim.inner_parts) and not reading.sources:
        return replace(reading, clues=clues | {Clue.CHARITABLE})  # Nobody slips into 6 = 0.
    if (reading.sources and Clue.ADJACENT not in clues) or Clue.DISTANT in clues:
        return replace(reading, clues=clues - {Clue.NUMBERS, Clue.EVALUATES} | {Clue.SAME_SYMBOLS})
    return replace(reading, clues=clues - {Clue.EQUATION, Clue.ONE_UNKNOWN, Clue.NO_REWRITING})


def task_for(
    context: Context,
    readings: Sequence[Reading],
    otherwise: Judgement | None = None,
    sides: Sequence[Side] = (),
) -> Task | Judgement:
    if not readings:
        return otherwise or _ALONE
    passage = context.passage
    clues = words.clues_in(passage) | present(
        {
            Clue.INLINE: not passage.formula.display,
            Clue.DENIED: context.chain.units,
            Clue.MODULAR: context.table.survey.is_modular(passage),
        }
    )
    readings = [_as_it_stands(reading) for reading in readings]
    otherwise = otherwise or (_DENIED if Clue.DENIED in clues else None)
    written = tuple(side.written for side in sides)
    strays = context.table.survey.strays(passage, sides)
    return Task(tuple(weighed(readings, *clues)), otherwise, written, strays=strays)
