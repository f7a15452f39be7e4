"""Which sides only name something, and what each name means from then on."""

from __future__ import annotations

from verify.documents.elaboration.names import is_name
from verify.grading.exercise.definitions import base_name, is_general
from verify.grading.solution import cues
from verify.grading.solution.statements import EQUALS, Statement, is_wordy
from verify.grading.steps.identities import Identities
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import Marked, Standing
from verify.grading.truth.comparing import has_decimal, holds
from verify.reading import DIFFERENTIAL
from verify.terms import MOMENTS, Term, contains, rel, subterms, sym


class Naming:
    def __init__(self, progress: Progress, identities: Identities) -> None:
        self.progress, self.identities = progress, identities
        self.meanings, self.key = progress.meanings, progress.key

    def is_a_name(
        self, statement: Statement, at: int, values: list[Term], start: int | None
    ) -> bool:
        """Whether this side only gives a name to the chain."""
        if len(values) > 1 or statement.links[max(at - 1, 0)].sign not in EQUALS:
            return False
        term = values[0]
        is_listed = at < len(statement.links) and len(statement.links) > 1
        is_listed = is_listed and all(s.term and s.term.op == "sym" for s in statement.sides[:-1])
        if (is_listed and self.is_a_setting(term)) or (
            at == 0 and self._redefines(statement, term)
        ):
            self.meanings.forget(self.meanings.spelled(term))
            return True
        if at == 0 and self._is_a_statistic(statement, term):
            return True
        if not self.is_new(term):
            return at == 0 and self._substitutes(statement, term)
        if start is not None and at == len(statement.links) and term.op == "sym":
            earlier = (value for place in range(at) for value in statement.values(place))
            solves = any(self.progress.has_unknown(value) for value in earlier)
            return is_wordy(term) or not solves
        return at == 0 or term.op != "sym" or start is None or at < len(statement.links)

    def is_a_setting(self, name: Term) -> bool:
        """Whether it is a letter of the student's that was simply given a number."""
        old = self.meanings.own.get(name)
        return old is not None and not old.free and not self.progress.is_pending(name.name)

    def _is_a_statistic(self, statement: Statement, term: Term) -> bool:
        """As Σx_i and x̄ are, when they are given a number."""
        meant, values = self.meanings.plain(term), statement.values()
        is_of_data = contains(meant, "index") and meant.free <= {"n"}
        is_a_number = any(not (v.free or contains(v, "index")) for v in values)
        return is_of_data and is_a_number

    def is_new(self, term: Term) -> bool:
        """Whether it is a name that has no meaning yet."""
        spelled = self.meanings.spelled(term)
        if spelled.op == "sym" and spelled.name.startswith(DIFFERENTIAL):
            return self.is_new(sym(spelled.name.removeprefix(DIFFERENTIAL) + "'"))
        is_wrapped = (
            spelled.op == "fn" and spelled.name in ("log", "abs") and len(spelled.args) == 1
        )
        inner = spelled.args[0] if is_wrapped else spelled
        if not is_name(inner):
            return False
        if inner.op == "pow" or (is_wrapped and inner.op == "sym"):
            return self.is_new(inner.args[0] if inner.args else inner) and not self.meanings.is_own(
                term
            )
        meant = self.meanings.true(inner)
        if inner.op not in ("sym", "index"):
            is_unchanged = meant.op == inner.op and self.meanings.plain(inner).op == inner.op
            return is_unchanged and self.meanings.is_opaque(meant)
        if meant != inner or self.meanings.plain(inner) != inner or inner.op == "index":
            return False
        key = self.key
        taken = key.parameters | key.variables | key.unknowns | {law.name for law in key.laws}
        return inner.name not in taken and not self.progress.is_pending(inner.name)

    def _redefines(self, statement: Statement, term: Term) -> bool:
        """A student's own name may be put to a new use, but not in the middle of working on it."""
        spelled = self.meanings.spelled(term)
        old = self.meanings.own.get(spelled)
        if old is None or self.meanings.true(term) != self.meanings.plain(term):
            return False
        if spelled in self.key.given or spelled in self.key.true or spelled.op in MOMENTS:
            return False
        value = next(iter(statement.values(1)), None)
        if value is None or (old.free and not value.free and not statement.conditions):
            return False
        if holds(
            self.identities.judge(self.progress.sign(statement, 0, 1, rel(term, "=", value)))[0]
        ):
            return False
        source = next(
            (s for s in reversed(self.progress.own) if s.head == term and s is not statement), None
        )
        is_plain = not old.free and source is not None and len(source.links) == 1
        is_elsewhere = source is None or source.part != statement.part or statement.conditions
        is_routine = base_name(spelled).rstrip("'") in ("u", "v") or is_wordy(spelled)
        is_next = source is self.progress.before and not statement.gap.strip()
        is_beside = source and source.sentence == statement.sentence and statement.gap.strip()
        is_apart = is_beside and not cues.LEADS_ON.search(statement.gap)
        is_said = cues.DEFINES.search(statement.lead) or (is_plain and not is_next)
        return bool(is_elsewhere or is_apart or is_routine or is_said)

    def _substitutes(self, statement: Statement, term: Term) -> bool:
        """As `x = 2 sin θ` does for a variable, and `n = 4` for a parameter."""
        value = next(iter(statement.values(1)), None)
        if value is None or term.op != "sym" or self.meanings.plain(term) != term:
            return False
        meant, key = self.meanings.plain(value), self.key
        if term.name in meant.free or term.name in key.unknowns or term in key.true:
            return False
        if term.name in key.parameters:
            return key.is_induction or (term.name == "n" and not meant.free)
        return term.name in key.variables and bool(meant.free - key.parameters)

    def learn(self, statement: Statement, names: list[Term], marks: list[Marked]) -> None:
        """From here on a name means what the student found, so that one slip costs once."""
        head = statement.head and self.meanings.spelled(statement.head)
        is_sound = all(mark.standing is not Standing.WRONG for mark in marks)
        if "propto" in statement.signs and "=" in statement.signs[:1]:
            return
        if head and not names and self._may_take_a_value(statement, head, is_sound):
            names = [head]
        value = self._value(statement, names, is_sound)
        if value is None or (len(statement.group) > 1 and "or" in statement.group[1].gap):
            return
        for name in names:
            if name.name.startswith(DIFFERENTIAL):
                name = sym(name.name.removeprefix(DIFFERENTIAL) + "'")
            if "propto" in statement.signs:
                value = sym("C_9") * value
            self.meanings.define(name, value)

    def _may_take_a_value(self, statement: Statement, head: Term, is_sound: bool) -> bool:
        key = self.key
        if not is_name(head) or head.op == "pow" or statement.is_check:
            return False
        if head.op == "sym" and head.name in key.variables | key.unknowns | key.parameters:
            return False
        if statement in self.progress.equations:
            is_free = head.op == "sym" and head not in key.given
            return is_free and not self.progress.solver.knows_several(head.name)
        is_fixed = head in key.given or (head.op == "call" and not is_general(head))
        return not is_sound or not (is_fixed or statement.conditions)

    def _value(self, statement: Statement, names: list[Term], is_sound: bool) -> Term | None:
        count = next((n for n, s in enumerate(statement.signs) if s not in EQUALS), None)
        sides = [statement.values(at) for at in range(len(statement.sides))][
            : None if count is None else count + 1
        ]
        values = [each[0] for each in sides if len(each) == 1 and each[0] not in names]
        values = values[1:] if values[1:] and values[0] == statement.head else values
        known = [v for v in values if not self.meanings.is_opaque(self.meanings.plain(v))] or values
        if len(sides[-1]) > 1 or not known:
            return None
        if statement in self.progress.equations and known[1:]:  # not the 0 of g(x) = ... = 0
            known = [value for value in known if value.free] or known
        if is_sound and has_decimal(known[-1]):
            exact = [value for value in known if not any(p.op == "prob" for p in subterms(value))]
            return next((v for v in reversed(exact) if v.args), known[-1])
        if contains(known[-1], "distribution"):
            return None
        return known[-1]
