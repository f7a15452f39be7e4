"""Whether a relation that was not confirmed is wrong, or may be meant in another way."""

from __future__ import annotations

from verify.documents.elaboration.names import is_name
from verify.grading.solution import cues
from verify.grading.steps import records
from verify.grading.steps.constants import Constants
from verify.grading.steps.identities import Identities, Sign
from verify.grading.steps.progress import Progress
from verify.grading.steps.records import CARRIED, Finding, Standing
from verify.grading.truth.comparing import DIFFERS, compare, fails, holds, refutation
from verify.grading.truth.forms import is_closed
from verify.numeric.sampling import is_true, points
from verify.results import Code, Judgement
from verify.terms import (
    Term,
    contains,
    subterms,
)


class Failures:
    def __init__(self, progress: Progress, identities: Identities) -> None:
        self.progress, self.identities = progress, identities
        self.meanings, self.key = progress.meanings, progress.key

    def judge(self, sign: Sign, judgement: Judgement, claim: Term) -> Finding:
        if other := self.identities.otherwise(sign):
            return Finding(Standing.SOUND, other)
        if self._holds_under_the_constraints(claim, sign):
            return records.sound("it holds where the equations of the exercise do")
        if not fails(judgement):
            return Finding(Standing.UNDECIDED, judgement)
        if _is_true_of_a_case(claim, sign):
            if claim.free.isdisjoint(self.key.letters):
                return records.sound("it holds where the student's letter is small and positive")
            return records.undecided("it holds only on a range that the exercise does not give")
        is_local = claim == self.meanings.plain(sign.claim)
        if self.progress.has_error and not is_local:
            return CARRIED
        if judgement is DIFFERS:
            is_plain = claim.name != "propto"
            judgement = refutation(claim, sign.conditions) if is_plain else judgement
            if not fails(judgement) and judgement.code != Code.APPROXIMATE:
                return records.conflicting("its sides seem to differ")
            judgement = judgement if fails(judgement) else compare(claim, sign.conditions)
        if sign.opens and self._is_picked_up(sign):
            return records.conflicting("it differs from what was found for this before")
        is_stated = sign.opens and not self.meanings.is_own(sign.claim.args[0])
        is_stated = (is_stated and is_name(sign.claim.args[0])) or (
            contains(claim, "matrix") and sign.opens
        )
        return Finding(Standing.WRONG, judgement, claim, is_local and not is_stated)

    def _holds_under_the_constraints(self, claim: Term, sign: Sign) -> bool:
        """Those that tie letters together, and are not there to be solved."""
        tied = Constants(self.meanings)
        for problem in self.key.problems if not self.key.unknowns else ():
            if problem.name == "=" and len(problem.free) > 1 and is_closed(problem):
                tied.eliminate(tied.reduced(problem), problem.free)
        return bool(tied.eliminated) and holds(compare(tied.reduced(claim), sign.conditions))

    def _is_picked_up(self, sign: Sign) -> bool:
        """Whether its left side is a name of the student's, last used some lines above."""
        head = self.meanings.spelled(sign.claim.args[0])
        is_fixed = head in self.key.true or head in self.key.given
        is_next = (
            self.progress.before is not None and self.progress.before.head == sign.claim.args[0]
        )
        words = sign.statement.gap.strip(" .,\n")
        is_next = is_next and (not words or bool(cues.LEADS_ON.search(words)))
        return head in self.meanings.own and not (is_fixed or is_next)


def _is_true_of_a_case(claim: Term, sign: Sign) -> bool:
    """As √(x²) = x is, where no range is stated for it."""
    is_ranged = any(each.is_bound for each in sign.statement.conditions)
    parts = [part for part in subterms(claim) if part.free]
    signed = [part.name in ("sqrt", "abs") or part.name[:3] == "arc" for part in parts]
    signed += [part.op == "pow" and part.args[1].op == "div" for part in parts]
    if claim.name != "=" or is_ranged or not any(signed):
        return False
    return any(is_true(claim, point) for point in points([claim], sign.conditions, 2))
