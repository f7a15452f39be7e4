"""Entropy, mutual information and divergence, as means of logarithms."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verify.terms.build import fn, node, product
from verify.terms.distributions import law
from verify.terms.probability.lowering.state import State
from verify.terms.probability.lowering.totals import bound_in
from verify.terms.probability.masses import AMBIENT, NO_INDICES, Unsupported
from verify.terms.probability.model.conditionals import Conditional
from verify.terms.probability.nodes import joint, members, parts_of
from verify.terms.probability.variables import variable_of
from verify.terms.term import Term
from verify.terms.walk import subterms


def entropy(state: State, term: Term) -> Term:
    subjects, conditions, _ = parts_of(term)
    if subjects[0].op in ("density", "call", "mul"):
        weights, others = state.model.conditionals.compared(subjects[0], subjects[-1])
        return -_mean_log(state, weights, product(map(state.conditional, others)))
    _check_repeats(state, [*subjects, *conditions])
    return -_informative(state, subjects, conditions, lambda of: of(subjects))


def information(state: State, term: Term) -> Term:
    (first, second), conditions, _ = parts_of(term)
    _check_repeats(state, [first, second, *conditions])
    if set(members(first)) & set(members(second)):
        both = node("entropy", first) + node("entropy", second) - node("entropy", first, second)
        if conditions:
            raise Unsupported("a variable stands on both sides of an information")
        return state.lower(both)
    both = joint([first, second])
    return _informative(
        state, [both], conditions, lambda of: of([both]) / (of([first]) * of([second]))
    )


def divergence(state: State, term: Term) -> Term:
    weights, others = state.model.conditionals.compared(*term.args)
    above, below = (product(map(state.conditional, each)) for each in (weights, others))
    return _mean_log(state, weights, above / below)


def _check_repeats(state: State, arguments: list[Term]) -> None:
    """A continuous variable has no joint density with itself, so H(X | X) is not 0."""
    space, listed = state.model.space, [*members(joint(arguments))]
    for x in listed:
        if listed.count(x) > 1 and variable_of(x):
            stated = space.law_of(space.variable(x))
            if space.is_continuous(x) or (stated and not law(stated, x).discrete):
                raise Unsupported("a continuous variable stands twice in an information measure")


def _informative(
    state: State,
    subjects: Iterable[Term],
    conditions: tuple[Term, ...],
    ratio: Callable[[Callable[[Iterable[Term]], Term]], Term],
) -> Term:
    """The mean logarithm of a ratio of densities. A condition with no value is averaged too."""
    plain = [x for x in conditions if variable_of(x)]
    fixed, limits = state.model.space.assignments([x for x in conditions if x not in plain], {})
    if limits or not all(map(variable_of, members(joint(subjects)))):
        raise Unsupported("the entropy of a function of variables is not supported")
    given, _ = state.model.space.assignments(plain, fixed)
    like = Conditional(AMBIENT, NO_INDICES, {}, {**fixed, **given})

    def outcomes(chosen: Iterable[Term]) -> dict[Term, Term]:
        found = state.model.space.assignments(dict.fromkeys(members(joint(chosen))), {})[0]
        return {x: value for x, value in found.items() if x not in like.conditions}

    def of(chosen: Iterable[Term]) -> Term:
        return state.conditional(like._replace(outcomes=outcomes(chosen)))

    weight = like._replace(outcomes={**given, **outcomes(subjects)}, conditions=fixed)
    return _mean_log(state, [weight], ratio(of))


def _mean_log(state: State, weights: list[Conditional], ratio: Term) -> Term:
    """The total, over all their outcomes, of the densities times the logarithm."""
    body = product(map(state.conditional, weights)) * _log(state, ratio)
    for weight in weights:
        for value in weight.outcomes.values():
            if value.op == "pow" or not (variable := variable_of(value)):
                raise Unsupported("a divergence of densities at a value is not supported")
            body = bound_in(state, body, variable)
    return body


def _log(state: State, ratio: Term) -> Term:
    """To the claim's own base, if it writes one."""
    bases = {p.args[1] for p in subterms(state.model.claim) if p.name == "logbase"}
    return fn("logbase", ratio, *bases) if len(bases) == 1 else fn("log", ratio)
