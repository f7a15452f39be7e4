"""Sorts out edits of a refuted claim with a rough look at two points. It gives no verdicts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from verify.numeric.evaluation.compiler import cell_key, compile_term
from verify.numeric.evaluation.frame import Frame, Key, Point, Work
from verify.numeric.evaluation.shape import interned, is_costly, shape
from verify.numeric.examination import working
from verify.numeric.numbers.values import Exhausted, Failure, Value, integer
from verify.numeric.search import complexes
from verify.numeric.search.antiderivatives import without_antiderivatives
from verify.numeric.search.comparing import bits_for, compare
from verify.numeric.search.instantiation import Variant, instantiate, needs_instantiating
from verify.numeric.search.points import varied_point
from verify.numeric.search.trial import Trial
from verify.results.judgement import Counterexample
from verify.terms import Term, substitute, transform
from verify.terms.complexes import complex_names, is_over_complexes

_STEPS = 100_000
_CLAIM_STEPS = 400  # for building and compiling an edited claim
_DIGITS = 4
_ROUGH_BITS = 44
_ROUNDED_BITS = 44  # to which an irrational value of a counterexample is written


class Sieve:
    def __init__(self, counterexample: Counterexample | None, facts: Sequence[Term]) -> None:
        self.facts = facts
        self.work = Work(_STEPS)
        self.varied: dict[tuple[Term, ...], Point | None] = {}  # for each premise
        values = counterexample.point if counterexample else ()
        self.functions = {(f.name, len(f.args)): (f, body) for f, body in values if f.op == "call"}
        self.point: Point | None = None  # stays so with random variables and unknown sets
        with working(_DIGITS, "arb") as frame, suppress(Failure):
            split = complexes.split(values, complex_names(facts))
            numbers = {_key(x, frame): _number(v, frame) for x, v in split if x.op != "call"}
            self.point = Point(lambda key: integer(1), numbers) if counterexample else None
        if counterexample and self.point is None:  # Each edit is then tried on a whole model.
            self.work = Work(3 * _STEPS)

    @property
    def is_spent(self) -> bool:
        return not self.work.left

    def passes(self, claim: Term) -> bool:
        """Whether the claim holds at the counterexample, and does not fail at a varied point."""
        with working(_DIGITS, "arb") as frame, suppress(Failure, Exhausted, RecursionError):
            frame.work = self.work
            self.work.spend(_CLAIM_STEPS)
            claim = interned(claim)
            if claim.op == "rel" and claim.name != "propto":
                claim = without_antiderivatives(claim)
                return self._mends(claim, frame) and self._holds_elsewhere(claim, (), frame)
            if claim.op in ("implies", "iff"):
                premise, conclusion = claim.args
                return self._holds_elsewhere(conclusion, (premise,), frame)
            return True
        return False

    def _mends(self, claim: Term, frame: Frame) -> bool:
        if self.point is None:
            return True
        claim = transform(claim, self._applied) if self.functions else claim
        if is_over_complexes(claim, self.facts):
            claim = complexes.principal_claim(
                complexes.in_real_unknowns(claim, complex_names(self.facts))
            )
        return _holds(claim, self.point, frame)

    def _applied(self, part: Term) -> Term:
        if part.op != "call" or (part.name, len(part.args)) not in self.functions:
            return part
        head, body = self.functions[part.name, len(part.args)]
        return substitute(body, {x.name: arg for x, arg in zip(head.args, part.args, strict=True)})

    def _holds_elsewhere(self, claim: Term, premises: tuple[Term, ...], frame: Frame) -> bool:
        is_new = premises not in self.varied
        if is_new or needs_instantiating([claim]) or is_over_complexes(claim, self.facts):
            instance = instantiate(claim, [*self.facts, *premises], Variant.SMOOTH)
            claim = instance.claim
            if is_new:
                self.varied[premises] = self._varied_point(
                    Trial(instance, frame, every_solution=False)
                )
        point = self.varied[premises]
        with suppress(Failure):
            return not premises if point is None else _holds(claim, point, frame)
        return self.point is not None and not premises  # It did hold at the counterexample.

    def _varied_point(self, trial: Trial) -> Point | None:
        trial.steps_left = before = self.work.left
        attempts = range(0 if trial.facts.is_empty else 4)
        starts = (varied_point(trial.facts, attempt) for attempt in attempts)
        point = next((p for start in starts for p in trial.solutions(start, 0, 1)), None)
        self.work.spend(before - trial.steps_left)
        return point


def _holds(claim: Term, point: Point, frame: Frame) -> bool:
    rough = is_costly(claim) or "derivative" in shape(claim).kinds
    bits = _ROUGH_BITS if rough else bits_for(100)
    return bool(compare(claim, frame.at(point), bits, _DIGITS).holds)


def _key(name: Term, frame: Frame) -> Key:
    indices = [compile_term(index)(frame) for index in name.args]
    return cell_key(name.name, indices) if indices else name.name


def _number(term: Term, frame: Frame) -> Value:
    value = compile_term(term)(frame)
    is_rounded = type(value) is fmpq and "." in repr(term)
    return frame.ar.widen(value, frame.ar.size(value) - _ROUNDED_BITS) if is_rounded else value
