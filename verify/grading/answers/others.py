"""Answers that are a set of numbers, a function in pieces, a distribution, an equation or words."""

from __future__ import annotations

import re
from itertools import groupby

from verify.grading.answers.outcomes import NOT_REACHED, Outcome, State, Work
from verify.grading.exercise.answers import Answer, region_of
from verify.grading.exercise.definitions import base_name
from verify.grading.solution import cues
from verify.grading.solution.statements import ELEMENT, Statement
from verify.grading.truth.comparing import compare, holds, is_constant
from verify.grading.truth.forms import is_closed
from verify.grading.truth.solution_sets import difference, fixed_values, test_points
from verify.numeric.sampling import approximate, is_close, is_true
from verify.terms import OTHERWISE, Term, node, rel, substitute, subterms

_WRONG = "this is not the answer to the exercise"
_NEAR_ENOUGH = 0.01  # of the width of an interval
_X = ELEMENT.name


def judge_region(work: Work, answer: Answer) -> Outcome:
    key = work.key
    own = [each for each in work.statements(answer) if not each.is_aside]
    letter = answer.name.name if answer.name else min(key.variables | key.unknowns, default="x")
    ranges = [substitute(each, {letter: ELEMENT}) for each in key.conditions]
    stated: list[tuple[Statement, Term]] = []
    for _, group in groupby(own, key=lambda each: id(each.group)):
        together = list(group)
        found = region_of([s for s in together if "!=" not in s.signs] or together, is_a_set=True)
        is_a_case = any(map(work.governs, together))
        if found and not is_a_case and found[0].free <= key.parameters | {_X}:
            holes = [s.claim for s in together if "!=" in s.signs and s.claim and len(together) > 1]
            region = substitute(node("and", found[0], *holes), {letter: ELEMENT})
            stated.append((together[-1], region))
    gaps = [difference(answer.value, region, _X, ranges) for _, region in stated]
    claims = [
        at for at, (each, _) in enumerate(stated) if not each.is_condition or gaps[at].is_none
    ]
    if not claims:
        return NOT_REACHED
    statement, region = stated[claims[-1]]
    gap = gaps[claims[-1]]
    if gap.is_none:
        return Outcome(State.RIGHT, statement)
    union = node("or", *(stated[at][1] for at in claims if not gaps[at].gained))
    is_said = cues.SOLUTIONS.search(statement.lead) or work.is_announced(answer, statement)
    if not gap.is_decided or (not is_said and difference(answer.value, union, _X, ranges).is_none):
        return Outcome(
            State.DOUBTFUL, statement, "it is not clear which set is given as the answer"
        )
    if not gap.gained and not is_said and work.policy.progress.cases:
        return Outcome(State.MISSING, statement, "has only some of its cases")
    return Outcome(State.WRONG, statement, _WRONG, region)


def judge_estimate(work: Work, answer: Answer) -> Outcome:
    """An interval estimate is its two ends, rounded or not, with any brackets or with ±."""
    true = _ends(answer.value)
    for each in reversed(work.statements(answer)):
        region = region_of(each.group, is_a_set=True)
        sides = (each.values(at) for at in reversed(range(len(each.sides))))
        pair = next((values for values in sides if len(values) == 2), [])
        ends = _ends(region[0]) if region else sorted(approximate(v) or 0 for v in pair)
        if len(ends) == len(true) == 2 and not each.is_aside:
            error = max(abs(x - y) for x, y in zip(ends, true, strict=True)) / (true[1] - true[0])
            if error < _NEAR_ENOUGH:
                return Outcome(State.RIGHT, each)
            is_near = error < 3 * _NEAR_ENOUGH or not region
            why = "it could not be decided whether this is the answer" if is_near else _WRONG
            return Outcome(State.DOUBTFUL if is_near else State.WRONG, each, why)
    return judge_region(work, answer)


def _ends(region: Term) -> list[float]:
    bounds = (part for part in subterms(region) if part.op in ("rel", "interval"))
    ends = (approximate(end) for bound in bounds for end in bound.args if not end.free)
    return sorted({end for end in ends if end is not None})


