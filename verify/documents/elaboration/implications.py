"""What an arrow means, and what a row means that stands under another with no arrow.

Authors write ⟹ for "it follows", but also for "differentiate", "put t = 0" and "take logs".
The two left sides tell which.
"""

from __future__ import annotations

from dataclasses import replace

from verify.documents.clues import Clue, present
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.facts import compared, readings_of
from verify.documents.elaboration.functions import by_convention, spelled_out, worked_out
from verify.documents.elaboration.names import (
    defined_by,
    estimated,
    function_of,
    is_function_value,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.elaboration.openings import Readings
from verify.documents.elaboration.relations import link_site
from verify.documents.elaboration.shape import degree, looks_like_an_identity
from verify.documents.elaboration.stacks import (
    concluded,
    is_a_solution,
    is_one_statement,
    isolates,
    reached,
)
from verify.documents.elaboration.tasks import task_for
from verify.documents.readings import Reading, Task, confirming, weighed
from verify.documents.rows import Chain, implication, joined
from verify.documents.sites import Site, unread, unsupported
from verify.results import Code, given, unchecked
from verify.terms import (
    BINDERS,
    MOMENTS,
    ZERO,
    Term,
    contains,
    has_a_constant,
    node,
    rel,
    replaced,
    subterms,
    sym,
    unknowns,
)

_UNKNOWN_OPERATION = unchecked(
    "the operation that the arrow stands for was not recognised", Code.AMBIGUOUS
)


def following_site(
    context: Context, premise: list[Chain], either: list[Chain], solving: bool
) -> Site:
    """The step from `premise` to the first relation of this chain, or to it or one of `either`.

    `solving` says that the stack of rows ends with one of its unknowns alone on a side.
    """
    chain = context.chain
    link, whole = chain.arrow or chain.links[0], is_one_statement(chain)
    sides = (*(side for r in premise for side in r.sides), *chain.sides[: None if whole else 2])
    if not whole and (site := _of_a_function(context, premise[-1])):
        return replace(site, link=link, sides=sides[len(premise[-1].sides) - 1 :])
    before = joined([reached(earlier, chain) for earlier in premise], premise)
    after = joined([concluded(r) for r in [chain, *either]], [chain, *either])
    alone = link_site(context, 0) if not (whole or either) else None
    if not (before and after) or any(r.links[0].sign in ("~", "other") for r in [*premise, chain]):
        if alone and (alone.claim or not chain.arrow):
            return replace(alone, link=link)
        if any(side.error for side in sides):
            return unread(link, sides)
        return unsupported(link, sides, "a prose argument")
    solving = solving or isolates(before, after)
    is_a_list = not (chain.arrow or solving) and all(map(looks_like_an_identity, (before, after)))
    if alone and (is_a_list or _stands_apart(context, before, after)):
        return replace(alone, link=link)
    written = implication(chain.arrow.sign if chain.arrow else "implies", before, after)
    context = replace(context, premise=premise)
    readings, otherwise = _as_implication(context, written, solving)
    if alone and isinstance(alone.work, Task) and not _is_set_to_zero(context, before, after):
        own = list(alone.work.readings)
        if chain.arrow or solving:
            readings += confirming(reading for reading in own if reading.sources)
        else:
            readings, otherwise = own + readings, alone.work.otherwise
    return Site(link, sides, written, task_for(context, readings, otherwise, sides[-4:]))


def _as_implication(context: Context, written: Term, solving: bool) -> Readings:
    chain, premise, (before, after) = context.chain, context.premise, written.args
    opens_the_stack = not any(r.arrow or r.joint == "stacked" for r in premise)
    is_linear = all(degree(side) in (0, 1) for side in (*before.args, *after.args))
    is_one_of_several = len(before.free) > 1 and (opens_the_stack or is_a_solution(after))
    is_one_of_several = is_one_of_several or (is_linear and len(before.free & after.free) > 1)
    if not chain.arrow and is_a_solution(before) and before.args[1].op in ("num", "neg"):
        return confirming(_implications(context, written)[0]), given("another case")
    clues = present(
        {
            Clue.IMPLICATION: chain.arrow,
            Clue.STACKED: not chain.arrow,
            Clue.SOLVING: solving or chain.arrow,
            Clue.SYSTEM: not chain.arrow and is_one_of_several,
        }
    )
    readings, otherwise = _implications(context, written)
    if stationary := _where_it_vanishes(premise[-1], written):
        readings = confirming(readings) + _set_to_zero(context, stationary)
    if not chain.arrow:  # With no arrow the row itself is claimed, and is no surer than the last.
        sources = tuple(binding.fact for binding in context.nearby if binding.chain in premise)
        readings = [replace(each, sources=(*sources, *each.sources)) for each in readings]
    if not (chain.arrow or solving):
        return confirming(readings), otherwise or given("one of several equations")
    return weighed(readings, *clues), otherwise


def _stands_apart(context: Context, before: Term, after: Term) -> bool:
    """Whether a row is about other things or defines a name, and so follows from nothing."""
    name, arrow = after.args[0], context.chain.arrow
    if not arrow and unknowns(before).isdisjoint(
        {*unknowns(after), *map(estimated, unknowns(after))}
    ):
        return True
    if after.op != "rel" or not is_name(name):
        return after == before and not arrow
    if before.op == "rel" and before.args[0] == name:
        return not (arrow or isolates(before, after))
    if name.op == "call" and name.name not in before.free:
        return name not in mentions(before)
    inside = {estimated(key) if isinstance(key, str) else key for key in mentions(before)}
    key = defined_by(name)
    if inside.isdisjoint({estimated(key) if isinstance(key, str) else key, name.name}):
        return True
    defines = (
        before.op == "rel" and is_name(before.args[0]) and not (context.is_solved_later or arrow)
    )
    return defines and not unknowns(after.args[1]) & unknowns(before.args[0])


def _where_it_vanishes(premise: Chain, written: Term) -> Term | None:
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


def _set_to_zero(context: Context, stationary: Term) -> list[Reading]:
    """The derivative may as well have been set to something else."""
    readings = weighed(_implications(context, stationary)[0], Clue.OPERATION)
    return [reading.provided("the derivative is set to zero") for reading in readings]


def _of_a_function(context: Context, premise: Chain) -> Site | None:
    """From `M(t) = ...` to `M'(t) = ...`, to `M(0) = ...`, or from the likelihood to its log."""
    chain, table = context.chain, context.table
    head, right, earlier = chain.sides[0].term, chain.sides[1].term, premise.sides[0].term
    if not (head and right and earlier):
        return None
    if not (function_of(earlier) or head.op == "derivative" or head.name.endswith("'")):
        return None
    head = spelled_out(head, table)
    sources = [b for b in context.nearby if b.chain is premise and b.fact.term.name == "="]
    worked = next(filter(None, (by_convention(head, binding) for binding in sources)), None)
    worked = worked or (worked_out(head, table) if is_function_value(head) else None)
    is_sought = not unknowns(right) and head.free and (context.is_solved_later or right == ZERO)
    if (
        not worked
        or is_sought
        or not (chain.arrow or (worked.how and worked.source.chain is premise))
    ):
        return None
    note = f"{worked.how or 'going on from'} line {worked.source.fact.line}"
    is_spelled_out = chain.arrow and function_of(head) == function_of(worked.source.name)
    clues = present({Clue.OPERATION: not is_spelled_out, Clue.ADJACENT: True})
    readings = [
        replace(reading, sources=(worked.source.fact, *reading.sources))
        for reading in compared(
            context, worked.value, chain.links[0].sign, right, *clues, note=note
        )
    ]
    if worked.value.name == "log" and worked.how and head.op == "call":
        readings += _but_for_a_constant(context, head, worked.value, right)
    elsewhere = tuple(worked.source.chain.sides) if worked.source.chain else ()
    work = task_for(context, readings, None, (*elsewhere[-1:], chain.sides[1]))
    return Site(chain.links[0], (), chain.relation(0), work, elsewhere)


def _but_for_a_constant(context: Context, head: Term, left: Term, right: Term) -> list[Reading]:
    """A log-likelihood is often written without the terms that are free of its parameters."""
    parameters = head.args[: int(head.name.partition("|")[2] or len(head.args))]
    names = sorted({name for parameter in parameters for name in parameter.free})
    derivatives = [
        rel(node("derivative", left, by, by), "=", node("derivative", right, by, by))
        for by in map(sym, names)
    ]
    claim = derivatives[0] if len(derivatives) == 1 else node("and", *derivatives)
    readings = readings_of(claim, context)[:1] if derivatives else []
    charitable = frozenset({Clue.CHARITABLE})
    return [replace(r, proviso="a constant is left out", clues=charitable) for r in readings]


def _is_set_to_zero(context: Context, before: Term, after: Term) -> bool:
    if before.op != "rel" or after.name != "=" or ZERO not in after.args or ZERO in before.args:
        return False
    is_labelled = context.chain.links[0].label.lower() in ("set", "!")
    has_derivative = before.args[0].op == "derivative" and not contains(after, "derivative")
    return is_labelled or is_function_value(before.args[0]) or has_derivative


def _implications(context: Context, written: Term) -> Readings:
    before, after = written.args
    after = _uncalled(after, before.free)
    hats = renaming(unknowns(before), unknowns(after))
    after = renamed(after, hats)
    if _is_set_to_zero(context, before, after):
        hypothesis = given("the expression above, set to zero")
        other = after.args[after.args[0] == ZERO]
        same = node("iff", rel(before.args[1], "=", ZERO), rel(other, "=", ZERO))
        readings = confirming(compared(context, before.args[1], "=", other))
        readings += readings_of(same, context, Clue.OPERATION)
        return [replace(reading, instead=hypothesis) for reading in readings], hypothesis
    note = "reading the estimate as its parameter" if hats else ""
    readings = readings_of(written.with_args([before, after]), context, note=note)
    if not _is_operated_on(before, after):
        if primed := _with_primes(written.with_args([before, after])):
            readings += readings_of(primed, context, note="with the derivative as an unknown")
        return readings, None
    return confirming(readings) + _side_by_side(context, before, after), _UNKNOWN_OPERATION


def _with_primes(claim: Term) -> Term | None:
    """Solving for dy/dx is algebra in the letter y′, if no step differentiates or integrates."""
    before, after = ({p for p in subterms(side) if p.op == "derivative"} for side in claim.args)
    are_plain = all(p.args[0].op == "sym" and p.args[0] != p.args[1] == p.args[2] for p in before)
    if not (before and before == after and are_plain and len({p.args[1] for p in before}) == 1):
        return None
    letters = {part: sym(f"{part.args[0].name}'") for part in before}
    return None if any(x.free <= claim.free for x in letters.values()) else replaced(claim, letters)


def _is_operated_on(before: Term, after: Term) -> bool:
    """Whether something was applied to both sides that no implication accounts for."""

    def operators(statement: Term) -> set[str]:
        found = {part.op for part in subterms(statement)} & (BINDERS | MOMENTS)
        return found - {"sum", "prod", "integral", "bar"}

    constants = [any(map(has_a_constant, statement.args)) for statement in (before, after)]
    has_log = any(part.name == "log" for part in subterms(before))
    return operators(before) != operators(after) or (constants == [True, False] and has_log)


def _side_by_side(context: Context, before: Term, after: Term) -> list[Reading]:
    """Both sides differentiated, when the new left side is the derivative of the old."""
    derivative = after.args[0]
    is_derived = derivative.op == "derivative" and derivative.args[0] == before.args[0]
    if not (is_derived and before.op == after.op == "rel" and before.name == after.name == "="):
        return []
    right = derivative.with_args([before.args[1], *derivative.args[1:]])
    return compared(context, right, "=", after.args[1], note="differentiating both sides")


def _uncalled(statement: Term, symbols: frozenset[str]) -> Term:
    """Solving for β, an author may write β(α) to show what it depends on."""
    return statement.with_args(
        Term("sym", (), side.name, side.span)
        if side.op == "call" and side.name in symbols
        else side
        for side in statement.args
    )
