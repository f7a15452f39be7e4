"""The reductions of a claim about probabilities, the cheapest first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import prod

from verify.proof.algebra.forms import Stuck
from verify.proof.probability import inequalities, tails
from verify.proof.probability.hypotheses import holds
from verify.proof.probability.scalars import Scalars
from verify.proof.probability.totals import Normaliser
from verify.proof.reduction import Reduction
from verify.results import SideCondition
from verify.terms import MOMENTS, NEGATED, ORDERS, Term, node, rel, subterms
from verify.terms.distributions import law
from verify.terms.probability.lowering import Lowering
from verify.terms.probability.masses import Unsupported, by_cases, is_total, taken_in
from verify.terms.probability.model import Model, model_of
from verify.terms.probability.nodes import (
    TOTALS,
    is_probabilistic,
    parts_of,
    speaks_of_chance,
    with_cases,
)

_MOST_CASES = 16
_TAKEN = {
    "totals": "the means and totals that are written are taken to exist",
    "regular-family": "the densities are taken to be smooth, on a range that does not move",
}


def theory(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction] | None:
    if not speaks_of_chance(claim) and not any(map(is_probabilistic, facts)):
        return None
    return map(_with_cases, _reductions(claim, facts))


def _with_cases(reduction: Reduction) -> Reduction:
    facts = tuple(map(with_cases, reduction.facts))
    return replace(reduction, claim=with_cases(reduction.claim), facts=facts)


def _reductions(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    is_plain = not is_probabilistic(claim)
    if is_plain:
        yield Reduction(claim, tuple(fact for fact in facts if not is_probabilistic(fact)))
    model = model_of(claim, facts)
    if _totals_the_wrong_way(model):
        return
    with suppress(Unsupported):
        if not is_plain or any(map(is_probabilistic, facts)) or _needs_masses(model):
            yield from _by_normal_form(model, claim)
        if (means := tails.as_means(claim, model.facts)) != claim:
            yield from _with_lemmas(model, means, {}, "tail-formula")
        if gap := inequalities.gap_of(claim):
            yield from _by_inequalities(model, gap)
        elif lemmas := inequalities.positive_variances(claim, model):
            yield from _with_lemmas(model, claim, lemmas)


def _totals_the_wrong_way(model: Model) -> bool:
    """Lowering makes sums and integrals alike, but a stated law has only one of the two."""
    for part in subterms(model.claim) if model.space.laws else ():
        if part.op in TOTALS and speaks_of_chance(part):
            body, bound = part.args[:2]
            is_a_sum = "sum" in (part.op.removesuffix("_over"), part.name)
            with suppress(Unsupported):
                taken = taken_in(Lowering(model).lower(body))
                laws = (model.space.law_of(x) for x, value in taken if value == bound)
                if any(law(each, bound).discrete != is_a_sum for each in laws if each):
                    return True
    return False


def _needs_masses(model: Model) -> bool:
    """Whether it has a probability, or a sum of a random number of terms."""
    return any(
        part.op == "prob" or (part.op == "sum" and model.space.random & part.args[3].free)
        for part in subterms(model.claim)
    )


def _normaliser(model: Model) -> Normaliser:
    return Normaliser([each for said in model.structure.independences.values() for each in said])


def _by_normal_form(
    model: Model, claim: Term, lemmas: Sequence[Term] = (), rules: Sequence[str] = ()
) -> Iterator[Reduction]:
    normaliser, seen = _normaliser(model), set()
    for as_stated in (
        (False, True)
        if model.formulas.equations or (model.space.laws and model.space.densities)
        else (False,)
    ):
        lowering = Lowering(model, as_stated=as_stated)
        lowered = lowering.statement(claim)
        facts = [*_lowered_facts(model, lowering), *map(lowering.statement, lemmas)]
        within = (
            [x for x in model.formulas.supports if not holds(x, model.facts)] if as_stated else []
        )
        if any(
            holds(rel(x.args[0], NEGATED[x.name], x.args[1]), model.facts)
            for x in within
            if x.name in NEGATED
        ):
            continue  # there the density is 0
        if as_stated and any(
            p.op == "derivative" and any(map(is_total, subterms(p))) for p in subterms(lowered)
        ):
            continue  # the range of a stated density may move
        for goal, known in _by_cases(model, lowered, [*facts, *within]):
            for scalars in _renderings(model, normaliser):
                with suppress(Stuck):
                    found = scalars.of(goal, known)
                    if found not in seen:
                        seen.add(found)
                        reduction = _reduction(*found, normaliser, rules, scalars.meanings)
                        yield replace(reduction, assumed=(node("and", *within),) * bool(within))


def _by_cases(model: Model, claim: Term, facts: list[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """As it stands, and then split over the values of the variables that have few."""
    yield claim, facts
    taken = {part.args[0] for part in subterms(claim) if part.op == "takes"}
    finite = {x: values for x, values in model.ranges.finite.items() if x in taken}
    if finite and prod(map(len, finite.values())) <= _MOST_CASES:
        split, whole = by_cases(node("and", claim, *facts), finite)
        yield split.args[0], [*split.args[1:], *whole]


def _renderings(model: Model, normaliser: Normaliser) -> Iterator[Scalars]:
    yield Scalars(model, normaliser)
    is_order = any(part.name in ORDERS for part in subterms(model.claim))
    if model.space.events and (model.structure.impossible or is_order):
        yield Scalars(model, normaliser, by_atoms=True)
    yield Scalars(model, normaliser, is_open=True)


def _reduction(
    claim: Term,
    facts: tuple[Term, ...],
    normaliser: Normaliser,
    rules: Sequence[str] = (),
    meanings: dict[str, Term] | None = None,
) -> Reduction:
    used = ("probability", *normaliser.rules, *rules)
    taken = tuple(SideCondition(rule, _TAKEN[rule]) for rule in used if rule in _TAKEN)
    return Reduction(claim, facts, used, taken, meanings=meanings or {})


def _lowered_facts(model: Model, lowering: Lowering) -> Iterator[Term]:
    for fact in model.facts:
        if fact.op in ("random", "independent", "identical") or fact.name == "~":
            yield from () if is_probabilistic(fact) else (fact,)
        elif fact not in model.structure.independences and fact.op in (
            "rel",
            "or",
            "implies",
            "iff",
        ):
            if lowering.as_stated and any(fact is each for *_, each in model.formulas.equations):
                continue
            with suppress(Unsupported):
                yield from map(lowering.statement, (fact, *_averaged(fact, model)))


def _averaged(fact: Term, model: Model) -> Iterator[Term]:
    """E[X | Y] = g(Y) is an equation between random variables, so their moments agree."""
    moment = fact.args[0]
    if (
        fact.name == "="
        and moment.op in MOMENTS
        and any(map(model.space.is_random, parts_of(moment)[1]))
    ):
        for power in (1, 2):
            left, right = (node("expect", side**power) for side in fact.args)
            yield rel(left, "=", right)


def _with_lemmas(
    model: Model, claim: Term, lemmas: dict[Term, str], *rules: str
) -> Iterator[Reduction]:
    names = tuple(dict.fromkeys([*lemmas.values(), *rules]))
    if is_probabilistic(claim):
        yield from _by_normal_form(model, claim, [*lemmas], names)
    else:
        plain = (fact for fact in model.facts if not is_probabilistic(fact))
        yield Reduction(claim, (*plain, *lemmas), names)


def _by_inequalities(model: Model, gap: Term) -> Iterator[Reduction]:
    if is_probabilistic(gap):
        normaliser = _normaliser(model)
        with suppress(Stuck):
            if inequalities.is_mean_surprise(Lowering(model).lower(gap), normaliser):
                yield _reduction(node("and"), (), normaliser, ["gibbs"])
    if lemmas := inequalities.instances(model.claim, model):
        yield from _with_lemmas(model, model.claim, lemmas)
    if reduction := inequalities.for_every_outcome(gap, model):
        yield reduction
