"""Whether a "show that" solution shows anything. Restating the goal, or leaping to it, does not."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.elaboration.names import is_name
from verify.grading.answers.outcomes import NO_WORKING, NOT_REACHED, Outcome, State, Work
from verify.grading.exercise.answers import Answer
from verify.grading.solution import cues
from verify.grading.solution.statements import Statement, is_wordy
from verify.grading.steps.records import Standing
from verify.grading.truth.comparing import compare, holds
from verify.grading.truth.forms import is_closed, looks_like, size
from verify.terms import ORDERS, Term, rel, substitute, subterms, sym


def judge_goal(work: Work, answer: Answer) -> Outcome:
    own = [each for each in work.statements(answer) if not each.is_condition]
    if not own:
        words = work.script.words_of(answer.part)
        is_argued = len(words.split()) > 25 and not cues.GIVES_UP.search(words)
        return _for_a_person(None, "the argument is in words") if is_argued else NOT_REACHED
    if not answer.values:
        return _for_a_person(own[-1], "what is to be shown is in words")
    if work.key.is_induction:
        return _induction(work, answer, own)
    if (answer.value.op, answer.value.name) == ("rel", "="):
        return _identity(work, answer, own)
    if answer.value.name in ORDERS and (chain := _bounding(work, answer.value, own)):
        return Outcome(State.RIGHT, chain)
    if not _has_steps(work, own):
        return Outcome(State.MISSING, own[-1], NO_WORKING)
    if answer.value.name in ORDERS and any(_is_evident(each) for each in own):
        if any(each.claim and _is_goal(each.claim, answer.value) for each in own[-2:]):
            return Outcome(State.RIGHT, own[-1])
    return _for_a_person(own[-1], "every step holds, but whether they make a proof is not judged")


def _for_a_person(statement: Statement | None, why: str) -> Outcome:
    return Outcome(State.DOUBTFUL, statement, why)


def _is_goal(claim: Term, goal: Term) -> bool:
    return claim.name in ORDERS and any(
        all(map(looks_like, sides, goal.args)) for sides in (claim.args, claim.args[::-1])
    )


def _bounding(work: Work, goal: Term, own: list[Statement]) -> Statement | None:
    """A chain from the difference of the goal's sides, through a square, to 0."""
    left, right = goal.args
    for each in own:
        first = work.meanings(each).plain(each.head) if each.head else None
        if first and len(each.links) > 1 and _is_evident(each):
            if any(_equal(work, first, gap) for gap in (left - right, right - left)):
                return each
    return None


def _is_evident(statement: Statement) -> bool:
    """As `(a - b)² ≥ 0` is."""
    terms = [side.term for side in statement.sides if side.term]
    squares = (part.op == "pow" and part.args[0].op == "add" for t in terms for part in subterms(t))
    is_bound = any(sign in ORDERS for sign in statement.signs)
    return is_bound and any(term.name == "0" for term in terms) and any(squares)


def _has_steps(work: Work, own: list[Statement]) -> bool:
    sound = [m for m in work.policy.marks if m.standing is Standing.SOUND and m.statement in own]
    return len({mark.claim for mark in sound if mark.claim and mark.claim.free}) > 1


def _sides(work: Work, own: list[Statement]) -> Iterator[tuple[Statement, Term, Term]]:
    """Each side, as written and as meant."""
    for each in own:
        meanings = work.meanings(each)
        for side in each.sides:
            if side.term:
                yield each, meanings.spelled(side.term), meanings.true(side.term)


def _equal(work: Work, one: Term, other: Term) -> bool:
    is_known = not work.policy.meanings.is_opaque(one) and one.free <= other.free | work.key.letters
    return is_known and holds(compare(rel(one, "=", other), work.key.conditions))


