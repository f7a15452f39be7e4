"""The marker's policy on a solution: what each statement may be, given that the truth is known.

On a page an author may lay anything down. Here only a new name is free: any other line must be an
identity, follow from the equation before it, or be true of the answer.
"""

from __future__ import annotations

from verify.grading.exercise.answers import components
from verify.grading.exercise.key import Key
from verify.grading.solution import cues
from verify.grading.solution.script import Script
from verify.grading.solution.statements import EQUALS, Statement, is_words
from verify.grading.steps import records
from verify.grading.steps.identities import Identities
from verify.grading.steps.naming import Naming
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import Finding, Marked, Standing, marked_at
from verify.grading.steps.rows import row_operation
from verify.grading.steps.signs import Signs
from verify.grading.truth.comparing import compare, fails, holds
from verify.results import Code
from verify.terms import ORDERS, PI, Term, node, rel

_NAMED = records.assumed("a definition")


class Policy:
    def __init__(self, key: Key, script: Script) -> None:
        self.key, self.script = key, script
        self.progress = Progress(key, script)
        self.meanings = self.progress.meanings
        self.identities = Identities(self.meanings, script)
        self.signs = Signs(self.progress, self.identities)
        self.naming = Naming(self.progress, self.identities)
        self.marks: list[Marked] = []
        self.matrix: Term | None = None  # the last that stood alone

    def mark_all(self) -> list[Marked]:
        part = ""
        for statement in self.script.statements:
            if statement.part != part:
                part = statement.part
                self.progress.open_part(part)
            self.progress.own[statement] = dict(self.meanings.own)
            self._take(statement)
            self.progress.has_error = any(mark.standing is Standing.WRONG for mark in self.marks)
        return self.marks

    def _note(self, statement: Statement, at: int, finding: Finding) -> Marked:
        self.marks.append(marked_at(statement, at, finding))
        return self.marks[-1]

    def _take(self, statement: Statement) -> None:
        if statement.is_condition:
            self._suppose(statement)
        elif statement.is_denied or cues.ELSEWHERE.match(statement.tail):
            return
        elif not statement.links:
            self._alone(statement)
        elif cues.MODULO.match(statement.tail) or cues.MODULO.search(statement.sides[-1].text):
            self._note(statement, 1, records.undecided("a congruence is not checked"))
        else:
            (self._bound if statement.is_bound else self._chain)(statement)
            if not (statement.is_aside or statement.is_check):
                self.progress.before = statement

    def _suppose(self, statement: Statement) -> None:
        head, values = statement.head, statement.values()
        if statement.links:
            self._note(statement, 1, records.laid_down("a condition"))
        if statement.is_bound:
            is_trailing = any(statement in each.conditions for each in self.progress.own)
            opens = statement.group[0] is statement or not statement.group[0].is_condition
            if (not is_trailing and not statement.is_rejected) or "case" in statement.gap:
                self.progress.cases = [statement] if opens else [*self.progress.cases, statement]
        elif (
            head
            and len(values) == 1
            and (self.naming.is_new(head) or self.naming.is_a_setting(head))
        ):
            self.meanings.define(head, values[0])
        else:
            self.progress.open_case()

    def _alone(self, statement: Statement) -> None:
        side, values = statement.sides[0], statement.values()
        if side.formula.broken:
            self._note(statement, 0, records.undecided(side.formula.broken, Code.NOT_READ))
        if len(values) == 1 and values[0].op == "matrix":
            if finding := self.matrix and row_operation(self.matrix, values[0]):
                self._note(statement, 0, finding)
            self.matrix = values[0]
        last = self.progress.before
        follows = statement.gap.strip() == cues.ARROW and last and last.is_equality
        if follows and last and len(values) == 1 and len(last.values()) == 1:
            claim = rel(last.values()[0], "=", values[0])  # as in "Var(p) = 1/3 - 1/4 => 1/12"
            if not claim.free and claim.args[0].args and fails(compare(claim, ())):
                is_sure = last.head in self.key.true and not statement.tail.strip(" .\n")
                found = records.wrong if is_sure else records.conflicting
                self._note(statement, 0, found("it differs from the value before it"))

    def _bound(self, statement: Statement) -> None:
        if statement.claim is None:
            is_asked = any(answer.kind in ("region", "goal") for answer in self.key.answers)
            unread = [at for at, side in enumerate(statement.sides) if _is_unread(statement, at)]
            if is_asked and unread and not statement.sides[0].fault:
                self._unread(statement, unread[0])
            return
        if len(statement.links) > 1 and self.key.proves_an_inequality:
            self._chain(statement)
        elif finding := self.signs.bound(self.progress.sign(statement, 0, 1, statement.claim)):
            self._note(statement, 1, finding)

    def _unread(self, statement: Statement, at: int) -> None:
        error = statement.sides[at].error
        why = f"not read: {error.message if error else 'a value in its list'}"
        self._note(statement, at, records.undecided(why, Code.NOT_READ))

    def _chain(self, statement: Statement) -> None:
        start: int | None = None  # the last side that had a value
        names: list[Term] = []
        opened = len(self.marks)
        for at in range(len(statement.sides)):
            values, sign = statement.values(at), statement.signs[at - 1] if at else "="
            if at == 0 and statement.opens_in_words:
                continue
            if sign not in (*EQUALS, *ORDERS, "!=") or (values and values[0].op == "distribution"):
                if sign == "other":
                    self._note(statement, at, records.undecided("this relation is not checked"))
                self._law(statement, at)
                start = None
            elif not values:
                if _is_unread(statement, at):
                    self._unread(statement, at)
            elif at and components(values[0]) and self._gives_a_point(statement, at):
                start = at  # (a, b) = (1, 2) is for the answers to judge
            elif sign in EQUALS and self.naming.is_a_name(statement, at, values, start):
                if names and start is None:
                    self._opening(statement, at, names[-1:])
                names.append(values[0])
            elif start is None:
                start = at
                if at:
                    self._opening(statement, at, names)
            else:
                start = self._link(statement, start, at)
        self.naming.learn(statement, names, self.marks[opened:])

    def _gives_a_point(self, statement: Statement, at: int) -> bool:
        """Whether it follows the names of its coordinates, or a name that the exercise seeks."""
        head = statement.head
        is_sought = head in (PI, *(answer.name for answer in self.key.answers))
        return at == 1 and head is not None and bool(is_sought or (components(head) and head.free))

    def _law(self, statement: Statement, at: int) -> None:
        """Of a variable whose distribution is given. Any other is for the answers to judge."""
        laws = statement.values(at)
        before = next(iter(statement.values(at - 1)), None) if at else None
        if before and laws and before.op == laws[0].op == "matrix":
            if reduced := row_operation(before, laws[0]):
                self._note(statement, at, reduced)
            self.matrix = laws[0]
            return
        stated = self.key.laws | {f.args[0]: f.args[1] for f in self.key.fields.usual_laws}
        is_given = before in stated and all(a.kind != "law" for a in self.key.answers)
        known = stated[before] if before and is_given else before
        if known and laws and (known.op, known.name) == (laws[0].op, laws[0].name):
            pairs = zip(*(self.meanings.plain(law).args for law in (known, laws[0])), strict=False)
            claims = [rel(a, "=", b) for a, b in pairs if a.free ^ b.free <= self.key.letters]
            if any(fails(compare(claim, self.key.conditions)) for claim in claims):
                finding = records.conflicting if is_given else records.wrong
                self._note(statement, at, finding("the two distributions differ"))

    def _opening(self, statement: Statement, at: int, names: list[Term]) -> None:
        """The first value of a new name. The model solution may have the same."""
        value, finding = statement.values(at)[0], _NAMED
        for name in names:
            sign = self.progress.sign(statement, 0, at, rel(name, statement.signs[at - 1], value))
            judgement, _ = self.identities.judge(sign)
            if name in self.key.labels and not holds(judgement):
                theirs = self.key.meaning(sign.claim)
                judgement = compare(theirs, sign.conditions)
                is_alike = theirs.args[0].free == theirs.args[1].free and theirs.free
                if name.op == "derivative" and is_alike and fails(judgement):
                    finding = records.conflicting("the model solution has another formula for it")
            if holds(judgement):
                finding = Finding(Standing.SOUND, judgement)
            else:
                finding = self.signs.assumptions.definition(sign) or finding
        self._note(statement, at, finding).value = self.meanings.plain(value)

    def _link(self, statement: Statement, start: int, at: int) -> int:
        """Returns the side that the next is to be compared with."""
        lefts, rights = statement.values(start), statement.values(at)
        if all(map(components, lefts + rights)):
            lefts, rights = ([_as_a_row(pair) for pair in pairs] for pairs in (lefts, rights))
        kinds = set(statement.signs[start:at]) - {"="}
        relation = kinds.pop() if len(kinds) == 1 else statement.signs[at - 1]
        findings = []
        for right in rights:
            signs = (
                self.progress.sign(statement, start, at, rel(left, relation, right))
                for left in lefts
            )
            found = [self.signs.judge(sign) for sign in signs]
            findings.append(min(found, key=lambda each: each.standing.value))
        finding = max(findings, key=lambda each: each.standing.value)
        if finding.standing is Standing.WRONG and statement.links[at - 1] in statement.resumed:
            finding = records.conflicting("it differs from the line that it seems to go on from")
        mark = self._note(statement, at, finding)
        mark.value = self.meanings.plain(rights[0])
        has_value = not self.meanings.is_opaque(self.meanings.true(rights[0]))
        had_value = not self.meanings.is_opaque(self.meanings.true(lefts[0]))
        return at if has_value or not had_value else start


def _as_a_row(pair: Term) -> Term:
    return node("matrix", *pair.args, name=str(len(pair.args)))


def _is_unread(statement: Statement, at: int) -> bool:
    """A left side with no figure in it only names something."""
    side = statement.sides[at]
    if statement.values(at) or is_words(side):
        return False
    return at > 0 or any(
        letter.isdigit() for letter in side.text.replace("_1", "").replace("_2", "")
    )
