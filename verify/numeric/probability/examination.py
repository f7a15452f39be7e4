"""Examines a claim under several finite laws."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from verify.numeric.examination import examine_scalars
from verify.numeric.outcomes import TOO_MUCH_WORK, Agreement, Effort, NoValue, Outcome, Request
from verify.numeric.probability.trial import Instance, Trial
from verify.numeric.queries import value_of
from verify.results.judgement import Counterexample
from verify.terms import Term, as_term, substitute
from verify.terms.probability.masses import Unsupported
from verify.terms.probability.model import model_of
from verify.terms.probability.nodes import is_probabilistic, with_cases

# How many simple laws are tried, and how many varied ones. An inequality gets more of each.
_LAWS = {
    Effort.PRECHECK: (1, 0),
    Effort.QUICK: (2, 0),
    Effort.CROSS_CHECK: (0, 1),
    Effort.SEARCH: (3, 3),
}
_FOR_AN_INEQUALITY = 8
_MOST_NODES = 40_000  # of the claim and its facts, written out under all the laws


def examine_laws(claim: Term, facts: Sequence[Term], request: Request) -> Outcome:
    """With no conditioning, a family of variables can still be placed on dice."""
    found = _examined(claim, facts, request)
    if isinstance(found, NoValue) and not any(map(is_probabilistic, (claim, *facts))):
        return examine_scalars(with_cases(claim), [*map(with_cases, facts)], request)
    return found


def _examined(claim: Term, facts: Sequence[Term], request: Request) -> Outcome:
    if claim.op in ("and", "iff"):
        ways = (Term("implies", claim.args), Term("implies", claim.args[::-1]))
        found = [_examined(x, facts, request) for x in (claim.args if claim.op == "and" else ways)]
        return min(found, key=lambda x: (Counterexample, NoValue, Agreement).index(type(x)))
    try:
        trial = Trial(model_of(claim, tuple(facts)))
        if not trial.masses and not trial.free:
            found_once = examine_scalars(
                trial.instance(0, is_simple=True).claim, trial.facts, request
            )
            is_doubtful = isinstance(found_once, Counterexample) and trial.cannot_refute
            return NoValue(trial.cannot_refute) if is_doubtful else found_once
    except Unsupported as why:
        return NoValue(str(why))
    if trial.cannot_refute and request.effort in (Effort.PRECHECK, Effort.QUICK):
        return NoValue(trial.cannot_refute)
    return _under_laws(trial, request)


def _under_laws(trial: Trial, request: Request) -> Outcome:
    simple, varied = _LAWS[request.effort]
    is_search = request.effort is Effort.SEARCH
    is_tight = trial.claim.name != "=" or any(fact.name != "=" for fact in trial.facts)
    more = _FOR_AN_INEQUALITY if is_search and is_tight else 1
    agreements: list[Agreement] = []
    reason, failures = "no law was found that meets the facts", 0
    size = 0
    for attempt in range((simple + varied) * more):
        is_simple = attempt < simple * more
        try:
            instance = trial.instance(attempt, is_simple=is_simple)
        except Unsupported as why:
            reason = str(why)
            continue
        size += sum(len(term.inner_parts) for term in (instance.claim, *instance.facts))
        if size > _MOST_NODES:
            return NoValue(TOO_MUCH_WORK)
        is_quick = is_search and ((is_simple and attempt) or failures > len(agreements) + 1)
        own = request._replace(effort=Effort.QUICK) if is_quick else request
        found = examine_scalars(instance.claim, instance.facts, own)
        if isinstance(found, Counterexample):
            return NoValue(trial.cannot_refute) if trial.cannot_refute else _shown(found, instance)
        if isinstance(found, NoValue):
            reason, failures = found.reason or reason, failures + (not is_quick)
        elif not is_simple:
            agreements.append(found)
        if len(agreements) >= varied > 0 and (trial.claim.name == "=" or not is_search):
            break
    if not varied or len(agreements) < varied or (is_search and trial.cannot_confirm):
        return NoValue(trial.cannot_confirm if agreements and trial.cannot_confirm else reason)
    return Agreement(min(x.digits for x in agreements), sum(x.points for x in agreements))


def _shown(example: Counterexample, instance: Instance) -> Counterexample:
    """With the tables, in place of the unknowns that they were solved for."""
    values = {name.name: value for name, value in example.point if name.op == "sym"}
    rows = []
    for name, chance in instance.shown:
        known = value_of(substitute(chance, values), 6) if chance.free <= values.keys() else None
        if known is not None and (chance.free & values.keys()):
            rounded = Term("num", name=f"{float(known):.6f}")
            chance = as_term(known) if known.denominator < 10**6 else rounded
        rows.append((name, chance))
    own = [pair for pair in example.point if "#" not in pair[0].name]
    return replace(example, point=(*own, *rows))
