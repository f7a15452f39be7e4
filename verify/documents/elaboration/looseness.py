"""What a chain may let pass between two sides: a constant, a factor before `= 0`, or a `lim`."""

from __future__ import annotations

from collections.abc import Sequence

from verify.documents.clues import Clue
from verify.documents.elaboration.context import Context
from verify.documents.elaboration.facts import compared
from verify.documents.readings import Reading
from verify.results import given
from verify.terms import MOMENTS, ZERO, Term, contains, has_a_constant, node, rel, sym, unknowns


def loosely(context: Context, at: int, written: Term, direct: Sequence[Reading]) -> list[Reading]:
    chain, (left, right) = context.chain, written.args
    if not direct or written.name != "=":
        return []
    facts, readings = direct[0].facts, _up_to_a_constant(context, written)
    is_an_equation = chain.sides[-1].term == ZERO and chain.links[-1].sign == "="
    if is_an_equation and unknowns(left) and unknowns(right):
        same = node("iff", rel(left, "=", ZERO), rel(right, "=", ZERO))
        readings.append(Reading(same, facts, instead=given("an equation, rescaled")))
    earlier = (side.term for side in reversed(chain.sides[: at + 1]))
    if limit := next((term for term in earlier if term and term.op == "limit"), None):
        x, ends = limit.args[1], (left, right)
        taken = [limit.with_args([s, *limit.args[1:]]) if x.name in s.free else s for s in ends]
        restored = Reading(written.with_args(taken), facts, proviso="the limit is meant")
        readings += [restored] * (x.name in written.free)
    return readings


def _up_to_a_constant(context: Context, written: Term) -> list[Reading]:
    """Two antiderivatives, or two sides that end in `+ C`, need only have the same derivative."""
    head, (left, right) = context.chain.sides[0].term, written.args
    constants = {side.args[-1].name for side in written.args if has_a_constant(side)}
    is_indefinite = head is not None and head.op == "antiderivative"
    is_absorbed = has_a_constant(right) and (has_a_constant(left) or constants <= left.free)
    if not (is_absorbed or is_indefinite) or contains(written, "antiderivative", *MOMENTS):
        return []
    variables = sorted(written.free - constants)
    if head and (is_indefinite or head.op == "call"):
        own = head.args[1:2] if is_indefinite else head.args[:1]
        variables = [each.name for each in own if each.op == "sym"]
    if len(variables) != 1 or variables[0] not in left.free & right.free:
        return []
    x = sym(variables[0])
    left, right = (node("derivative", side, x, x) for side in written.args)
    found = compared(context, left, "=", right, Clue.CHARITABLE, note="up to a constant")
    return [each.provided(*["a constant is left out"] * (not is_indefinite)) for each in found]
