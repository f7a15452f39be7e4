"""From a recorded step to its verdict.

The engine proves each link, and the kernel's rules of inference join it to the line before.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import reduce
from typing import TypeVar

from verify.chains.citing import as_fact, brought_here, changes_field, may_turn_random
from verify.chains.hypotheses import Hypotheses, particular
from verify.chains.instances import met_in
from verify.chains.moves import Check, Move, Record, Result
from verify.chains.ranges import as_in_sympy
from verify.chains.written import unreadable
from verify.engine import RULES, Options, judge, theorem_of
from verify.proof import (
    InvalidInference,
    Relation,
    Theorem,
    assume,
    discharge,
    instantiate,
    modus_ponens,
    transitive,
    without_spare_definitions,
    without_spare_laws,
)
from verify.results import Code, Fact, Judgement, SideCondition, Step, Verdict, given, unchecked
from verify.results.findings import passes
from verify.terms import Term, contains, fresh, rel, substitute
from verify.terms.text import to_text

T = TypeVar("T")


class _Unjustified(Exception):
    """The step may be true, but not for the reason given."""


def step_of(record: Record, move: Move, digits: int) -> Step:
    shown = move.plan.shown
    return Step(
        move.place.file,
        move.place.line,
        (move.first_line, move.place.last_line),
        None if unreadable([shown]) else shown,
        judgement_of(move, digits),
        reason=move.reason,
        erratum=record.is_erratum and move is record.moves[-1],
        rounded=move.rounded,
    )


def line_of(move: Move, digits: int) -> Theorem | None:
    """The theorem that states the line, if every step that leads to it stands."""
    theorem = theorem_of(judgement_of(move, digits))
    return theorem if theorem and theorem.statement == move.plan.statement else None


def conclusion_of(move: Move, digits: int) -> tuple[Term, tuple[Term, ...]]:
    """The line, with a constant that it leaves open written out, and the points given up."""
    statement, theorem = move.plan.statement, line_of(move, digits)
    if theorem is None:
        return statement, conclusion_of(move.previous, digits)[1] if move.previous else ()
    if theorem.relation is Relation.UP_TO_A_CONSTANT and not contains(statement, "antiderivative"):
        left, right = statement.args
        statement = rel(left, "=", right + fresh("C", statement.free))
    return statement, theorem.excluded


def judgement_of(move: Move, digits: int) -> Judgement:
    waiting: list[Move] = []
    line: Move | None = move
    while line and digits not in line.judged:
        waiting.append(line)
        line = line.previous
    for line in reversed(waiting):
        line.judged[digits] = _with_its_cases(line, digits)
    return move.judged[digits]


def _with_its_cases(move: Move, digits: int) -> Judgement:
    """By its results as they were cited, or else by those cases of them that the step has."""
    cases = tuple(case for result in move.results for case in met_in(result, move.plan.shown))
    has_cases = move.plan.check and [x.values for x in cases] != [x.values for x in move.results]
    for attempt in [move, replace(move, results=cases)] if has_cases else [move]:
        try:
            judgement = _judge_move(attempt, digits)
        except (_Unjustified, InvalidInference) as error:
            judgement = unchecked(str(error))
        if judgement.verdict is not Verdict.UNCHECKED:
            break
    return judgement


def _judge_move(move: Move, digits: int) -> Judgement:
    plan = move.plan
    if refusal := unreadable((plan.shown, *move.hypotheses.terms, *plan.values.values())):
        raise _Unjustified(refusal)
    if plan.refusal:
        raise _Unjustified(plan.refusal)
    if plan.given:
        return replace(given("taken as given"), theorem=_as_given(move))
    for lemma in move.lemmas:
        if fault := lemma.fault():
            raise _Unjustified(f"the lemma {lemma.name} cannot be used: {fault}")
    lemmas = tuple(lemma.identity for lemma in move.lemmas)
    options = Options(strict=True, digits=digits, arithmetic="mpmath", lemmas=lemmas)
    grounds = _Grounds(move.hypotheses, options)
    for check in plan.conditions:
        grounds.meet(check)
    moved: Theorem | None
    line: Theorem | None
    if plan.schema and not plan.check:
        moved, cited = _by_schema(move, grounds, move.results)
    else:
        moved = _by_schema(move, grounds)[0] if plan.schema else _operated_on(move, grounds)
        cited = [_cited(result, grounds) for result in move.results]
    facts = [as_fact(*pair) for pair in zip(cited, move.results, strict=True)]

    if plan.check is None:
        line = moved or (cited[0] if cited else _as_given(move))
    else:  # A result that is the very claim leaves nothing to prove.
        line = next((each for each in cited if each.statement == plan.check.claim), None)
    if line:
        judgement = _by_its_grounds(move, grounds, facts, line)
    else:
        assert plan.check
        judgement = _ask(plan.check, facts, options)
    if judgement.verdict is Verdict.PROVED and (link := theorem_of(judgement)):
        _require_named_lemmas(move, judgement)
        if plan.check:
            link = _joined(move, reduce(discharge, cited, link), moved, grounds)
        judgement = replace(judgement, theorem=link)
    else:
        judgement = replace(judgement, theorem=None)
    met = [*grounds.met.values()]
    given_up = [each.excluded for each in (judgement, *met)] + [each.excluded for each in cited]
    rests_on = [
        judgement_of(line, digits) for r in move.results for line in r.record.moves[: r.reach]
    ]
    return replace(
        judgement,
        trusted=_once(name for j in (judgement, *met, *rests_on) for name in j.trusted),
        excluded=_once(point for points in given_up for point in points),
        side_conditions=(*judgement.side_conditions, *_grouped([*grounds.met], plan.rule)),
    )


@dataclass
class _Grounds:
    """The side conditions of one step, each with the judgement that proved it."""

    here: Hypotheses
    options: Options
    met: dict[Check, Judgement] = field(default_factory=dict)

    def meet(self, check: Check, cited: Sequence[Fact] = ()) -> Theorem:
        if reason := unreadable([check.claim]):
            raise _Unjustified(reason)
        if check not in self.met:
            self.met[check] = _ask(check, cited, replace(self.options, fixes=False))
        judgement = self.met[check]
        if judgement.verdict is Verdict.PROVED and (theorem := theorem_of(judgement)):
            return theorem
        outcome = "false" if judgement.verdict is Verdict.REFUTED else "not proved"
        raise _Unjustified(
            f"it needs that {check.purpose}, but {to_text(check.claim)} is {outcome}: "
            f"{judgement.message}"
        )

    def special_case(self, theorem: Theorem, values: Mapping[str, Term], whose: str) -> Theorem:
        """With the values put in, and resting only on what is in force here."""
        if changes_field(theorem, values, self.here):
            statement = substitute(theorem.statement, values)
            return self.meet(Check(statement, self.here, "the line holds for these numbers too"))
        case = instantiate(without_spare_laws(without_spare_definitions(theorem)), values)
        if may_turn_random(theorem, values, self.here):
            self.meet(Check(case.statement, self.here, "what was constant is still constant"))
        return self.brought(case, f"what {whose} assumed holds here")

    def brought(self, theorem: Theorem, purpose: str) -> Theorem:
        return brought_here(theorem, self.here, lambda f: self.meet(Check(f, self.here, purpose)))


def _as_given(move: Move) -> Theorem:
    statement = move.plan.statement
    return assume(statement, is_definition=statement in move.hypotheses.definitions)


def _line_before(move: Move, grounds: _Grounds, line: Term) -> Theorem:
    if move.previous is None:  # a chain that was only started
        return grounds.meet(Check(line, grounds.here, "it has a value"))
    if (theorem := line_of(move.previous, grounds.options.digits)) is None:
        raise _Unjustified("rests on the line before, which is not proved")
    return theorem


def _operated_on(move: Move, grounds: _Grounds) -> Theorem | None:
    """The line before, with the step's operation done to both sides."""
    if not move.plan.operation:
        return None
    before = _line_before(move, grounds, move.plan.shown.args[0])
    if move.plan.values:
        return grounds.special_case(before, move.plan.values, "the line before")
    return move.plan.operation(before)


