"""Put a task's readings to the engine until one holds, and else gather the evidence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from verify.documents.clues import VETOES, Clue, present
from verify.documents.decision import excuses, scoring, slips
from verify.documents.decision.alternatives import (
    in_a_usual_range,
    otherwise_read,
)
from verify.documents.decision.asking import Effort, ask, outcome_of
from verify.documents.decision.lints import with_warning
from verify.documents.elaboration.shape import MARKS
from verify.documents.readings import CONFIRMED, Candidate, Outcome, Reading, Task, not_in_force
from verify.results import Code, Fact, Judgement, Verdict, unchecked
from verify.terms import ORDERS, unknowns

_MOST_SEARCHES = 3
_NO_VALUE = frozenset({"divergent", "not real"})


def decide(task: Task) -> Outcome:
    """What can be said of a step without knowing how its neighbours fare."""
    if task.strict:
        return outcome_of(task.readings[0], ask(task.readings[0], Effort.FIX, strict=True))
    trial = _Trial(task)
    outcome = trial.confirmation() or trial.failure()
    if any(answer.timed_out for answer in trial.answers.values()):
        outcome = replace(outcome, judgement=replace(outcome.judgement, timed_out=True))
    return with_warning(outcome, task)


class _Trial:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.readings = [
            reading for reading in task.readings if not (reading.unstated or reading.is_a_defence)
        ]
        self.answers: dict[Reading, Judgement] = {}
        self.searched: list[Reading] = []
        self.evidence: dict[Reading, frozenset[Clue]] = {}
        self.suspected: set[Reading] = set()  # whose counterexample may break an unstated law
        self.is_spared = False  # by having no counterexample in its usual range

    def confirmation(self) -> Outcome | None:
        for reading, effort in chain(self._as_written(), self._unhindered(), self._in_defence()):
            answer = self._answer(reading, effort)
            if answer.verdict in CONFIRMED:
                return self._improved(outcome_of(reading, answer))
        return None

    def _answer(self, reading: Reading, effort: Effort) -> Judgement:
        answer = ask(reading, effort)
        if answer.suspicion:
            answer = answer.suspicion
            self.suspected.add(reading)
        elif answer.verdict in CONFIRMED and not self._carries_outward(reading, answer):
            answer = _NOT_FOUND
        self.answers[reading] = answer
        self.searched += [reading] * (effort is not Effort.PROOF)
        return answer

    def _carries_outward(self, reading: Reading, answer: Judgement) -> bool:
        """Inner parts must be equal for all values of the variables that are bound around them."""
        if reading.bound is None:
            return True
        whole = [self.answers[r] for r in self.searched if r.bound is None]
        is_refuted = bool(whole) and whole[-1].verdict is Verdict.REFUTED
        return not is_refuted and all(reading.bound.isdisjoint(c.free) for c in answer.conditions)

    def _improved(self, outcome: Outcome) -> Outcome:
        """Agreement in value under few facts may be a proof under more."""
        is_numeric = outcome.judgement.verdict is Verdict.NUMERIC
        for reading in (r for r in self.readings if is_numeric and r not in self.answers):
            other = outcome_of(reading, self._answer(reading, Effort.PROOF))
            if other.judgement.verdict is Verdict.PROVED:
                return other
        return outcome

    def _as_written(self) -> Iterator[tuple[Reading, Effort]]:
        """The values choose: a reading that fails at a first look waits until all have had one."""
        for reading in self.readings:
            yield reading, Effort.PROOF
            if self._may_hold(reading) and self._is_worth_a_search(reading):
                yield reading, self._effort(reading)
        for reading in reversed(self.readings):
            if reading not in self.searched and self._is_worth_a_search(reading):
                yield reading, self._effort(reading)

    def _unhindered(self) -> Iterator[tuple[Reading, Effort]]:
        """Conditions that pile up on a page may clash, though the step needs none of them."""
        clashes = [r for r, a in self.answers.items() if a.code == Code.CONTRADICTORY_FACTS]
        for reading in (r for r in clashes if r.clues is not None and r.bound is None):
            equations = tuple(fact for fact in reading.facts if fact.term.name == "=" and fact.line)
            for facts in dict.fromkeys([(), equations]):
                yield replace(reading, facts=facts, clues=None), Effort.SEARCH

    def _in_defence(self) -> Iterator[tuple[Reading, Effort]]:
        """Once there is a counterexample: the other facts, and other ways to read the formula."""
        if not (refuted := self._refuted()):
            return
        reading, found = refuted[0], self.answers[refuted[0]].counterexample
        is_at_risk = any(map(self._is_at_risk, refuted))
        if is_at_risk:
            others = [
                r for r in self.readings if r not in self.searched and r.claim == reading.claim
            ]
            hopeful = [r for r in others if self._may_hold(r) or r.presumed]
            spare = [r for r in self.task.readings if r.is_a_defence and r.claim == reading.claim]
            for other in dict.fromkeys(hopeful[-2:] + others[-1:] + spare):
                yield other, Effort.SEARCH
        elif self.task.otherwise:
            return
        has_no_value = bool(found and {found.left, found.right} & _NO_VALUE)
        for other in in_a_usual_range(reading, has_no_value=has_no_value):
            yield other, Effort.SEARCH
            self.is_spared |= self._may_hold(other) and not has_no_value
        for other in otherwise_read(reading, self.task.written):
            yield other, Effort.SEARCH if is_at_risk else Effort.PROOF

    def _may_hold(self, reading: Reading) -> bool:
        return self.answers[reading].code == Code.UNDECIDED

    def _is_worth_a_search(self, reading: Reading) -> bool:
        """What is probably just laid down gets one only if it could be reported."""
        if reading.clues is None or len(self.searched) >= _MOST_SEARCHES:
            return False
        is_laid_down = self.task.otherwise and self.task.otherwise.verdict is Verdict.GIVEN
        is_promising = self._may_hold(reading) and not reading.clues & {Clue.EQUATION, Clue.NAME}
        return not is_laid_down or is_promising or self._may_be_reported(reading)

    def _may_be_reported(self, reading: Reading) -> bool:
        if reading.clues is None or reading.clues & VETOES:
            return False
        is_in_a_chain = bool(
            self.task.before or self.task.after or Clue.CALCULATION in reading.clues
        )
        has_a_stray = not self.task.strays.isdisjoint(unknowns(reading.claim))
        clues = reading.clues - slips.ONE_SIDED if has_a_stray else reading.clues
        return scoring.may_be_reported(clues, is_in_a_chain=is_in_a_chain)

    def _is_at_risk(self, reading: Reading) -> bool:
        """Whether its counterexample, with all that points to a slip, could be reported."""
        return self._may_be_reported(reading) and scoring.may_still_be_reported(
            self._incriminating(reading)
        )

    def _incriminating(self, reading: Reading) -> frozenset[Clue]:
        if reading not in self.evidence:
            self.evidence[reading] = slips.evidence(reading, self.answers[reading].fix, self.task)
        return self.evidence[reading]

    def _effort(self, reading: Reading) -> Effort:
        return Effort.FIX if self._may_be_reported(reading) else Effort.SEARCH

    def _refuted(self) -> list[Reading]:
        """The principal readings that have a counterexample, the most telling first."""
        found = [
            reading
            for reading in self.readings
            if reading.clues is not None and self.answers[reading].verdict is Verdict.REFUTED
        ]
        return sorted(found, key=lambda reading: -scoring.score(reading.clues or frozenset()))

    def failure(self) -> Outcome:
        refuted, otherwise = self._refuted(), self.task.otherwise
        if not refuted:
            principal = [reading for reading in self.readings if reading.clues is not None]
            reading = (principal or self.readings or self.task.readings)[0]
            answer = self.answers.get(reading, _NOT_FOUND)
            if answer.verdict is Verdict.REFUTED or not principal:
                answer = answer if answer.code == Code.NOT_UNDERSTOOD else _NOT_FOUND
            return Outcome(otherwise) if otherwise else outcome_of(reading, answer)
        weighed = [self._weigh(reading) for reading in refuted if self._may_be_reported(reading)]
        if not weighed:
            return Outcome(otherwise or _not_reported(refuted[0].clues or frozenset()))
        candidate, excuse = max(weighed, key=lambda pair: scoring.score(pair[0].clues))
        fallback = not_in_force(excuse) if excuse else _not_reported(candidate.clues)
        return Outcome(otherwise or fallback, candidate=candidate)

    def _weigh(self, reading: Reading) -> tuple[Candidate, str]:
        """The counterexample with its evidence, and the unstated fact that would excuse it."""
        assert reading.clues is not None
        answer = self.answers[reading]
        alike = [r for r in self.searched if r.claim == reading.claim and r in self.readings]
        fuller = [r for r in alike if len(r.facts) > len(reading.facts)]
        undecided = [r for r in fuller if self._may_hold(r)]
        is_spared = self.is_spared or any(_only_narrows(reading, r) for r in undecided)
        licence = excuses.usual_licence(reading, self.task)
        excuse = licence or excuses.unstated_fact(reading)
        found = answer.counterexample
        clues = self._incriminating(reading)
        clues |= present(
            {
                Clue.UNSTATED_FACT: excuse and Clue.STRAY_LETTER not in clues,
                Clue.USUAL_LICENCE: licence or is_spared,
                Clue.UNDECIDED: undecided,
                Clue.UNSTATED_LAWS: reading in self.suspected and Clue.UNKNOWN_VALUES in clues,
                Clue.TRUE_OF_A_CASE: excuses.is_true_of_a_case(reading),
                Clue.NOT_SCALAR: found and any(v.op == "matrix" for _, v in found.point),
                Clue.NO_VALUE: found and {found.left, found.right} & _NO_VALUE,
            }
        )
        if found:
            clues |= excuses.clues_in_the_figures(reading.claim, found)
        if Clue.TRUE_OF_A_CASE in clues:  # Then an edit only gives the other case.
            clues -= {Clue.LIKELY_EDIT, Clue.LARGE}
        # Of the counterexamples, the one to show meets the most facts.
        met = (r for r in (reading, *fuller) if self.answers[r].verdict is Verdict.REFUTED)
        shown = max(met, key=lambda r: len(r.facts))
        if any(fact.term.args[0].name.startswith(MARKS) for fact in _premises(shown)):
            clues -= {Clue.STATISTIC}
        is_offered = answer.fix and slips.is_worth_offering(reading, answer.fix, clues)
        answer = replace(self.answers[shown], fix=answer.fix if is_offered else None)
        return Candidate(outcome_of(shown, answer), clues), excuse


def _only_narrows(reading: Reading, fuller: Reading) -> bool:
    """Whether it adds nothing but plain ranges, which cannot hinder the search for values."""
    added = [fact.term for fact in fuller.facts if fact not in reading.facts]
    return all(x.name in (*ORDERS, "in") and x.free == unknowns(x) for x in added)


def _premises(reading: Reading) -> frozenset[Fact]:
    stated = (fact for fact in (*reading.sources, *reading.facts) if fact.line and not fact.origin)
    return frozenset(fact for fact in stated if fact.term.name == "=")


_NOT_FOUND = unchecked(
    "no proof was found, and it may rest on something unstated", Code.MISSING_FACT
)


def _not_reported(clues: frozenset[Clue]) -> Judgement:
    reason = scoring.strongest_against(clues)
    return unchecked(f"not an identity as it stands, but {reason}", Code.MISSING_FACT)
