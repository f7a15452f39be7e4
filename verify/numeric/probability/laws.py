"""Finite joint laws, as networks of conditional tables."""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, pairwise, permutations
from itertools import product as choices

from verify.terms import Term, as_term, node, product, total
from verify.terms.probability.independence import Independence, consequences, instances, ordered
from verify.terms.probability.masses import Unsupported

Number = Fraction | Term  # a term where it depends on an unknown or on a parameter
Outcome = tuple[Fraction, ...]
_MOST_ORDERS = 200


def times(factors: Sequence[Number]) -> Number:
    known = Fraction(1)
    for factor in factors:
        known *= factor if isinstance(factor, Fraction) else 1
    terms = [factor for factor in factors if isinstance(factor, Term)]
    return (
        product([*([as_term(known)] if known != 1 else []), *terms]) if terms and known else known
    )


def plus(parts: Sequence[Number]) -> Number:
    known = sum((part for part in parts if isinstance(part, Fraction)), Fraction(0))
    terms = [part for part in parts if isinstance(part, Term)]
    return total([*terms, *([as_term(known)] if known else [])]) if terms else known


def network(
    variables: Sequence[Term], facts: Sequence[Independence]
) -> tuple[dict[Term, list[Term]], bool]:
    """The parents of each variable, in an order; and whether only what is said is independent."""
    scope = frozenset(variables)
    stated = [each for fact in facts for each in instances(fact, scope)]
    wanted = {
        (pair, given) for pair, given in consequences(tuple(facts), scope) if pair | given <= scope
    }
    apart = {pair for pair, _ in wanted}
    given = {x for fact in stated for x in fact.given}
    subjects = {x for pair in apart for x in pair}
    likely = sorted(variables, key=lambda x: (x not in given, x not in subjects))
    fallback = None
    for order in islice(permutations(likely), _MOST_ORDERS):
        parents = {
            x: [y for y in order[:k] if frozenset((x, y)) not in apart] for k, x in enumerate(order)
        }
        if all(_are_separated(parents, *statement) for statement in wanted):
            if all(_follows(x, order[:k], parents[x], wanted) for k, x in enumerate(order)):
                return parents, True
            fallback = fallback or parents
    return fallback or {x: [] for x in variables}, False


def _follows(
    variable: Term,
    before: Sequence[Term],
    parents: list[Term],
    known: set[tuple[frozenset[Term], frozenset[Term]]],
) -> bool:
    others = [x for x in before if x not in parents]
    if others and any(x.op == "event" for x in parents):
        return False  # what is independent given an event need not be so given its complement
    return all(
        (frozenset((variable, other)), frozenset([*parents, *others[:k]])) in known
        for k, other in enumerate(others)
    )


def _are_separated(
    parents: dict[Term, list[Term]], pair: frozenset[Term], given: frozenset[Term]
) -> bool:
    """In the moral graph of their ancestors."""
    kept = set(pair | given)
    for variable in reversed(parents):
        kept.update(parents[variable] if variable in kept else ())
    families = [{x, *parents[x]} - given for x in kept]
    first, second = pair
    reached = {first}
    while more := {x for family in families if family & reached for x in family} - reached:
        reached |= more
    return second not in reached


class Law:
    """The chance of each outcome. With parameters, each chance is a function of them."""

    def __init__(
        self,
        parents: Mapping[Term, list[Term]],
        values: Mapping[Term, list[Fraction]],
        seed: str,
        *,
        spread: int,
    ) -> None:
        self.variables = ordered(parents)
        self._seed = seed
        tables = {x: self._table(x, parents[x], values, spread) for x in self.variables}
        self.chances: dict[Outcome, Number] = {}
        for outcome in choices(*(values[x] for x in self.variables)):
            at = dict(zip(self.variables, outcome, strict=True))
            rows = (tables[x][tuple(at[y] for y in parents[x])][at[x]] for x in self.variables)
            self.chances[outcome] = times(list(rows))
        self._marginals: dict[tuple[Term, ...], dict[Outcome, Number]] = {}

    def _table(
        self,
        variable: Term,
        parents: list[Term],
        values: Mapping[Term, list[Fraction]],
        spread: int,
    ) -> dict[Outcome, dict[Fraction, Fraction]]:
        """Each row is in parts of `spread`, all unequal where there is room."""
        chance = random.Random(f"{self._seed} {variable!r}")
        own, table = values[variable], {}
        whole = max(spread, 5 * (len(own) - 1))
        for row in choices(*(values[x] for x in parents)):
            for _ in range(8):
                cuts = [0, *sorted(chance.sample(range(1, whole), len(own) - 1)), whole]
                shares = [Fraction(b - a, whole) for a, b in pairwise(cuts)]
                table[row] = dict(zip(own, shares, strict=True))
                if len({*shares}) == len(own) and [*table.values()].count(table[row]) == 1:
                    break
        return table

    def reweigh(self, weights: Mapping[Outcome, Number]) -> None:
        """Make the chances proportional to these."""
        whole = plus([*weights.values()])
        if not whole:
            raise Unsupported("the facts leave no outcome")
        inverse = 1 / whole
        self.chances = {outcome: times([weight, inverse]) for outcome, weight in weights.items()}
        self._marginals.clear()

    def tilted(self, outcome: Outcome, parameters: Sequence[Term]) -> Number:
        """A positive weight that bends with each parameter in a way of its own."""
        chance = random.Random(f"{self._seed} {outcome}")
        bends = [(x * chance.randint(1, 3) - chance.randint(-2, 2)) ** 2 for x in parameters]
        return times([self.chances[outcome], node("add", chance.randint(1, 4), *bends)])

    def marginal(self, variables: tuple[Term, ...]) -> dict[Outcome, Number]:
        if variables not in self._marginals:
            places = [self.variables.index(x) for x in variables]
            found: dict[Outcome, list[Number]] = {}
            for outcome, chance in self.chances.items():
                found.setdefault(tuple(outcome[k] for k in places), []).append(chance)
            self._marginals[variables] = {part: plus(each) for part, each in found.items()}
        return self._marginals[variables]

    def outcomes(self) -> Iterator[dict[Term, Fraction]]:
        for outcome, chance in self.chances.items():
            if chance:
                yield dict(zip(self.variables, outcome, strict=True))
