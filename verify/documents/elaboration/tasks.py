"""Readings to a task, with the evidence that their place on the page gives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from verify.documents.clues import Clue, present
from verify.documents.elaboration import words
from verify.documents.elaboration.context import Context
from verify.documents.readings import Reading, Task, weighed
from verify.documents.rows import Side
from verify.results import Code, Judgement, Verdict, unchecked
from verify.terms import ORDERS, contains

_DENIED = unchecked("the words around it say that it is not meant as it stands", Code.DENIED)
_LITERALS = ("num", "neg", "matrix")
_ALONE = unchecked("nothing on the page bears on it", Code.MISSING_FACT)


def _as_it_stands(reading: Reading) -> Reading:
    """Numbers are sure evidence only if they stand in the step, or were given just before it."""
    if reading.clues is None:
        return reading
    clues, claim = reading.clues, reading.claim
    # What is worked out may be another function by now.
    if Clue.DISTANT in clues or {Clue.DEFINITION, Clue.INLINE} <= clues:
        clues -= {Clue.EVALUATES}
    if Clue.DEFINITION in clues and contains(claim, "call"):
        clues -= {Clue.UNIVERSAL}  # Then it is said of any function.
    if Clue.NUMBERS not in clues:
        return replace(reading, clues=clues)
    is_measured = claim.name in ORDERS and all("." in side.name for side in claim.args)
    is_literal = all(part.op in _LITERALS for part in claim.inner_parts) and not is_measured
    if is_literal and not reading.sources:
        return replace(reading, clues=clues | {Clue.CHARITABLE})  # Nobody slips into 6 = 0.
    if (reading.sources and Clue.ADJACENT not in clues) or Clue.DISTANT in clues:
        return replace(reading, clues=clues - {Clue.NUMBERS, Clue.EVALUATES} | {Clue.SAME_SYMBOLS})
    if Clue.DEFINITION in clues and contains(claim, "call") and contains(claim, "limit"):
        return replace(reading, clues=clues - {Clue.NUMBERS} | {Clue.SAME_SYMBOLS})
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
            Clue.LAID_DOWN: otherwise and otherwise.verdict is Verdict.GIVEN,
            Clue.DENIED: context.chain.units,
            Clue.CHARITABLE: any(map(_is_a_label, sides)),
            Clue.MODULAR: context.table.survey.is_modular(passage),
        }
    )
    readings = [_as_it_stands(reading) for reading in weighed(readings, *clues)]
    otherwise = otherwise or (_DENIED if Clue.DENIED in clues else None)
    written = tuple(side.written for side in sides)
    strays = context.table.survey.strays(passage, sides)
    return Task(tuple(readings), otherwise, written, strays=strays)


def _is_a_label(side: Side) -> bool:
    """A whole side such as (12) is an equation's number, a permutation or a loss."""
    text, _, start, end = side.written
    return bool(re.fullmatch(r"\s*\(\d+\)[\s.,]*", text[start:end]))
