"""What one relation sign in a chain claims, and what may count against it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents.page import cues
from verify.documents.page.conventions import generating_function
from verify.documents.page.equations import looks_like_an_equation
from verify.documents.page.functions import spelled_out, worked_out
from verify.documents.page.kinds import array_kinds
from verify.documents.page.memory import Value
from verify.documents.page.names import (
    defined_by,
    estimated,
    function_of,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.page.passages import Passage
from verify.documents.page.support import Setting, attempts_for
from verify.documents.rows import Link, Run, Side
from verify.documents.sites import NOT_CHECKED, Site, given, unchecked, unread
from verify.documents.tasks import Attempt, Task
from verify.results import Fact, Judgement
from verify.terms import MOMENTS, ZERO, Term, node, rel, subterms, sym, unknowns

_MATRICES = "vector and matrix algebra is out of scope"
_SHORT_GAP = 100  # characters of prose, too few to change the subject
_LAID_DOWN = ("set", "def", "def.", "!", "?", r"\Delta", r"\triangle")


@dataclass(frozen=True)
class Place:
    """A run with all that a reader knows on reaching it."""

    passage: Passage
    setting: Setting
    stipulated: bool = False  # the words call it a hypothesis
    leads_on: bool = False  # an arrow, or more of the same problem, follows

    @property
    def run(self) -> Run:
        return self.setting.run

    @property
    def denied(self) -> bool:
        after = self.passage.tail.partition(".")[0][:40]
        return bool(cues.DENIES.search(f"{self.passage.lead[-120:]} {after}")) or self.run.units


def is_laid_down(link: Link) -> bool:
    return link.defines or link.label.lower() in _LAID_DOWN


def link_site(place: Place, at: int) -> Site:
    run = place.run
    link, left, right = run.links[at], run.sides[at], run.sides[at + 1]
    signs = (earlier.sign for earlier in run.links[max(at - 2, 0) : at + 1])
    if reason := next(filter(None, map(NOT_CHECKED.get, signs)), None):
        return Site(link, (left, right), None, unchecked(reason))
    if right.term is None or (left.term is None and (at or not _earlier(place, left))):
        return unread(link, (left, right))
    if at == 0 and run.joint != "resumed":
        return _opening(place, right.term)
    assert left.term
    return _later(place, at, left.term, right.term)


def task_for(
    place: Place, attempts: list[Attempt], otherwise: Judgement | None, sides: Sequence[Side]
) -> Task | Judgement:
    kinds = {kind for a in attempts[:1] for kind in array_kinds(a.claim, place.setting.memory)}
    if "matrix" in kinds:
        return otherwise or unchecked(_MATRICES)
    if kinds:
        attempts = [replace(attempt, accuses=False, thorough=False) for attempt in attempts]
        otherwise = otherwise or unchecked(_MATRICES)
    if place.denied:
        attempts = [replace(attempt, accuses=False) for attempt in attempts]
        otherwise = otherwise or unchecked("the words around it suggest that it is not asserted")
    if not attempts:
        return otherwise or unchecked("nothing on the page bears on it")
    written = tuple(side.written for side in sides)
    return Task(tuple(attempts), otherwise, written)


def compared(
    place: Place,
    left: Term,
    sign: str,
    right: Term,
    *,
    doubt: str = "",
    accuses: bool = True,
    note: str = "",
) -> list[Attempt]:
    claim = spelled_out(rel(left, sign, right), place.setting.memory)
    return attempts_for(claim, place.setting, doubt=doubt, accuses=accuses, note=note)


def _later(place: Place, at: int, left: Term, right: Term) -> Site:
    run, link = place.run, place.run.links[at]
    sides = run.sides[at], run.sides[at + 1]
    written = rel(left, link.sign, right)
    attempts = compared(place, left, link.sign, right)
    otherwise = None
    if link.sign == "=" and _is_new_name(place, at + 1):
        attempts = [replace(a, accuses=False) for a in _informed(attempts, right)]
        attempts += _by_its_head(place, right)
        otherwise = given("names the result")
    elif is_name(left) and any(fact.origin for a in attempts for fact in a.facts):
        pass  # A convention says what the name means.
    elif at and (_is_new_name(place, at) or not unknowns(left)) and run.links[at - 1].sign == "=":
        attempts += _past_a_name(place, at, right, attempts)
        otherwise = given("a definition") if _is_new_name(place, at) and at == 1 else None
    elif link.defines and is_name(right):
        otherwise = given("a definition")
    attempts += _under_the_head(place, at, written, attempts)
    if place.leads_on and at == len(run.links) - 1 and not unknowns(right) and unknowns(left):
        attempts = [replace(attempt, accuses=False) for attempt in attempts]
        otherwise = given("an equation to be solved")
    if link.label.lower() in ("set", "!"):
        attempts, otherwise = [], given("a hypothesis")
    return Site(link, sides, written, task_for(place, attempts, otherwise, sides))


def _by_its_head(place: Place, moment: Term) -> list[Attempt]:
    """`M'(0) = ... = E[X]` is so by what a moment-generating function is."""
    head = place.run.sides[0].term
    if not (head and moment.op == "expect" and function_of(head).startswith("M_")):
        return []
    claim = rel(spelled_out(head, place.setting.memory), "=", moment)
    facts = generating_function(function_of(head), moment)
    return (
        [Attempt(claim, facts, "from the start of the chain", thorough=True, accuses=True)]
        if facts
        else []
    )


def _is_new_name(place: Place, at: int) -> bool:
    name = place.run.sides[at].term
    if not (name and is_name(name)):
        return False
    key = defined_by(name)
    earlier = [side.term for side in place.run.sides[max(at - 20, 0) : at] if side.term]
    known = any(entry.live for entry in place.setting.memory.definitions_of(key))
    if name.op == "derivative" and worked_out(name, place.setting.memory):
        return False
    return not known and not any(key in mentions(term) for term in earlier)


def _informed(attempts: list[Attempt], name: Term) -> list[Attempt]:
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


def _past_a_name(place: Place, at: int, right: Term, direct: list[Attempt]) -> list[Attempt]:
    """In `a = name = b` and `f(x) = 0 = b`, it is a and b that can be compared."""
    before, middle = place.run.sides[at - 1].term, place.run.sides[at].term
    if not (before and middle) or not (is_name(middle) or (at == 1 and is_name(before))):
        return []
    if not unknowns(right):
        return []
    direct[:] = [replace(attempt, accuses=False) for attempt in direct]
    if worked := worked_out(before, place.setting.memory):
        return [
            replace(attempt, sources=(worked.source.fact,))
            for attempt in compared(place, worked.value, "=", right, doubt="it may be rescaled")
        ]
    attempts = compared(place, before, place.run.links[at].sign, right, accuses=not is_name(before))
    return _informed(attempts, before) if is_name(before) else attempts


def _under_the_head(place: Place, at: int, written: Term, direct: list[Attempt]) -> list[Attempt]:
    """A chain that opens with an equation may use it: `0 = a - b = c(a - b)`."""
    head, (left, right) = place.run.sides[0].term, written.args
    if not (at and head and direct and written.name == "=" and place.run.links[0].sign == "="):
        return []
    facts = direct[-1].facts
    if head == ZERO and unknowns(right):
        right = renamed(right, renaming(unknowns(left), unknowns(right)))
        claim = node("iff", rel(ZERO, "=", left), rel(ZERO, "=", right))
        return [Attempt(claim, facts, "both are zero for the same values")]
    second = place.run.sides[1].term
    if second and is_name(head) and defined_by(head) in mentions(left) | mentions(right):
        fact = Fact(rel(head, "=", second), place.run.links[0].line, particular=True)
        return [Attempt(written, (*facts, fact))] if second != right else []
    return []


def _earlier(place: Place, head: Side) -> list[Value]:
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
    values = _earlier(place, head)[: 1 if latest else None]
    repeated = [(v, side) for v in values for side in v.sides[1:] if side.term == right]
    ends = [(value, end) for value in values[:2] if (end := _end(value))]
    for number, (value, side) in enumerate(repeated[:1] or ends):
        assert side.term
        known = value.fact or Fact(rel(head.term or side.term, "=", side.term), side.line)
        blames = accuses and not number and value.binding and value.scope.open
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


def _opening(place: Place, right: Term) -> Site:
    run, link = place.run, place.run.links[0]
    head, left = run.sides[0], run.sides[0].term
    sides = head, run.sides[1]
    laid_down = is_laid_down(link) or run.labelled or place.stipulated
    written = run.relation(0)
    if run.labelled or link.label.lower() in ("set", "!"):
        return Site(link, sides, written, given("a hypothesis"))
    if left is None or (
        is_name(left) and left not in mentions(right) and left.name not in right.free
    ):
        attempts, otherwise = _of_a_name(place, right, laid_down)
    else:
        attempts, otherwise = _of_an_expression(place, left, right, laid_down)
    elsewhere = tuple(side for value in _earlier(place, head)[:1] for side in value.sides[1:])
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
        return [], given("a definition")
    sought = not unknowns(right) and bool(name and name.free and name.op not in MOMENTS)
    sought = sought and bool((name and name.op != "sym") or place.leads_on)
    gap = place.passage.gap
    redefined = laid_down or sought or bool(cues.REDEFINES.search(cues.clause(gap)))
    accuses = display and not redefined and sign == "="
    attempts = picked_up(place, head, sign, right, accuses=accuses)
    if cues.REDEFINES.search(gap) or len(gap) > _SHORT_GAP:
        doubt = "the name may have been given a new meaning"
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
        computed = name.op in MOMENTS or name.op == "derivative"
        blames = fixed or (computed and display and not (laid_down or sought or attempts))
        attempts += _informed(compared(place, name, sign, right, accuses=blames), name)
        if fixed:
            return attempts, None
    if any(attempt.accuses and attempt.sources for attempt in attempts):
        return attempts, None
    return attempts, given("a definition" if sign == "=" and not sought else "a hypothesis")


def _of_an_expression(
    place: Place, left: Term, right: Term, laid_down: bool
) -> tuple[list[Attempt], Judgement | None]:
    run, passage = place.run, place.passage
    sign = run.links[0].sign
    if not unknowns(left) | unknowns(right):
        return compared(place, left, sign, right, accuses=not laid_down), None
    names = is_name(right) and defined_by(right) not in mentions(left)
    calculation = len(run.links) > 1 and unknowns(left) and unknowns(right) and not names
    calculation = calculation and (sign == "=" or run.links[1].opens_row)
    hypothesis = not calculation and (
        laid_down
        or names
        or place.leads_on
        or not unknowns(left)
        or bool(cues.SOLVES.search(passage.lead))
    )
    doubt = "" if calculation else looks_like_an_equation(left, sign, right)
    attempts = compared(place, left, sign, right, accuses=not hypothesis, doubt=doubt)
    if unknowns(left) or len(run.sides[0].text) > 1:
        earlier = picked_up(place, run.sides[0], sign, right, accuses=False)
        repeats = earlier and earlier[0].claim.args[0] == right
        sure = any(a.thorough and a.accuses and not a.doubt for a in attempts)
        in_force = all(value.scope.open for value in _earlier(place, run.sides[0]))
        attempts += [] if repeats and (sure or not in_force) else earlier
    return attempts, given("a hypothesis") if hypothesis or doubt else None