def _by_schema(
    move: Move, grounds: _Grounds, results: Sequence[Result] = ()
) -> tuple[Theorem, list[Theorem]]:
    """Its conclusion; and the results, as used for the first premise that is left to prove."""
    assert move.plan.schema
    shown: list[Theorem] = []
    cited: list[Theorem] = []
    for check in move.plan.premises:
        inside = replace(grounds, here=check.hypotheses)
        if move.previous and not shown:
            before = _line_before(move, inside, check.claim)
            shown.append(inside.special_case(before, {}, "the line before"))
        elif results and not cited:
            cited = [_cited(result, inside) for result in results]
            facts = [as_fact(*pair) for pair in zip(cited, results, strict=True)]
            shown.append(reduce(discharge, cited, inside.meet(check, facts)))
        else:
            shown.append(inside.meet(check))
    theorem = move.plan.schema.conclude(shown)
    return grounds.brought(theorem, "the assumptions keep to its range"), cited


def _cited(result: Result, grounds: _Grounds) -> Theorem:
    digits = grounds.options.digits
    _require_certified(result, digits)
    if (line := line_of(result.move, digits)) is None:
        raise _Unjustified(f"rests on a line of {result.record.name} that is not proved")
    theorem = grounds.special_case(line, result.values, result.record.name)
    for point in theorem.excluded:
        _require_avoidable(point, grounds)
    return theorem


