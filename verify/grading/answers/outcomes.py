"""A solution once its steps are marked, and how it stands with one of the answers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from verify.grading.exercise.answers import Answer
from verify.grading.exercise.definitions import base_name
from verify.grading.solution import cues
from verify.grading.solution.statements import Statement, is_boxed
from verify.grading.steps.policy import Policy
from verify.grading.steps.records import Marked, Standing
from verify.grading.truth.meanings import Meanings
from verify.terms import Term


class State(Enum):
    RIGHT = auto()
    MISSING = auto()
    DOUBTFUL = auto()
    WRONG = auto()


@dataclass(frozen=True)
class Outcome:
    state: State
    statement: Statement | None = None
    why: str = ""  # goes on from "the result", or says why a person should look
    value: Term | None = None  # that the student gave


NO_WORKING = "is stated, but the steps that lead to it are missing"
NOT_REACHED = Outcome(State.MISSING, why="is not reached")


class Work:
    def __init__(self, policy: Policy) -> None:
        self.policy, self.key, self.script = policy, policy.key, policy.script
        self.taken: set[Statement] = set()  # as one of the answers
        self.marks: dict[Statement, list[Marked]] = defaultdict(list)
        for mark in policy.marks:
            self.marks[mark.statement].append(mark)
        order = {each: at for at, each in enumerate(self.script.statements)}
        self._leading = {c for each in order for c in each.conditions if order[c] < order[each]}

    def meanings(self, statement: Statement) -> Meanings:
        """As they were at that statement, with the constants that were found later."""
        meanings = Meanings(self.key)
        later = {n: v for n, v in self.policy.meanings.own.items() if n.op == "sym" and not v.free}
        head = statement.head
        arguments = head.args if head and head.op == "call" else ()
        own = later | self.policy.progress.own[statement]
        meanings.own = {name: value for name, value in own.items() if name not in arguments}
        return meanings

    def statements(self, answer: Answer) -> list[Statement]:
        """Those of its part that may give an answer."""
        own = self.script.of(answer.part)
        return [each for each in own if not each.is_denied and not _is_a_check(each)]

    def is_sound(self, statement: Statement) -> bool:
        return all(mark.standing is not Standing.WRONG for mark in self.marks[statement])

    def governs(self, statement: Statement) -> bool:
        """Whether it is a condition on what comes after it."""
        return statement in self._leading

    def rivals(self, answer: Answer) -> list[Answer]:
        """The other answers that the same lines may give."""
        is_apart = answer.part in self.script.words
        return [
            other
            for other in self.key.answers
            if other is not answer and not (is_apart and other.part != answer.part)
        ]

    def heads(self, statement: Statement) -> Iterator[Term]:
        """The sides of a chain that could be its name."""
        meanings = self.meanings(statement)
        sides = statement.sides if statement.links else []
        for side in sides if statement.is_equality or "~" in statement.signs else sides[:1]:
            if side.term:
                yield meanings.spelled(side.term)

    def is_named(self, answer: Answer, statement: Statement) -> bool:
        """Whether it opens with the answer's name, or with what the statement asks about."""
        shared = {name for other in self.rivals(answer) for name in other.names}
        names = [answer.name, *(name for name in answer.names if name not in shared)]
        if not self.rivals(answer) and answer.kind == "value":
            names += self.key.subjects(answer.part)[-1:]
        return any(_is_same(head, name) for head in self.heads(statement) for name in names if name)

    def is_announced(self, answer: Answer, statement: Statement) -> bool:
        label = statement.label or statement.lead
        is_linked = statement.links or cues.IS.search(label)
        if is_linked and any(cues.announces(label, word) for word in answer.words):
            return True
        is_final = cues.ANSWERS.search(statement.lead) or any(map(is_boxed, statement.sides))
        return bool(is_final) and not self.rivals(answer)

    def is_anothers(self, answer: Answer, statement: Statement) -> bool:
        others = (other for other in self.key.answers if other is not answer)
        return not self.is_named(answer, statement) and any(
            other.name != answer.name and other.name and self.is_named(other, statement)
            for other in others
        )


def _is_a_check(statement: Statement) -> bool:
    return statement.is_check and not cues.ANSWERS.search(statement.gap)


def _is_same(head: Term, name: Term) -> bool:
    """A function is the same at any letter."""
    if head.op in ("sym", "call") and name.op in ("sym", "call") and "call" in (head.op, name.op):
        is_general = all(arg.op == "sym" for arg in (*head.args[:1], *name.args[:1]))
        has_bar = {"|" in each.name for each in (head, name)}
        return is_general and base_name(head) == base_name(name) and len(has_bar) == 1
    return head == name
