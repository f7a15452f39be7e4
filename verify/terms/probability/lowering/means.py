"""Probabilities and moments, as totals against a mass."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.terms.build import INFINITY, ONE, node, product
from verify.terms.probability.lowering.events import indicator
from verify.terms.probability.lowering.state import State
from verify.terms.probability.masses import (
    Unsupported,
    is_total,
    mass,
    occurrences,
    totalled,
    with_values,
)
from verify.terms.probability.model.conditionals import Conditional
from verify.terms.probability.nodes import joint, parts_of
from verify.terms.probability.variables import is_part, variable_of
from verify.terms.term import BINDERS, Term
from verify.terms.text import to_text
from verify.terms.walk import fresh, substitute, subterms

IsRandom = Callable[[Term], bool]


def probability(state: State, term: Term) -> Term:
    (event,), conditions, measure = parts_of(term)
    if measure is None and (density := state.model.conditionals.as_conditional(term)):
        if state.as_stated and state.model.formulas.stated(density):
            return state.conditional(density)
    like, is_random = _law(state, measure, conditions, event)
    outcomes, rest = state.model.space.assignments(_listed(event), like.conditions)
    given, limits = state.model.space.assignments(conditions, {**like.conditions, **outcomes})
    like = like._replace(conditions={**like.conditions, **given})
    if not rest and not limits:
        return state.conditional(like._replace(outcomes=outcomes))
    known = product(map(partial(indicator, state), limits))
    above = _mean(
        state, product(map(partial(indicator, state), rest)) * known, like, is_random, outcomes
    )
    return above / _mean(state, known, like, is_random) if limits else above


def moment(state: State, term: Term) -> Term:
    subjects, conditions, measure = parts_of(term)
    if measure is not None and measure.op == "mul" and term.op == "expect" and not conditions:
        (body,) = subjects
        for factor in _innermost_first(list(measure.args)):
            body = node("expect", node("under", body, factor))
        return state.lower(body)
    like, is_random = _law(state, measure, conditions, joint(subjects))
    given, limits = state.model.space.assignments(conditions, like.conditions)
    like = like._replace(conditions={**like.conditions, **given})
    known = product(map(partial(indicator, state), limits))

    def mean(body: Term) -> Term:
        if limits:
            return _mean(state, body * known, like, is_random) / _mean(
                state, known, like, is_random
            )
        return _mean(state, body, like, is_random)

    first, last = state.lower(subjects[0]), state.lower(subjects[-1])
    return mean(first) if term.op == "expect" else mean(first * last) - mean(first) * mean(last)


def _law(
    state: State, measure: Term | None, conditions: tuple[Term, ...], subject: Term
) -> tuple[Conditional, IsRandom]:
    """The law that a mean is under, with its conditions, and which variables it averages."""
    like = state.model.conditionals.measure(measure, subject)
    if not like.outcomes:
        return like, state.model.space.is_random
    if conditions:
        raise Unsupported("a condition beside a named distribution is not supported")
    wholes = [x for v in like.outcomes.values() if v.op != "pow" and (x := variable_of(v))]
    if len(wholes) < len(like.outcomes):
        raise Unsupported("a mean is under a density at a value")

    def is_averaged(value: Term) -> bool:
        variable = variable_of(value)
        if variable and any(is_part(x, variable) for x in wholes):
            raise Unsupported(f"{to_text(value)} overlaps another variable")
        return variable is not None and any(variable == x or is_part(variable, x) for x in wholes)

    return like, is_averaged


def _mean(
    state: State,
    body: Term,
    like: Conditional,
    is_random: IsRandom,
    at: dict[Term, Term] | None = None,
) -> Term:
    """The total of the body against the law's mass, at these values of some more variables."""
    fixed = {**like.conditions, **(at or {})}
    named = {value: x for x, value in like.outcomes.items()}
    held = set(like.conditions.values()) if like.outcomes else set()
    values = [value for value in occurrences(body) if value not in held and is_random(value)]
    variables = {value: named.get(value) or state.model.space.variable(value) for value in values}
    loose = [value for value in values if variables[value] not in fixed]
    if not _captured(body).isdisjoint(loose) or any(
        part.op == "sum" and not {*occurrences(part.args[3])}.isdisjoint(loose)
        for part in subterms(body)
    ):
        return _mean_of_sums(state, body, like, is_random, at, loose)
    if any(
        value.op == "index" and any(map(is_random, occurrences(joint(value.args))))
        for value in values
    ):
        raise Unsupported("a random index is not supported")
    dummies = {x: state.dummy(x) for x in dict.fromkeys(variables[value] for value in loose)}
    changes = {value: dummies.get(x) or fixed[x] for value, x in variables.items()}
    outcomes = {**(at or {}), **dummies}
    weight = state.conditional(like._replace(outcomes=outcomes)) if outcomes else ONE
    return totalled(with_values(body, changes) * weight, dummies.values())


