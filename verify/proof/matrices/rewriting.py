"""Equations as rewriting rules, with a bounded completion in the manner of Buchberger and Mora.

Every rule is a consequence of the equations, whatever the order and wherever completion stops.
"""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from verify.proof.matrices import indices
from verify.proof.matrices.polynomials import (
    Monomial,
    Polynomial,
    Powers,
    Scalar,
    Word,
    added,
    difference,
    flipped,
    inverted,
    leading,
    merged,
    of_word,
    rotations,
    scaled,
)
from verify.proof.work import spend

if TYPE_CHECKING:
    from verify.proof.matrices.algebra import Algebra

_LONGEST_OVERLAP = 9


class Rule(NamedTuple):
    head: Monomial
    body: Polynomial


class Rules:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.rules: list[Rule] = []
        self._starting: dict[str, list[Rule]] = defaultdict(list)  # by first letter; "" for none
        self._reduced: dict[Monomial, Polynomial] = {}

    def add(self, zero: Polynomial) -> None:
        self._orient(zero)
        self._orient(self.algebra.transposed(zero))

    def _orient(self, zero: Polynomial) -> None:
        if not (zero := self.reduce(zero)) or any(monomial.indices for monomial in zero):
            return
        head = leading(zero)
        if head.word and sum(monomial.word == head.word for monomial in zero) == 1:
            units = tuple((x, k) for x, k in head.scalars if k < 0 or x in self.algebra.nonzero)
            zero = scaled(zero, 1, inverted(units))
            head = leading(zero)
        has_matrices = head.word or any(scalar.word for scalar, _ in head.scalars)
        if has_matrices and all(power > 0 for _, power in head.scalars):
            rule = Rule(head, difference({head: 1}, scaled(zero, 1 / Fraction(zero[head]))))
            self.rules.append(rule)
            self._starting[head.word[0] if head.word else ""].append(rule)
            self._reduced.clear()

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        if not self.rules:
            return polynomial
        return added(scaled(self._monomial(m), c) for m, c in polynomial.items())

    def _monomial(self, monomial: Monomial) -> Polynomial:
        if (known := self._reduced.get(monomial)) is not None:
            return known
        spend()
        body = monomial._replace(indices=())
        rewritten = self._step(body)
        self._reduced[monomial] = {monomial: 1}  # so that a rewriting that comes round again stops
        if rewritten is not None:
            summed = indices.summed(self.algebra, rewritten, monomial.indices)
            self._reduced[monomial] = self.reduce(summed)
        return self._reduced[monomial]

    def _step(self, monomial: Monomial) -> Polynomial | None:
        word = monomial.word
        for at in range(len(word) + 1):
            for rule, rest in self._matching(word[at:], monomial.scalars):
                before, after = word[:at], word[at + len(rule.head.word) :]
                return scaled(
                    self.algebra.times(of_word(before), rule.body, of_word(after)), 1, rest
                )
        for scalar, power in monomial.scalars:
            if (
                scalar.word
                and power > 0
                and (found := self._in_a_trace(monomial, scalar)) is not None
            ):
                return found
        return None

    def _in_a_trace(self, monomial: Monomial, trace: Scalar) -> Polynomial | None:
        algebra, others = self.algebra, merged(monomial.scalars, [(trace, -1)])
        for word in (*rotations(trace.word), *rotations(flipped(trace.word))):
            for rule, rest in self._matching(word, others):
                inside = algebra.times(rule.body, algebra.chain(word[len(rule.head.word) :]))
                value = algebra.trace(inside, word[0].rows)
                if value == {Monomial(scalars=((trace, 1),)): -1} and not rule.head.scalars:
                    return {}  # it is its own negative
                new = (scalar.word for each in value for scalar, _ in each.scalars)
                if all((len(each), each) < (len(word), trace.word) for each in new):
                    return algebra.times(value, {Monomial(monomial.word, rest): 1})
        return None

    def _matching(self, word: Word, scalars: Powers) -> Iterator[tuple[Rule, Powers]]:
        """The rules for how the word begins, each with the scalars that it leaves."""
        for rule in self._starting.get(word[0] if word else "", ()):
            if word[: len(rule.head.word)] == rule.head.word:
                if all(dict(scalars).get(x, 0) >= power for x, power in rule.head.scalars):
                    yield rule, merged(scalars, inverted(rule.head.scalars))

    def completed(self) -> Iterator[None]:
        """Adds the rules that overlaps give, the shortest first, and pauses after each."""
        waiting: list[tuple[int, int, Rule, Rule, int]] = []
        order, done = count(), 0
        while True:
            for at in range(done, len(self.rules)):
                for other in self.rules[: at + 1]:
                    for first, second in ((self.rules[at], other), (other, self.rules[at])):
                        for length, place in _overlaps(first.head.word, second.head.word):
                            heapq.heappush(waiting, (length, next(order), first, second, place))
            done = len(self.rules)
            if not waiting:
                return
            self.add(self._critical(*heapq.heappop(waiting)[2:]))
            if len(self.rules) > done:
                yield

    def _critical(self, first: Rule, second: Rule, place: int) -> Polynomial:
        """The difference of two ways to rewrite one word; the second head begins at `place`."""
        one, other = first.head.word, second.head.word
        word = one + other[len(one) - place :]
        shared = dict(second.head.scalars)
        common = tuple((x, min(k, shared[x])) for x, k in first.head.scalars if x in shared)
        chain, times = self.algebra.chain, self.algebra.times
        left = times(first.body, chain(word[len(one) :]))
        right = times(chain(word[:place]), second.body, chain(word[place + len(other) :]))
        return difference(
            scaled(left, 1, merged(second.head.scalars, inverted(common))),
            scaled(right, 1, merged(first.head.scalars, inverted(common))),
        )


def _overlaps(first: Word, second: Word) -> Iterator[tuple[int, int]]:
    for place in range(len(first) if second else 0):
        shared = min(len(first) - place, len(second))
        length = max(len(first), place + len(second))
        if first[place : place + shared] == second[:shared] and length <= _LONGEST_OVERLAP:
            yield length, place
