"""The formula that an equation or a stated distribution gives to a density."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

from verify.terms.alphabet import stem_of
from verify.terms.build import sym
from verify.terms.distributions import Law
from verify.terms.distributions import law as law_at
from verify.terms.probability.masses import AMBIENT, NO_INDICES, Unsupported
from verify.terms.probability.model.conditionals import Conditional
from verify.terms.probability.model.space import is_any_value
from verify.terms.probability.model.structure import Structure
from verify.terms.probability.nodes import TOTALS
from verify.terms.probability.variables import is_part, is_run, variable_of
from verify.terms.term import Term
from verify.terms.walk import replaced, substitute, subterms


class Formulas:
    def __init__(self, structure: Structure) -> None:
        self.structure = structure
        self.conditionals, self.space = structure.conditionals, structure.space

    @cached_property
    def equations(self) -> list[tuple[Conditional, Term, Term]]:
        """Each density that a fact gives a formula for, with the formula and the fact."""
        return [
            (density, fact.args[1], fact)
            for fact in self.space.facts
            if fact.op == "rel" and fact.name == "=" and fact not in self.structure.independences
            if (density := self.conditionals.as_conditional(fact.args[0])) and density.outcomes
            if fact.args[0] not in subterms(fact.args[1])
            if not any(x.op == "event" for x in (*density.outcomes, *density.conditions))
        ]

    def _by_its_law(self, density: Conditional) -> Law | None:
        """It must be given those parameters that are variables, and nothing else."""
        if (density.law, density.indices, len(density.outcomes)) != (
            AMBIENT,
            NO_INDICES,
            1,
        ) or not self.space.densities:
            return None
        ((variable, value),) = density.outcomes.items()
        if not (distribution := self.space.law_of(variable)):
            return None
        parameters = {self.space.variable(p): p for p in subterms(distribution) if variable_of(p)}
        random = {
            x for x, p in parameters.items() if self.space.is_variable(x) or self.space.is_random(p)
        }
        if not random <= density.conditions.keys() <= parameters.keys():
            return None
        given = {parameters[x]: its for x, its in density.conditions.items()}
        return law_at(replaced(distribution, given), value)

    @cached_property
    def supports(self) -> list[Term]:
        """Where the claim's values must lie for the formulas of the stated laws to hold."""
        totalled = {p.args[1] for p in subterms(self.space.claim) if p.op in TOTALS}
        densities = filter(None, map(self.conditionals.as_conditional, subterms(self.space.claim)))
        laws = [own for own in map(self._by_its_law, densities) if own]
        if any(totalled.intersection(subterms(own.low + own.high)) for own in laws):
            raise Unsupported("the support of a density moves with a variable that is summed out")
        free = (
            own for own in laws if own.variable.free <= self.space.claim.free or own.variable.args
        )
        return list(dict.fromkeys(x for own in free for x in own.support(own.variable)))

    def stated(self, density: Conditional) -> Term | None:
        """The formula that the facts give for it."""
        if found := self._by_its_law(density):
            return found.density
        for is_exact in (True, False):
            for pattern, formula, _ in self.equations:
                if (values := _instance(pattern, density, is_exact)) is not None:
                    entries = {old: new for old, new in values.items() if old.op != "sym"}
                    letters = {old.name: new for old, new in values.items() if old.op == "sym"}
                    holes = {old: sym(f"#{place}") for place, old in enumerate(entries)}
                    letters |= {hole.name: entries[old] for old, hole in holes.items()}
                    if is_exact or not _has_parts(formula, values):
                        return substitute(replaced(formula, holes), letters)
        return None


def _instance(
    pattern: Conditional, density: Conditional, is_exact: bool
) -> dict[Term, Term] | None:
    """What the values of a stated density must become to give this one."""
    if pattern.law != density.law or pattern.indices != density.indices:
        return None
    values: dict[Term, Term] = {}
    for general, own in (
        (pattern.outcomes, density.outcomes),
        (pattern.conditions, density.conditions),
    ):
        if len(general) != len(own):
            return None
        for variable, slot in general.items():
            found = [x for x in own if x == variable or (not is_exact and _is_copy(x, variable))]
            if len(found) != 1:
                return None
            value = own[found[0]]
            if value != slot and not is_any_value(variable, slot):
                return None
            if values.setdefault(slot, value) != value:
                return None
    return {old: new for old, new in values.items() if old != new}


def _is_copy(variable: Term, general: Term) -> bool:
    """What is stated of p(x | θ) is meant for p(x_i | θ̂) too."""
    is_plain = not general.args and stem_of(general.name) == general.name
    return is_plain and not is_run(variable) and stem_of(variable.name) == general.name


def _has_parts(formula: Term, values: Mapping[Term, Term]) -> bool:
    wholes = [x for old in values if (x := variable_of(old))]
    parts = filter(None, map(variable_of, (p for p in subterms(formula) if p.op == "index")))
    return any(is_part(part, whole) for part in parts for whole in wholes)
