"""Put a task's attempts to the engine, and weigh its answers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain

from verify.documents.rereading import on_its_support, otherwise_read
from verify.documents.slips import bypassing, is_miscopied, is_slip
from verify.documents.tasks import Attempt, Outcome, Task
from verify.results import Fact, Judgement, Verdict
from verify.terms import INFINITY, Term, substitute, subterms, sym, unknowns
from verify.terms.text import to_text

CONFIRMED = (Verdict.PROVED, Verdict.CONDITIONAL, Verdict.NUMERIC)
_MOST_SEARCHES = 2
_ONE_CASE = Judgement(Verdict.UNCHECKED, "it holds in some cases only, and one may be meant")

Answers = list[tuple[Attempt, Judgement]]


def decide(task: Task) -> Outcome:
    answers: Answers = []
    for attempt in chain(_in_order(task.attempts, answers), _defence(task, answers)):
        answer = _judged(attempt, task.strict)
        if answer.verdict in CONFIRMED:
            return Outcome(attempt.agreed) if attempt.agreed else _outcome(attempt, answer)
        answers.append(_with_suspicion(attempt, answer))
    outcome = _unconfirmed(task, answers)
    if any(answer.timed_out for _, answer in answers):
        return replace(outcome, judgement=replace(outcome.judgement, timed_out=True))
    return outcome


def _with_suspicion(attempt: Attempt, answer: Judgement) -> tuple[Attempt, Judgement]:
    """Made-up functions obey no laws of probability, so their failure must look like a slip."""
    suspicion, fix = answer.suspicion, answer.suspicion and answer.suspicion.fix
    if suspicion and ((fix and is_miscopied(attempt, fix)) or _is_detour(attempt)):
        return attempt, replace(suspicion, facts=answer.facts)
    return attempt, replace(answer, suspicion=None)


def _in_order(attempts: Sequence[Attempt], answers: Answers) -> Iterator[Attempt]:
    """Conditions that the page once stated are tried before the engine searches for its own."""
    searches = 0
    pending = list(attempts)
    if (
        len(pending) > 1
        and pending[1].thorough
        and not pending[0].thorough
        and not pending[1].doubt
    ):
        pending.append(pending.pop(0))  # The definitions in the second are surely needed.
    while pending:
        attempt = pending.pop(0)
        if attempt.thorough and pending and pending[0].lapsed:
            if not _must_converge(attempt.claim):
                yield replace(attempt, thorough=False)
            yield pending.pop(0)
        if attempt.is_guess and attempt.agreed and any(is_slip(a, x.fix) for a, x in answers):
            continue  # One small edit is the likelier story.
        searches += attempt.thorough
        is_accused = attempt.is_guess and any(_refutes(answer) for _, answer in answers)
        spent = searches > _MOST_SEARCHES and not (attempt.accuses or is_accused)
        yield replace(attempt, thorough=False) if spent else attempt


def _must_converge(claim: Term) -> bool:
    """Such a step next to never holds for all values of its parameters."""
    ranges = (part for part in subterms(claim) if part.op in ("sum", "integral"))
    return any(part.free and (part.op == "integral" or INFINITY in part.args) for part in ranges)


def _defence(task: Task, answers: Answers) -> Iterator[Attempt]:
    """What else is tried once there is a counterexample: all the facts, and other readings."""
    if task.strict:
        return
    searched = [(a, answer) for a, answer in answers if a.accuses and a.thorough]
    for attempt, answer in searched[:1]:
        found = answer.counterexample
        if found:
            fails = bool({found.left, found.right} & {"divergent", "not real"})
            yield from on_its_support(attempt, has_no_value=fails)
    first = task.attempts[0]
    same = unknowns(first.claim.args[0]) == unknowns(first.claim.args[-1])
    if searched and not _refutes(searched[0][1]) and same and first.accuses and not first.thorough:
        yield replace(first, thorough=True)  # The definitions may only have been in the way.
    refuted = [(a, answer) for a, answer in answers if a.accuses and _refutes(answer)]
    if not refuted:
        return
    claim, convicts = refuted[0][0].claim, _convicts(*refuted[0])
    fullest = [a for a in task.attempts if a.accuses and a.claim == claim][-1]
    others = [a for a in task.attempts if a.lapsed and a.claim == claim and convicts]
    if not fullest.thorough:
        others.append(fullest)
    for attempt in chain(others, otherwise_read(refuted[0][0], task.written)):
        yield replace(attempt, thorough=convicts or not attempt.proviso)


def _refutes(answer: Judgement) -> bool:
    return answer.verdict is Verdict.REFUTED


def _convicts(attempt: Attempt, answer: Judgement) -> bool:
    """Whether a counterexample is to be believed."""
    return not attempt.doubt or _is_evident(attempt, answer) or _are_idle(attempt)


def _is_evident(attempt: Attempt, answer: Judgement) -> bool:
    """Whether it is a slip, whatever else the page may say."""
    return is_slip(attempt, answer.fix) or _is_detour(attempt)


def _is_detour(attempt: Attempt) -> bool:
    """A line that brings in nothing new, between two that are equal without it, is miscopied."""
    bypasses = (replace(attempt, claim=c, accuses=False) for c in bypassing(attempt))
    return any(_judged(bypass, strict=False).verdict in CONFIRMED for bypass in bypasses)


def _unconfirmed(task: Task, answers: Answers) -> Outcome:
    accusers = [pair for pair in answers if pair[0].accuses and pair[0].thorough]
    refuted = [pair for pair in accusers if _refutes(pair[1])]
    if not refuted:
        attempt, answer = (accusers or answers)[0]
        if _refutes(answer):
            answer = Judgement(Verdict.UNCHECKED, "it may not be meant as an identity")
        elif attempt.doubt and not attempt.thorough:
            answer = Judgement(Verdict.UNCHECKED, f"no proof was found, and {attempt.doubt}")
        return Outcome(task.otherwise) if task.otherwise else _outcome(attempt, answer)
    undecided = len(refuted) < len(accusers)
    for attempt, answer in reversed(refuted):
        if _is_evident(attempt, answer) or (not undecided and _convicts(attempt, answer)):
            # Of the counterexamples, the last meets the most facts.
            last, found = refuted[-1]
            if task.may_be_a_case and _is_true_of_a_case(last):
                return Outcome(task.otherwise or _ONE_CASE)
            return _outcome(last, replace(found, fix=found.fix or answer.fix))
    doubt = refuted[0][0].doubt or "the page's equations may account for it"
    reason = Judgement(Verdict.UNCHECKED, f"not an identity as it stands, but {doubt}")
    return Outcome(task.otherwise or reason)


def _is_true_of_a_case(attempt: Attempt) -> bool:
    from verify.engine import is_true_of_a_case

    return attempt.claim.op == "rel" and is_true_of_a_case(attempt.claim, attempt.facts)


def _are_idle(attempt: Attempt) -> bool:
    """A symbol that cancels from its own side needs no definition to vanish."""
    values = {name: sym(f"{name}''") for name in attempt.strays}
    copies = (Fact(substitute(f.term, values)) for f in attempt.facts if f.term.name != "=")
    facts = (*attempt.facts, *copies)
    sides = [side for side in attempt.claim.args if side.free & values.keys()]
    op, sign = ("rel", "=") if attempt.claim.op == "rel" else ("iff", "")
    claims = (Term(op, (side, substitute(side, values)), sign) for side in sides)
    answers = (_judged(Attempt(claim, facts, thorough=True), strict=False) for claim in claims)
    return bool(sides) and all(answer.verdict in CONFIRMED for answer in answers)


def _outcome(attempt: Attempt, answer: Judgement) -> Outcome:
    message = f"{answer.message} ({attempt.note})" if attempt.note else answer.message
    verdict, conditions = answer.verdict, answer.conditions
    lapsed = [fact for fact in answer.facts if fact in attempt.lapsed]
    conditions = (*(fact.term for fact in lapsed), *conditions)
    provisos = [*filter(None, [attempt.proviso]), *(to_text(fact.term) for fact in lapsed)]
    if provisos and verdict in CONFIRMED:
        said = f"holds if {' and '.join(provisos)}"
        more = message.removeprefix("holds if ")
        message = f"{said}, {message}" if more == message else f"{said} and {more}"
        verdict = Verdict.CONDITIONAL if verdict is Verdict.PROVED else verdict
    facts = tuple(dict.fromkeys((*attempt.sources, *answer.facts)))
    answer = replace(answer, verdict=verdict, message=message, conditions=conditions, facts=facts)
    return Outcome(answer, attempt.claim, attempt.reaches)


def _judged(attempt: Attempt, strict: bool) -> Judgement:
    """The engine sees facts without their lines, so that an edit above leaves the memo valid."""
    placed = {replace(fact, line=None): fact for fact in attempt.facts}
    # A fix points into the claim, and equal claims may stand at different offsets.
    mends = attempt.thorough and attempt.accuses
    spans = tuple(part.span for part in subterms(attempt.claim)) if mends else ()
    answer = _remembered(attempt.claim, tuple(placed), strict, attempt.thorough, spans)
    used = (answer.suspicion or answer).facts
    return replace(answer, facts=tuple(placed.get(fact, fact) for fact in used))


@lru_cache(maxsize=512)
def _remembered(
    claim: Term, facts: tuple[Fact, ...], strict: bool, thorough: bool, spans: tuple[object, ...]
) -> Judgement:
    from verify.engine import Options, judge

    return judge(claim, facts, Options(strict=strict, quick=not thorough, fixes=bool(spans)))
