"""An answer that is one value: the last that the student states is the one that is marked."""

from __future__ import annotations

from typing import NamedTuple

from verify.documents.elaboration.names import is_name
from verify.grading.answers.blame import is_idle
from verify.grading.answers.matching import Match, match
from verify.grading.answers.outcomes import NOT_REACHED, Outcome, State, Work
from verify.grading.exercise.answers import Answer
from verify.grading.solution import cues
from verify.grading.solution.statements import EQUALS, Statement
from verify.grading.truth.comparing import compare, has_decimal, holds
from verify.grading.truth.forms import factors, has_form, is_closed, looks_like, size
from verify.grading.truth.landmarks import landmarks_of
from verify.terms import BINDERS, MOMENTS, Term, contains, rel

_OUTCOMES = {
    Match.COARSE: (State.MISSING, "is rounded too coarsely"),
    Match.NO_CONSTANT: (State.DOUBTFUL, "the antiderivative is right, but has no constant"),
    Match.IN_OWN_LETTER: (State.DOUBTFUL, "the answer is right, but in a letter of its own"),
    Match.UNDECIDED: (State.DOUBTFUL, "it could not be decided whether this is the answer"),
    Match.NEAR: (State.DOUBTFUL, "the answer is near, perhaps by rounding on the way"),
}


class Offer(NamedTuple):
    statement: Statement
    value: Term
    match: Match


def judge_value(work: Work, answer: Answer) -> Outcome:
    offers = [offer for each in work.statements(answer) if (offer := _offer(work, answer, each))]
    offers = [offer for offer in offers if not work.is_anothers(answer, offer.statement)]
    if answer.value.free & work.key.variables and any(o.match is Match.RIGHT for o in offers):
        offers = [offer for offer in offers if offer.value.free]  # the rest are values at a point
    for at, offer in reversed(list(enumerate(offers))):
        statement = offer.statement
        is_stated = work.is_named(answer, statement) or work.is_announced(answer, statement)
        if offer.match is Match.RIGHT and (is_stated or _may_count(work, offer, offers)):
            return _after_the_right_one(work, answer, offer, offers[at + 1 :])
        is_beside = any(
            each.match is Match.RIGHT and each.statement.sentence == statement.sentence
            for each in offers[:at]
        )
        if is_stated and not (statement.is_condition or statement.is_aside or is_beside):
            return _not_right(work, answer, offer)
    near = [o for o in offers if o.match not in (Match.WRONG, Match.RIGHT) and _is_a_result(o)]
    results = near or [offer for offer in offers if _is_a_result(offer)]
    results = [offer for offer in results if offer.statement not in work.taken]
    if any(offer.match is Match.RIGHT for offer in offers):
        right = next(offer for offer in offers if offer.match is Match.RIGHT)
        if right.statement.links or not results:
            return Outcome(State.DOUBTFUL, right.statement, "the answer is there only in passing")
    if any(
        len(offer.statement.values()) > 1 and not offer.statement.links for offer in offers[-1:]
    ):
        return Outcome(State.DOUBTFUL, offers[-1].statement, "several values are given")
    if results and (near or _is_final(work, answer, results[-1])):
        return _not_right(work, answer, results[-1])
    return _unfinished(work, answer)


def _offer(work: Work, answer: Answer, statement: Statement) -> Offer | None:
    """By the last side that could be an answer. Of several values, the worst counts."""
    if statement.links and not statement.is_equality:
        return None
    if "propto" in statement.signs:  # enough to show the factors, and no more
        value = next(iter(statement.values()), None)
        is_named = answer.form == "factored" and work.is_named(answer, statement)
        is_split = value and has_form(value, "factored", work.key.variables)
        return Offer(statement, value, Match.RIGHT) if value and is_named and is_split else None
    meanings = work.meanings(statement)
    found: list[Offer] = []
    count = next(
        (n for n, s in enumerate(statement.signs) if s not in EQUALS), len(statement.links)
    )
    for at in reversed(range(count + 1)):
        values = statement.values(at)
        if at == 0 and (found or (statement.head and is_name(statement.head))):
            break
        matches = [(match(answer, answer.value, value, meanings), value) for value in values]
        if matches and all(each is not Match.UNFINISHED for each, _ in matches):
            worst, value = max(matches, key=lambda pair: pair[0].value)
            found.append(Offer(statement, value, worst))
            if worst is Match.RIGHT or not has_decimal(value):
                break
        elif at < count and not all(map(is_name, values)) and not _ends_in_a_name(statement):
            break
    if len(found) > 1 and found[-1].match is Match.RIGHT and work.is_sound(statement):
        return found[-1]
    if (
        found
        and statement in work.policy.progress.equations
        and not is_name(statement.head or found[0].value)
    ):
        return None  # the right side of an equation is no result
    return found[0] if found else None


def _ends_in_a_name(statement: Statement) -> bool:
    return any(map(is_name, statement.values()))


def _is_a_result(offer: Offer) -> bool:
    """Whether it is worked out or stated, and not a number that a sentence happens to hold."""
    statement = offer.statement
    if statement.is_condition or statement.is_aside:
        return False
    gap = statement.gap.rstrip(" ")
    opens = not statement.lead and not statement.tail.strip(" .\n")
    return bool(statement.links or opens or cues.IS.search(gap) or cues.CONCLUDES.search(gap))