def _identity(work: Work, answer: Answer, own: list[Statement]) -> Outcome:
    left, right = answer.value.args
    true = work.key.meaning(right)
    sides = [side for side in _sides(work, own) if _equal(work, side[2], true)]
    ends = [left, right, *work.key.fields.leaps]
    between = [
        (each, written)
        for each, written, _ in sides
        if not is_name(written) and not any(looks_like(written, end) for end in ends)
    ]
    words = work.script.words_of(answer.part)
    if not between:
        if _has_steps(work, own) and not cues.GIVES_UP.search(words):
            return _for_a_person(
                own[-1], "it could not be decided whether the working leads to the goal"
            )
        return Outcome(State.MISSING, own[-1], NO_WORKING)

    def is_end(written: Term, end: Term, label: str) -> bool:
        return looks_like(written, end) or (is_wordy(written) and label in written.name)

    def reaches(end: Term, label: str, *, last: bool) -> bool:
        """Whether the end stands after some working; or, if not `last`, anywhere."""
        first = next(at for at, side in enumerate(sides) if side[:2] == between[0])
        return any(is_end(written, end, label) for _, written, _ in sides[first * last :])

    meets = any(
        looks_like(a, b) and one is not other and one.head != other.head
        for one, a in between
        for other, b in between
        if a is one.sides[-1].term or a == one.sides[-1].term
    )
    is_backwards = is_end(sides[0][1], right, "RHS") and reaches(left, "LHS", last=True)
    is_forwards = reaches(right, "RHS", last=True) and not is_end(sides[0][1], right, "RHS")
    if is_forwards or is_backwards or meets:
        return Outcome(State.RIGHT, sides[-1][0])
    if cues.FINISHES.search(words[-120:]) or size(sides[-1][1]) <= size(right):
        return _for_a_person(
            own[-1], "it could not be decided whether the working leads to the goal"
        )
    return Outcome(State.MISSING, own[-1], "is not reached")


def _induction(work: Work, answer: Answer, own: list[Statement]) -> Outcome:
    goal = answer.value
    letter = min(goal.free & set("nmk") or goal.free, default="n")
    step = _step(work, goal, letter, own)
    words = work.script.words_of(answer.part)
    if step is None:
        is_argued = cues.FINISHES.search(words[-120:]) and _has_steps(work, own)
        if is_argued and not cues.GIVES_UP.search(words):
            return _for_a_person(own[-1], "the inductive step was not recognised")
        return Outcome(State.MISSING, own[-1], "lacks its inductive step")
    if not _has_base_case(work, answer, letter):
        return Outcome(State.MISSING, step, "lacks its base case")
    return Outcome(State.RIGHT, step)


def _step(work: Work, goal: Term, letter: str, own: list[Statement]) -> Statement | None:
    """The last of the chains that work on the claim for k + 1, if they get to its other side."""
    ends = [work.key.meaning(end) for end in (goal.args if goal.op == "rel" else (goal,))]
    for name in "knmrjp":
        now, then = ({letter: k} for k in (sym(name), sym(name) + 1))
        later = [substitute(end, then) for end in ends]
        wanted = [*later, *(substitute(end, then) - substitute(end, now) for end in ends)]
        chains = [each for each in own if each.links and _is_about(work, each, name, wanted)]
        if sum(len(each.links) for each in chains) > 1:
            lasts = [each.sides[-1].term for each in chains]
            meet = len(lasts) > 1 and lasts[-1] and lasts[-1] == lasts[-2] and lasts[-1].args
            is_worked = (
                any(len(each.links) > 1 for each in chains) or len({s.head for s in chains}) == 1
            )
            finished = [each for each in chains if _is_finished(work, goal, each, later[-1])]
            if (meet and goal.name == "=") or (finished and is_worked):
                return chains[-1]
    return None


def _is_about(work: Work, statement: Statement, name: str, wanted: list[Term]) -> bool:
    meant = [work.policy.progress.constants.reduced(m) for _, _, m in _sides(work, [statement])]
    meant = [each for each in meant if name in each.free]
    return any(_equal(work, side, each) for side in meant[:1] + meant[-1:] for each in wanted)


def _is_finished(work: Work, goal: Term, statement: Statement, wanted: Term) -> bool:
    last = statement.sides[-1].term
    if last is None or is_wordy(last):
        return last is not None
    if goal.op != "rel":  # a multiple of something, or a sum of multiples
        return bool(cues.FINISHES.search(work.script.words_of("")[-200:]))
    if goal.name in ORDERS:
        meant = work.meanings(statement).plain(last)
        return any(sign in ORDERS for sign in statement.signs) and any(
            _equal(work, meant, substitute(end, dict.fromkeys(end.free, sym(name) + 1)))
            for end in goal.args
            for name in meant.free
        )
    return size(last) <= size(wanted) + 1 and is_closed(last)


def _has_base_case(work: Work, answer: Answer, letter: str) -> bool:
    if cues.BASE_CASE.search(work.script.words_of(answer.part)):
        return True
    for each in work.script.of(answer.part):
        head, values = each.head, each.values()
        is_at_a_number = head and head.op == "sym" and len(head.name) == 1 and each.is_equality
        if is_at_a_number and values and values[0].op == "num":
            return True
        terms = [side.term for side in each.sides if side.term]
        if each.links and terms and not any(term.free for term in terms if not is_wordy(term)):
            return True
    return False
