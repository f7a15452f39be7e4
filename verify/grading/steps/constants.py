"""Equations in several letters: the unknowns, or the constants that a student brings in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

from verify.grading.steps import records
from verify.grading.steps.records import Finding
from verify.grading.truth.comparing import compare, has_decimal, holds
from verify.grading.truth.meanings import Meanings
from verify.grading.truth.solution_sets import ROUGH
from verify.numeric.sampling import approximate, fitted, is_close, is_true, points
from verify.terms import ONE, ZERO, Term, replaced, substitute, sym

_MOST_CONSTANTS = 6
_MOST_SOLUTIONS = 64


class Constants:
    """The letters that a student brings in, and what their lines have settled about them."""

    def __init__(self, meanings: Meanings) -> None:
        self.meanings, self.key = meanings, meanings.key
        self.fitted: dict[str, float] = {}  # so that a line holds for every value of the variable
        self.eliminated: dict[str, Term] = {}  # by an equation that is linear in them

    def own_letters(self, claim: Term) -> frozenset[str]:
        key = self.key
        return claim.free - key.parameters - key.variables - key.unknowns - {"i"}

    def is_pending(self, letter: str) -> bool:
        tied = any(letter in value.free for value in self.eliminated.values())
        return tied or letter in self.fitted or letter in self.eliminated

    def reduced(self, claim: Term) -> Term:
        return substitute(claim, self.eliminated)

    def fit(self, claim: Term, letters: frozenset[str], conditions: Sequence[Term]) -> bool:
        """Give the letters values at which the claim holds whatever the variables are."""
        moving = claim.free & self.key.variables
        if not moving or not 0 < len(letters) <= _MOST_CONSTANTS:
            return False
        gap = claim.args[0] - claim.args[1]
        first = next(iter(points([gap], conditions, 1)), {})
        known = {name: x for name, x in {**first, **self.fitted}.items() if name not in letters}
        steps = range(len(letters) + 3)
        places = [
            {**known, **{name: first.get(name, 1) * (1 - 0.043 * at) for name in moving}}
            for at in steps
        ]
        found = fitted(gap, letters, places)
        if found is None:
            return False
        self.fitted |= found
        return True

    def against_the_fit(self, claim: Term) -> bool | None:
        """None unless every letter of the student's has been fitted, and no variable is left."""
        own = self.own_letters(claim)
        if not own or not own <= self.fitted.keys() or claim.free - own:
            return None
        return is_true(claim, self.fitted, ROUGH if has_decimal(claim) else 1e-6)

    def eliminate(self, claim: Term, letters: frozenset[str]) -> bool:
        """Solve for one of the letters, if the equation is linear in it."""
        gap = claim.args[0] - claim.args[1]
        for letter in sorted(letters, key=lambda name: (name.islower(), name)):
            start, end = (substitute(gap, {letter: value}) for value in (ZERO, ONE))
            place = next(iter(points([gap], (), 1)), {})
            a, b, c = (approximate(gap, {**place, letter: x}) for x in (0, 1, 3))
            if None not in (a, b, c) and a != b and is_close(c - a, 3 * (b - a)):  # type: ignore[operator]
                value = start / (start - end)
                if len(value.inner_parts) > 2000:
                    return False
                self.settle(letter, value)
                return True
        return False

    def settle(self, letter: str, value: Term) -> None:
        self.eliminated = {n: substitute(v, {letter: value}) for n, v in self.eliminated.items()}
        self.eliminated[letter] = value

    def solves_part_of_the_problem(
        self, name: Term, value: Term, conditions: Sequence[Term]
    ) -> bool:
        """Whether it solves the differential equation, or the homogeneous one that goes with it."""
        function = sym(name.name.partition("_")[0])
        for problem in self.key.problems:
            if function.name in problem.free and any(
                p.op == "derivative" for p in problem.inner_parts
            ):
                whole, forcing = (replaced(problem, {function: y}) for y in (value, ZERO))
                gaps = [each.args[0] - each.args[1] for each in (whole, forcing)]
                homogeneous = whole.with_args(gaps)
                if holds(compare(whole, conditions)) or holds(compare(homogeneous, conditions)):
                    return True
                own = self.own_letters(whole)
                return self.fit(whole, own, conditions) and any(self.fitted[n] for n in own)
        return False

    def at_the_answer(self, claim: Term, conditions: Sequence[Term]) -> Finding | None:
        """For an equation in several unknowns. The student's letters may stand for some of them."""
        own = sorted(self.own_letters(claim))
        missing = sorted(self.key.unknowns - claim.free)
        if (
            not self.key.unknowns
            or claim.free & self.key.variables - self.key.unknowns - self.key.parameters
        ):
            return None
        for roles in islice(permutations(missing, len(own)), 6):
            renamed = substitute(claim, dict(zip(own, map(sym, roles), strict=True)))
            for solution in self._solutions():
                if self._is_satisfied(substitute(renamed, solution), conditions):
                    return records.sound("the answer satisfies it")
        if own:
            return None
        return records.wrong("the answer to the exercise does not satisfy it", is_local=False)

    def _solutions(self) -> Iterator[dict[str, Term]]:
        roots = {
            answer.name.name: [self.key.meaning(value) for value in answer.values]
            for answer in self.key.answers
            if answer.kind == "roots" and answer.name
        }
        for values in islice(product(*roots.values()), _MOST_SOLUTIONS):
            solution = dict(zip(roots, values, strict=True))
            yield {name: substitute(value, solution) for name, value in solution.items()}

    def _is_satisfied(self, claim: Term, conditions: Sequence[Term]) -> bool:
        tolerance = max(self.key.exercise.tolerance, ROUGH if has_decimal(claim) else 1e-7)
        found = {is_true(claim, place, tolerance) for place in points([claim], conditions, 2)}
        return False not in found and (True in found or holds(compare(claim, conditions)))
