"""Whether a relation is true in the exercise: as an identity, at the solution, or when rounded."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import permutations

from verify.engine import Options, has_unstated_laws, judge
from verify.grading.exercise.setting import cumulative, density
from verify.grading.truth.glossary import Glossary
from verify.grading.truth.rounding import agree, has_decimal
from verify.numeric import Agreement, examine, quick_counterexample
from verify.results import Counterexample, Fact, Judgement, Verdict
from verify.terms import (
    MOMENTS,
    ONE,
    Term,
    as_term,
    fresh,
    member,
    node,
    product,
    rel,
    substitute,
    subterms,
    sym,
    total,
    transform,
)
from verify.terms.distributions import law

_COUNTERS = frozenset("ijkmn")
_CONSTANTS = frozenset({"C", "c", "K", "k", "A", "Z", "C_1", "C_2", "c_1", "c_2"})
_LEVELS = {Verdict.PROVED: 0, Verdict.NUMERIC: 0, Verdict.CONDITIONAL: 1, Verdict.UNCHECKED: 2}


@dataclass(frozen=True)
class Finding:
    judgement: Judgement
    claim: Term  # what was put to the engine
    solved: bool = False  # the unknowns were given their true values
    letters: tuple[tuple[str, str], ...] = ()  # the student's own, with the unknowns that they are

    @property
    def holds(self) -> bool:
        return self.judgement.verdict in (Verdict.PROVED, Verdict.NUMERIC)

    @property
    def fails(self) -> bool:
        return self.judgement.verdict is Verdict.REFUTED


@lru_cache(maxsize=8192)
def _judged(claim: Term, facts: tuple[Term, ...], fixes: bool) -> Judgement:
    return judge(claim, [Fact(fact) for fact in facts], Options(fixes=fixes))


@lru_cache(maxsize=8192)
def _differs(claim: Term, facts: tuple[Term, ...]) -> Counterexample | None:
    return None if has_unstated_laws([claim, *facts]) else quick_counterexample(claim, facts)


def best(findings: Iterable[Finding]) -> Finding:
    """The first that holds. A relation is wrong only if it is wrong in every reading."""
    tried = []
    for finding in findings:
        if finding.holds:
            return finding
        tried.append(finding)
    return min(tried, key=lambda finding: _LEVELS.get(finding.judgement.verdict, 3))


class Comparer:
    def __init__(self, glossary: Glossary) -> None:
        self.glossary = glossary
        self.setting = glossary.setting
        self.letters: dict[str, str] = {}  # the student's own, each with the unknown it stands for

    def judge(self, claim: Term, extra: Sequence[Term] = (), *, fixes: bool = False) -> Finding:
        """`claim` is in the exercise's terms already."""
        claim = transform(claim, self._as_cumulative)
        facts = (*self._facts(claim), *extra)
        judgement = _judged(claim, facts, fixes)
        if judgement.conditions and judgement.verdict is not Verdict.REFUTED:
            judgement = replace(judgement, verdict=Verdict.CONDITIONAL)
            if isinstance(examine(claim, facts, thorough=True), Agreement):
                judgement = Judgement(Verdict.NUMERIC, "the sides agree throughout the exercise")
        finding = Finding(judgement, claim)
        if finding.holds or claim.name not in ("=", "approx") or not has_decimal(claim):
            return finding
        agreed = agree(claim.args[0], claim.args[1], self.setting.tolerance)
        if agreed:
            return Finding(Judgement(Verdict.NUMERIC, "agrees to the digits written"), claim)
        if agreed is False and not finding.fails:
            return Finding(Judgement(Verdict.REFUTED, "the two sides differ"), claim)
        return finding

    def _facts(self, claim: Term) -> Iterator[Term]:
        setting, main = self.setting, self.setting.main_law
        yield from setting.conditions
        has_moments = any(part.op in MOMENTS for part in subterms(claim))
        random = (self.glossary.random_letters(claim) or ()) if has_moments else ()
        laws = setting.laws | {sym(name): main for name in sorted(random) if main}
        for subject, distribution in laws.items():
            if subject.name in claim.free:
                support = law(distribution, subject).support(subject)
                yield from [rel(subject, "~", distribution)] if has_moments else support
        for name in sorted(claim.free - setting.letters - set(random)):
            yield from self._range(name)

    def _range(self, name: str) -> list[Term]:
        """A student's own letter ranges over what the exercise's first variable does."""
        if name in _COUNTERS and not self.setting.solution:
            return [member(sym(name), "N")]
        if name in _CONSTANTS:
            return [rel(sym(name), ">", 0)]
        for model in (*self.setting.solution, *(v.name for v in self.setting.variables)):
            if facts := [fact for fact in self.setting.conditions if fact.free == {model}]:
                return [substitute(fact, {model: sym(name)}) for fact in facts]
        main = self.setting.main_law
        return law(main, sym(name)).support(sym(name)) if main else []

    def _as_cumulative(self, term: Term) -> Term:
        """An event in several variables may only say, in other words, that U ≤ u."""
        random = {subject.name for subject in self.setting.laws}
        if term.op != "prob" or len(term.free & random) < 2 or term.args[0].op != "rel":
            return term
        asked = [(t.quantity, t.distribution) for t in self.setting.targets if t.distribution]
        left, right = term.args[0].args
        for subject, distribution in (*asked, *self.setting.usual_laws):
            for name in sorted(term.free - random - self.setting.parameters):
                below = rel(self.glossary.fully(subject), "<=", sym(name))
                for sign, complement in (("<=", False), (">=", True)):
                    turned = (term.args[0].name[0] == "<") == (sign == "<=")
                    event = rel(left, "<=" if turned else ">=", right)
                    if term.args[0].name[0] in "<>" and self._same_event(below, event):
                        chance = cumulative(distribution, sym(name))
                        return 1 - chance if complement else chance
        return term

    def _same_event(self, one: Term, other: Term) -> bool:
        return one == other or self.judge(node("iff", one, other)).holds

    def identity(self, left: Term, sign: str, right: Term, extra: Sequence[Term] = ()) -> Finding:
        return best(self._identities(rel(left, sign, right), extra))

    def _identities(self, written: Term, extra: Sequence[Term]) -> Iterator[Finding]:
        readings = []
        for reading in self.glossary.readings(written):
            # A symbol that only has a usual meaning is tried with that meaning instead.
            if not self._is_unfinished(reading):
                readings.append(reading)
                yield self._relation(reading, extra)
        if not readings:
            yield self._relation(self.glossary.fully(written), extra)
        # Before a change of variables is undone, a step is often plain algebra.
        if (plain := self.glossary.plainly(written)) not in readings and not self.stray(plain):
            finding = self._relation(plain, extra)
            yield from [finding] if finding.holds else []
        for reading in readings if self.setting.data else ():
            yield from (
                [self.judge(listed)] if (listed := self._with_data(reading)) != reading else []
            )

    def _is_unfinished(self, claim: Term) -> bool:
        return any(self.glossary.meanings(sym(name)) for name in self.stray(claim))

    def stray(self, claim: Term) -> frozenset[str]:
        """Letters on one side only that the exercise does not know."""
        if claim.op != "rel":
            return frozenset()
        random = self.glossary.random_letters(claim) or frozenset()
        left, right = (side.free | self._families(side) for side in claim.args)
        return (left ^ right) - self.setting.letters - random

    def _families(self, term: Term) -> set[str]:
        indexed = {part.name for part in subterms(term) if part.op == "index"}
        return set() if self.setting.data else indexed

    def _relation(self, claim: Term, extra: Sequence[Term]) -> Finding:
        left, right = claim.args
        if claim.name == "propto":
            return self.up_to_a_constant(left, right)
        if (
            claim.name == "approx"
            and not has_decimal(claim)
            and self.judge(rel(left, "=", right)).holds
        ):
            claim = rel(left, "=", right)
        finding = self.judge(claim, extra)
        constants = self.stray(claim) & _CONSTANTS
        if finding.holds or claim.name != "=" or len(constants) != 1:
            return finding
        (constant,) = constants
        summands = [arg for side in claim.args for arg in (side.args if side.op == "add" else ())]
        added = any(arg.free == {constant} for arg in summands)
        left, right = substitute(claim, {constant: ONE}).args
        loosely = self.up_to_a_constant(left, right, ("add",) if added else ("mul",))
        return loosely if loosely.holds or loosely.fails else finding

    def up_to_a_constant(self, left: Term, right: Term, ops: Sequence[str] = ()) -> Finding:
        """A constant factor; between logarithms, ∝ is also written for a constant term."""
        varying = sorted((left.free & right.free) - self.setting.parameters)
        varying = varying or sorted((left.free | right.free) - self.setting.parameters)
        if not varying:
            return Finding(
                Judgement(Verdict.PROVED, "both sides are constant"), rel(left, "=", left)
            )
        if not ops:
            ops = ("mul", "add") if any(p.name == "log" for p in subterms(right)) else ("mul",)
        moved = {name: fresh(name, left.free | right.free) for name in varying}
        gaps = (left / right if op == "mul" else left - right for op in ops)
        return best(self.judge(rel(gap, "=", substitute(gap, moved))) for gap in gaps)

    def at_solution(self, left: Term, sign: str, right: Term) -> Finding | None:
        """An equation is sound if the true answer satisfies it. None if it has no unknown."""
        findings = [
            finding
            for reading in self.glossary.readings(rel(left, sign, right))
            if not self._is_unfinished(reading)
            for finding in self._solved(self._with_data(reading))
        ]
        return best(findings) if findings else None

    def _solved(self, claim: Term) -> Iterator[Finding]:
        solution = self.setting.solution
        if len(solution) > 1:  # once a letter is one of several unknowns, it stays that one
            claim = substitute(claim, {old: sym(new) for old, new in self.letters.items()})
        foreign = claim.free - self.setting.letters
        own = sorted(
            foreign - _CONSTANTS
            if claim.free & solution.keys()
            else foreign - _CONSTANTS or foreign
        )
        if not solution or not (own or claim.free & solution.keys()):
            return
        roles = [name for name in solution if name not in claim.free]
        roles += [v.name for v in self.setting.variables if v.name not in claim.free]
        options = [dict(zip(own, order, strict=True)) for order in permutations(roles, len(own))]
        for variable in self.setting.variables:  # its letter may be the student's for the unknown
            if len(own) == 1 and variable.name in claim.free and not claim.free & solution.keys():
                options.append({own[0]: variable.name, variable.name: next(iter(solution))})
        for option in options[:6]:
            renamed = substitute(claim, {old: sym(new) for old, new in option.items()})
            finding = self.judge(substitute(renamed, solution))
            letters = tuple((old, new) for old, new in option.items() if new in solution)
            yield replace(finding, solved=True, letters=letters)
            if finding.holds:
                return

    def _with_data(self, claim: Term) -> Term:
        data = self.setting.data

        def listed(part: Term) -> Term:
            if part.op == "index" and part.args[0] in map(as_term, range(1, len(data) + 1)):
                return data[int(part.args[0].name) - 1]
            if part.op not in ("sum", "prod") or part.args[2:] != (ONE, as_term(len(data))):
                return part
            body, index = part.args[:2]
            places = (substitute(body, {index.name: as_term(n + 1)}) for n in range(len(data)))
            return (total if part.op == "sum" else product)(transform(t, listed) for t in places)

        return transform(claim, listed) if data else claim

    def equal(self, one: Term, other: Term) -> Finding:
        """Most of these fail, and a counterexample is much cheaper than a search for a proof."""
        claim = rel(one, "=", other)
        example = None if has_decimal(claim) else _differs(claim, tuple(self._facts(claim)))
        if example:
            return Finding(Judgement(Verdict.REFUTED, "they differ", counterexample=example), claim)
        return self.judge(claim)

    def same_law(self, one: Term, other: Term) -> bool:
        one, other = self.glossary.fully(one), self.glossary.fully(other)
        if one.name == other.name:
            return all(self.equal(a, b).holds for a, b in zip(one.args, other.args, strict=True))
        point = fresh("z", one.free | other.free)
        return self.equal(density(one, point), density(other, point)).holds
