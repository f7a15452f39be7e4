"""A run in its place on the page, and what the words there do to any claim in it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from verify.documents.page import cues
from verify.documents.page.functions import spelled_out
from verify.documents.page.kinds import array_kinds, has_imaginary_unit
from verify.documents.page.passages import Passage
from verify.documents.page.support import Setting, attempts_for
from verify.documents.rows import Run, Side
from verify.documents.sites import unchecked
from verify.documents.tasks import Attempt, Task, not_in_force
from verify.results import Judgement, Verdict
from verify.terms import ORDERS, Term, fn, rel, subterms, transform

_PIECEWISE = ("abs", "sqrt", "max", "min", "floor", "ceil", "sign")
_TRIG = {"sin", "cos", "tan", "sec"}
_MATRICES = "vector and matrix algebra is out of scope"


@dataclass(frozen=True)
class Place:
    """A run with all that a reader knows on reaching it."""

    passage: Passage
    setting: Setting
    stipulated: bool = False  # the words call it a hypothesis
    leads_on: bool = False  # an arrow, or more of the same problem, follows

    @property
    def run(self) -> Run:
        return self.setting.run

    @property
    def sequel(self) -> str:
        """The rest of its sentence."""
        return self.passage.tail.partition(".")[0][:60]

    @property
    def denied(self) -> bool:
        words = f"{self.passage.lead[-120:]} {self.sequel}"
        denies = cues.DENIES.search(words) or cues.FORBIDS.search(self.passage.lead[-120:])
        return bool(denies or cues.OTHER_NUMBERS.search(words)) or self.run.units


def task_for(
    place: Place, attempts: list[Attempt], otherwise: Judgement | None, sides: Sequence[Side]
) -> Task | Judgement:
    kinds = {kind for a in attempts[:1] for kind in array_kinds(a.claim, place.setting.memory)}
    if "matrix" in kinds:
        return otherwise or unchecked(_MATRICES)
    if kinds:
        attempts = [replace(attempt, accuses=False, thorough=False) for attempt in attempts]
        otherwise = otherwise or unchecked(_MATRICES)
    if any(has_imaginary_unit(a.claim, place.setting.memory) for a in attempts[:1]):
        attempts = [replace(attempt, accuses=False) for attempt in attempts]
        otherwise = otherwise or unchecked("complex numbers are out of scope")
    words = f"{place.passage.lead[-120:]} {place.sequel}"
    if cues.PROPERTY.search(words):
        doubt = "the words name a property that no formula states"
        attempts = [replace(a, doubt=a.doubt or doubt, strays=()) for a in attempts]
    if cues.EVENTUALLY.search(words):
        attempts = [replace(a, accuses=a.accuses and a.claim.name not in ORDERS) for a in attempts]
    if base := place.setting.memory.topics.log_base:
        has_ln = any("ln" in side.text for side in place.run.sides)
        attempts = [each for a in attempts for each in _to_base(a, int(base), is_mixed=has_ln)]
    if place.denied:
        attempts = [replace(attempt, accuses=False) for attempt in attempts]
        otherwise = otherwise or unchecked(
            "the words around it suggest that it is not meant as it stands"
        )
    if otherwise and otherwise.verdict is Verdict.GIVEN:
        attempts = [replace(a, thorough=a.thorough and _may_settle(a)) for a in attempts]
        attempts = [
            replace(a, agreed=otherwise) if a.is_guess and a.agreed else a for a in attempts
        ]
    if not attempts:
        return otherwise or unchecked("nothing on the page bears on it")
    written = tuple(side.written for side in sides)
    ordered = tuple(sorted(attempts, key=lambda attempt: attempt.is_guess))
    is_confined = any(
        _may_be_a_case(place, claim) for claim in {a.claim for a in ordered if a.accuses}
    )
    return Task(ordered, otherwise, written, may_be_a_case=is_confined)


def _to_base(attempt: Attempt, base: int, *, is_mixed: bool) -> list[Attempt]:
    """`log` and `ln` are read alike, so they can be told apart only where one is absent."""
    if not any(part.name == "log" for part in subterms(attempt.claim)):
        return [attempt]
    has_more = any(part.name == "log" for fact in attempt.facts for part in subterms(fact.term))
    if is_mixed or has_more:
        return [replace(attempt, accuses=False)]

    def change(part: Term) -> Term:
        return fn("logbase", *part.args, base) if part.name == "log" else part

    stated = replace(attempt, claim=transform(attempt.claim, change), note=f"log is to base {base}")
    # The words may have been meant for another part of the page.
    return [stated, replace(attempt, accuses=False, agreed=not_in_force("log is natural"))]


def _may_be_a_case(place: Place, claim: Term) -> bool:
    """Whether words that no formula repeats may confine the step."""
    words = f"{place.passage.gap[-200:]} {place.sequel}"
    if cues.UNIVERSAL.search(f"{place.passage.lead[-60:]} {place.sequel}"):
        return False
    functions = {part.name for part in subterms(claim) if part.op == "fn" and part.free}
    if "sqrt" in functions and functions & _TRIG and cues.SUBSTITUTES.search(words):
        return True  # The range of the new variable goes without saying.
    if any(part.op == "cases" or part.name in _PIECEWISE for part in subterms(claim)):
        return bool(cues.CONFINES.search(words)) or any(side.op == "cases" for side in claim.args)
    return bool(cues.CONFINES.search(words) if claim.name in ORDERS else cues.PARITY.search(words))


def _may_settle(attempt: Attempt) -> bool:
    """Whether a search is worth its cost on what is probably just laid down."""
    doubtful = attempt.doubt and attempt.claim.op == "rel" and attempt.claim.name != "="
    follows = bool(attempt.sources) or attempt.claim.op != "rel"
    return (attempt.accuses and not doubtful) or (follows and not attempt.doubt)


def compared(
    place: Place,
    left: Term,
    sign: str,
    right: Term,
    *,
    doubt: str = "",
    accuses: bool = True,
    note: str = "",
) -> list[Attempt]:
    if sign == "propto" and left.op == "add":
        accuses = False  # Of a logarithm, it means "up to an added constant".
    claim = spelled_out(rel(left, sign, right), place.setting.memory)
    return attempts_for(claim, place.setting, doubt=doubt, accuses=accuses, note=note)
