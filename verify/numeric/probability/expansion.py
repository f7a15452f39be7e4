"""A lowered claim, written out under finite laws. What is rational is worked out on the way."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction

from verify.numeric.probability.laws import Law, Number, plus, times
from verify.terms import BINDERS, OTHERWISE, Term, as_term, node, substitute
from verify.terms.probability.masses import Unsupported, is_total, values_of

MOST_STEPS = 60_000
_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SETS: dict[str, Callable[[Fraction], bool]] = {
    "R": lambda x: True,
    "Z": lambda x: x.denominator == 1,
    "N0": lambda x: x.denominator == 1 and x >= 0,
    "N": lambda x: x.denominator == 1 and x > 0,
}
Values = Mapping[Term, Fraction]


class Expansion:
    """`laws` gives the law of a mass, and `ranges` the values that each total runs over."""

    def __init__(
        self,
        laws: Callable[[Term], Law],
        ranges: Mapping[Term, list[Fraction]],
        parameters: frozenset[Term] = frozenset(),
    ) -> None:
        self.laws = laws
        self.ranges = ranges
        self.parameters = parameters
        self.steps = 0

    def term(self, term: Term, at: Values) -> Term:
        return as_term(self.number(term, at))

    def number(self, term: Term, at: Values) -> Number:
        self.steps += 1
        if self.steps > MOST_STEPS:
            raise Unsupported("it has too many outcomes to go through")
        if term in at:
            return at[term]
        if term.op == "num":
            return term.value
        if term.op == "mass":
            return self._mass(term, at)
        if is_total(term):
            body, dummy = term.args[:2]
            return plus([self.number(body, {**at, dummy: value}) for value in self.ranges[dummy]])
        if term.op in BINDERS:
            body, variable, *ends = term.args
            inside = {x: value for x, value in at.items() if x != variable}
            return term.with_args(
                [self.term(body, inside), variable, *(self.term(x, at) for x in ends)]
            )
        if term.op == "indicator":
            truth = self.truth(term.args[0], at)
            return (
                node("cases", 1, truth, 0, OTHERWISE)
                if isinstance(truth, Term)
                else Fraction(truth)
            )
        if term.op == "mul":
            return self._product(term, at)
        return self._operation(term, [self.number(arg, at) for arg in term.args])

    def _product(self, term: Term, at: Values) -> Number:
        """An outcome that cannot happen adds nothing, as 0 log 0 does not."""
        factors: list[Number] = []
        for arg in reversed(term.args):
            factors.append(self.number(arg, at))
            if not factors[-1] and arg.op == "mass":
                return Fraction(0)
        return (
            times(factors[::-1])
            if all(factors) or not any(isinstance(x, Term) for x in factors)
            else term.with_args(map(as_term, factors[::-1]))
        )

    def _operation(self, term: Term, args: list[Number]) -> Number:
        if term.op == "add":
            return plus(args)
        known = [arg for arg in args if isinstance(arg, Fraction)]
        if args and len(known) == len(args):
            if term.op == "neg" or (term.op, term.name) == ("fn", "abs"):
                return -known[0] if term.op == "neg" else abs(known[0])
            if term.op == "div" and known[1]:
                return known[0] / known[1]
            if term.op == "pow" and known[1] in range(9):
                return known[0] ** int(known[1])
        return term.with_args(map(as_term, args))

    def _mass(self, term: Term, at: Values) -> Number:
        values = {x: value for x, value in values_of(term).items() if x not in self.parameters}
        outcome = tuple(self.number(value, at) for value in values.values())
        table = self.laws(term).marginal(tuple(values))
        known = tuple(value for value in outcome if isinstance(value, Fraction))
        if len(known) < len(outcome) or known not in table:
            raise Unsupported("a density is taken at a value that cannot be sampled")
        chance = table[known]
        moved = {
            x.name: self.term(v, at) for x, v in values_of(term).items() if x in self.parameters
        }
        return substitute(chance, moved) if isinstance(chance, Term) else chance

    def truth(self, statement: Term, at: Values) -> bool | Term:
        """Whether it holds, or else what is left of it."""
        if statement.op in ("and", "or"):
            parts = [self.truth(arg, at) for arg in statement.args]
            settles = statement.op == "or"
            left = [part for part in parts if isinstance(part, Term)]
            return (
                settles if settles in parts else statement.with_args(left) if left else not settles
            )
        if statement.op != "rel":
            return self.term(statement, at)
        value, other = (self.number(side, at) for side in statement.args)
        if isinstance(value, Fraction):
            if isinstance(other, Fraction) and statement.name in _COMPARISONS:
                return _COMPARISONS[statement.name](value, other)
            if statement.name == "in" and isinstance(other, Term):
                return self._is_in(value, other)
        return statement.with_args(map(as_term, (value, other)))

    def _is_in(self, value: Fraction, where: Term) -> bool | Term:
        element = as_term(value)
        if where.op == "set" and where.name in _SETS:
            return _SETS[where.name](value)
        if where.op == "finite_set":
            return self.truth(
                node("or", *(node("rel", element, x, name="=") for x in where.args)), {}
            )
        if where.op != "interval":
            raise Unsupported("a set of values is not known")
        signs = ("<" if end in "()" else "<=" for end in where.name)
        pairs = zip(((where.args[0], element), (element, where.args[1])), signs, strict=True)
        finite = [Term("rel", pair, sign) for pair, sign in pairs if "inf" not in repr(pair)]
        return self.truth(node("and", *finite), {})
