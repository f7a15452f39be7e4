"""The readings of one claim: as a whole under ever more facts, and then by its parts."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.difference import drops_a_total
from verify.documents.elaboration import chance, conventions
from verify.documents.elaboration.abstraction import abstracted
from verify.documents.elaboration.congruence import inside
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.functions import spelled_out, with_derivatives
from verify.documents.elaboration.ladder import Ladder
from verify.documents.elaboration.names import (
    is_name,
    subjects_of,
)
from verify.documents.elaboration.substitutions import as_shown, in_one_variable
from verify.documents.elaboration.symbols import Binding
from verify.documents.readings import Reading, confirming, weighed
from verify.results import Fact
from verify.terms import Term, rel, unknowns

_TELLING = 12  # nodes
_OF_ANY_FUNCTION = frozenset({Clue.SAME_SYMBOLS, Clue.UNKNOWN_FUNCTION})


def compared(
    context: Context, left: Term, sign: str, right: Term, *clues: Clue, note: str = ""
) -> list[Reading]:
    """The readings of a relation between two terms."""
    if sign == "propto" and left.op == "add":
        clues += (Clue.CHARITABLE,)  # Of a logarithm, it means "up to an added constant".
    return readings_of(rel(left, sign, right), context, *clues, note=note)


def readings_of(claim: Term, context: Context, *clues: Clue, note: str = "") -> list[Reading]:
    """One claim under ever more of the page's facts."""
    table, sources = context.table, list[Binding]()
    general = spelled_out(claim, table)
    claim = with_derivatives(general, table, sources)
    is_a_rule = sources and unknowns(general.args[0]) == unknowns(general.args[-1])
    claim = in_one_variable(claim, table, sources)
    plain = Reading(conventions.with_plain_events(claim), note=note)
    plain = replace(plain, sources=tuple(binding.fact for binding in sources))
    ladders = [Ladder(each, sources, context) for each in conventions.restated(plain, context)]
    climbed = (reading for ladder in ladders for reading in ladder.climb())
    readings = [conventions.among_complexes(reading, context) for reading in climbed]
    readings += chance.presuming([each for each in readings if not each.unstated], context)
    if Clue.CALCULATION in clues or Clue.CONTINUED in clues:
        readings += _inner_readings(plain, sources, context) + abstracted(readings, table)
        readings += (conventions.among_complexes(r, context) for r in ladders[0].refitted())
        readings += (replace(each, facts=readings[0].facts) for each in as_shown(general))
    if is_a_rule:  # It may be meant of any function, and not of the one that was last worked out.
        (rule,) = Ladder(Reading(general, note=note), [], context).climb()[:1]
        readings.insert(0, replace(rule, clues=_OF_ANY_FUNCTION))
    return weighed(readings, *clues)


def _inner_readings(plain: Reading, sources: list[Binding], context: Context) -> list[Reading]:
    """Of the parts that differ. What the page says of a bound letter is about another one."""
    if not (inner := inside(whole := plain.claim)):
        return []
    claim, ranges = inner.claim, tuple(Fact(each, origin="its range") for each in inner.ranges)
    note = ", ".join(filter(None, (plain.note, "comparing the parts that differ")))
    plain = replace(plain, claim=claim, note=note, bound=inner.bound)
    # f(-x) = f(x) is a property, and no rewriting.
    is_rewritten = unknowns(claim.args[0]) == unknowns(claim.args[-1]) and claim.op == "rel"
    is_telling = is_rewritten and len(claim.inner_parts) >= _TELLING and not inner.is_forgiving
    readings = []
    for reading in Ladder(plain, sources, context).climb():
        kept = tuple(fact for fact in reading.facts if not _speaks_of(fact, inner.bound))
        readings += [replace(reading, facts=(*kept, *ranges))] * (not reading.unstated)
    drops = [Clue.DROPS_A_TOTAL] * drops_a_total(whole)
    return weighed(readings, Clue.INSIDE, *drops) if is_telling else confirming(readings)


def _speaks_of(fact: Fact, letters: frozenset[str]) -> bool:
    """A definition in terms of a bound letter holds for all its values, and is kept."""
    term = fact.term
    if term.name == "~" and term.args[0].op == "given":
        return (
            term.args[0].args[0].name in letters
        )  # The law of θ given X_1, ..., X_n is for all n.
    if term.name == "=" and is_name(term.args[0]) and not fact.particular:
        return term.args[0].op in ("sym", "pow") and not letters.isdisjoint(term.args[0].free)
    return not letters.isdisjoint(subjects_of(term))
