"""What the facts say of the shape of a law: its independences, and its impossible events."""

from __future__ import annotations

from functools import cached_property

from verify.terms.build import ONE, ZERO, node
from verify.terms.probability.independence import Independence
from verify.terms.probability.masses import AMBIENT, Unsupported
from verify.terms.probability.model.conditionals import Conditional, Conditionals
from verify.terms.probability.model.space import is_any_value
from verify.terms.probability.nodes import AVERAGES, EVENTS, joint, members, parts_of
from verify.terms.probability.variables import is_run, takes, written
from verify.terms.term import Term
from verify.terms.walk import fresh, subterms


class Structure:
    def __init__(self, conditionals: Conditionals) -> None:
        self.conditionals, self.space = conditionals, conditionals.space

    @cached_property
    def independences(self) -> dict[Term, list[Independence]]:
        """Each fact or premise that says only that some variables are independent."""
        found = {}
        for fact in (*self.space.facts, *self.space.premises):
            try:
                if said := self.independences_in(fact):
                    found[fact] = said
            except Unsupported:
                continue
        return found

    def independences_in(self, fact: Term) -> list[Independence]:
        if fact.op == "rel" and fact.name == "=":
            return self._factorisation(*fact.args) or self._factorisation(*fact.args[::-1])
        if fact.op not in ("independent", "independent_given"):
            return []
        subjects, after = (
            (fact.args, ()) if fact.op == "independent" else (fact.args[0].args, fact.args[1:])
        )
        groups = [self.space.assignments(members(subject), {}) for subject in subjects]
        given, limits = self.space.assignments(after, {})
        if limits or any(rest for _, rest in groups) or any(x.op == "rel" for x in after):
            raise Unsupported("this independence is not of plain variables")
        laws = {self.conditionals.letters.get(d.name, d.name) for d in self.space.densities}
        has_ambient = any(
            p.op in AVERAGES and not parts_of(p)[2] for p in subterms(self.space.claim)
        )
        law = laws.pop() if len(laws) == 1 and not has_ambient else AMBIENT
        return [Independence(law, tuple(frozenset(group) for group, _ in groups), frozenset(given))]

    def _factorisation(self, left: Term, right: Term) -> list[Independence]:
        """p(x, y, z) = p(x) p(y | x) p(z | y) says that z ⊥ x | y."""
        whole = self.conditionals.as_conditional(left)
        found = [
            self.conditionals.as_conditional(x)
            for x in (right.args if right.op == "mul" else (right,))
        ]
        factors = [each for each in found if each and whole and each[:2] == whole[:2]]
        if not whole or len(factors) < len(found) or whole.indices.args:
            return []
        values = {**whole.outcomes, **whole.conditions}
        if len({*values.values()} - {ONE}) < sum(x.op != "event" for x in values):
            return []
        if not all(is_any_value(*pair) for pair in values.items()):
            return []
        if any(not {**f.outcomes, **f.conditions}.items() <= values.items() for f in factors):
            return []
        known, said = set(whole.conditions), []
        while ready := next((f for f in factors if f.conditions.keys() <= known), None):
            factors.remove(ready)
            own, parents = frozenset(ready.outcomes), frozenset(ready.conditions)
            if own & known:
                return []
            if others := frozenset(known - parents):
                said.append(Independence(whole.law, (own, others), parents))
            known |= own
        # An equation on events says nothing of their complements.
        has_events = any(x.op == "event" for x in values)
        is_single = len(said) == 1 and len(found) <= 2 and sum(map(len, said[0].groups)) == 2
        return said if not factors and known == {*values} and (is_single or not has_events) else []

    def factors(self, density: Conditional) -> Term | None:
        """p(x_1, ..., x_n | θ) as a product, where the x_i are independent given θ."""
        runs = {x.args[0] for x in (*density.outcomes, *density.conditions) if is_run(x)}
        if len(runs) != 1 or not all(map(is_run, density.outcomes)):
            return None
        shared = frozenset(x for x in density.conditions if not is_run(x))
        names = {x.name for x in (*density.outcomes, *density.conditions) if is_run(x)}
        for fact in (each for said in self.independences.values() for each in said):
            is_family = len(fact.groups) == 1 and names <= {x.name for x in fact.groups[0]}
            if is_family and (fact.law, fact.given) == (density.law, shared):
                i = fresh("i", self.space.claim.free)
                sides = (
                    joint(
                        takes(x.with_args([i]), written(x.with_args([i])))
                        if is_run(x)
                        else takes(x, v)
                        for x, v in side.items()
                    )
                    for side in (density.outcomes, density.conditions)
                )
                one = Term("density", (*sides, *density.indices.args), density.law)
                if all(value.op == "run" for x, value in density.outcomes.items()):
                    return node("prod", one, i, *runs.pop().args)
        return None

    @cached_property
    def impossible(self) -> dict[Term, Term]:
        """The facts that say that some event cannot happen, each with that event."""
        found = {}
        for fact in (*self.space.facts, *self.space.premises):
            if fact.op != "rel" or fact.name != "=":
                continue
            left, right = fact.args
            if left.op in EVENTS or right.op in EVENTS:
                one_way = (
                    node("intersection", a, node("complement", b))
                    for a, b in (fact.args, fact.args[::-1])
                )
                found[fact] = node("union", *one_way)
            elif left.op == "prob" and right in (ZERO, ONE) and left.args[0].op in EVENTS:
                found[fact] = left.args[0] if right == ZERO else node("complement", left.args[0])
        return {
            fact: event
            for fact, event in found.items()
            if all(part.op != "rel" for part in subterms(event))
        }
