"""From a recorded step to its verdict. The engine answers every mathematical question."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeVar

from verify.chains.citing import as_fact, requirements
from verify.chains.moves import Check, Move, Record, Result
from verify.chains.setting import particular
from verify.chains.written import unreadable
from verify.engine import RULES, Options, judge
from verify.results import Fact, Judgement, SideCondition, Step, Verdict
from verify.results.findings import passes
from verify.terms import Term, rel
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


def excluded_by(move: Move, digits: int) -> tuple[Term, ...]:
    """The points given up on the way to a line, less those that a substitution has passed by."""
    points: list[Term] = []
    replaced: set[str] = set()
    line: Move | None = move
    while line:
        points += [p for p in judgement_of(line, digits).excluded if p.free.isdisjoint(replaced)]
        replaced.update(line.plan.values)
        line = line.previous
    return _once(reversed(points))


def judgement_of(move: Move, digits: int) -> Judgement:
    if digits not in move.judged:
        try:
            move.judged[digits] = _judge_move(move, digits)
        except _Unjustified as error:
            move.judged[digits] = Judgement(Verdict.UNCHECKED, str(error))
    return move.judged[digits]


def _judge_move(move: Move, digits: int) -> Judgement:
    plan = move.plan
    if refusal := unreadable((plan.shown, *move.setting.terms, *plan.values.values())):
        raise _Unjustified(refusal)
    if plan.refusal:
        raise _Unjustified(plan.refusal)
    if plan.given:
        return Judgement(Verdict.GIVEN, "taken as given")
    for lemma in move.lemmas:
        if fault := lemma.fault():
            raise _Unjustified(f"the lemma {lemma.name} cannot be used: {fault}")
    lemmas = tuple(lemma.identity for lemma in move.lemmas)
    options = Options(strict=True, digits=digits, arithmetic="mpmath", lemmas=lemmas)

    conditions, cited, carried = list(plan.conditions), [], []
    if plan.values and move.previous:
        excluded = excluded_by(move.previous, digits)
        purpose = "what the line before assumed holds here"
        conditions += requirements(move.previous, excluded, plan.values, move.setting, purpose)
    for result in move.results:
        _require_certified(result, digits)
        excluded = excluded_by(result.move, digits)
        purpose = f"what {result.record.name} assumed holds here"
        conditions += requirements(result.move, excluded, result.values, move.setting, purpose)
        cited.append(as_fact(result, excluded))
        carried += [point for point in excluded if point.free.isdisjoint(result.values)]
    for point in carried:
        _require_avoidable(point, move, options)
    met = [_meet(check, options) for check in conditions]

    if plan.check:
        judgement = _ask(plan.check, cited, options)
    else:
        source = plan.rule or ", ".join(fact.origin for fact in cited)
        rules = (plan.rule,) if plan.rule else ()
        # There is nothing new to evaluate, so the cross-check is that of the grounds.
        grounds = [*met, *(judgement_of(result.move, digits) for result in move.results)]
        judgement = Judgement(
            Verdict.PROVED,
            f"by {source}",
            rules,
            facts=tuple(cited),
            digits=min((j.digits for j in grounds if j.digits), default=0),
            points=max((j.points for j in grounds), default=0),
        )
    if judgement.verdict is Verdict.PROVED:
        _require_named_lemmas(move, judgement)
    rests_on = [
        judgement_of(line, digits) for r in move.results for line in r.record.moves[: r.reach]
    ]
    return replace(
        judgement,
        trusted=_once(name for j in (judgement, *met, *rests_on) for name in j.trusted),
        excluded=_once([*(p for j in (judgement, *met) for p in j.excluded), *carried]),
        side_conditions=(*judgement.side_conditions, *_grouped(conditions, plan.rule)),
    )


def _grouped(conditions: Sequence[Check], rule: str) -> list[SideCondition]:
    claims: dict[str, list[Term]] = {}
    for check in conditions:
        claims.setdefault(check.purpose, []).append(check.claim)
    return [SideCondition(rule or "conditions", how, _once(claims[how])) for how in claims]


def _ask(check: Check, cited: Sequence[Fact], options: Options) -> Judgement:
    """Fewer equations make a shorter proof and a wider cross-check, so they are tried first. But a
    counterexample counts only if it meets every definition and supposition."""
    setting = check.setting
    supposed = tuple(map(particular, setting.suppositions))
    replaced = {fact.term.args[0].name for fact in cited if fact.term.name == "="}
    others = tuple(d for d in setting.definitions if d.args[0].name not in replaced)
    lean = (*replace(setting, definitions=others).facts, *cited)
    # A result for one argument of a function is often too little to replace its definition.
    few = [setting.facts, lean] if any(f.particular for f in cited) else [lean, setting.facts]
    for facts in _once([*few, (*setting.facts, *cited, *supposed)]):
        complete = {*setting.facts, *supposed} <= {*facts}
        judgement = judge(
            check.claim, facts, options if complete else replace(options, fixes=False)
        )
        if judgement.verdict is Verdict.PROVED or (judgement.counterexample and complete):
            break
    return judgement


def _meet(check: Check, options: Options) -> Judgement:
    if reason := unreadable([check.claim]):
        raise _Unjustified(reason)
    judgement = _ask(check, (), replace(options, fixes=False))
    if judgement.verdict is not Verdict.PROVED:
        outcome = "false" if judgement.verdict is Verdict.REFUTED else "not proved"
        raise _Unjustified(
            f"it needs that {check.purpose}, but {to_text(check.claim)} is {outcome}: "
            f"{judgement.message}"
        )
    return judgement


def _require_avoidable(point: Term, move: Move, options: Options) -> None:
    """A result that gave up t = 0 is of no use where t is 0."""
    if point.op == "rel" and point.name == "!=":
        forced = Check(rel(point.args[0], "=", point.args[1]), move.setting)
        if _ask(forced, (), replace(options, fixes=False)).verdict is Verdict.PROVED:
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
