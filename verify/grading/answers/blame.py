"""Where a solution that is wrong first goes wrong, if no line shows it by itself."""

from __future__ import annotations

from collections.abc import Iterator

from verify.documents.clues import Clue
from verify.documents.elaboration.shape import equation_clues
from verify.grading.answers.outcomes import Work
from verify.grading.exercise.answers import Answer
from verify.grading.solution import cues
from verify.grading.solution.statements import Statement, is_wordy, terms_in
from verify.grading.steps.records import Marked, Standing
from verify.grading.truth.forms import is_closed
from verify.grading.truth.landmarks import landmarks_of
from verify.numeric.sampling import approximate, is_close
from verify.terms import Term, contains, subterms, unknowns


def source_of(work: Work, end: Statement) -> Statement:
    """The earliest line behind a wrong one that is not on a route of the model solution."""
    statements = [each for each in work.script.statements if each.part == end.part]
    earlier = statements[: statements.index(end) + 1]
    marks = [mark for mark in work.policy.marks if mark.statement in earlier]
    for mark in marks:
        is_a_claim = _is_a_formula(mark) and _feeds(work, mark) and _is_astray(work, mark)
        is_the_keys = mark.statement.head in work.key.labels and mark.value and not mark.value.free
        is_a_claim = is_a_claim or bool(is_the_keys and _is_astray(work, mark))
        if is_a_claim or mark.standing in (Standing.SUSPECT, Standing.CONFLICTING):
            return mark.statement
    return _traced(work, end, earlier)


def may_be_an_equation(work: Work, mark: Marked) -> bool:
    """Whether a refuted line could be one that is laid down, and not offered as an identity."""
    claim, head = mark.finding.judged, mark.statement.head
    if not (claim and head and claim.free) or mark.link is not mark.statement.links[0]:
        return False
    is_worked_out = not is_closed(head) or contains(head, "derivative")
    is_the_exercises = head in work.key.stated or head in work.key.true or head in work.key.given
    is_rewritten = claim.args[0].free == claim.args[1].free and len(mark.statement.links) > 1
    return not (
        is_worked_out or is_the_exercises or is_rewritten or Clue.REWRITES in equation_clues(claim)
    )


def _is_astray(work: Work, mark: Marked) -> bool:
    """Whether it lays down a value that the model solution does not have."""
    value = mark.value
    if mark.standing is not Standing.ASSUMED or value is None or mark.statement.is_check:
        return False
    return not work.policy.meanings.is_opaque(value) and not landmarks_of(work.key).has(value)


def _is_a_formula(mark: Marked) -> bool:
    value = mark.value
    return bool(
        value
        and (any(p.op == "matrix" for p in subterms(value)) or value.free)
        and len(value.inner_parts) > 4
    )


def _feeds(work: Work, mark: Marked) -> bool:
    """A substitution is free, but a function or a label with a formula is a claim."""
    head = mark.statement.head
    is_named = head is not None and (head in work.key.labels or head.name in work.key.letters)
    is_the_keys = head is not None and is_named and head.name.isupper()
    return head is None or head.op not in ("sym", "prob") or is_wordy(head) or is_the_keys


def _numbers(work: Work, statement: Statement, at: int) -> list[float]:
    meanings = work.meanings(statement)
    parts = (part for value in statement.values(at) for part in subterms(value))
    found = (approximate(meant) for part in parts if not (meant := meanings.plain(part)).free)
    return [abs(value) for value in found if value]


def _result(work: Work, statement: Statement) -> float | None:
    values = statement.values()
    value = approximate(values[0]) if len(values) == 1 and not values[0].free else None
    return value and abs(value)


def _traced(work: Work, end: Statement, earlier: list[Statement]) -> Statement:
    landmarks = landmarks_of(work.key)
    used = [x for at in range(len(end.sides)) for x in _numbers(work, end, at)]
    for each in earlier[: earlier.index(end)]:
        result = _result(work, each) if each.is_equality and not each.is_condition else None
        if result and not landmarks.has_number(result, loosely=True) and not _is_sound(work, each):
            if any(is_close(result, x, 2e-3) for x in used):
                return _traced(work, each, earlier)
    return end


def _is_sound(work: Work, statement: Statement) -> bool:
    """Whether its left side has a meaning in the exercise, and every step from that holds."""
    marks = [mark for mark in work.policy.marks if mark.statement is statement]
    is_arithmetic = not unknowns(statement.head) if statement.head else True
    return not is_arithmetic and all(mark.standing is Standing.SOUND for mark in marks)


def dead_ends(work: Work) -> list[Marked]:
    """Numbers and functions that are not in the model solution, and are not used again."""
    statements, found = work.script.statements, list(_idle_functions(work))
    is_asked = any(answer.kind == "value" for answer in work.key.answers)
    for mark in work.policy.marks if is_asked else ():
        each = mark.statement
        result = _result(work, each)
        if not result or len(each.links) < 2 or each in work.taken or not _is_astray(work, mark):
            continue
        later = statements[statements.index(each) + 1 :]
        used = [x for s in later for at in range(len(s.sides)) for x in _numbers(work, s, at)]
        used += [y for x in used for y in (1 / x, x * x)]
        is_cited = _is_cited(each.head, later)
        if later and not is_cited and not any(is_close(result, x, 2e-3) for x in used):
            if not work.taken or max(s.place for s in work.taken) > each.place:
                found.append(mark)
    return found


def _idle_functions(work: Work) -> Iterator[Marked]:
    """A formula that is all the working there is must be one that leads to the answer."""
    statements = work.script.statements
    for mark in work.policy.marks:
        each, head = mark.statement, mark.statement.head
        if head and head.op == "call" and len(each.links) == 1 and each not in work.taken:
            later = statements[statements.index(each) + 1 :]
            is_used = any(other.links and other not in work.taken for other in later)
            if _is_a_formula(mark) and not is_used and _is_astray(work, mark):
                yield mark


def is_idle(work: Work, statement: Statement) -> bool:
    """Whether it is bare arithmetic, on numbers from neither the exercise nor the lines above."""
    head, statements = statement.head, work.script.statements
    if head is None or unknowns(head) or statement.lead or len(statements) < 3:
        return False
    above = [_result(work, each) for each in statements[: statements.index(statement)]]
    given = [*work.key.stated, *(t for s in work.key.solution.statements for t in terms_in(s))]
    known = {*above, *(approximate(term) for term in given if term.op == "num")}
    return known.isdisjoint(_numbers(work, statement, 0))


def strange_ending(work: Work, answer: Answer) -> Statement | None:
    """The last line, if it is worked out to the end and lies on no route of the model solution."""
    if answer.kind == "goal" or cues.GIVES_UP.search(work.script.words_of(answer.part)):
        return None
    own = [each for each in work.statements(answer) if not (each.is_aside or each.is_condition)]
    if not own or own[-1] in work.taken or not own[-1].values() or is_idle(work, own[-1]):
        return None
    end, landmarks = own[-1], landmarks_of(work.key)
    values = [work.meanings(end).plain(value) for value in end.values()]
    is_known = any(not is_closed(value) or landmarks.has(value) for value in values)
    return None if is_known else end


def _is_cited(name: Term | None, later: list[Statement]) -> bool:
    return name is not None and any(name in terms_in(each) for each in later)