def _may_count(work: Work, offer: Offer, offers: list[Offer]) -> bool:
    """Whether a right value that nothing calls the answer is offered as one."""
    statement = offer.statement
    if statement in work.taken and len(statement.values()) < 2:
        return False
    head = statement.head
    if head and head.op == "sym" and head.name in work.key.letters and not offer.value.args:
        return False  # α = 1 is no answer, though the answer be 1
    is_last = statement.sentence == offers[-1].statement.sentence
    is_quoted = not offer.value.args and offer.value in work.key.stated
    return _is_a_result(offer) or bool(offer.value.free) or (is_last and not is_quoted)


def _after_the_right_one(work: Work, answer: Answer, right: Offer, later: list[Offer]) -> Outcome:
    if lack := _form(work, answer, right):
        return lack
    statement = right.statement
    is_stated = work.is_named(answer, statement) or work.is_announced(answer, statement)
    others = [o for o in later if o.match is Match.WRONG and _is_a_result(o)]
    others = [o for o in others if o.statement.sentence > statement.sentence or not statement.lead]
    others = [
        o
        for o in others
        if o.value.free & work.key.variables >= answer.value.free & work.key.variables
    ]
    others = [o for o in others if not _is_a_piece(work, o) and o.statement not in work.taken]
    if is_stated:
        others = [o for o in others if _is_concluded(o.statement, work, answer)]
    if others and not work.rivals(answer):
        why = "the answer is reached, but another result is given after it"
        return Outcome(State.DOUBTFUL, others[-1].statement, why)
    work.taken.add(statement)
    return Outcome(State.RIGHT, statement)


def _is_concluded(statement: Statement, work: Work, answer: Answer) -> bool:
    """Whether it ends the solution as an answer would."""
    if statement.links:
        is_last = statement is work.statements(answer)[-1]
        return is_last and statement.head is not None and statement.head.op == "prob"
    return bool(cues.CONCLUDES.search(statement.gap)) and statement.values()[0].op != "num"


def _is_a_piece(work: Work, offer: Offer) -> bool:
    """Whether its name makes it something else, which the exercise gives a meaning."""
    head = offer.statement.head
    if head is None or not is_name(head):
        return False
    meanings = work.meanings(offer.statement)
    meanings.own = {}
    return not meanings.is_opaque(meanings.true(head)) and (
        head.op != "sym" or head.name in work.key.letters
    )


def _form(work: Work, answer: Answer, right: Offer) -> Outcome | None:
    """Where the statement gives the same value in another form, the form is the answer."""
    key = work.key
    for subject in key.subjects(answer.part)[-1:]:
        if is_closed(subject) and holds(compare(rel(subject, "=", answer.value), key.conditions)):
            if looks_like(right.value, subject) and not looks_like(subject, answer.value):
                return Outcome(State.MISSING, right.statement, "only restates the question")
            shapes = {_shape(right.value), _shape(answer.value)}
            if size(right.value) > size(answer.value) + 1 or len(shapes) > 1:
                why = "it has the value of the answer, but perhaps not the form that is asked for"
                return Outcome(State.DOUBTFUL, right.statement, why)
    return None


def _shape(term: Term) -> tuple[bool, int]:
    """Whether it is a sum, and how many of its factors are."""
    sums = [f for f, _ in factors(term) if f.free and (f.op == "add" or f.op == "pow")]
    return (True, 0) if term.op == "add" and term.free else (False, len(sums))


def _is_final(work: Work, answer: Answer, offer: Offer) -> bool:
    """Whether a wrong value is where the student ends, and is no stage on the way."""
    statement, own = offer.statement, work.statements(answer)
    if cues.GIVES_UP.search(work.script.words_of(answer.part)) or is_idle(work, statement):
        return False
    if not statement.links and len(statement.values()) > 1:
        return False
    if _is_a_piece(work, offer) and not cues.IS.search(statement.lead):
        return False
    later = own[own.index(statement) + 1 :]
    if any(each.links and not (each.is_condition or each.is_aside) for each in later):
        return False
    head = statement.head
    is_helper = head and (head.op in (*BINDERS, *MOMENTS) or (head.op == "call" and not head.free))
    if is_helper and head and head.op != "prob" and not (answer.part and head.op != "call"):
        return False
    meant = work.meanings(statement).plain(offer.value)
    if bool(meant.free & work.key.variables) != bool(answer.value.free & work.key.variables):
        return False
    is_concluded = not statement.links or (answer.part in work.script.words and bool(answer.part))
    landmarks = landmarks_of(work.key)
    is_a_start = len(own) == 1 and (not head or (head.op == "prob" and not contains(head, "given")))
    return is_concluded or not (
        landmarks.is_a_stage(meant) or (is_a_start and landmarks.has(meant))
    )


def _not_right(work: Work, answer: Answer, offer: Offer) -> Outcome:
    state, why = _OUTCOMES.get(offer.match, (State.WRONG, "this is not the answer to the exercise"))
    if offer.match is Match.NEAR and len(work.script.statements) == 1 == len(offer.statement.links):
        state, why = State.WRONG, "this is not the answer to the exercise"
    value = next(work.meanings(offer.statement).final(offer.value))
    words = f"{offer.statement.lead} {offer.statement.tail} {work.key.statement.words_of('')}"
    if state is State.WRONG and cues.DIRECTS.search(words):
        if match(answer, answer.value, -offer.value, work.meanings(offer.statement)) is Match.RIGHT:
            state, why = State.DOUBTFUL, "the answer has the other sign, which words may give"
    return Outcome(state, offer.statement, why, value)


def _unfinished(work: Work, answer: Answer) -> Outcome:
    named = [each for each in work.statements(answer) if work.is_named(answer, each)]
    if named and named[-1].is_equality:
        return Outcome(State.MISSING, named[-1], "is not yet worked out")
    return NOT_REACHED
