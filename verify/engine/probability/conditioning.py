"""Conditional moments under stated laws, and laws that are stated given other variables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verify.engine.analysis.lowering import Lowered
from verify.engine.probability.transformations import Variables
from verify.engine.randomness import by_means, stated_law, unused
from verify.terms import (
    MOMENTS,
    ORDERS,
    RUNNING_LETTERS,
    Term,
    conjuncts,
    contains,
    node,
    rel,
    replaced,
    substitute,
    subterms,
    sym,
    transform,
    unknowns,
)
from verify.terms.analysis.nodes import only_where
from verify.terms.build import ONE
from verify.terms.distributions import law
from verify.terms.probability.nodes import conditioned, is_probabilistic, parts_of
from verify.terms.probability.randomness import (
    at_outcome,
    is_capital,
    random_variables,
    variables_in,
)
from verify.terms.probability.variables import letter_of


class Stage(NamedTuple):
    """A variable's law, given its parents. Each parent maps to itself, or to its one value."""

    subject: Term
    parents: dict[Term, Term]
    distribution: Term


def resolved(found: Lowered) -> Lowered:
    """With those moments that the stated laws give as plainer moments, sums or integrals."""
    laws = [f for f in found.facts if f.name == "~" and f.args[1].op == "distribution"]
    staged = [fact for fact in laws if fact.args[0].op == "given"]
    variables = Variables([fact for fact in found.facts if fact not in staged])
    stages = [stage for fact in laws if (stage := _stage(fact, staged, variables))]
    if not stages and not contains(found.claim, "given", "prob"):
        return found
    drawn = [*(x.subject for x in stages), *(random_variables(found.claim, found.facts) or ())]
    capitals = (x for x in variables_in(found.claim) if is_capital(x.name))
    random = variables.names.union(x.name for x in (*drawn, *capitals))

    def change(part: Term) -> Term:
        if part.op not in MOMENTS or parts_of(part)[2] is not None:
            return part
        return (
            _by_stages(part, stages, variables, random)
            or _on_an_event(part, variables)
            or _of_two(part, variables, random)
            or part
        )

    claim = transform(found.claim, change)
    averaged = {x for p in subterms(claim) if p.op in MOMENTS for x in variables_in(p)}
    kept = [
        rel(x, "~", distribution)
        for x, parents, distribution in stages
        if x not in averaged and not stated_law(x, variables.facts)
        if all(old == new for old, new in parents.items())
    ]
    found = Lowered(claim, tuple(dict.fromkeys([*variables.facts, *kept])), found.doubt)
    is_left_out = any(fact.args[0].args[0] in averaged for fact in staged)
    return found.doubting("a conditional distribution was not imposed" if is_left_out else "")


def _values(conditions: Sequence[Term]) -> dict[Term, Term] | None:
    """Each variable that is given, with its value or with itself; None if an event is given."""
    items = [x.args[0] if x.op == "event" else x for each in conditions for x in conjuncts(each)]
    pairs = [x.args if (x.op, x.name) == ("rel", "=") else (x,) for x in items]
    values = {pair[0]: pair[-1] for pair in pairs}
    return values if all(x.op in ("sym", "index", "pow", "run") for x in values) else None


def _general(subject: Term, given: dict[Term, Term], staged: Sequence[Term]) -> dict[Term, Term]:
    """The letters that mean any value, each with its variable: the y of Y = y, but not y₀ or c."""
    laws = (_values(fact.args[0].args[1:]) for fact in staged if fact.args[0].args[0] == subject)
    alike = [values for values in laws if values and values.keys() == given.keys()]
    own = {x: (x.name, x.name.lower(), letter_of(x.name), *RUNNING_LETTERS) for x in given}
    return {
        value: x
        for x, value in given.items()
        if value.op == "sym" and value.name in own[x]
        if all(values[x] == value for values in alike)  # of two laws, neither is for all values
    }


