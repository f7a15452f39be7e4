"""The readings of one relation sign in a chain."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.documents.clues import Clue, present
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.conventions import generating_function
from verify.documents.elaboration.differentials import differential_site
from verify.documents.elaboration.facts import compared, readings_of
from verify.documents.elaboration.functions import spelled_out, worked_out
from verify.documents.elaboration.laws import derived_site
from verify.documents.elaboration.looseness import loosely
from verify.documents.elaboration.names import (
    defined_by,
    function_of,
    generalised,
    is_name,
    mentions,
    renamed,
    renaming,
)
from verify.documents.elaboration.openings import earlier_calculations, informed, opening_site
from verify.documents.elaboration.recurrences import unrolled
from verify.documents.elaboration.shape import is_an_unlikely_identity
from verify.documents.elaboration.tasks import task_for
from verify.documents.readings import Reading, Task, confirming, weighed
from verify.documents.rows import Chain
from verify.documents.sites import Site, unread, unsupported
from verify.results import Fact, given, unchecked
from verify.terms import (
    MOMENTS,
    ONE,
    ZERO,
    Term,
    node,
    rel,
    subterms,
    unknowns,
)
from verify.terms.probability.rivals import called_law

UNSUPPORTED = {
    "other": "this kind of relation",
    "~": "a statement about distributions",
    "in": "membership of a set",
}


def link_site(context: Context, at: int) -> Site:
    chain = context.chain
    link, left, right = chain.links[at], chain.sides[at], chain.sides[at + 1]
    opens = at == 0 and chain.joint != "resumed"
    signs = (earlier.sign for earlier in chain.links[max(at - 2, 0) : at + 1])
    if what := next(filter(None, map(UNSUPPORTED.get, signs)), None):
        return derived_site(context, at) or unsupported(link, (left, right), what)
    if not (left.term or right.term):
        if site := differential_site(context, at) or _with_both_signs(context, at):
            return site
    if right.term and opens and (left.term or earlier_calculations(context, left)):
        site = opening_site(context, right.term)
        if isinstance(site.work, Task) and site.claim and len(chain.links) > 1:
            loose = loosely(context, 0, site.claim, site.work.readings)
            site.work = replace(site.work, readings=(*site.work.readings, *loose))
        return _among_neighbours(site, chain, at)
    if not (left.term and right.term):
        return unread(link, (left, right))
    return _among_neighbours(_later(context, at, left.term, right.term), chain, at)


def _with_both_signs(context: Context, at: int) -> Site | None:
    chain = context.chain
    if not (both := chain.both_ways(at, at + 1, "and")):
        return None
    half = unchecked("it holds with the upper signs, but was not shown with the lower")
    upper = readings_of(both.args[0], context, Clue.CALCULATION)
    readings = [*confirming(readings_of(both, context)), *(replace(r, instead=half) for r in upper)]
    return Site(chain.links[at], tuple(chain.sides[at : at + 2]), both, task_for(context, readings))


def _among_neighbours(site: Site, chain: Chain, at: int) -> Site:
    if isinstance(site.work, Task):
        is_equal = [link.sign == "=" for link in chain.links[max(at - 1, 0) : at + 2]]
        before = chain.sides[at - 1].term if at and is_equal[0] else None
        after = chain.sides[at + 2].term if at + 1 < len(chain.links) and is_equal[-1] else None
        site.work = replace(site.work, before=before, after=after)
    return site


def _later(context: Context, at: int, left: Term, right: Term) -> Site:
    chain, link = context.chain, context.chain.links[at]
    sides, written = (chain.sides[at], chain.sides[at + 1]), rel(left, link.sign, right)
    if link.label.lower() in ("set", "!"):
        return Site(link, sides, written, given("a hypothesis"))
    readings, otherwise = compared(context, left, link.sign, right, Clue.CALCULATION), None
    follows_equals = at and chain.links[at - 1].sign == "="
    if link.sign == "=" and _is_new_name(context, at + 1, at):
        readings = weighed(informed(readings, right), Clue.CHARITABLE) + _by_its_head(
            context, right
        )
        otherwise = given("names the result")
    elif is_name(left) and any(fact.origin for each in readings for fact in each.facts):
        pass  # A convention says what the name means.
    elif follows_equals and (_is_new_name(context, at, at + 1) or not unknowns(left)):
        readings = _past_a_name(context, at, right, readings)
        otherwise = given("a definition") if _is_new_name(context, at, at + 1) and at == 1 else None
    elif link.defines and is_name(right):
        readings, otherwise = confirming(readings), given("a definition")
    readings = weighed(readings, *_as_an_equation(context, at, written))
    readings += _under_the_head(context, at, written, readings)
    readings += unrolled(context, at, written, readings) + loosely(context, at, written, readings)
    if at == len(chain.links) - 1 and unknowns(left) and not unknowns(right):
        is_sought = context.is_solved_later and left.free
        readings = weighed(readings, *[Clue.EQUATION] * (right in (ZERO, ONE) or bool(is_sought)))
        if is_sought:
            readings = [_as_sought(reading) for reading in readings]
            otherwise = given("an equation to be solved")
    return Site(link, sides, written, task_for(context, readings, otherwise, sides))


def _as_sought(reading: Reading) -> Reading:
    """An earlier value of a letter says nothing against an equation that is solved for it."""
    has_old_value = Clue.DEFINITION in (reading.clues or ())
    return weighed([reading], Clue.CHARITABLE if has_old_value else Clue.SOLVED_LATER)[0]


def _as_an_equation(context: Context, at: int, written: Term) -> frozenset[Clue]:
    """A chain may hold an equation too, as `(x + 1)² = x² + 2x + 1 = 4x` does."""
    is_plain = is_an_unlikely_identity(written)
    return present(
        {
            Clue.JUSTIFIED: context.chain.links[at].label,
            Clue.NO_REWRITING: is_plain,
            Clue.SOLVED_LATER: is_plain and context.is_solved_later,
        }
    )


def _by_its_head(context: Context, moment: Term) -> list[Reading]:
    """`M'(0) = ... = E[X]` is so by what a moment-generating function is."""
    head = context.chain.sides[0].term
    if not (head and moment.op == "expect" and function_of(head).startswith("M_")):
        return []
    claim = rel(spelled_out(head, context.table), "=", moment)
    facts = generating_function(function_of(head), moment, context.table)
    clues = frozenset({Clue.CALCULATION, Clue.SAME_SYMBOLS, Clue.CONVENTION})
    return [Reading(claim, facts, clues, "from the start of the chain")] if facts else []


def _are_alike(name: Term, other: Term) -> bool:
    """`E[2X] = 2 E[X]` and `g(a + b) = g(a) + g(b)` are steps, though a side could be a name."""
    if name.op in MOMENTS:
        return any(part.op in MOMENTS for part in subterms(other))
    return name.op == "call" and name.name in unknowns(other)


def _is_new_name(context: Context, at: int, other: int) -> bool:
    """Whether side `at` only gives a name to side `other`."""
    name, neighbour = context.chain.sides[at].term, context.chain.sides[other].term
    if not (name and is_name(name)) or (neighbour and _are_alike(name, neighbour)):
        return False
    if (at < other and called_law(name)) or (
        name.op == "derivative" and worked_out(spelled_out(name, context.table), context.table)
    ):
        return False
    key = defined_by(name)
    earlier = [side.term for side in context.chain.sides[max(at - 20, 0) : at] if side.term]
    known = any(binding.in_scope for binding in context.table.definitions_of(key))
    return not known and not any(key in mentions(term) for term in earlier)


def _past_a_name(context: Context, at: int, right: Term, direct: list[Reading]) -> list[Reading]:
    """In `a = name = b` and `f(x) = 0 = b`, it is a and b that can be compared."""
    before, middle = context.chain.sides[at - 1].term, context.chain.sides[at].term
    if not (before and middle and unknowns(right)):
        return direct
    if not (is_name(middle) or (at == 1 and is_name(before))) or before == ZERO:
        return weighed(direct, Clue.EQUATION)
    if worked := worked_out(before, context.table):
        past = compared(context, worked.value, "=", right, Clue.OPERATION, Clue.EQUATION)
        return confirming(direct) + [replace(r, sources=(worked.source.fact,)) for r in past]
    past = compared(context, before, context.chain.links[at].sign, right, Clue.CALCULATION)
    return confirming(direct) + (confirming(informed(past, before)) if is_name(before) else past)


def _under_the_head(
    context: Context, at: int, written: Term, direct: Sequence[Reading]
) -> list[Reading]:
    """A chain that opens with an equation may use it: `0 = a - b = c(a - b)`."""
    chain = context.chain
    head, second, (left, right) = chain.sides[0].term, chain.sides[1].term, written.args
    if not (at and head and direct and written.name == "=" and chain.links[0].sign == "="):
        return []
    facts = next((r.facts for r in reversed(direct) if not r.unstated), ())
    if head == ZERO and unknowns(right):
        right = renamed(right, renaming(unknowns(left), unknowns(right)))
        claim = node("iff", rel(ZERO, "=", left), rel(ZERO, "=", right))
        return [Reading(claim, facts, note="both are zero for the same values")]
    if second and second != right and is_name(head):
        name, value = generalised(head, second)
        if defined_by(name) in mentions(left) | mentions(right):
            fact = Fact(rel(name, "=", value), chain.links[0].line, particular=name == head)
            others = (f for f in facts if name == head or f.term.args[0].name != name.name)
            return [Reading(written, (*others, fact))]
    return []
