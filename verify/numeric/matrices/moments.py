"""Means and covariances: by cubature under normal laws, and otherwise over a few outcomes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations, product
from typing import TYPE_CHECKING

from flint import arb, fmpq

from verify.numeric.matrices import values
from verify.numeric.matrices.drawing import has_property
from verify.numeric.matrices.values import add, multiply, subtract
from verify.numeric.numbers.values import Undefined, Unsure, Value
from verify.terms import MOMENTS, E, Term, node
from verify.terms.matrices import leaves, matmul, shape_of, transposed
from verify.terms.matrix_laws import Law, degree

if TYPE_CHECKING:
    from verify.numeric.matrices.evaluation import Evaluator

_WEIGHTS = (1, 2, 3, 5, 7, 8, 11, 13)

Sample = Callable[[Term, dict[int, Value]], Value]  # at independent coordinates; the rest are 0


def moment(evaluator: Evaluator, term: Term) -> Value:
    if term.op != "expect":
        left, right = (arg - node("expect", arg) for arg in (term.args[0], term.args[-1]))
        if shape_of(left) and shape_of(right):
            return evaluator.value(node("expect", matmul(left, transposed(right))))
        ordered = (right, left) if shape_of(left) else (left, right)
        outer = node("scale", *ordered) if shape_of(ordered[1]) else left * right
        return evaluator.value(node("expect", transposed(outer) if shape_of(right) else outer))
    problem, body = evaluator.instance.problem, term.args[0]
    inside = {leaf for leaf in leaves(body) if leaf.name in problem.random}
    names = {leaf.name for leaf in inside}
    if not names:
        return evaluator.value(body)
    if names.isdisjoint(problem.lawful):
        if len(names) > 1 and problem.laws.are_independent(names):
            return _over_outcomes(evaluator, body, [[name] for name in sorted(names)])
        if problem.has_independence:
            raise Unsure("these independent vectors are not evaluated")
        return _over_outcomes(evaluator, body, [sorted(names)])
    laws = {leaf: problem.laws.of(leaf) for leaf in sorted(inside, key=repr) if leaf.op == "sym"}
    stated = {leaf: law for leaf, law in laws.items() if law}
    if len(stated) < len(inside) or not problem.laws.are_independent(names):
        raise Unsure("the joint law of its random vectors is not known")
    return _under_laws(evaluator, body, stated)


def require_at_every_outcome(evaluator: Evaluator, fact: Term) -> None:
    """Raises `Unsure` unless a fact on random vectors holds at the values that moments use."""
    problem = evaluator.instance.problem
    names = sorted(_outside_moments(fact).intersection(problem.random))
    if not names:
        return
    if not problem.lawful.isdisjoint(names):
        raise Unsure("a fact on a random vector cannot be imposed on its law")
    faces, outer = range(1, len(_WEIGHTS) + 1), evaluator.outcomes
    together = [(face,) * len(names) for face in faces]
    try:
        for outcome in product(faces, repeat=len(names)) if problem.has_independence else together:
            evaluator.outcomes = dict(zip(names, outcome, strict=True))
            if not evaluator.holds(fact):
                raise Unsure("no random vectors were found that always meet the facts")
    finally:
        evaluator.outcomes = outer


def _outside_moments(term: Term) -> set[str]:
    if term.op in ("sym", "index"):
        return {term.name}
    return set() if term.op in MOMENTS else set().union(*map(_outside_moments, term.args))


def _over_outcomes(evaluator: Evaluator, body: Term, groups: list[list[str]]) -> Value:
    """The groups are independent of one another."""
    if not groups:
        return evaluator.value(body)
    outer, parts = evaluator.outcomes, []
    try:
        for outcome, weight in enumerate(_WEIGHTS, 1):
            evaluator.outcomes = outer | dict.fromkeys(groups[0], outcome)
            value = _over_outcomes(evaluator, body, groups[1:])
            parts.append(multiply(fmpq(weight, sum(_WEIGHTS)), value))
    finally:
        evaluator.outcomes = outer
    return values.total(parts)


def _under_laws(evaluator: Evaluator, body: Term, stated: dict[Term, Law]) -> Value:
    names, laws = [leaf.name for leaf in stated], list(stated.values())
    moments = [evaluator.instance.problem.moments_of(leaf) for leaf in stated]
    means = [evaluator.value(mean) for mean, _ in moments]
    factors = [_factored(evaluator.value(covariance)) for _, covariance in moments]
    axes = [(at, column) for at, factor in enumerate(factors) for _, column in factor]
    variances = [variance for factor in factors for variance, _ in factor]

    def sample(term: Term, coordinates: dict[int, Value]) -> Value:
        moved = list(means)
        for axis, length in coordinates.items():
            at, column = axes[axis]
            moved[at] = add(moved[at], multiply(length, values.like(means[at], column)))
        with evaluator.binding(dict(zip(names, moved, strict=True))):
            return evaluator.value(term)

    power, is_normal = degree(body, names), all(law.is_normal for law in laws)
    if power <= (5 if is_normal else 2):
        rule = _cubature(variances, power)
        return values.total([multiply(weight, sample(body, at)) for weight, at in rule])
    is_exponential = (body.op, body.name) == ("fn", "exp") or (
        body.op == "pow" and body.args[0] == E
    )
    if is_normal and is_exponential and degree(body.args[-1], names) == 1:
        return _mean_exponential(evaluator, body.args[-1], sample, variances)
    raise Unsure("this mean of a random vector is not evaluated")


def _mean_exponential(
    evaluator: Evaluator, exponent: Term, sample: Sample, variances: list[Value]
) -> Value:
    """The coordinates are independent, and the mean of exp(sZ) is exp(s² Var(Z) / 2)."""
    centre = sample(exponent, {})
    slopes = [subtract(sample(exponent, {at: fmpq(1)}), centre) for at in range(len(variances))]
    halves = (multiply(s * s, v / 2) for s, v in zip(slopes, variances, strict=True))
    return evaluator.apply("exp", values.total([centre, *halves]))


def _cubature(variances: list[Value], power: int) -> Iterator[tuple[Value, dict[int, Value]]]:
    """Weights and points that give the mean of any polynomial of that degree, up to 5."""
    axes = len(variances)
    if power <= 3:
        yield 1 - values.total([fmpq(0), *variances]), {}
        yield from ((v / 2, {at: fmpq(way)}) for at, v in enumerate(variances) for way in (1, -1))
        return
    ways = [[(at, way * arb(3 * v).sqrt()) for way in (1, -1)] for at, v in enumerate(variances)]
    yield 1 + fmpq(axes * (axes - 7), 18), {}
    yield from ((fmpq(4 - axes, 18), dict([move])) for moves in ways for move in moves)
    for pair in combinations(ways, 2):
        yield from ((fmpq(1, 36), dict(moves)) for moves in product(*pair))


def _factored(covariance: Value) -> list[tuple[Value, list[Value]]]:
    """Each variance d and column l, where the covariance is the sum of the d l lᵀ."""
    rest = covariance if values.is_matrix(covariance) else values.matrix(1, 1, [covariance])
    if not has_property(rest, "positive_semidefinite"):
        raise Undefined("a covariance is not positive semidefinite")
    found = []
    for at in range(rest.nrows()):
        if not values.agree(variance := rest[at, at], fmpq(0)):
            column = values.matrix(rest.nrows(), 1, [row[at] / variance for row in rest.tolist()])
            found.append((variance, values.entries(column)))
            rest = rest - column * column.transpose() * variance
    return found
