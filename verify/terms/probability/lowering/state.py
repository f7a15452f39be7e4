"""What the rules of one lowering share: its options, its doubts, and the names of its variables."""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import count

from verify.terms.build import sym
from verify.terms.probability.masses import DUMMY, Unsupported, mass
from verify.terms.probability.model import Model
from verify.terms.probability.model.conditionals import Conditional
from verify.terms.term import Term

_DEEPEST = 3


class State(ABC):
    """With `as_stated`, a density that the facts give a formula for is replaced by it.

    With `is_sampled`, the result may be only a special case of the claim, which can refute it.
    """

    def __init__(self, model: Model, *, as_stated: bool = False, is_sampled: bool = False) -> None:
        self.model = model
        self.as_stated = as_stated
        self.is_sampled, self.is_special_case = is_sampled, False
        self.doubt = ""
        self._numbers = count(1)
        self._depth = 0

    @abstractmethod
    def lower(self, term: Term) -> Term:
        """The term in masses and totals. Raises `Unsupported`."""

    def doubting(self, reason: str) -> None:
        self.doubt = self.doubt or reason

    def conditional(self, density: Conditional) -> Term:
        if (
            self.as_stated
            and self._depth < _DEEPEST
            and (stated := self.model.formulas.stated(density))
        ):
            self._depth += 1
            try:
                return self.lower(stated)
            finally:
                self._depth -= 1
        if factors := self.model.structure.factors(density):
            return factors.with_args([self.lower(factors.args[0]), *factors.args[1:]])
        if not density.outcomes.keys().isdisjoint(density.conditions):
            raise Unsupported("a variable stands on both sides of a bar")
        return self.ratio(density, density.outcomes, density.conditions)

    def ratio(self, like: Conditional, outcomes: dict[Term, Term], given: dict[Term, Term]) -> Term:
        above = mass(like.law, like.indices, {**given, **outcomes})
        return above / mass(like.law, like.indices, given) if given else above

    def dummy(self, variable: Term) -> Term:
        name = variable.args[0].name if variable.op == "event" else variable.name
        return sym(f"{name}{DUMMY}{next(self._numbers)}")
