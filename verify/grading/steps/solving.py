"""Equations and inequalities in one letter: each must have the solutions of the one before."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from verify.documents.elaboration.shape import degree
from verify.grading.exercise.key import Key
from verify.grading.solution import cues
from verify.grading.solution.statements import ELEMENT, Statement
from verify.grading.steps import records
from verify.grading.steps.records import Finding, Standing
from verify.grading.truth.comparing import compare, fails, has_decimal, holds
from verify.grading.truth.solution_sets import (
    ROUGH,
    Difference,
    critical_points,
    difference,
    fixed_values,
)
from verify.numeric.sampling import approximate, is_close, is_true, zeros
from verify.terms import (
    OTHERWISE,
    ZERO,
    Term,
    contains,
    fn,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
)

_LOOK_BACK = 8
_FOLLOWS = records.sound("it follows from the line before")


class Premise(NamedTuple):
    claim: Term
    statement: Statement | None  # None if the exercise poses it


def is_equation(claim: Term) -> bool:
    parts = [part for part in subterms(claim) if part.op == "rel"]
    return all(p.name in ("=", "approx") or p.args[1].op == "finite_set" for p in parts)


def _options(claim: Term) -> tuple[Term, ...]:
    return claim.args if claim.op == "or" else (claim,)


def is_solved(claim: Term, letter: str) -> bool:
    """Whether it only lists values."""
    return is_equation(claim) and all(
        sym(letter) in each.args and sum(letter in side.free for side in each.args) == 1
        for each in _options(claim)
    )


class Solver:
    def __init__(self, key: Key) -> None:
        self.key, self.part = key, ""
        self.is_stacked = False  # no arrow or word leads to the line in hand
        self.premises: dict[tuple[str, bool], list[Premise]] = defaultdict(list)
        for problem in map(key.meaning, key.problems):
            if len(letters := problem.free - key.parameters) == 1:
                self.premises[min(letters), is_equation(problem)].append(Premise(problem, None))

    def knows(self, letter: str) -> bool:
        return bool(self.premises.get((letter, True)))

    def knows_several(self, letter: str) -> bool:
        """Whether the equation in hand for this letter may have more than one root."""
        posed = [p.claim for p in self.premises.get((letter, True), ()) if p.claim.op == "rel"]
        gaps = (claim.args[0] - claim.args[1] for claim in posed)
        return any(len(zeros(gap, letter, {})) > 1 for gap in gaps)

    def open_part(self, part: str) -> None:
        """A new part solves equations of its own."""
        self.part = part
        for premises in self.premises.values():
            premises[:] = [premise for premise in premises if premise.statement is None]

    def take(
        self,
        statement: Statement,
        before: Statement | None,
        claim: Term,
        letter: str,
        conditions: Sequence[Term],
    ) -> Finding:
        """`before` is the last statement that claimed anything."""
        premises = self.premises[letter, is_equation(claim)]
        last = premises[-1] if premises else None
        is_linked = bool(last and _follows(statement, before, last, letter, claim))
        self.is_stacked = not cues.LEADS_ON.search(statement.gap)
        finding = self._judged(claim, letter, premises[-_LOOK_BACK:], is_linked, conditions)
        if not statement.is_check and not statement.is_rejected:
            if finding.standing is not Standing.WRONG and self._has_a_strange_end(claim, letter):
                finding = records.conflicting("it changes at a point where the exercise does not")
            premises.append(Premise(claim, statement))
        return finding

    def _has_a_strange_end(self, claim: Term, letter: str) -> bool:
        """A case of an inequality may hold anywhere, but it ends where the model solution does."""
        key = self.key
        regions = [a for a in key.answers if a.kind == "region" and a.name == sym(letter)]
        bounds = [part for part in subterms(claim) if part.op == "rel"]
        is_a_range = all(sym(letter) in bound.args for bound in bounds)
        if not regions or is_equation(claim) or is_a_range or claim.free != {letter}:
            return False
        lines = (s.claim for s in (*key.statement.statements, *key.solution.statements))
        known = [key.meaning(each) for each in lines if each]
        known += [substitute(answer.value, {ELEMENT.name: sym(letter)}) for answer in regions]
        inner = (p.args[0] for each in known for p in subterms(each) if p.op == "fn")
        known += [rel(argument, "=", ZERO) for argument in inner]
        ends = [x for k in known if k.free == {letter} for x in critical_points(k, letter, {})]
        found = critical_points(claim, letter, {})
        return not all(any(is_close(x, end, ROUGH) for end in (0, *ends)) for x in found)

    def _judged(
        self,
        claim: Term,
        letter: str,
        premises: list[Premise],
        is_linked: bool,
        conditions: Sequence[Term],
    ) -> Finding:
        if not premises:
            return self._first(claim, letter, conditions)
        last = premises[-1].claim
        gap = difference(last, claim, letter, conditions)
        if gap.is_none and not _has_complex_roots(last, claim, letter):
            return _FOLLOWS
        if not gap.is_decided or "i" in claim.free:
            first = self._first(claim, letter, conditions)
            is_satisfied = first.standing is Standing.SOUND and "i" not in claim.free
            return first if is_satisfied else _by_substitution(premises, claim, letter, conditions)
        earlier = [difference(p.claim, claim, letter, conditions) for p in premises[-2::-1]]
        if any(each.is_none and not (each.beyond and is_equation(claim)) for each in earlier):
            return _FOLLOWS
        judge = self._equation if is_equation(claim) else self._inequality
        return judge(claim, letter, premises, is_linked, [gap, *earlier], conditions)

    def _equation(
        self,
        claim: Term,
        letter: str,
        premises: list[Premise],
        is_linked: bool,
        gaps: list[Difference],
        conditions: Sequence[Term],
    ) -> Finding:
        gap, last = gaps[0], premises[-1].claim
        fixed = fixed_values([last, claim], letter, conditions)
        if not gap.gained:
            beyond = difference(last, claim, letter, ()).gained if is_linked else []
            if is_linked and (_has_complex_roots(last, claim, letter) or (beyond and gap.lost)):
                return records.wrong("it does not have the solutions of the line before")
            is_a_case = is_solved(claim, letter) or _may_be_a_case(last, claim)
            if is_linked and not is_a_case and self._loses_an_answer(claim, letter, conditions):
                return records.conflicting("it has lost solutions of the line before")
            return records.sound("it is one case of the line before")
        is_other_sign = self.is_stacked and _is_the_other_sign(premises, claim, letter)
        is_a_branch = is_other_sign or (self.is_stacked and _is_narrower(premises, letter))
        is_free = not is_linked or is_a_branch
        sources = [p.claim for p in premises] if is_free else [last]
        if all(any(_is_extraneous(p, {**fixed, letter: x}) for p in sources) for x in gap.gained):
            has_lost = is_linked and gap.lost and not (is_other_sign or _may_be_a_case(last, claim))
            if not (is_solved(claim, letter) or has_lost):
                return records.sound("it follows, and may have more solutions")
        is_joined = claim.op == "or" and not gap.lost
        if is_joined and all(
            any(is_true(p.claim, {**fixed, letter: x}) for p in premises) for x in gap.gained
        ):
            return records.sound("it adds a case of an earlier line")
        if is_free or is_solved(last, letter):
            if any(each.is_decided and not (each.gained or each.beyond) for each in gaps[1:]):
                return records.sound("it is one case of an earlier line")
        if not is_linked:
            return self._first(claim, letter, conditions, is_posed=premises[0].statement is None)
        if self.is_stacked and not (is_solved(claim, letter) or self._is_sought(letter)):
            if letter in self.key.letters:  # such as the critical points of an inequality
                return records.assumed("an equation to be solved")
        if gap.lost or is_solved(claim, letter):
            return records.wrong("it does not have the solutions of the line before")
        return records.conflicting("it has solutions that the line before does not have")

    def _inequality(
        self,
        claim: Term,
        letter: str,
        premises: list[Premise],
        is_linked: bool,
        gaps: list[Difference],
        conditions: Sequence[Term],
    ) -> Finding:
        gap, is_posed = gaps[0], any(answer.kind == "region" for answer in self.key.answers)
        if is_linked and is_posed and _is_rewritten(premises[-1].claim, claim):
            return records.wrong("it does not have the solutions of the line before")
        if difference(OTHERWISE, claim, letter, conditions).is_none:
            return records.sound("it holds throughout the range")
        if not is_linked or not gap.gained:
            case = records.assumed("a case, or a condition")
            return case._replace(standing=Standing.SUSPECT) if is_linked else case
        if gap.lost:
            return records.wrong("it does not have the solutions of the line before")
        if not is_posed:
            return _FOLLOWS
        return records.conflicting("it has solutions that the line before does not have")

    def _loses_an_answer(self, claim: Term, letter: str, conditions: Sequence[Term]) -> bool:
        roots = (a for a in self.key.answers if a.kind == "roots" and a.name == sym(letter))
        values = (self.key.meaning(value) for answer in roots for value in answer.values)
        return not all(_satisfies(claim, letter, value, conditions) for value in values)

    def _is_sought(self, letter: str) -> bool:
        roots = (a for a in self.key.answers if a.kind == "roots" and a.name == sym(letter))
        is_here = (not self.part or answer.part in ("", self.part) for answer in roots)
        return letter in self.key.unknowns and any(is_here)

    def _first(
        self, claim: Term, letter: str, conditions: Sequence[Term], *, is_posed: bool = False
    ) -> Finding:
        """One that follows from no other: at least, an answer should satisfy it."""
        if not is_equation(claim):
            return records.laid_down("a condition")
        is_unknown = letter in self.key.unknowns
        for answer in self.key.answers:
            is_its_own = answer.name == sym(letter) or not is_unknown
            if answer.kind in ("roots", "value") and is_its_own:
                values = [self.key.meaning(value) for value in answer.values]
                if any(_satisfies(claim, letter, value, conditions) for value in values):
                    if is_posed and not is_solved(claim, letter):
                        return records.conflicting("it does not follow from the equation before")
                    return records.sound("the answer satisfies it")
        if self._is_sought(letter):
            return records.conflicting("the answer to the exercise does not satisfy it")
        return records.assumed("an equation to be solved")


def _follows(
    statement: Statement, before: Statement | None, last: Premise, letter: str, claim: Term
) -> bool:
    """Whether it is offered as the next step from the last premise."""
    if statement.is_check or statement.is_aside:
        return False
    if last.statement is None:  # the first step from the problem
        is_a_step = not (cues.RESTRICTS.search(statement.lead) or is_solved(claim, letter))
        return is_a_step and before is None
    if before is None or before not in last.statement.group:
        return False
    is_new = statement.conditions and statement.conditions != last.statement.conditions
    if is_new or (is_solved(last.claim, letter) and cues.ARROW not in statement.gap):
        return False
    words = statement.gap.replace("\n", " ").strip(" .,;")
    return not words or bool(cues.LEADS_ON.search(words)) or words.startswith("(")


def _is_rewritten(last: Term, claim: Term) -> bool:
    """Whether only the left side has changed, and is a polynomial of the same degree."""
    if last.op != "rel" or (claim.op, claim.name, claim.args[1:]) != (
        "rel",
        last.name,
        last.args[1:],
    ):
        return False
    degrees = {degree(last.args[0]), degree(claim.args[0])}
    return len(degrees) == 1 and degrees.isdisjoint((None, 1))


def _may_be_a_case(last: Term, claim: Term) -> bool:
    """As a factor is, and a square root, and one sign of an absolute value."""
    has_cases = any(part.op == "or" or part.name in ("abs", "sqrt") for part in subterms(last))
    powers = [sum(part.op == "pow" for part in subterms(each)) for each in (last, claim)]
    letters = [sum(part.op == "sym" for part in subterms(each)) for each in (last, claim)]
    is_simpler = letters[1] <= letters[0] / 2 or (powers[0] > 0 == powers[1])
    return (
        has_cases or claim.op != "rel" or is_simpler or degree(claim.args[0] - claim.args[1]) == 1
    )


def _is_narrower(premises: list[Premise], letter: str) -> bool:
    """Whether the last is one case of an earlier one, so that the next may be another."""
    gaps = (difference(each.claim, premises[-1].claim, letter, ()) for each in premises[:-1])
    return any(gap.lost and not gap.gained for gap in gaps)


def _is_the_other_sign(premises: list[Premise], claim: Term, letter: str) -> bool:
    """Whether it is an earlier equation with its one absolute value taken as ± what is inside."""
    for each in (premise.claim for premise in premises[:-1]):
        bars = [part for part in subterms(each) if part.name == "abs"]
        insides = (bars[0].args[0], -bars[0].args[0]) if len(bars) == 1 else ()
        cases = (replaced(each, {bars[0]: inside}) for inside in insides)
        if any(difference(case, claim, letter, ()).is_none for case in cases):
            return True
    return False


def _satisfies(claim: Term, letter: str, value: Term, conditions: Sequence[Term]) -> bool:
    whole = substitute(claim, {letter: value})
    fixed = fixed_values([whole], "", conditions)
    return bool(is_true(whole, fixed, ROUGH if has_decimal(claim) else 1e-8))


def _is_extraneous(premise: Term, place: dict[str, float]) -> bool:
    """Whether squaring the premise, or dropping its bars, gives this root."""
    for each in _options(premise):
        if each.op != "rel" or each.name == "in":
            continue
        roots = [p for p in subterms(each) if p.name in ("sqrt", "abs", "sin", "cos", "tan")]
        squares = rel(fn("abs", each.args[0]), "=", fn("abs", each.args[1]))
        if is_true(each, place) is None or (roots and is_true(squares, place)):
            return True
        flipped = (_flipped(each, part) for part in roots if part.name in ("sqrt", "abs"))
        if any(is_true(other, place) for other in flipped):
            return True
    return False


def _flipped(term: Term, part: Term) -> Term:
    if term == part:
        return -part
    return term.with_args(_flipped(arg, part) for arg in term.args) if term.args else term


def _has_complex_roots(last: Term, claim: Term, letter: str) -> bool:
    """Whether two polynomial equations of one degree are no multiples of one another."""
    if last.op != "rel" or claim.op != "rel" or last.name != "=" or claim.name != "=":
        return False
    gaps = [each.args[0] - each.args[1] for each in (last, claim)]
    degrees = [degree(gap) for gap in gaps]
    if None in degrees or degrees[0] != degrees[1] or has_decimal(node("and", last, claim)):
        return False
    if (gaps[0].free | gaps[1].free) != {letter}:
        return False
    values = [[approximate(gap, {letter: x}) or 0 for gap in gaps] for x in (0.37, 1.91, 1e3, 2e3)]
    grows = [abs(values[3][at] / (values[2][at] or 1)) for at in (0, 1)]
    is_multiple = abs(values[0][0] * values[1][1] - values[0][1] * values[1][0]) < 1e-6
    return not is_multiple and abs(grows[0] / (grows[1] or 1) - 1) < 0.2


def _by_substitution(
    premises: list[Premise], claim: Term, letter: str, conditions: Sequence[Term]
) -> Finding:
    """For values that have no place on the real line."""
    if is_solved(claim, letter):
        values = [each.args[each.args[0] == sym(letter)] for each in _options(claim)]
        posed = [p.claim for p in premises if not is_solved(p.claim, letter)] or [
            premises[-1].claim
        ]
        options = [each for premise in posed for each in _options(premise)]
        # With an i in them, roots may be complex.
        values = [x if contains(x, "matrix") else x + ZERO * sym("i") for x in values]
        found = [
            [compare(substitute(each, {letter: v}), conditions) for each in options] for v in values
        ]
        if all(any(map(holds, each)) for each in found):
            return records.sound("it solves the equation")
        if any(all(map(fails, each)) for each in found):
            return records.wrong("it does not solve the equation before")
    return records.undecided("it could not be compared with the line before")
