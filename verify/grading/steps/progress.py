"""What the lines so far have settled."""

from __future__ import annotations

from verify.grading.exercise.key import Key
from verify.grading.solution.script import Script
from verify.grading.solution.statements import Statement
from verify.grading.steps.constants import Constants
from verify.grading.steps.identities import Sign
from verify.grading.steps.records import Finding
from verify.grading.steps.solving import Solver
from verify.grading.truth.meanings import Meanings
from verify.terms import Term


class Progress:
    def __init__(self, key: Key, script: Script) -> None:
        self.key, self.script = key, script
        self.meanings = Meanings(key)
        self.solver, self.constants = Solver(key), Constants(self.meanings)
        self.before: Statement | None = None  # the last that claimed anything
        self.has_error = False
        self.cases: list[Statement] = []  # conditions that last beyond their sentence
        self.equations: dict[Statement, Finding] = {}  # those that were solved for something
        self.own: dict[Statement, dict[Term, Term]] = {}  # the definitions in force at each

    def open_part(self, part: str) -> None:
        self.cases = []
        self.solver.open_part(part)
        self.open_case()

    def open_case(self) -> None:
        self.constants.eliminated.clear()

    def is_pending(self, letter: str) -> bool:
        return self.solver.knows(letter) or self.constants.is_pending(letter)

    def has_unknown(self, term: Term) -> bool:
        meant = self.meanings.plain(term)
        return bool(self.key.unknowns and meant.free - self.key.parameters)

    def sign(self, statement: Statement, start: int, at: int, claim: Term) -> Sign:
        stated = statement.conditions or ([] if statement.is_check else self.cases)
        ranges = (each.claim for each in stated if each.is_bound and each.claim)
        meant = [self.meanings.plain(claim) for claim in ranges]
        meant = [each for each in meant if each.free and not self.meanings.is_opaque(each)]
        cases: list[dict[str, Term]] = [{}]
        for each in statement.conditions:
            name = each.head and self.meanings.spelled(each.head).name
            if each.is_equality and name:
                is_another = name in cases[-1]
                others = [{**cases[-1], name: value} for value in each.values()]
                cases = [*cases, *others] if is_another else [*cases[:-1], *others] or cases
        sides = statement.sides[start], statement.sides[at]
        return Sign(statement, at, claim, sides, (*self.key.conditions, *meant), tuple(cases))
