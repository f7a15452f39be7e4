"""Every probability, moment and information measure, as totals of joint masses.

    p(x | y)    mass(x, y) / mass(y)
    E[g(X) | Y] the total over x of g(x) mass(x, Y) / mass(Y)
    Pr(A)       E of the indicator of A, a variable that is 0 or 1
    H, I, KL    the mean of a logarithm

Two variables that may overlap, as x and x_i do, are kept as two: a joint law may make them overlap,
so a proof stays right, but a counterexample does not, and `doubt` says so.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from verify.terms.build import node, product, rel
from verify.terms.probability.independence import Independence
from verify.terms.probability.lowering.events import indicator
from verify.terms.probability.lowering.information import divergence, entropy, information
from verify.terms.probability.lowering.means import moment, probability
from verify.terms.probability.lowering.state import State
from verify.terms.probability.lowering.totals import total_of
from verify.terms.probability.masses import NO_INDICES, Unsupported, mass
from verify.terms.probability.nodes import AVERAGES, EVENTS, IMPOSSIBLE, TOTALS, speaks_of_chance
from verify.terms.term import MOMENTS, Term
from verify.terms.text import to_text
from verify.terms.walk import contains

_RULES: dict[str, Callable[[State, Term], Term]] = {
    **dict.fromkeys(MOMENTS, moment),
    **dict.fromkeys(TOTALS, total_of),
    "prob": probability,
    "entropy": entropy,
    "information": information,
    "divergence": divergence,
}


class Lowering(State):
    has_opaque_parts = False

    def statement(self, term: Term) -> Term:
        """A claim or a fact. What cannot be lowered becomes an unknown function of its symbols."""
        if term.op == "rel" and any(side.op in EVENTS or side == IMPOSSIBLE for side in term.args):
            return term.with_args(map(partial(indicator, self), term.args))
        if term.op in ("independent", "independent_given"):
            return node("and", *map(self._factorises, self.model.structure.independences_in(term)))
        if not _needs_lowering(term):
            return term
        if term.op not in (*AVERAGES, "density", "indicator", *TOTALS):
            return term.with_args(map(self.statement, term.args))
        try:
            return self.lower(term)
        except Unsupported as why:
            self.doubting(str(why))
            self.has_opaque_parts = True
            return Term("unknown", (term,))

    def lower(self, term: Term) -> Term:
        if not _needs_lowering(term):
            return term
        if term.op == "density":
            return self.conditional(self.model.conditionals.conditional(term))
        if term.op == "indicator":
            return indicator(self, term.args[0])
        if term.op in _RULES:
            return _RULES[term.op](self, term)
        if term.op in (*EVENTS, "given", "under", "joint", "independent_given", "partition"):
            raise Unsupported(f"{to_text(term)} is used as a number")
        return term.with_args(map(self.lower, term.args))

    def _factorises(self, fact: Independence) -> Term:
        name, groups, given = fact
        has_events = any(x.op == "event" for group in groups for x in group)
        if len(groups) < 2 or (has_events and sum(map(len, groups)) > 2):
            raise Unsupported("this independence is more than one equation")

        def of(variables: Iterable[Term]) -> Term:
            return mass(
                name, NO_INDICES, {x: self.model.space.own_value(x) for x in (*variables, *given)}
            )

        whole = of(frozenset().union(*groups)) * of(()) ** (len(groups) - 1)
        return rel(whole, "=", product(map(of, groups)))


def _needs_lowering(term: Term) -> bool:
    return speaks_of_chance(term) or contains(term, "indicator", "sum_over", "integral_over")
