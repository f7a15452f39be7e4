"""The first sign of a chain: a definition, an equation, an identity, or a chain picked up."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from verify.documents.clues import Clue, present
from verify.documents.elaboration import chance, conventions, words
from verify.documents.elaboration.context import NEAR, Context
from verify.documents.elaboration.facts import compared, readings_of
from verify.documents.elaboration.functions import Worked, worked_out, workings
from verify.documents.elaboration.names import (
    defined_by,
    estimated,
    function_of,
    generalised,
    has_parameters,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.elaboration.shape import degree, equation_clues, is_an_unlikely_identity
from verify.documents.elaboration.stacks import isolates
from verify.documents.elaboration.symbols import Calculation
from verify.documents.elaboration.tasks import task_for
from verify.documents.readings import Reading, confirming, weighed
from verify.documents.rows import Link, Side
from verify.documents.sites import Site
from verify.results import Fact, Judgement, given
from verify.terms import (
    BINDERS,
    MOMENTS,
    ORDERS,
    PI,
    E,
    Term,
    contains,
    node,
    rel,
    subterms,
    sym,
    unknowns,
)
from verify.terms.analysis.orders import orders_in

_LAID_DOWN = ("set", "def", "def.", "!", "?", r"\delta", r"\triangle")
_COUNTS = ("n", "N", "k", "m")  # which are rounded to whole numbers without a word
_LONGEST_LIST = 6
_AN_EQUATION = frozenset({Clue.EQUATION, Clue.SUPPOSED, Clue.SOLVED_LATER, Clue.NAME})

Readings = tuple[list[Reading], Judgement | None]  # and the verdict if none of them decides


def opening_site(context: Context, right: Term) -> Site:
    chain, link = context.chain, context.chain.links[0]
    head, left = chain.sides[0], chain.sides[0].term
    sides, written = (head, chain.sides[1]), chain.relation(0)
    if chain.labelled or link.label.lower() in ("set", "!"):
        return Site(link, sides, written, given("a hypothesis"))
    if left is None or _is_defined(left, right, context):
        readings, otherwise = _of_a_name(context, right)
    else:
        readings, otherwise = _of_an_expression(context, left, right)
    if _is_laid_down(link):
        readings, otherwise = weighed(readings, Clue.CHARITABLE), otherwise or given("a definition")
    elif words.supposes(context.passage) and not chain.arrow and chain.joint in ("first", "beside"):
        readings = weighed(readings, Clue.SUPPOSED)
    earlier = earlier_calculations(context, head)[:1]
    elsewhere = tuple(side for calculation in earlier for side in calculation.sides[1:])
    work = task_for(context, readings, otherwise, (*elsewhere[-1:], *sides))
    return Site(link, sides, written, work, elsewhere)


def _is_laid_down(link: Link) -> bool:
    return link.defines or link.label.lower() in _LAID_DOWN


def _is_defined(left: Term, right: Term, context: Context) -> bool:
    """Whether the left side is a name. h² is not one, just after h was given a value."""
    if left.op == "pow" and is_name(left):
        known = context.table.definitions_of(defined_by(left))[:1]
        if any(b.in_scope and b.name.op != "pow" and context.distance(b) <= NEAR for b in known):
            return False
    derivatives = (part for part in subterms(right) if part.op == "derivative")
    is_estimate = orders_in(right) or context.chain.links[0].sign == "approx"
    if is_estimate and any(function_of(part) == left.name for part in derivatives):
        return False  # Taylor's formula
    return is_name(left) and left not in mentions(right) and left.name not in right.free


def informed(readings: list[Reading], name: Term) -> list[Reading]:
    """A name can only be shown to have a value by facts that speak of it."""
    key, inside = defined_by(name), unknowns(name)

    def speaks(fact: Term) -> bool:
        if fact.name == "~":
            return name.op in MOMENTS and bool(unknowns(fact.args[0]) & inside)
        is_named = {function_of(name), key} & mentions(fact) or fact.args[:1] == name.args[:1]
        return fact.name == "=" and bool(is_named)

    def is_informed(reading: Reading) -> bool:
        sides = reading.claim.args
        has_moments = all(any(part.op in MOMENTS for part in subterms(side)) for side in sides)
        has_moments = has_moments or chance.relates_chances(reading.claim)
        return has_moments or bool(reading.sources) or any(speaks(f.term) for f in reading.facts)

    return list(filter(is_informed, readings))


def earlier_calculations(context: Context, head: Side) -> list[Calculation]:
    """Those that began with the same side, newest first."""
    calculations = context.table.calculations
    found = calculations.get(head.key)
    if not found and head.term and head.term.op == "sym":
        found = calculations.get(sym(estimated(head.term.name)))
    return list(reversed(found or ()))


def picked_up(context: Context, head: Side, sign: str, right: Term, most: int = 2) -> list[Reading]:
    """Compare a side with where the last chains for the same head had got to."""
    earlier = earlier_calculations(context, head)
    for calculation in earlier[: 1 if most == 1 else None]:
        if side := next((s for s in calculation.sides[1:] if s.term == right), None):
            return [Reading(rel(right, "=", right), instead=given(f"repeats line {side.line}"))]
    readings: list[Reading] = []
    for calculation in earlier[:most]:
        if (side := _end(calculation)) is None or side.term is None:
            continue
        known = calculation.fact or Fact(rel(head.term or side.term, "=", side.term), side.line)
        hats = renaming(unknowns(side.term), unknowns(right))
        clues = _distance_clues(context, calculation)
        note = f"going on from line {side.line}"
        found = compared(context, side.term, sign, renamed(right, hats), *clues, note=note)
        is_current = calculation is earlier[0] and calculation.scope.open and calculation.is_general
        line = side.line if side.formula.source is head.formula.source else None
        readings += [
            replace(reading, sources=(known,) if head.term else (), reaches=line)
            for reading in (found if is_current and head.term else confirming(found))
        ]
    return readings


def _distance_clues(context: Context, calculation: Calculation) -> frozenset[Clue]:
    distance = context.table.position - calculation.position
    end = calculation.sides[-1].term
    is_finished = end is not None and not unknowns(end) and len(end.inner_parts) < 4
    is_adjacent = distance <= 1 and words.goes_on(context.passage)
    return present(
        {
            Clue.CONTINUED: True,
            Clue.ADJACENT: is_adjacent,
            Clue.FAR: distance > NEAR,
            Clue.FINISHED: is_finished,
        }
    )


def _end(calculation: Calculation) -> Side | None:
    """The last side that is more than a name; None if the chain ends in what was not read."""
    if calculation.sides[-1].term is None:
        return None
    read = [side for side in calculation.sides[1:] if side.term]
    worked = [side for side in read if side.term and not (side.term.args and is_name(side.term))]
    return (worked or read)[-1]


def _of_a_name(context: Context, right: Term) -> Readings:
    chain, table = context.chain, context.table
    name, sign = chain.sides[0].term, chain.links[0].sign
    is_letter = name is not None and name.op == "sym" and name.name not in table.fixed
    is_inline = not context.passage.formula.display
    if is_letter and is_inline and (context.stipulated or not unknowns(right)):
        return [] if context.stipulated else _as_a_solution(context), given("a definition")
    is_sought = bool(name and name.free and name.op not in MOMENTS and not unknowns(right))
    is_sought = is_sought and (not is_letter or context.is_solved_later)
    readings = _as_continued(context, right, is_letter)
    is_expanded = sign == "approx" and name is not None and name.op == "call" and bool(right.free)
    if (
        is_sought
        or not (sign == "=" or is_expanded)
        or (right.args and is_name(right) and right.op != "pow")
    ):
        readings = confirming(readings)
    is_general = name is not None and generalised(name, right)[0] != name
    if name and not is_general and (worked := worked_out(name, table)):
        if worked.how:
            readings += _as_worked_out(context, worked, right, is_sought=is_sought)
        readings += _from_a_list(context, name, right) if right.free else []
    if is_letter and sign == "=" and not context.stipulated:
        readings += _as_rearranged(context)
    if name and {defined_by(name), function_of(name)} & table.fixed.keys():
        return readings + compared(context, name, sign, right, Clue.DECLARED), None
    if name and name.op == "call" and chance.relates_chances(rel(name, sign, right)):
        direct = compared(context, name, sign, right, Clue.NAME)
        is_a_model = is_name(right) or not chance.laws_in(rel(name, sign, right))
        readings = (confirming(direct) if is_a_model else direct) + confirming(readings)
    elif name and (not readings or name.op in MOMENTS):
        is_a_law = name.op in MOMENTS and contains(right, *MOMENTS)
        direct = informed(compared(context, name, sign, right, *[Clue.NAME] * (not is_a_law)), name)
        is_computed = name.op in (*MOMENTS, "derivative") or _is_a_known_density(context, name)
        readings += direct if is_computed and not (is_sought or readings) else confirming(direct)
    return readings, given("a definition" if sign == "=" and not is_sought else "a hypothesis")


def _as_worked_out(
    context: Context, worked: Worked, right: Term, *, is_sought: bool
) -> list[Reading]:
    source, sign = worked.source, context.chain.links[0].sign
    clues = present(
        {
            Clue.OPERATION: not context.is_sure_of(source),
            Clue.ADJACENT: context.distance(source) <= 1,
            Clue.FAR: context.distance(source) > NEAR,
            Clue.REUSED: context.table.is_reused(source),
            Clue.OUT_OF_SCOPE: not source.in_scope,
            Clue.EQUATION: is_sought,
        }
    )
    note = f"{worked.how} line {source.fact.line}"
    found = compared(context, worked.value, sign, right, *clues, note=note)
    return [replace(r, sources=(source.fact, *r.sources)) for r in found]


def _from_a_list(context: Context, name: Term, right: Term) -> list[Reading]:
    """An exercise lists several functions, all called f, and the solutions follow it."""
    others = islice(workings(name, context.table), 1, _LONGEST_LIST)
    near = (each for each in others if each.how and each.source.scope.open)
    found = (_as_worked_out(context, each, right, is_sought=False)[:1] for each in near)
    return confirming(reading for readings in found for reading in readings)


def _as_rearranged(context: Context) -> list[Reading]:
    """`t = (v - u)/a`, soon after an equation in just these letters."""
    solved = context.chain.relation(0)
    if not solved or context.chain.arrow or context.chain.joint != "first":
        return []
    for binding in reversed(context.nearby):
        equation = binding.fact.term
        hats = renaming(unknowns(equation), unknowns(solved))
        after = renamed(solved, hats)
        is_alike = unknowns(equation) == unknowns(after) and len(unknowns(after)) > 1
        is_solved = equation.args[0] != after.args[0] or isolates(equation, after)
        if is_alike and is_solved and not contains(equation, "derivative"):
            premise = [binding.chain] if binding.chain else []
            clues = Clue.REARRANGED, Clue.SOLVING
            note = f"solving line {binding.fact.line}"
            claim = node("implies", equation, after)
            found = readings_of(claim, replace(context, premise=premise), *clues, note=note)
            return [replace(r, sources=(binding.fact, *r.sources)) for r in found]
    return []


def _as_continued(context: Context, right: Term, is_letter: bool) -> list[Reading]:
    chain = context.chain
    readings = picked_up(context, chain.sides[0], chain.links[0].sign, right)
    if context.stipulated:
        readings = weighed(readings, Clue.SUPPOSED)
    if words.redefines(context.passage) and chain.links[0].sign != "approx":
        readings = weighed(readings, Clue.REDEFINED)
    if is_letter and readings:  # As y = 2x + 1 and y = 4 - x are, they may be a system.
        readings = weighed(
            readings, Clue.NAME, *equation_clues(readings[0].claim) - {Clue.EQUATION}
        )
    return readings


def _is_a_known_density(context: Context, name: Term) -> bool:
    """Whether it is the first formula for f_X(x), of an X whose distribution is stated."""
    if name.op != "call" or not name.name.startswith("f_") or not has_parameters(name):
        return False
    is_new = not context.table.functions.get(name.name)
    is_new = is_new and not words.says(words.ALTERS_A_DENSITY, context.passage.gap[-200:])
    return is_new and bool(conventions.meanings(name, {name.name}, (), context.table))


def _as_a_solution(context: Context) -> list[Reading]:
    """In "$2x = 6$, so $x = 3$" there may be other solutions, but this must be one."""
    earlier, solution = context.nearby[-1:], context.chain.relation(0)
    chain = next((b.chain for b in earlier if b.sentence == context.passage.sentence), None)
    equation = chain.relation(0) if chain and len(chain.links) == 1 else None
    if not (equation and solution) or unknowns(equation) != unknowns(solution):
        return []
    has_decimals = any("." in part.name for part in subterms(node("and", equation, solution)))
    is_polynomial = None not in map(degree, equation.args) and equation.args[0].op != "sym"
    if has_decimals or solution.args[0].name in _COUNTS or not is_polynomial:
        return []
    clues = frozenset({Clue.SOLVING, Clue.SAME_SYMBOLS, Clue.ADJACENT})
    solves = node("implies", solution, equation)
    return [
        Reading(node("implies", equation, solution), clues=clues),
        Reading(solves, instead=given("one of the solutions")),
    ]


def _of_an_expression(context: Context, left: Term, right: Term) -> Readings:
    chain = context.chain
    sign = chain.links[0].sign
    is_a_letter = left in (PI, E) and sign == "=" and _is_a_letter(left, right)
    if is_a_letter or (left == PI and context.table.functions.get(r"\pi")):
        return confirming(compared(context, left, sign, right)), given("a definition")
    clues = _standing(context, left, right)
    readings = compared(context, left, sign, right, *clues)
    if unknowns(left) or (unknowns(right) and len(chain.sides[0].text) > 1):
        earlier = picked_up(context, chain.sides[0], sign, right)
        earlier = earlier if _is_a_log_of_a_name(left, right) else confirming(earlier)
        repeats = any(reading.instead for reading in earlier)
        is_in_force = all(each.scope.open for each in earlier_calculations(context, chain.sides[0]))
        if not repeats:
            readings = earlier + readings  # Going on from there is usually the shorter way.
        elif is_in_force and clues & {*_AN_EQUATION, Clue.NO_REWRITING}:
            readings += earlier
    if _is_a_log_of_a_name(left, right) and not context.table.functions.get(left.args[0].name):
        return readings, given("a definition")
    is_equation = clues & _AN_EQUATION or (Clue.NO_REWRITING in clues and chain.joint != "first")
    is_equation = is_equation or (context.stipulated and Clue.CALCULATION not in clues)
    is_a_bound = sign in ORDERS and not (unknowns(right) or context.passage.formula.display)
    is_laid_down = (is_equation or is_a_bound) and unknowns(left) | unknowns(right)
    return readings, given("a hypothesis") if is_laid_down else None


def _is_a_log_of_a_name(left: Term, right: Term) -> bool:
    """A log-likelihood is worked on as if it had a name of its own."""
    is_a_log = left.name == "log" and left.args[0].op == "call"
    return is_a_log and left.args[0].name not in unknowns(right)


def _is_a_letter(constant: Term, value: Term) -> bool:
    """An eccentricity and a profit are called e and π too."""
    is_near = value.op == "num" and value.name.startswith("3." if constant == PI else "2.")
    return not (is_near or contains(value, *BINDERS))


def _standing(context: Context, left: Term, right: Term) -> frozenset[Clue]:
    """Whether a relation opens a calculation, or stands alone and may be an equation."""
    chain = context.chain
    sign, is_named = chain.links[0].sign, is_name(right) and defined_by(right) not in mentions(left)
    if len(chain.links) > 1 and unknowns(left) and unknowns(right) and not is_named:
        # `p = a + bp = ...` goes on to solve for p.
        if left.op != "sym" and ("=" in (sign, chain.links[1].sign) or chain.links[1].opens_row):
            is_plain = is_an_unlikely_identity(rel(left, sign, right))
            return present({Clue.CALCULATION: True, Clue.NO_REWRITING: is_plain})
    goes_on = (
        chain.links[0].opens_row and chain.links[0].formula.bare
    )  # a typed line that opens with =
    if goes_on and unknowns(left) and unknowns(right) and not (is_named or is_name(left)):
        return frozenset({Clue.CALCULATION})
    is_solved = context.is_solved_later and unknowns(left) | unknowns(right)
    return equation_clues(rel(left, sign, right)) | present(
        {
            Clue.NAME: is_named,
            Clue.SOLVED_LATER: is_solved,
            Clue.SUPPOSED: words.says(words.SOLVES, context.passage.lead),
        }
    )
