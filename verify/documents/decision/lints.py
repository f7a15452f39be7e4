"""Warnings on a step whose value is not in question: it is probably not what was meant."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.clues import Clue
from verify.documents.decision.asking import Effort, ask, holds
from verify.documents.readings import CONFIRMED, Outcome, Reading, Task
from verify.results import Fix, StepWarning, WarningCode
from verify.terms import ZERO, Term, contains, fn, node, rel, subterms, unknowns
from verify.terms.text import to_text

_LARGE = 16  # nodes


def with_warning(outcome: Outcome, task: Task) -> Outcome:
    reading, judgement = task.readings[0], outcome.judgement
    if judgement.warning and judgement.warning.code == WarningCode.SHAPE:
        kept = judgement.warning if _is_sure_of_shapes(task, judgement.fix) else None
        return replace(outcome, judgement=replace(judgement, warning=kept, fix=None))
    warning = _undefined(reading.claim) or _escaped(reading.claim)
    if not warning and judgement.verdict in CONFIRMED:
        used = replace(reading, facts=judgement.facts)
        warning = _inside_a_limit(used) or _between_the_ends(used)
    if not warning or judgement.warning:
        return outcome
    return replace(outcome, judgement=replace(judgement, warning=warning), claim=reading.claim)


def _is_sure_of_shapes(task: Task, fix: Fix | None) -> bool:
    """Guessed shapes often clash, and a formula in the text often quotes a rule."""
    if any(Clue.INLINE in (each.clues or ()) for each in task.readings):
        return False
    reading = task.readings[0]
    spaces = (f.term.args for f in reading.facts if f.term.name == "in")
    sized = {x.name for x, space in spaces if space.op == "matrices" and space.args}
    return bool(fix) or unknowns(reading.claim) <= sized


def _undefined(claim: Term) -> StepWarning | None:
    """Alone on a side it is the subject of the formula, and beside ∞ it is a limit."""
    inside = [part for side in claim.args for part in side.inner_parts]
    if fn("log", ZERO) in inside and not any(part.name == "inf" for part in subterms(claim)):
        if fn("log", ZERO) not in subterms(claim.args[0]):
            return StepWarning(WarningCode.UNDEFINED, "log 0 has no value")
    return None


def _escaped(claim: Term) -> StepWarning | None:
    """The variable of a sum or an integral, left over in one of its own limits."""
    old = set(subterms(claim.args[0]))
    for part in subterms(claim.args[-1]):
        if (
            part.op == "sum"
            and part not in old
            and any(part.args[1].name in e.free for e in part.args[2:])
        ):
            name = to_text(part.args[1])
            return StepWarning(WarningCode.ESCAPED_VARIABLE, f"{name} is a limit of its own sum")
    return None


def _inside_a_limit(reading: Reading) -> StepWarning | None:
    """Two limits can be equal though the algebra between their bodies is wrong."""
    left, right = reading.claim.args[0], reading.claim.args[-1]
    if not (reading.claim.name == "=" and left.op == right.op == "limit"):
        return None
    if left.args[1:] != right.args[1:]:
        return None
    (old, x, _), new = left.args, right.args[0]
    bodies = rel(old, "=", new)
    ways = [bodies] if len(bodies.inner_parts) >= _LARGE else []
    if (quotient := _by_lhopital(old, x)) and contains(new, "div"):
        ways.append(rel(quotient, "=", new))
    if any(holds(reading, way) for way in (bodies, *ways)):
        return None
    for way in ways:
        fix = ask(replace(reading, claim=way), Effort.FIX).fix
        if fix and fix.claim.args[0] == way.args[0] and _is_a_misprint(fix, new):
            edit = f"{to_text(fix.new)} in place of {to_text(fix.old)}"
            message = f"the limits agree, but what is inside them follows only with {edit}"
            return StepWarning(WarningCode.LIMIT_ALGEBRA, message)
    return None


def _by_lhopital(body: Term, x: Term) -> Term | None:
    if body.op == "neg":
        inner = _by_lhopital(body.args[0], x)
        return inner and -inner
    if body.op != "div":
        return None
    return body.with_args(node("derivative", part, x, x) for part in body.args)


def _is_a_misprint(fix: Fix, side: Term) -> bool:
    """A term or a factor that vanishes in the limit may be dropped on purpose."""
    is_local = fix.old != side or fix.new == -side
    return is_local and abs(len(fix.old.inner_parts) - len(fix.new.inner_parts)) <= 1


def _between_the_ends(reading: Reading) -> StepWarning | None:
    """`[F]` can have the value of an integral though F is no antiderivative."""
    left, right = reading.claim.args[0], reading.claim.args[-1]
    if not (left.op == "integral" and right.op == "bar" and left.args[1:] == right.args[1:]):
        return None
    x = left.args[1]
    slopes = rel(left.args[0], "=", node("derivative", right.args[0], x, x))
    if (
        holds(reading, slopes)
        or not ask(replace(reading, claim=slopes), Effort.SEARCH).counterexample
    ):
        return None
    message = "the values agree, but the bracket does not hold an antiderivative"
    return StepWarning(WarningCode.ANTIDERIVATIVE, message)