def judge_pieces(work: Work, answer: Answer) -> Outcome:
    """Where the answer is 0, the student need not say so."""
    key, true = work.key, work.key.meaning(answer.value)
    letter = min(true.free & key.variables or true.free, default="x")
    true = substitute(true, {letter: ELEMENT})
    pieces = _pieces(work, answer, true)
    conditions = [*true.args[1::2], *(where for _, _, where in pieces if where)]
    fixed = fixed_values([true], _X, key.conditions)
    edges = test_points(conditions, _X, fixed)
    places = [x + shift for x in edges for shift in (-1e-3, 1e-3)] + edges[len(edges) // 2 :]
    is_single = sum(bool(value.free or approximate(value)) for value in true.args[::2]) == 1
    missing = False
    for x in sorted(places):
        place = {**fixed, _X: x}
        expected = approximate(true, place)
        covering = [p for p in pieces if p[2] and p[2] != OTHERWISE and is_true(p[2], place)]
        covering = covering or [p for p in pieces if p[2] is None and is_single and expected]
        covering = covering or [p for p in pieces if p[2] == OTHERWISE]
        if expected is None or not covering:
            missing |= bool(expected)
            continue
        statement, value, _ = covering[-1]
        found = approximate(value, place)
        if found is not None and not is_close(found, expected, 1e-6):
            return Outcome(State.WRONG, statement, _WRONG, value)
    if not pieces:
        return NOT_REACHED
    if missing:
        return Outcome(State.MISSING, pieces[-1][0], "has only some of its pieces")
    has_range = any(not s.is_equality and s.claim for s in work.script.statements)
    if not has_range and all(where is None for _, _, where in pieces):
        return Outcome(State.DOUBTFUL, pieces[-1][0], "the formula is right, but has no range")
    return Outcome(State.RIGHT, pieces[-1][0])


def _pieces(work: Work, answer: Answer, true: Term) -> list[tuple[Statement, Term, Term | None]]:
    own = [each for each in work.statements(answer) if not each.is_condition]
    key = work.key
    found: list[tuple[Statement, Term, Term | None]] = []
    name = base_name(answer.name) if answer.name else ""
    case: list[Statement] = []
    for each in work.statements(answer):
        case = [each] if each.is_condition and each.is_bound and "case" in each.gap else case
        values, head = each.values(), each.head
        if each not in own or len(values) != 1 or not is_closed(values[0]) or each.is_bound:
            continue
        value = next(work.meanings(each).final(values[0]))
        letters = (head.free if head and head.op == "call" else value.free) - key.parameters
        is_ours = head and base_name(head) in (name, name[:1]) and (head.op == "sym" or head.free)
        ranges = [c.claim for c in each.conditions or case if c.claim and not c.is_equality]
        letters = letters or frozenset().union(*(r.free for r in ranges)) - key.parameters
        if len(letters - {_X}) > 1 or value.free - letters - key.parameters:
            continue
        value, where = (
            substitute(t, dict.fromkeys(letters, ELEMENT)) for t in (value, node("and", *ranges))
        )
        is_a_branch = value.free and any(
            holds(compare(rel(value, "=", v), ())) for v in true.args[::2]
        )
        if (
            is_ours
            or work.is_announced(answer, each)
            or (is_a_branch and (head or ranges))
            or (ranges and not each.links and not value.free)
        ):
            if value.op == "cases":  # It is the whole answer, whatever came before.
                found = [
                    (each, v, w) for v, w in zip(value.args[::2], value.args[1::2], strict=True)
                ]
            elif cues.ELSEWHERE.match(each.tail):
                found.append((each, value, OTHERWISE))
            elif ranges or value.free:
                found.append((each, value, where if ranges else None))
    return found


def judge_equation(work: Work, answer: Answer, true: Term) -> Outcome:
    """Two equations of a curve are one if their sides differ by the same thing, up to a factor."""
    gap, conditions = true.args[0] - true.args[1], work.key.conditions
    for each in reversed(work.statements(answer)):
        claim = each.claim
        if claim and claim.name == "=" and claim.free >= gap.free & set("xy") and is_closed(claim):
            claim = claim if claim.free <= gap.free else next(work.meanings(each).final(claim))
            if not claim.free <= gap.free:
                return Outcome(State.DOUBTFUL, each, "its constants could not be matched")
            ratio = (claim.args[0] - claim.args[1]) / gap
            if all(is_constant(ratio, name, conditions) for name in ratio.free):
                return Outcome(State.RIGHT, each)
            return Outcome(State.DOUBTFUL, each, "it could not be matched with the answer")
    return NOT_REACHED


def judge_words(work: Work, answer: Answer) -> Outcome:
    """Words are for a person, unless they are the very words of the key."""
    words, phrase = work.script.words_of(answer.part)[-200:], answer.value.name
    last = next(reversed(work.script.of(answer.part)), None)
    words += last.sides[-1].text.lower() if last else ""
    found = re.search(rf"\b{re.escape(phrase)}\b", words)
    if found and not cues.DENIES.search(words[: found.start()]):
        return Outcome(State.RIGHT, last)
    return Outcome(State.DOUBTFUL, last, "the answer is in words, which are not judged")