def _mean_of_sums(
    state: State,
    body: Term,
    like: Conditional,
    is_random: IsRandom,
    at: dict[Term, Term] | None,
    loose: list[Term],
) -> Term:
    """Take the mean inside each sum over random terms. A random count is conditioned on."""
    if body.op in ("add", "neg"):
        return body.with_args(_mean(state, arg, like, is_random, at) for arg in body.args)
    factors = _factors(body)
    hidden = _captured(body) & {*loose}
    counts = [x for f in factors if f.op == "sum" for x in occurrences(f.args[3]) if x in loose]
    if counts:
        variable = state.model.space.variable(counts[0])
        dummy = state.dummy(variable)
        given = like._replace(conditions={**like.conditions, variable: dummy})
        inner = _mean(state, with_values(body, {counts[0]: dummy}), given, is_random, at)
        state.doubting("a random number of terms cannot be sampled")
        return totalled(inner * state.ratio(like, {variable: dummy}, like.conditions), [dummy])
    for place, factor in enumerate(factors):
        others = factors[:place] + factors[place + 1 :]
        if not any(part in hidden for part in subterms(factor)):
            continue
        if factor.op in ("add", "neg"):
            terms = (product([*others, arg]) for arg in factor.args)
            return factor.with_args(_mean(state, each, like, is_random, at) for each in terms)
        if factor.op in ("sum", "sum_over") and INFINITY not in factor.args:
            inner, index, *ends = factor.args
            new = index if is_total(factor) and index.name not in body.free else None
            new = new or fresh(index.name, product(others).free | _free_in(like))
            inner = product([*others, substitute(inner, {index.name: new})])
            return factor.with_args([_mean(state, inner, like, is_random, at), new, *ends])
    raise Unsupported("a mean of a function of many random terms is not supported")


def _listed(event: Term) -> list[Term]:
    if event.op in ("and", "joint", "intersection"):
        return [part for arg in event.args for part in _listed(arg)]
    return [event]


def _factors(term: Term) -> list[Term]:
    if term.op == "mul":
        return [factor for arg in term.args for factor in _factors(arg)]
    if term.op == "div" and term.args[0] != ONE:
        return [*_factors(term.args[0]), 1 / term.args[1]]
    if term.op == "pow" and term.args[1].name in ("2", "3") and term.args[1].op == "num":
        return _factors(term.args[0]) * int(term.args[1].name)
    return [term]


def _free_in(density: Conditional) -> frozenset[str]:
    return mass("", density.indices, density.conditions).free | density.indices.free


def _innermost_first(densities: list[Term]) -> list[Term]:
    """Of q(z | x) p(x), the mean over z is taken first."""
    for density in densities:
        others = [other for other in densities if other is not density]
        if density.op == "density" and all(
            other.op == "density" and density.args[0].free.isdisjoint(other.args[1].free)
            for other in others
        ):
            return [density, *(_innermost_first(others) if others else [])]
    raise Unsupported("this product of densities is no distribution")


def _captured(term: Term) -> set[Term]:
    """The entries whose index is bound inside the term."""
    return {
        entry
        for binder in subterms(term)
        if binder.op in BINDERS
        for entry in subterms(binder.args[0])
        if entry.op in ("index", "event", "run") and binder.args[1].name in entry.free
    }
