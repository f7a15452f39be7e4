"""What an arrow means, and what a row means that stands under another with no arrow.

Authors write ⟹ for "it follows", but also for "differentiate", "put t = 0" and "take logs".
The two left sides tell which.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verify.documents.page import cues
from verify.documents.page.functions import by_convention, spelled_out, worked_out
from verify.documents.page.links import link_site
from verify.documents.page.names import (
    defined_by,
    estimated,
    function_of,
    is_function_value,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.page.place import Place, compared, task_for
from verify.documents.page.support import attempts_for
from verify.documents.rows import Run, implication, joined
from verify.documents.sites import Site, given, unchecked, unread
from verify.documents.tasks import Attempt, Task
from verify.results import Judgement
from verify.terms import (
    BINDERS,
    MOMENTS,
    ZERO,
    Term,
    contains,
    has_a_constant,
    node,
    rel,
    subterms,
    sym,
    unknowns,
)

_MAY_BE_A_STEP = "it may hold a further step"
_ORDER = {"<": "<", "<=": "<", ">": ">", ">=": ">"}


def following_site(place: Place, premise: list[Run], either: list[Run], solving: bool) -> Site:
    """The step from `premise` to the first relation of this run, or to it or one of `either`.

    `solving` says that the stack of rows ends with one of its unknowns alone on a side.
    """
    run = place.run
    link = run.arrow or run.links[0]
    whole = is_one_statement(run)
    sides = (*(side for r in premise for side in r.sides), *run.sides[: None if whole else 2])
    if not whole and (site := _of_a_function(place, premise[-1])):
        return replace(site, link=link, sides=sides[len(premise[-1].sides) - 1 :])
    before = joined([_reached(earlier, run) for earlier in premise], premise)
    parts = [_concluded(r) for r in [run, *either]]
    after = joined(parts, [run, *either])
    alone = link_site(place, 0) if not (whole or either) else None
    if not (before and after) or any(r.links[0].sign in ("~", "other") for r in [*premise, run]):
        if alone and (alone.claim or not run.arrow):
            return replace(alone, link=link)
        if any(side.error for side in sides):
            return unread(link, sides)
        return Site(link, sides, None, unchecked("a prose argument is not checked"))
    written = implication(run.arrow.sign if run.arrow else "implies", before, after)
    apart = not run.arrow and unknowns(before).isdisjoint(map(estimated, unknowns(after)))
    apart = apart and unknowns(before).isdisjoint(unknowns(after))
    if alone and (apart or _is_listed(place, before, after)):
        return replace(alone, link=link)
    place = replace(place, setting=replace(place.setting, premise=premise))
    accuses = bool(run.arrow) or (solving and not cues.SYSTEM.search(place.passage.lead))
    attempts, otherwise = _implications(place, written, accuses)
    if stationary := _where_it_vanishes(premise[-1], written):
        attempts = [replace(attempt, accuses=False, thorough=False) for attempt in attempts]
        attempts += _set_to_zero(place, stationary, accuses)
    if (
        not run.arrow
        and len(before.free) > 1
        and not any(r.arrow or r.joint == "stacked" for r in premise)
    ):
        doubt = "the two rows may be a system"
    elif not run.arrow and _is_a_solution(after):
        doubt = "it may be one of several solutions"
    else:
        doubt = ""
    if doubt:
        attempts = [replace(a, doubt=a.doubt or doubt, strays=()) for a in attempts]
    if alone and isinstance(alone.work, Task) and not _is_set_to_zero(place, before, after):
        own = [a for a in alone.work.attempts if a.sources or not (run.arrow or accuses)]
        if run.arrow or accuses:
            attempts += [replace(attempt, accuses=False) for attempt in own]
        else:
            own = [replace(a, accuses=a.accuses and not a.doubt) for a in own]
            attempts, otherwise = [*own, *attempts], alone.work.otherwise
    return Site(link, sides, written, task_for(place, attempts, otherwise, sides[-4:]))


def _where_it_vanishes(premise: Run, written: Term) -> Term | None:
    """Authors go from a derivative straight to the equation that makes it zero."""
    head, value, after = premise.sides[0].term, premise.sides[-1].term, written.args[1]
    if not (head and value and head.op == "derivative" and unknowns(value) and after.name == "="):
        return None
    if contains(after, "derivative") or ZERO in after.args:
        return None
    is_value = is_name(head) and all(link.sign == "=" for link in premise.links)
    has_variable = head.args[1].name in map(estimated, after.free)
    has_function = not unknowns(after).isdisjoint(unknowns(head.args[0]) - value.free)
    if is_value and has_variable and not has_function and written.op == "implies":
        return written.with_args([rel(value, "=", ZERO), after])
    return None


def _set_to_zero(place: Place, stationary: Term, accuses: bool) -> list[Attempt]:
    """The derivative may as well have been set to something else, unless the words say."""
    before, after = map(unknowns, stationary.args)
    hats = renaming(before, after)
    is_said = bool(hats or cues.EXTREMES.search(place.passage.gap))
    if not (is_said or place.setting.memory.topics.extremes):
        return []
    accuses = accuses and is_said and after - before <= hats.keys()
    attempts = _implications(place, stationary, accuses)[0]
    note = "setting the derivative to zero"
    return [replace(a, note=note, doubt=a.doubt or _MAY_BE_A_STEP) for a in attempts]


def _is_a_solution(statement: Term) -> bool:
    return statement.op == "rel" and statement.args[0].op == "sym" and not statement.args[1].free


def is_one_statement(run: Run) -> bool:
    """`0 < x < 1` beside an arrow is one statement, not two steps."""
    bounds = all(link.sign in _ORDER and not link.opens_row for link in run.links[1:])
    return run.is_condition or (len(run.links) > 1 and bounds and run.links[0].sign in _ORDER)


def solving_runs(runs: Iterable[Run]) -> set[Run]:
    """Those that stand in a stack which solves for something."""
    stacks: list[list[Run]] = [[]]
    for run in runs:
        if not (run.links and (run.joint == "stacked" or run.arrow)):
            stacks.append([])
        if run.links:
            stacks[-1].append(run)
    return {run for stack in stacks if len(stack) > 1 and _is_solved(stack) for run in stack}


def _is_solved(stack: list[Run]) -> bool:
    """Whether some later row has one of the first row's unknowns alone on a side."""
    first = [side.term for side in stack[0].sides if side.term]
    names = {estimated(name) for term in first for name in unknowns(term)}
    heads = {run.sides[0].key for run in stack}
    alone = [side.term for side in stack[-1].sides[:2] if side.term]
    repeats = len(heads) == 1 and len(stack) > 1
    defined = all((head := run.sides[0].term) and is_name(head) for run in stack)
    values = {key for term in first for key in mentions(term) if key not in first}
    solved = (
        t in values or (t.op in ("sym", "index") and estimated(t.name) in names) for t in alone
    )
    found = {run.sides[0].key for run in stack if (row := run.relation(0)) and _is_a_solution(row)}
    if len(found) > 1:
        return False  # A system, with its solution.
    return repeats or (not defined and any(solved))