def _stage(fact: Term, staged: Sequence[Term], variables: Variables) -> Stage | None:
    subject, distribution = fact.args
    if subject.op != "given":
        parents = {x: x for x in variables.inside(distribution)}
        return Stage(subject, parents, distribution) if parents else None
    if (given := _values(subject.args[1:])) is None:
        return None
    general = _general(subject.args[0], given, staged)
    if any(
        p.op in MOMENTS and not general.keys().isdisjoint(subterms(p))
        for p in subterms(distribution)
    ):
        return None  # A value would become random there.
    parents = {x: general.get(value, value) for x, value in given.items()}
    parents |= {x: x for x in variables.inside(distribution) if x not in parents}
    return Stage(subject.args[0], parents, replaced(distribution, general))


def _fits(stage: Stage, given: dict[Term, Term]) -> bool:
    """Whether it is the law under these conditions. With none, it must be for all values."""
    has_values = all(value in (x, given.get(x)) for x, value in stage.parents.items())
    return has_values and (not given or given.keys() == stage.parents.keys())


def _by_stages(
    moment: Term, stages: Sequence[Stage], variables: Variables, random: set[str]
) -> Term | None:
    """Average a variable out given its parents, and then the parents unless they are given."""
    subjects, conditions, _ = parts_of(moment)
    plain, given = Term(moment.op, subjects), _values(conditions)
    inside = dict.fromkeys(variables_in(plain))
    met = [stage for stage in stages if stage.subject in inside]
    staged = {stage.subject for stage in met}
    last = staged.difference(*(stage.parents for stage in met))
    if given is None or len(last) != 1 or is_probabilistic(plain) or last & given.keys():
        return None
    fitting = [stage for stage in met if stage.subject in last and _fits(stage, given)]
    if not fitting:
        return None
    x, parents, distribution = fitting[-1]
    others = (y for y in inside if y != x and y not in parents)
    if any(y in staged or variables.inside(y) or y.name in random for y in others):
        return None
    if any(new != old and unknowns(new) & random for old, new in given.items()):
        return None  # Y = Z is an event, and gives Y no one value.
    if any(p.op in ("sum", "prod") and x in subterms(p) for p in subterms(plain)):
        return None
    if not given and stated_law(x, variables.facts) not in (None, distribution):
        return None
    own = law(distribution, unused("x", moment, distribution))

    def mean(quantity: Term) -> Term:
        inner = own.mean_of(at_outcome(quantity, {x: own.variable}))
        if given:
            # By way of new names, so that no binder captures a value.
            names = {old: sym(f"({old.name})") for old, new in given.items() if old != new}
            return substitute(
                at_outcome(inner, names), {name.name: given[old] for old, name in names.items()}
            )
        outer = node("expect", inner)
        return _by_stages(outer, stages, variables, random) or outer

    is_substituted = all(old.op == "sym" or old == new for old, new in given.items())
    return by_means(plain, mean) if is_substituted else None


def _of_two(chance: Term, variables: Variables, random: set[str]) -> Term | None:
    """Pr(X < Y) is the mean of Pr(X < y) over the values of an independent Y."""
    event = chance.args[0]
    pair = list(dict.fromkeys(variables.inside(event)))
    if chance.op != "prob" or event.op != "rel" or len(pair) != 2 or is_probabilistic(chance):
        return None
    if unknowns(event) & random - variables.names:
        return None  # A third variable may move with Y.
    distribution = stated_law(pair[1], variables.facts)
    if not distribution or variables.inside(distribution) or not variables.are_independent(pair):
        return None
    own = law(distribution, unused("y", chance, distribution))
    return own.mean_of(node("prob", at_outcome(event, {pair[1]: own.variable})))


def _on_an_event(moment: Term, variables: Variables) -> Term | None:
    """Given that X > s, a mean is a ratio of two means that are not conditional."""
    subjects, conditions, _ = parts_of(moment)
    events = [part for condition in conditions for part in conjuncts(condition)]
    lawless = (x for x in variables_in(moment) if is_capital(x.name) and not variables.inside(x))
    if not events or any(lawless) or any(map(is_probabilistic, (*subjects, *events))):
        return None
    if not all(x.op == "rel" and x.name in ORDERS and variables.inside(x) for x in events):
        return None
    event = events[0] if len(events) == 1 else node("and", *events)
    chance = node("prob", event)
    if moment.op == "prob":
        return node("prob", node("and", *conjuncts(subjects[0]), *events)) / chance
    weight = only_where(ONE, event)
    return by_means(conditioned(moment.op, subjects), lambda x: node("expect", x * weight) / chance)
