"""Theorems of calculus that rest on several claims, each shown at every point of an open range.

A schema lists those claims. Its `conclude` takes their theorems, and searches for nothing.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from verify.proof.inference import InvalidInference, joined, obstacle
from verify.proof.probability.hypotheses import has_no_cusp
from verify.proof.prover import WORK
from verify.proof.statements import is_smooth
from verify.proof.theorem import Theorem, seal
from verify.proof.work import OutOfWork, limited_to
from verify.terms import (
    INFINITY,
    Term,
    fn,
    node,
    rel,
    substitute,
    subterms,
    sym,
    total,
    unknowns,
)
from verify.terms.text import to_text


class Obligation(NamedTuple):
    claim: Term
    within: tuple[Term, ...]  # all that may be assumed of the schema's own variables
    purpose: str


@dataclass(frozen=True)
class Integration:
    """Sides that agree inside a range have the same integral over it."""

    equation: Term
    variable: Term
    low: Term
    high: Term

    @property
    def variables(self) -> Collection[str]:
        return self.variable.free

    @property
    def statement(self) -> Term:
        ends = self.variable, self.low, self.high
        return self.equation.with_args(node("integral", x, *ends) for x in self.equation.args)

    @property
    def obligations(self) -> list[Obligation]:
        x = self.variable
        inside = (rel(self.low, "<", x), rel(x, "<", self.high))
        rises = [Obligation(rel(self.low, "<", self.high), (), "the range runs upwards")]
        is_finite = self.low != -INFINITY and self.high != INFINITY
        return [Obligation(self.equation, inside, "the line holds"), *rises * is_finite]

    def conclude(self, shown: Sequence[Theorem]) -> Theorem:
        if self.equation.name != "=" or self.variable.name in self.low.free | self.high.free:
            raise InvalidInference("only an equation can be integrated, between fixed ends")
        return _discharged(self, shown)


@dataclass(frozen=True)
class ChangeOfVariables:
    """A smooth one-to-one map between two boxes keeps the total of a density."""

    name: Term  # of the new density
    density: Term
    maps: Mapping[str, Term]  # the new variables, in terms of the old
    inverse: Mapping[str, Term]
    jacobian: Term
    facts: tuple[Term, ...]  # among which are the two ranges

    @property
    def variables(self) -> Collection[str]:
        return {*self.maps, *self.inverse}

    @property
    def definition(self) -> Term:
        value = substitute(self.density, self.inverse) * fn("abs", self.jacobian)
        return rel(self.name, "=", value)

    @property
    def statement(self) -> Term:
        return rel(self._total(self.name, self.maps), "=", self._total(self.density, self.inverse))

    @property
    def ranges(self) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        return _range_of(self.inverse, self.facts), _range_of(self.maps, self.facts)

    @property
    def undone(self) -> list[Obligation]:
        return _round_trips(self.inverse, self.maps, self.ranges[0], "the inverse undoes the map")

    @property
    def scale(self) -> Obligation:
        slopes = [_derivative(value, x) for value in self.inverse.values() for x in self.maps]
        jacobian = node("det", *slopes) if slopes[1:] else slopes[0]
        return Obligation(rel(jacobian, "=", self.jacobian), self.ranges[1], "this is the Jacobian")

    @property
    def one_to_one(self) -> list[Obligation]:
        old, new = self.ranges
        lands, covers = "the map lands in the new range", "the map covers the new range"
        return [
            *self.undone,
            *_round_trips(self.maps, self.inverse, new, "the map undoes the inverse"),
            *(Obligation(substitute(fact, self.maps), old, lands) for fact in new),
            *(Obligation(substitute(fact, self.inverse), new, covers) for fact in old),
            self.scale,
            Obligation(rel(self.jacobian, "!=", 0), new, "the Jacobian does not vanish"),
        ]

    @property
    def obligations(self) -> list[Obligation]:
        old, new = self.ranges
        return [
            *self.one_to_one,
            Obligation(self.definition, new, "this is the new density"),
            Obligation(rel(self.density, ">=", 0), old, "the density is not negative"),
        ]

    @property
    def obstacle(self) -> str:
        in_the_old = node("and", self.density, *self.maps.values(), *self.ranges[0])
        in_the_new = node("and", self.jacobian, *self.inverse.values())
        if in_the_old.free & self.maps.keys() or in_the_new.free & self.inverse.keys():
            return "the old and the new variables are mixed"
        if not all(map(is_smooth, (*self.maps.values(), *self.inverse.values()))):
            return "the maps may not be smooth"
        return obstacle(self.facts, (), self.variables)

    def conclude(self, shown: Sequence[Theorem]) -> Theorem:
        if self.obstacle:
            raise InvalidInference(f"the variables cannot be changed, as {self.obstacle}")
        return _discharged(self, shown)

    def _total(self, body: Term, variables: Collection[str]) -> Term:
        for name in reversed([*variables]):
            body = node("integral", body, sym(name), *_ends(name, variables, self.facts))
        return body


@dataclass(frozen=True)
class Maximum:
    """A function on a box that curves down in every direction is greatest where it is level."""

    equation: Term  # the function's name, and its formula
    point: Mapping[str, Term]  # the value of each variable
    direction: tuple[Term, ...]  # a symbol for each variable
    facts: tuple[Term, ...]  # among which is the box

    @property
    def variables(self) -> set[str]:
        return {*self.point, *(u.name for u in self.direction)}

    @property
    def statement(self) -> Term:
        name = self.equation.args[0]
        level = (rel(substitute(_derivative(name, x), self.point), "=", 0) for x in self.point)
        return node("implies", node("and", *level), rel(name, "<", substitute(name, self.point)))

    @property
    def function(self) -> Term:
        return self.equation.args[1]

    @property
    def box(self) -> tuple[Term, ...]:
        """The distance from the point is no part of it."""
        apart = node("and", *self.point.values()).free
        own = _range_of(self.point, self.facts)
        return tuple(fact for fact in own if fact.free.isdisjoint(apart))

    @property
    def obligations(self) -> list[Obligation]:
        steps = list(zip(self.direction, self.point, strict=True))
        curvature = total(
            u * v * _derivative(_derivative(self.function, x), y)
            for u, x in steps
            for v, y in steps
        )
        is_a_direction = rel(total(u**2 for u in self.direction), ">", 0)
        return [
            Obligation(self.equation, self.box, "the line holds"),
            Obligation(rel(curvature, "<", 0), (*self.box, is_a_direction), "it curves down"),
            Obligation(rel(self.function, "=", self.function), self.box, "it has a value"),
            *(Obligation(substitute(f, self.point), (), "the point is inside") for f in self.box),
        ]

    def _has_no_cusp(self) -> bool:
        facts = (*self.box, *(f for f in self.facts if f.free.isdisjoint(self.point)))
        with limited_to(WORK), suppress(OutOfWork):
            return all(has_no_cusp(self.function, sym(x), facts) for x in self.point)
        return False

    @property
    def _elsewhere(self) -> Term:
        return rel(total((sym(x) - value) ** 2 for x, value in self.point.items()), ">", 0)

    def conclude(self, shown: Sequence[Theorem]) -> Theorem:
        own = self.variables
        fixed = unknowns(node("and", *self.point.values())) | self.equation.free - {*self.point}
        are_symbols = all(u.op == "sym" for u in self.direction)
        if len(own) < 2 * len(self.point) or own & fixed or not are_symbols:
            raise InvalidInference(
                "the variables, the point and the direction need their own names"
            )
        if not all(
            is_smooth(Term(part.op, name=part.name))
            for part in subterms(self.function)
            if own & part.free
        ):
            raise InvalidInference("the function must be written out, and smooth")
        for name in self.point:
            _ends(name, self.point, self.box)
        theorem = _discharged(self, shown)
        # √(x²) − x² curves down on each side of 0, and has two peaks.
        if not self._has_no_cusp():
            raise InvalidInference("the function may have a cusp")
        return seal(theorem, hypotheses=(*theorem.hypotheses, *self.box, self._elsewhere))


Schema = Integration | ChangeOfVariables | Maximum


def _discharged(schema: Schema, shown: Sequence[Theorem]) -> Theorem:
    """Each theorem must hold all over its range, which is then no hypothesis of the statement."""
    premises = []
    for (claim, within, _), theorem in zip(schema.obligations, shown, strict=True):
        if theorem.statement != claim or theorem.up_to:
            raise InvalidInference(f"it needs that {to_text(claim)}")
        allowed = {*within, *map(_turned, within)}
        kept = tuple(fact for fact in theorem.hypotheses if fact not in allowed)
        for fact in (*kept, *theorem.excluded, *theorem.assumed, *theorem.domain):
            is_general = fact in theorem.definitions and fact.args[0].args
            if not (fact.free - (fact.args[0].free if is_general else set())).isdisjoint(
                schema.variables
            ):
                raise InvalidInference(f"{to_text(claim)} is known only if {to_text(fact)}")
        premises.append(seal(theorem, hypotheses=kept))
    return joined(schema.statement, frozenset(), *premises)


def _turned(fact: Term) -> Term:
    sign = {"<": ">", ">": "<"}.get(fact.name)
    return rel(fact.args[1], sign, fact.args[0]) if sign else fact


def _ends(name: str, variables: Collection[str], facts: Sequence[Term]) -> tuple[Term, Term]:
    """Those of one side of a box."""
    bounds = [_turned(fact) if fact.name == ">" else fact for fact in _range_of([name], facts)]
    lows = [x.args[0] for x in bounds if x.name == "<" and x.args[1] == sym(name)]
    highs = [x.args[1] for x in bounds if x.name == "<" and x.args[0] == sym(name)]
    are_fixed = node("and", *lows, *highs).free.isdisjoint(variables)
    if lows[1:] or highs[1:] or len(lows + highs) < len(bounds) or not are_fixed:
        raise InvalidInference(f"{to_text(sym(name))} must lie strictly between fixed ends")
    return (*lows, -INFINITY)[0], (*highs, INFINITY)[0]


def _range_of(variables: Collection[str], facts: Sequence[Term]) -> tuple[Term, ...]:
    return tuple(fact for fact in facts if not fact.free.isdisjoint(variables))


def _round_trips(
    outer: Mapping[str, Term], inner: Mapping[str, Term], within: tuple[Term, ...], purpose: str
) -> list[Obligation]:
    claims = (rel(substitute(value, inner), "=", sym(name)) for name, value in outer.items())
    return [Obligation(claim, within, purpose) for claim in claims]


def _derivative(term: Term, name: str) -> Term:
    return Term("derivative", (term, sym(name), sym(name)), style="partial")