def _concluded(run: Run) -> Term | None:
    """In `x = g(y) = y - c`, a function's name in the middle is passed over."""
    if is_one_statement(run):
        return run.whole.term
    first, middle, last = [*(side.term for side in run.sides[:3]), None][:3]
    named = middle and middle.op == "call" and all(link.sign == "=" for link in run.links[:2])
    return (
        rel(first, "=", last)
        if first and named and last
        else run.relation(0) or run.both_ways(0, 1, "or")
    )


def _reached(run: Run, conclusion: Run) -> Term | None:
    """What a chain says in the end, leaving out names that the next row does not use."""
    if is_one_statement(run):
        return run.whole.term
    if run.sides[-1].term is None and all(link.sign == "=" for link in run.links):
        return run.both_ways(0, -1, "or")
    count = next((at for at, link in enumerate(run.links) if at and link.sign == "approx"), None)
    signs = {link.sign for link in run.links[:count]} - {"="}
    terms = [side.term for side in run.sides[: count and count + 1]]
    used = {key for side in conclusion.sides[:2] if side.term for key in mentions(side.term)}
    kept = [t for t in terms if not (t and t.args and is_name(t) and defined_by(t) not in used)]
    first, last = (kept[0], kept[-1]) if len(kept) > 1 and not signs else (terms[0], terms[-1])
    if not (first and last) or (len(signs) > 1 and len({_ORDER.get(s, s) for s in signs}) > 1):
        return None
    return rel(first, min(signs, key=len, default="="), last)


def _of_a_function(place: Place, premise: Run) -> Site | None:
    """From `M(t) = ...` to `M'(t) = ...`, to `M(0) = ...`, or from the likelihood to its log."""
    run, memory = place.run, place.setting.memory
    head, right, sign = run.sides[0].term, run.sides[1].term, run.links[0].sign
    earlier = premise.sides[0].term
    known = earlier and function_of(earlier)
    if not (head and right and earlier) or not (
        known or head.op == "derivative" or head.name.endswith("'")
    ):
        return None
    head = spelled_out(head, memory)
    sources = [
        entry
        for entry in place.setting.nearby
        if entry.run is premise and entry.fact.term.name == "="
    ]
    worked = next(filter(None, (by_convention(head, entry) for entry in sources)), None)
    worked = worked or (worked_out(head, memory) if is_function_value(head) else None)
    if not worked or (not unknowns(right) and head.free and (place.leads_on or right == ZERO)):
        return None
    if not run.arrow and (not worked.how or worked.source.run is not premise):
        return None
    note = f"{worked.how or 'going on from'} line {worked.source.fact.line}"
    attempts = [
        replace(attempt, sources=(worked.source.fact, *attempt.sources))
        for attempt in compared(place, worked.value, sign, right, note=note)
    ]
    if worked.value.name == "log" and worked.how and head.op == "call":
        attempts += _but_for_a_constant(place, head, worked.value, right)
    elsewhere = tuple(worked.source.run.sides) if worked.source.run else ()
    work = task_for(place, attempts, None, (*elsewhere[-1:], run.sides[1]))
    return Site(run.links[0], (), run.relation(0), work, elsewhere)


