"""The finding on one sign: it is tried as an identity, and then as an equation."""

from __future__ import annotations

from verify.grading.solution import cues
from verify.grading.solution.remainders import trails_off
from verify.grading.solution.statements import is_wordy
from verify.grading.steps import records
from verify.grading.steps.assumptions import Assumptions
from verify.grading.steps.equations import Equations
from verify.grading.steps.failures import Failures
from verify.grading.steps.identities import Identities, Sign
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import Finding, Standing
from verify.grading.truth.comparing import holds
from verify.grading.truth.forms import is_closed
from verify.results import Code, Judgement
from verify.terms import (
    ORDERS,
    Term,
)


class Signs:
    def __init__(self, progress: Progress, identities: Identities) -> None:
        self.progress, self.identities = progress, identities
        self.meanings, self.key = progress.meanings, progress.key
        self.equations = Equations(progress, identities)
        self.assumptions = Assumptions(progress, identities)
        self.failures = Failures(progress, identities)

    def judge(self, sign: Sign) -> Finding:
        judgement, claim = self.identities.judge(sign)
        if holds(judgement):
            return Finding(Standing.SOUND, judgement)
        if claim is None:
            return self.assumptions.without_values(sign)
        if self.key.is_induction and any(map(is_wordy, sign.claim.args)) and not sign.values[0]:
            return records.assumed("a side of the claim, at some n")
        if sign.claim.name in (*ORDERS, "!="):
            return self._inequality(sign, judgement, claim)
        if sign.statement.modulus or trails_off(claim):
            return self.failures.judge(sign, judgement, claim)
        if sign.claim.name != "propto" and (finding := self.equations.judge(sign, claim)):
            return finding
        if sign.opens and self.meanings.spelled(sign.claim.args[0]).name in self.key.parameters:
            return records.assumed("a special case")
        if self._fixes_a_letter(claim):
            return records.assumed("a value for a letter of the exercise")
        if self.identities.strays(claim):
            return records.assumed("a formula, with its letters given values")
        return self.failures.judge(sign, judgement, claim)

    def _fixes_a_letter(self, claim: Term) -> bool:
        """As `n - 2 = 3` does, where no answer depends on n."""
        values = (value for answer in self.key.answers for value in answer.values)
        is_free = claim.free - {"i"} and not any(value.free & claim.free for value in values)
        is_plain = claim.free <= self.key.parameters and is_closed(claim) and "i" not in claim.free
        return bool(is_free and is_plain and not all(side.free for side in claim.args))

    def bound(self, sign: Sign) -> Finding | None:
        """None if it was judged with the statements that it is joined to."""
        statement = sign.statement
        claim = self.meanings.plain(sign.claim)
        if self.meanings.is_opaque(claim) or "!=" in statement.signs:
            return records.laid_down("a condition")
        if not claim.free or self.key.proves_an_inequality:
            judgement, meant = self.identities.judge(sign)
            if holds(judgement):
                return Finding(Standing.SOUND, judgement)
            return self._inequality(sign, judgement, meant or claim)
        if statement in self.progress.equations:
            return None
        return self.equations.in_one_letter(sign, claim) or records.laid_down("a condition")

    def _inequality(self, sign: Sign, judgement: Judgement, claim: Term) -> Finding:
        statement = sign.statement
        if judgement.code == Code.APPROXIMATE:
            return records.laid_down("it holds at the points that were tried")
        is_bound = any(side.op == "sym" for side in sign.claim.args)
        if claim.free and (is_bound or not self.key.proves_an_inequality):
            return records.laid_down("a condition")
        if cues.REJECTS.search(statement.tail) or statement.is_check:
            return records.laid_down("a test")
        if self.identities.strays(claim) - self.key.letters and not self.key.is_induction:
            return records.assumed("a condition")
        finding = self.failures.judge(sign, judgement, claim)
        is_sure = len(statement.links) > 1 or finding.standing is not Standing.WRONG
        return finding if is_sure else records.conflicting("this inequality does not always hold")