def _by_its_grounds(
    move: Move, grounds: _Grounds, facts: Sequence[Fact], theorem: Theorem
) -> Judgement:
    """There is nothing new to evaluate, so the cross-check is that of the grounds."""
    rule, digits = move.plan.rule, grounds.options.digits
    checked = [*grounds.met.values(), *(judgement_of(r.move, digits) for r in move.results)]
    return Judgement(
        Verdict.PROVED,
        f"by {rule or ', '.join(fact.origin for fact in facts)}",
        (rule,) if rule else (),
        facts=tuple(facts),
        digits=min((j.digits for j in checked if j.digits), default=0),
        points=max((j.points for j in checked), default=0),
        theorem=theorem,
    )


def _joined(move: Move, link: Theorem, moved: Theorem | None, grounds: _Grounds) -> Theorem:
    """The line from the step's own theorem. After a line that fails, there is only the latter."""
    if moved:
        line = transitive(moved, link)
        same = rel(move.plan.statement.args[0], "=", line.statement.args[0])
        checks = [check for check in move.plan.conditions if check.claim == same]
        return transitive(grounds.meet(checks[0]), line) if checks else line
    before = line_of(move.previous, grounds.options.digits) if move.previous else None
    if before is None or move.rounded:
        return link
    return (
        modus_ponens(before, link) if link.statement.op == "implies" else transitive(before, link)
    )


def _grouped(conditions: Sequence[Check], rule: str) -> list[SideCondition]:
    claims: dict[str, list[Term]] = {}
    for check in conditions:
        claims.setdefault(check.purpose, []).append(check.claim)
    return [SideCondition(rule or "conditions", how, _once(claims[how])) for how in claims]


def _ask(check: Check, cited: Sequence[Fact], options: Options) -> Judgement:
    """A verdict stands only if it does not depend on what a reversed range means."""
    judgement = _as_it_stands(check, cited, options)
    if judgement.verdict is Verdict.UNCHECKED:
        return judgement
    here = check.hypotheses
    known = (
        *here.assumptions,
        *here.suppositions,
        *(d for d in here.definitions if not d.args[0].args),
    )
    spelled_out = replace(here, definitions=tuple(as_in_sympy(d, known) for d in here.definitions))
    other = replace(check, claim=as_in_sympy(check.claim, known), hypotheses=spelled_out)
    if other != check:
        if _as_it_stands(other, cited, replace(options, fixes=False)).verdict != judgement.verdict:
            return unchecked(
                "a sum or product may have reversed bounds, which is empty here and not in SymPy; "
                "assume that its last index is at least its first",
                Code.AMBIGUOUS,
            )
    return judgement


def _as_it_stands(check: Check, cited: Sequence[Fact], options: Options) -> Judgement:
    """Fewer equations make a shorter proof and a wider cross-check, so they are tried first. But a
    counterexample counts only if it meets every definition and supposition."""
    hypotheses = check.hypotheses
    supposed = tuple(map(particular, hypotheses.suppositions))
    replaced = {fact.term.args[0].name for fact in cited if fact.term.name == "="}
    others = tuple(d for d in hypotheses.definitions if d.args[0].name not in replaced)
    lean = (*replace(hypotheses, definitions=others).facts, *cited)
    # A result for one argument of a function is often too little to replace its definition.
    few = [hypotheses.facts, lean] if any(f.particular for f in cited) else [lean, hypotheses.facts]
    for facts in _once([*few, (*hypotheses.facts, *cited, *supposed)]):
        complete = {*hypotheses.facts, *supposed} <= {*facts}
        judgement = judge(
            check.claim, facts, options if complete else replace(options, fixes=False)
        )
        if judgement.verdict is Verdict.PROVED or (judgement.counterexample and complete):
            break
    return judgement


def _require_avoidable(point: Term, grounds: _Grounds) -> None:
    """A result that gave up t = 0 is of no use where t is 0."""
    if point.op == "rel" and point.name == "!=":
        forced = Check(rel(point.args[0], "=", point.args[1]), grounds.here)
        if _ask(forced, (), replace(grounds.options, fixes=False)).verdict is Verdict.PROVED:
            raise _Unjustified(f"uses a result that needs {to_text(point)}, which is false here")


def _require_certified(result: Result, digits: int) -> None:
    record = result.record
    if reason := unreadable(result.values.values()):
        raise _Unjustified(reason)
    for number, move in enumerate(record.moves[: result.reach], start=1):
        step = step_of(record, move, digits)
        if step.erratum or not passes(step):
            raise _Unjustified(f"rests on {record.name}, whose step {number} is {step.verdict}")
    if result.move.rounded:
        raise _Unjustified(f"rests on a rounded figure of {record.name}, which is not exact")


def _require_named_lemmas(move: Move, judgement: Judgement) -> None:
    used = (*judgement.rules, *judgement.trusted)
    for name in move.rules:
        if name not in RULES:
            near = get_close_matches(name, RULES, n=1)
            advice = f"did you mean {near[0]}?" if near else "free text goes before by="
            raise _Unjustified(f"no lemma is called {name!r}; {advice}")
    for name in (*move.rules, *(lemma.name for lemma in move.lemmas)):
        if name not in used:
            raise _Unjustified(f"true, but not by {name}: the proof used {', '.join(used)}")


def _once(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
