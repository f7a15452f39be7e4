"""What one relation sign in a chain claims, and what may count against it."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.page import cues
from verify.documents.page.conventions import generating_function
from verify.documents.page.differentials import differential_site
from verify.documents.page.functions import spelled_out, worked_out
from verify.documents.page.names import (
    defined_by,
    function_of,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.page.openings import earlier_chains, informed, opening_site
from verify.documents.page.place import Place, compared, task_for
from verify.documents.page.support import attempts_for
from verify.documents.rows import Run
from verify.documents.sites import NOT_CHECKED, Site, given, unchecked, unread
from verify.documents.tasks import Attempt, Task
from verify.results import Fact
from verify.terms import MOMENTS, ZERO, Term, has_a_constant, node, rel, subterms, unknowns


def link_site(place: Place, at: int) -> Site:
    run = place.run
    link, left, right = run.links[at], run.sides[at], run.sides[at + 1]
    opens = at == 0 and run.joint != "resumed"
    signs = (earlier.sign for earlier in run.links[max(at - 2, 0) : at + 1])
    if reason := next(filter(None, map(NOT_CHECKED.get, signs)), None):
        return Site(link, (left, right), None, unchecked(reason))
    if not (left.term or right.term) and (site := differential_site(place, at)):
        return site
    if not (left.term or right.term) and (both := run.both_ways(at, at + 1, "and")):
        attempts = attempts_for(both, place.setting, accuses=False)
        half = unchecked("it holds with the upper signs, but was not shown with the lower")
        attempts += [replace(a, agreed=half) for a in attempts_for(both.args[0], place.setting)]
        return Site(link, (left, right), both, task_for(place, attempts, None, ()))
    if right.term is None or (left.term is None and not (opens and earlier_chains(place, left))):
        return unread(link, (left, right))
    if opens:
        return _among_neighbours(opening_site(place, right.term), run, at)
    assert left.term
    return _among_neighbours(_later(place, at, left.term, right.term), run, at)


def _among_neighbours(site: Site, run: Run, at: int) -> Site:
    if isinstance(site.work, Task):
        is_equal = [link.sign == "=" for link in run.links[max(at - 1, 0) : at + 2]]
        before = run.sides[at - 1].term if at and is_equal[0] else None
        after = run.sides[at + 2].term if at + 1 < len(run.links) and is_equal[-1] else None
        attempts = (replace(a, before=before, after=after) for a in site.work.attempts)
        site.work = replace(site.work, attempts=tuple(attempts))
    return site


def _later(place: Place, at: int, left: Term, right: Term) -> Site:
    run, link = place.run, place.run.links[at]
    sides = run.sides[at], run.sides[at + 1]
    written = rel(left, link.sign, right)
    attempts = compared(place, left, link.sign, right)
    otherwise = None
    if link.sign == "=" and _is_new_name(place, at + 1, at):
        attempts = [replace(a, accuses=False) for a in informed(attempts, right)]
        attempts += _by_its_head(place, right)
        otherwise = given("names the result")
    elif is_name(left) and any(fact.origin for a in attempts for fact in a.facts):
        pass  # A convention says what the name means.
    elif (
        at
        and (_is_new_name(place, at, at + 1) or not unknowns(left))
        and run.links[at - 1].sign == "="
    ):
        attempts += _past_a_name(place, at, right, attempts)
        otherwise = given("a definition") if _is_new_name(place, at, at + 1) and at == 1 else None
    elif link.defines and is_name(right):
        otherwise = given("a definition")
    attempts += _under_the_head(place, at, written, attempts) + _up_to_a_constant(place, written)
    is_sought = place.leads_on or (right == ZERO and cues.ONLY_WHEN.match(place.sequel))
    if is_sought and at == len(run.links) - 1 and not unknowns(right) and unknowns(left):
        attempts = [replace(attempt, accuses=False) for attempt in attempts]
        otherwise = given("an equation to be solved")
    if link.label.lower() in ("set", "!"):
        attempts, otherwise = [], given("a hypothesis")
    return Site(link, sides, written, task_for(place, attempts, otherwise, sides))


def _up_to_a_constant(place: Place, written: Term) -> list[Attempt]:
    """Two antiderivatives that each end in `+ C` need only have the same slope."""
    head = place.run.sides[0].term
    if not (head and head.op == "antiderivative" and all(map(has_a_constant, written.args))):
        return []
    slopes = [node("derivative", side, head.args[1], head.args[1]) for side in written.args]
    return compared(place, slopes[0], "=", slopes[1], accuses=False, note="up to a constant")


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


def _are_alike(name: Term, other: Term) -> bool:
    """`E[2X] = 2 E[X]` and `g(a + b) = g(a) + g(b)` are steps, though a side could be a name."""
    if name.op in MOMENTS:
        return any(part.op in MOMENTS for part in subterms(other))
    return name.op == "call" and name.name in unknowns(other)


def _is_new_name(place: Place, at: int, other: int) -> bool:
    """Whether side `at` only gives a name to side `other`."""
    name = place.run.sides[at].term
    if not (name and is_name(name)):
        return False
    neighbour = place.run.sides[other].term
    if neighbour and _are_alike(name, neighbour):
        return False
    key = defined_by(name)
    earlier = [side.term for side in place.run.sides[max(at - 20, 0) : at] if side.term]
    known = any(entry.live for entry in place.setting.memory.definitions_of(key))
    if name.op == "derivative" and worked_out(name, place.setting.memory):
        return False
    return not known and not any(key in mentions(term) for term in earlier)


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
    return informed(attempts, before) if is_name(before) else attempts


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
