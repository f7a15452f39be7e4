"""What a student is told of a wrong step, and what is kept back."""

from __future__ import annotations

from dataclasses import replace

from verify.documents.difference import differing
from verify.grading.steps.records import Marked
from verify.grading.truth.comparing import Comparer
from verify.grading.truth.forms import is_closed
from verify.results import Fix, Step, Verdict
from verify.results.wording import describe, headline
from verify.terms import BINDERS, MOMENTS, Term, subterms
from verify.terms.text import to_text


def diagnosed(wrong: Marked, comparer: Comparer) -> Marked:
    """The step with its fix, if one small edit mends it, and the kind of slip which that shows."""
    if wrong.slip or wrong.judged is None:
        return wrong
    fix = comparer.judge(wrong.judged, fixes=True).judgement.fix
    step = replace(wrong.step, judgement=replace(wrong.step.judgement, fix=fix))
    return replace(
        wrong,
        step=step,
        slip=_seen_in(step.claim) or _kind_of_slip(wrong.judged, fix) or _guess(step.claim),
    )


def _seen_in(claim: Term | None) -> str:
    """Between numbers many edits mend a step, so what the student changed says more."""
    if claim is None or claim.op != "rel":
        return ""
    old, new = differing(*claim.args[::-1]), differing(*claim.args)
    if len(old) == len(new) == 1 and old[0].op == "pow" and old[0].args[0] == new[0]:
        return "a wrong exponent"
    return ""


def _guess(claim: Term | None) -> str:
    if claim is None:
        return "a wrong answer"
    left, right = claim.args[0], claim.args[-1]
    gone = {part.op for part in subterms(left)} - {part.op for part in subterms(right)}
    if gone & {"integral", "antiderivative"}:
        return "a wrong integration"
    if "derivative" in gone:
        return "a wrong derivative"
    if left.op in ("sym", "call", *MOMENTS):
        return "a wrong value" if is_closed(right) else "a wrong starting point"
    return "a line that does not follow"


def _kind_of_slip(claim: Term, fix: Fix | None) -> str:
    if fix is None:
        return ""
    if fix.new == -fix.old or fix.old == -fix.new:
        return "a wrong sign"
    for parent in subterms(claim):
        place = next((at for at, arg in enumerate(parent.args) if _holds(arg, fix.old)), None)
        if place is not None and parent.op in BINDERS and place > 1:
            return "a wrong bound"
        if place == 1 and parent.op == "pow":
            return "a wrong exponent"
    if "pow" in (fix.old.op, fix.new.op):
        return "a wrong exponent"
    if {fix.old.op, fix.new.op} & {"mul", "div"}:
        return "a lost or extra factor"
    return "a wrong number" if fix.old.op == "num" else "a wrong term"


def _holds(term: Term, part: Term) -> bool:
    return any(inner == part and inner.span == part.span for inner in subterms(term))


def shown(marked: Marked, comparer: Comparer) -> Step:
    """The engine's facts and conditions may hold the solution, so they are never shown."""
    step, setting = marked.step, comparer.setting
    judgement = replace(step.judgement, message=headline(step), facts=(), side_conditions=())
    if step.verdict is Verdict.REFUTED and not setting.exercise.reveal:
        example = None if _gives_the_answer(marked, comparer) else judgement.counterexample
        message = (
            judgement.message if marked.telling or not marked.judged else "the two sides differ"
        )
        judgement = replace(judgement, message=message, fix=None, counterexample=example)
    return replace(step, judgement=judgement)


def _gives_the_answer(marked: Marked, comparer: Comparer) -> bool:
    """A side that is a number gives it away, where a value at one point would not."""
    example = marked.step.judgement.counterexample
    if marked.telling and not (example and example.point):
        return True
    if marked.judged is None or (example and example.point):
        return False
    return any(
        comparer.equal(side, target.value).holds
        for side in marked.judged.args
        for target in comparer.setting.targets
        if not target.value.free
    )


def explanation(step: Step, slip: str) -> list[str]:
    where = f"Line {step.line}" + (f" of cell {step.cell}" if step.cell else "")
    remarks = [f"{where} is the first that is wrong: {step.judgement.message}."]
    if step.claim:
        remarks.append(f"It was read as {to_text(step.claim)}.")
    if example := step.judgement.counterexample:
        remarks.append(f"Counterexample: {describe(example)}.")
    elif step.claim and not step.claim.args[-1].free and is_closed(step.claim.args[-1]):
        remarks.append(
            "The values of the two sides are kept back, as they could give the answer away."
        )
    remarks.append(f"The likely slip is {slip}.")
    if fix := step.judgement.fix:
        remarks.append(f"It holds with {to_text(fix.new)} in place of {to_text(fix.old)}.")
    return remarks
