"""What the steps of a page say of one another: their evidence, and what rests on what."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from verify.documents.clues import Clue, present
from verify.documents.decision import scoring
from verify.documents.readings import CONFIRMED, Candidate, Outcome
from verify.documents.sites import Site
from verify.results import Code, Fact, Judgement, StepWarning, Verdict, WarningCode, unchecked
from verify.results.wording import describe
from verify.terms import Term

_WINDOW = 6  # steps on either side
_SEVERAL = 3
# How far a line can be relied on, the least first. A doubtful one has a likely counterexample.
_DOUBTFUL, _UNCHECKED, _NUMERIC, _CONDITIONAL, _SOUND = range(5)


def candidates(sites: Sequence[Site], outcomes: Sequence[Outcome]) -> list[Candidate | None]:
    """For each step its counterexample, if it has one, with all the evidence."""
    return [
        each.candidate
        and replace(each.candidate, clues=each.candidate.clues | _around(at, sites, outcomes))
        for at, each in enumerate(outcomes)
    ]


def _neighbour(at: int, way: int, sites: Sequence[Site]) -> int | None:
    """The step before or after it in the same display."""
    other = at + way
    is_near = 0 <= other < len(sites) and sites[other].link.formula is sites[at].link.formula
    return other if is_near else None


def _around(at: int, sites: Sequence[Site], outcomes: Sequence[Outcome]) -> frozenset[Clue]:
    places = (_neighbour(at, way, sites) for way in (-1, 1))
    before, after = (None if place is None else outcomes[place] for place in places)
    beside = [each for each in (before, after) if each]
    own = outcomes[at].candidate
    window = [
        *outcomes[max(at - _WINDOW, 0) : max(at - 1, 0)],
        *outcomes[at + 2 : at + _WINDOW + 1],
    ]
    fails = [each for each in beside if each.judgement.code == Code.MISSING_FACT]
    around = outcomes[max(at - 2 * _WINDOW, 0) : at + 2 * _WINDOW + 1]
    verdicts = Counter(o.judgement.verdict for o in around if o is not outcomes[at])
    confirmed = sum(verdicts[verdict] for verdict in CONFIRMED)
    is_isolated = confirmed <= 1 and verdicts[Verdict.UNCHECKED] > _SEVERAL
    return present(
        {
            Clue.PREVIOUS_CONFIRMED: before and before.judgement.verdict in CONFIRMED,
            Clue.NEXT_CONFIRMED: after and after.judgement.verdict in CONFIRMED,
            Clue.NEIGHBOUR_UNREAD: any(each.judgement.code == Code.NOT_READ for each in beside),
            Clue.NEIGHBOUR_FAILS: fails and own and Clue.DETOUR not in own.clues,
            Clue.OTHERS_FAIL: sum(o.judgement.code == Code.MISSING_FACT for o in window)
            >= _SEVERAL,
            Clue.ISOLATED: is_isolated and own and Clue.LARGE not in own.clues,
        }
    )


def reported(sites: Sequence[Site], outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """The final outcome of each step."""
    weakest: dict[Fact, tuple[int, int, Judgement]] = {}  # of the steps behind each fact
    for at, candidate in enumerate(candidates(sites, outcomes)):
        site, outcome = sites[at], outcomes[at]
        score = scoring.score(candidate.clues) if candidate else float("-inf")
        if candidate:
            outcome = _scored(outcome, candidate, score)
        premises = [
            weakest[key] for fact in outcome.judgement.facts if (key := _key(fact)) in weakest
        ]
        if premises:
            outcome = _no_stronger(outcome, *min(premises, key=lambda premise: premise[:2]))
        if outcome.judgement.fix and _blames_a_sound_line(at, sites, outcomes, outcome):
            outcome = replace(outcome, judgement=replace(outcome.judgement, fix=None))
        strength = _DOUBTFUL if score >= scoring.DOUBTFUL else _strength(outcome.judgement)
        for key in map(_key, site.supports if strength < _SOUND else ()):
            if key not in weakest or strength < weakest[key][0]:
                weakest[key] = strength, site.link.line, outcome.judgement
        yield outcome


def _key(fact: Fact) -> Fact:
    return Fact(fact.term, fact.line)


def _scored(outcome: Outcome, candidate: Candidate, score: float) -> Outcome:
    evidence, refutation = scoring.explained(candidate.clues), candidate.refutation
    if score >= scoring.FINDING:
        return replace(refutation, judgement=replace(refutation.judgement, evidence=evidence))
    judgement = replace(outcome.judgement, evidence=evidence)
    example = refutation.judgement.counterexample
    if score < scoring.WARNING or not example:
        return replace(outcome, judgement=judgement)
    warning = StepWarning(WarningCode.LIKELY_SLIP, f"this may be a slip: {describe(example)}")
    if Clue.ESCAPED in candidate.clues:
        warning = StepWarning(WarningCode.ESCAPED_VARIABLE, Clue.ESCAPED.value)
    return replace(refutation, judgement=replace(judgement, warning=warning))


def _strength(judgement: Judgement) -> int:
    if judgement.verdict is Verdict.REFUTED or judgement.code == Code.UNSOUND_PREMISE:
        return _DOUBTFUL
    strengths = {
        Verdict.UNCHECKED: _UNCHECKED,
        Verdict.NUMERIC: _NUMERIC,
        Verdict.CONDITIONAL: _CONDITIONAL,
    }
    return strengths.get(judgement.verdict, _SOUND)


def _no_stronger(outcome: Outcome, strength: int, line: int, premise: Judgement) -> Outcome:
    """Nothing follows from a wrong line, and what follows from an unproved one is no surer."""
    judgement = outcome.judgement
    if judgement.verdict is premise.verdict is Verdict.REFUTED:  # One slip, one finding.
        return Outcome(
            unchecked(f"it rests on line {line}, which is refuted", Code.UNSOUND_PREMISE)
        )
    if judgement.verdict not in CONFIRMED:
        fix = None if strength == _DOUBTFUL else judgement.fix  # It was proved from that line.
        return replace(outcome, judgement=replace(judgement, fix=fix))
    if strength == _DOUBTFUL:
        state = "is refuted" if premise.verdict is Verdict.REFUTED else "may be wrong"
        return Outcome(
            unchecked(f"it follows from line {line}, which {state}", Code.UNSOUND_PREMISE)
        )
    if judgement.verdict is Verdict.NUMERIC:
        return outcome
    conditions: tuple[Term, ...] = tuple(
        dict.fromkeys((*judgement.conditions, *premise.conditions))
    )
    judgement = replace(
        judgement,
        verdict=Verdict.NUMERIC if strength == _NUMERIC else Verdict.CONDITIONAL,
        message=f"it rests on line {line}, which is {premise.verdict}: {judgement.message}",
        conditions=conditions,
    )
    return replace(outcome, judgement=judgement)


def _blames_a_sound_line(
    at: int, sites: Sequence[Site], outcomes: Sequence[Outcome], outcome: Outcome
) -> bool:
    """Whether the fix edits a line that the step before it confirms."""
    fix, claim, before = outcome.judgement.fix, outcome.claim, _neighbour(at, -1, sites)
    edits_the_left = fix and claim and fix.old != claim and fix.claim.args[0] != claim.args[0]
    follows = before is not None and sites[before].chain is sites[at].chain
    return bool(edits_the_left and follows and outcomes[at - 1].judgement.verdict in CONFIRMED)