def _but_for_a_constant(place: Place, head: Term, left: Term, right: Term) -> list[Attempt]:
    """A log-likelihood is often written without the terms that are free of its parameters."""
    parameters = head.args[: int(head.name.partition("|")[2] or len(head.args))]
    names = sorted({name for parameter in parameters for name in parameter.free})
    slopes = [
        rel(node("derivative", left, by, by), "=", node("derivative", right, by, by))
        for by in map(sym, names)
    ]
    claim = slopes[0] if len(slopes) == 1 else node("and", *slopes)
    attempts = attempts_for(claim, place.setting, accuses=False) if slopes else []
    return [replace(a, proviso="a constant is left out", thorough=True) for a in attempts[:1]]


def _is_listed(place: Place, before: Term, after: Term) -> bool:
    """Whether a stacked row defines a name of its own, and so follows from nothing."""
    name = after.args[0]
    if after.op != "rel" or not is_name(name):
        return False
    if before.op == "rel" and before.args[0] == name:
        return not place.run.arrow
    if name.op == "call" and name.name not in before.free:
        return name not in mentions(before)
    inside = {estimated(key) if isinstance(key, str) else key for key in mentions(before)}
    key = defined_by(name)
    defined = (
        before.op == "rel" and is_name(before.args[0]) and not (place.leads_on or place.run.arrow)
    )
    fresh = (estimated(key) if isinstance(key, str) else key) not in inside
    fresh = fresh and name.name not in inside
    return fresh or (defined and not unknowns(after.args[1]) & unknowns(before.args[0]))


def _is_set_to_zero(place: Place, before: Term, after: Term) -> bool:
    if before.op != "rel" or after.name != "=" or ZERO not in after.args or ZERO in before.args:
        return False
    labelled = place.run.links[0].label.lower() in ("set", "!")
    return labelled or is_function_value(before.args[0])


def _implications(
    place: Place, written: Term, accuses: bool
) -> tuple[list[Attempt], Judgement | None]:
    before, after = written.args
    after = _uncalled(after, before.free)
    hats = renaming(unknowns(before), unknowns(after))
    after = renamed(after, hats)
    note = "reading the estimate as its parameter" if hats else ""
    if _is_set_to_zero(place, before, after):
        hypothesis = given("the expression above, set to zero")
        other = after.args[after.args[0] == ZERO]
        same = node("iff", rel(before.args[1], "=", ZERO), rel(other, "=", ZERO))
        attempts = compared(place, before.args[1], "=", other, accuses=False)
        attempts += attempts_for(same, place.setting, doubt=_MAY_BE_A_STEP)
        return [replace(attempt, agreed=hypothesis) for attempt in attempts], hypothesis
    operated = _operators(before) != _operators(after)
    operated = operated or (
        any(map(has_a_constant, before.args))
        and not any(map(has_a_constant, after.args))
        and any(part.name == "log" for part in subterms(before))
    )
    claim = spelled_out(written.with_args([before, after]), place.setting.memory)
    attempts = attempts_for(claim, place.setting, note=note, accuses=accuses and not operated)
    if operated and before.op == after.op == "rel" and before.name == after.name == "=":
        attempts += _side_by_side(place, before, after)
    if accuses and operated:
        return attempts, unchecked("the operation that the arrow stands for was not recognised")
    return attempts, None if accuses else given("one of several equations")


def _operators(statement: Term) -> set[str]:
    """Those that an author applies to both sides, and that no implication accounts for."""
    found = {part.op for part in subterms(statement)} & (BINDERS | MOMENTS)
    return found - {"sum", "prod", "integral", "bar"}


def _side_by_side(place: Place, before: Term, after: Term) -> list[Attempt]:
    """Both sides differentiated, when the new left side is the derivative of the old."""
    slope = after.args[0]
    if slope.op != "derivative" or slope.args[0] != before.args[0]:
        return []
    right = slope.with_args([before.args[1], *slope.args[1:]])
    return compared(place, right, "=", after.args[1], note="differentiating both sides")


def _uncalled(statement: Term, symbols: frozenset[str]) -> Term:
    """Solving for β, an author may write β(α) to show what it depends on."""

    def change(part: Term) -> Term:
        alone = part.op == "call" and any(part is side for side in statement.args)
        return Term("sym", (), part.name, part.span) if alone and part.name in symbols else part

    return statement.with_args([change(side) for side in statement.args])
