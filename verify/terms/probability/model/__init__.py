"""What a claim and its facts say of their laws. Each part rests on those before it."""

from __future__ import annotations

from functools import lru_cache

from verify.terms.probability.model.conditionals import Conditionals
from verify.terms.probability.model.formulas import Formulas
from verify.terms.probability.model.ranges import Ranges
from verify.terms.probability.model.space import Space
from verify.terms.probability.model.structure import Structure
from verify.terms.term import Term


class Model:
    def __init__(self, claim: Term, facts: tuple[Term, ...]) -> None:
        self.space = Space(claim, facts)
        self.claim, self.facts = claim, self.space.facts
        self.ranges = Ranges(self.space)
        self.conditionals = Conditionals(self.space)
        self.structure = Structure(self.conditionals)
        self.formulas = Formulas(self.structure)


@lru_cache(maxsize=64)
def model_of(claim: Term, facts: tuple[Term, ...]) -> Model:
    return Model(claim, facts)
