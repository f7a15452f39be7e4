"""The first sign of a chain: a definition, a hypothesis, an identity, or a chain picked up."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.page import cues
from verify.documents.page.conventions import conventions_for
from verify.documents.page.equations import (
    is_only_an_equation,
    looks_like_an_equation,
)
from verify.documents.page.functions import worked_out
from verify.documents.page.memory import Value
from verify.documents.page.names import (
    defined_by,
    estimated,
    function_of,
    has_parameters,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.page.place import Place, compared, task_for
from verify.documents.page.solutions import as_a_solution
from verify.documents.rows import Link, Side
from verify.documents.sites import Site, given
from verify.documents.tasks import Attempt
from verify.results import Fact, Judgement
from verify.terms import MOMENTS, PI, Term, rel, subterms, sym, unknowns

_SHORT_GAP = 100  # characters of prose, too few to change the subject
_LAID_DOWN = ("set", "def", "def.", "!", "?", r"\Delta", r"\triangle")


def _is_laid_down(link: Link) -> bool:
    return link.defines or link.label.lower() in _LAID_DOWN


def informed(attempts: list[Attempt], name: Term) -> list[Attempt]:
    """A name can only be shown to have a value by facts that speak of it."""
    key, inside = defined_by(name), unknowns(name)

    def speaks(fact: Term) -> bool:
        if fact.name == "~":
            return name.op in MOMENTS and bool(unknowns(fact.args[0]) & inside)
        return fact.name == "=" and (
            function_of(name) in mentions(fact)
            or key in mentions(fact)
            or fact.args[0] in name.args[:1]
        )

    def is_informed(attempt: Attempt) -> bool:
        moments = [
            any(part.op in MOMENTS for part in subterms(side)) for side in attempt.claim.args
        ]
        return all(moments) or bool(attempt.sources) or any(speaks(f.term) for f in attempt.facts)

    return list(filter(is_informed, attempts))


def earlier_chains(place: Place, head: Side) -> list[Value]:
    """The chains that began with the same side, newest first."""
    values = place.setting.memory.values
    found = values.get(head.key)
    if not found and head.term and head.term.op == "sym":
        found = values.get(sym(estimated(head.term.name)))
    return list(reversed(found or ()))


def picked_up(
    place: Place, head: Side, sign: str, right: Term, *, accuses: bool, latest: bool = False
) -> list[Attempt]:
    """Compare a side with where the last chain for the same head had got to."""
    attempts: list[Attempt] = []
    values = earlier_chains(place, head)[: 1 if latest else None]
    repeated = [(v, side) for v in values for side in v.sides[1:] if side.term == right]
    ends = [(value, end) for value in values[:2] if (end := _end(value))]
    for value, side in repeated[:1] or ends:
        assert side.term
        known = value.fact or Fact(rel(head.term or side.term, "=", side.term), side.line)
        blames = accuses and value is values[0] and value.binding and value.scope.open
        near = side.formula.source is head.formula.source
        note = f"going on from line {side.line}"
        hats = renaming(unknowns(side.term), unknowns(right))
        attempts += [
            replace(a, sources=(known,) if head.term else (), reaches=side.line if near else None)
            for a in compared(
                place, side.term, sign, renamed(right, hats), accuses=blames, note=note
            )
        ]
    return attempts


def _end(value: Value) -> Side | None:
    """The last side that is more than a name; None if the chain ends in what was not read."""
    if value.sides[-1].term is None:
        return None
    read = [side for side in value.sides[1:] if side.term]
    worked = [side for side in read if side.term and not (side.term.args and is_name(side.term))]
    return (worked or read)[-1]


def opening_site(place: Place, right: Term) -> Site:
    run, link = place.run, place.run.links[0]
    head, left = run.sides[0], run.sides[0].term
    sides = head, run.sides[1]
    laid_down = _is_laid_down(link) or run.labelled or place.stipulated
    written = run.relation(0)
    if run.labelled or link.label.lower() in ("set", "!"):
        return Site(link, sides, written, given("a hypothesis"))
    if left is None or (
        is_name(left) and left not in mentions(right) and left.name not in right.free
    ):
        attempts, otherwise = _of_a_name(place, right, laid_down)
    else:
        attempts, otherwise = _of_an_expression(place, left, right, laid_down)
    if otherwise:  # What is laid down needs no guess to stand.
        attempts = [attempt for attempt in attempts if not attempt.is_guess]
    elsewhere = tuple(side for value in earlier_chains(place, head)[:1] for side in value.sides[1:])
    work = task_for(place, attempts, otherwise, (*elsewhere[-1:], *sides))
    return Site(link, sides, written, work, elsewhere)


def _of_a_name(
    place: Place, right: Term, laid_down: bool
) -> tuple[list[Attempt], Judgement | None]:
    run, memory = place.run, place.setting.memory
    head, name, sign = run.sides[0], run.sides[0].term, run.links[0].sign
    display = place.passage.formula.display
    plain = name is not None and name.op == "sym" and name.name not in memory.fixed
    if plain and not display and (laid_down or not unknowns(right)):
        return [] if laid_down else as_a_solution(place), given("a definition")
    sought = not unknowns(right) and bool(name and name.free and name.op not in MOMENTS)
    sought = sought and bool((name and name.op != "sym") or place.leads_on)
    gap = place.passage.gap
    redefined = laid_down or sought or bool(cues.REDEFINES.search(cues.clause(gap)))
    renames = bool(right.args) and is_name(right) and right.op != "pow"
    accuses = display and not (redefined or renames) and sign == "="
    attempts = picked_up(place, head, sign, right, accuses=accuses)
    quoted = any(value.quoted for value in earlier_chains(place, head)[:1])
    goes_on = len(gap) <= _SHORT_GAP and (not gap.strip(",.") or cues.CONTINUES.search(gap))
    if quoted or cues.REDEFINES.search(gap) or not goes_on:
        doubt = "the name may have been given a new meaning"
        attempts = [replace(attempt, doubt=doubt, strays=()) for attempt in attempts]
    elif plain and attempts and (doubt := looks_like_an_equation(attempts[0].claim)):
        attempts = [replace(attempt, doubt=doubt, strays=()) for attempt in attempts]
    if name and (worked := worked_out(name, memory)) and worked.how:
        note = f"{worked.how} line {worked.source.fact.line}"
        blames = display and not (laid_down and run.links[0].defines) and not sought
        blames = blames and worked.source.live and sign == "="
        attempts += [
            replace(attempt, sources=(worked.source.fact, *attempt.sources))
            for attempt in compared(place, worked.value, sign, right, accuses=blames, note=note)
        ]
    fixed = bool(name and {defined_by(name), function_of(name)} & memory.fixed.keys())
    if name and (fixed or not attempts or name.op in MOMENTS):
        explained = cues.BECAUSE.search(f"{place.passage.lead} {place.sequel}")
        computed = name.op in (*MOMENTS, "derivative") and not explained
        blames = fixed or (computed and display and not (laid_down or sought or attempts))
        is_quoted = (
            not blames and display and not (laid_down or attempts) and _is_quoted(place, name)
        )
        doubt = "the distribution may have other parameters" if is_quoted else ""
        blames = blames or is_quoted
        direct = informed(compared(place, name, sign, right, accuses=blames, doubt=doubt), name)
        attempts += [replace(attempt, thorough=attempt.thorough and blames) for attempt in direct]
        if fixed:
            return attempts, None
    if any(attempt.accuses and attempt.sources for attempt in attempts):
        return attempts, None
    return attempts, given("a definition" if sign == "=" and not sought else "a hypothesis")


def _is_quoted(place: Place, name: Term) -> bool:
    """Whether it is the density f_X(x) of an X whose distribution is stated."""
    if name.op != "call" or not name.name.startswith("f_") or not has_parameters(name):
        return False
    memory = place.setting.memory
    is_new = not memory.functions.get(name.name)
    is_whole = not cues.PROPERTY.search(place.passage.gap) and "constant" not in place.passage.gap
    is_whole = is_whole and not cues.SUPPOSES.search(place.passage.lead)
    return is_new and is_whole and bool(conventions_for(name, {name.name}, (), memory))


def _of_an_expression(
    place: Place, left: Term, right: Term, laid_down: bool
) -> tuple[list[Attempt], Judgement | None]:
    run, passage = place.run, place.passage
    sign = run.links[0].sign
    if left == PI and place.setting.memory.functions.get(r"\pi"):
        return [], given("a definition")
    if not unknowns(left) | unknowns(right):
        return compared(place, left, sign, right, accuses=not laid_down), None
    names = is_name(right) and defined_by(right) not in mentions(left)
    calculation = len(run.links) > 1 and unknowns(left) and unknowns(right) and not names
    calculation = calculation and left.op != "sym"  # `p = a + bp = ...` goes on to solve for p.
    calculation = (calculation and "=" in (sign, run.links[1].sign)) or (
        calculation and run.links[1].opens_row
    )
    hypothesis = not calculation and (
        laid_down
        or names
        or place.leads_on
        or is_only_an_equation(rel(left, sign, right))
        or bool(cues.SOLVES.search(passage.lead))
    )
    universal = cues.UNIVERSAL.search(f"{passage.lead[-60:]} {place.sequel}")
    doubt = "" if calculation or universal else looks_like_an_equation(rel(left, sign, right))
    attempts = compared(place, left, sign, right, accuses=not hypothesis, doubt=doubt)
    if unknowns(left) or len(run.sides[0].text) > 1:
        earlier = picked_up(place, run.sides[0], sign, right, accuses=False)
        repeats = earlier and earlier[0].claim.args[0] == right
        sure = any(a.thorough and a.accuses and not a.doubt for a in attempts)
        in_force = all(value.scope.open for value in earlier_chains(place, run.sides[0]))
        if not repeats:
            attempts = earlier + attempts  # Going on from there is usually the shorter way.
        elif in_force and not sure:
            attempts += earlier
    return attempts, given("a hypothesis") if hypothesis or (
        doubt and run.joint != "first"
    ) else None
