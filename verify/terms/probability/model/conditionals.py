"""Which law, and which of its variables, a density or the subscript of a mean speaks of."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

from verify.terms.build import ONE, node
from verify.terms.probability.masses import AMBIENT, NO_INDICES, Unsupported
from verify.terms.probability.model.space import Space
from verify.terms.probability.nodes import AVERAGES, OF_PROBABILITY, joint, parts_of
from verify.terms.probability.variables import are_apart, letter_of, variable_of, written
from verify.terms.term import BINDERS, Term
from verify.terms.text import to_text
from verify.terms.walk import fresh, subterms

_ONE_LAW = (*OF_PROBABILITY, "f", r"\pi")  # as in π(θ | x) ∝ f(x | θ) π(θ)


class Conditional(NamedTuple):
    """A density or a probability. Each variable maps to its value."""

    law: str
    indices: Term
    outcomes: dict[Term, Term]
    conditions: dict[Term, Term]


class Conditionals:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.guess = ""  # what had to be guessed, so that no counterexample is to be believed

    @cached_property
    def letters(self) -> dict[str, str]:
        """p, f and π are one law, unless two of them are densities of the same thing."""
        shapes: dict[str, set[tuple[frozenset[Term], ...]]] = {}
        for density in self.space.densities:
            if density.name in _ONE_LAW:
                shape = tuple(frozenset(t.args[0] for t in side.args) for side in density.args[:2])
                shapes.setdefault(density.name, set()).add(shape)
        laws, seen = {}, set[tuple[frozenset[Term], ...]]()
        for name in sorted(shapes, key=_ONE_LAW.index):
            is_bare = any(not outcomes for outcomes, _ in shapes[name])
            if not seen or (seen.isdisjoint(shapes[name]) and not is_bare):
                laws[name] = AMBIENT
                seen |= shapes[name]
        return laws

    def conditional(self, density: Term) -> Conditional:
        if density.op != "density":
            raise Unsupported(f"the distribution {to_text(density)} is not understood here")
        sides: list[dict[Term, Term]] = [{}, {}]
        for side, values in zip(density.args[:2], sides, strict=True):
            for taken in side.args:
                variable, value = taken.args
                more = self.space.values(variable, value)
                is_event = variable.name in self.space.events - {*self.space.partitions}
                if is_event and variable_of(value) == variable:
                    more = {node("event", variable): ONE}
                if not more.keys().isdisjoint(values):
                    raise Unsupported("a variable stands twice in a density")
                values |= more
        self._check_order(density)
        law = self.letters.get(density.name, density.name)
        return Conditional(law, joint(density.args[2:]), *sides)

    def _check_order(self, density: Term) -> None:
        """Beside q(x' | x), q(x | x') is the same kernel at other values, and no posterior."""
        outcomes, conditions = ({t.args[0] for t in side.args} for side in density.args[:2])
        for first, second in ((a, b) for a in outcomes for b in conditions):
            if letter_of(first.name) == letter_of(second.name) and not are_apart(first, second):
                for other in self.space.densities:
                    sides = [{t.args[0] for t in side.args} for side in other.args[:2]]
                    if other.name == density.name and second in sides[0] and first in sides[1]:
                        raise Unsupported("it may be a transition kernel")

    def as_conditional(self, term: Term) -> Conditional | None:
        """A density, or a probability that only gives variables values."""
        try:
            if term.op == "density":
                return self.conditional(term)
            if term.op != "prob":
                return None
            (event,), conditions, measure = parts_of(term)
            listed = event.args if event.op in ("joint", "intersection") else (event,)
            outcomes, rest = self.space.assignments(listed, {})
            given, limits = self.space.assignments(conditions, outcomes)
        except Unsupported:
            return None
        is_plain = not (rest or limits or measure)
        return Conditional(AMBIENT, NO_INDICES, outcomes, given) if is_plain else None

    def measure(self, subscript: Term | None, subject: Term) -> Conditional:
        """What the subscript of a mean says. With no outcomes, all that is random is averaged."""
        plain = Conditional(AMBIENT, NO_INDICES, {}, {})
        if subscript is None:
            return plain
        if subscript.op == "rel":
            drawn, _ = self.space.assignments(subscript.args[0].args, {})
            found = self._completed(subscript.args[1], drawn)
            draws = (p.args for p in self.space.parts if p.op == "rel" and p.name == subscript.name)
            if len({letters for letters, law in draws if law == subscript.args[1]}) > 1:
                self.guess = "the letters that are drawn from one law may be only dummies"
            if set(found.outcomes.values()) != set(drawn.values()):
                raise Unsupported("the variables that are drawn are not those of the density")
            return found
        if subscript.op != "joint":
            return self._completed(subscript, None, subject)
        listed, conditions, _ = parts_of(subscript)
        values, given = (self.space.assignments(each, {})[0] for each in (listed, conditions))
        has_random = any(self.space.is_random(p) and p not in listed for p in subterms(subject))
        if has_random and not any(map(self.space.is_random, listed)) and not conditions:
            return plain._replace(conditions=values)  # E_θ[X]
        self.guess = "it is not clear what a mean with this subscript averages over"
        if not any(part in listed for part in subterms(subject)):
            return plain._replace(conditions=values, outcomes=self._inside(subject))
        return plain._replace(outcomes=values, conditions=given)

    def _completed(
        self, term: Term, drawn: dict[Term, Term] | None, subject: Term | None = None
    ) -> Conditional:
        """A bare q is the density of that law that is written out elsewhere."""
        if term.op == "call" and drawn:
            self.guess = f"nothing is known here of {to_text(term)}"
            return Conditional(term.name, joint(term.args), drawn, {})
        own = self.conditional(term)
        if own.outcomes:
            return own
        in_claim = [p for p in dict.fromkeys(subterms(self.space.claim)) if p.op == "density"]
        found = [
            other
            for other in map(self.conditional, (d for d in in_claim if d.name == term.name))
            if other.outcomes and other.indices == own.indices
            if own.conditions.items() <= other.conditions.items()
            if drawn is None or other.outcomes.keys() == drawn.keys()
        ]
        widest = [
            one
            for one in found
            if all(
                other.outcomes.keys() <= one.outcomes.keys()
                and other.conditions.keys() <= {*one.conditions, *one.outcomes}
                and one.conditions.keys() <= other.conditions.keys()
                for other in found
            )
        ]
        if widest:
            if len({frozenset(other.outcomes) for other in found}) > 1:
                self.guess = f"it is not clear what {to_text(term)} is the density of"
            chosen = widest[0]
            plain = {x: written(x) for x in chosen.outcomes}
            return chosen._replace(outcomes=drawn or plain)
        if found:
            raise Unsupported(f"it is not clear what {to_text(term)} is the density of")
        if drawn is None or any(d.name == term.name and d.args[0].args for d in in_claim):
            self.guess = f"it is not clear what {to_text(term)} is the density of"
        return own._replace(outcomes=drawn or (self._inside(subject) if subject else {}))

    def _inside(self, subject: Term) -> dict[Term, Term]:
        """The variables of a mean that stand nowhere outside a mean."""
        outside = set(_outside_means(self.space.claim))
        inside = [
            x
            for x in _outside_means(subject)
            if x not in outside and x.free <= self.space.claim.free
        ]
        inside = [x for x in _outside_means(subject) if x not in outside] if inside else inside
        if not inside and not any(x.op == "index" for x in _outside_means(subject)):
            raise Unsupported("it is not clear what a mean averages over")
        inside = inside or [x for x in _outside_means(subject) if x.op == "index"]
        return {self.space.variable(x): x for x in inside}

    def compared(self, first: Term, second: Term) -> tuple[list[Conditional], list[Conditional]]:
        """The factors of the two laws of a divergence."""
        factors = [list(x.args) if x.op == "mul" else [x] for x in (first, second)]
        written_out = [d for side in factors for d in side if self.conditional(d).outcomes]
        drawn = {x: v for d in written_out for x, v in self.conditional(d).outcomes.items()}
        if len(written_out) == sum(map(len, factors)):
            left, right = ([*map(self.conditional, side)] for side in factors)
        elif any(len(side) > 1 for side in factors):
            raise Unsupported("a product of laws needs their variables")
        else:
            guess = self.guess
            drawn = drawn or self._completed(first, None).outcomes
            drawn = drawn or self._completed(second, None).outcomes or self._some_variable()
            self.guess = guess
            left, right = ([self._completed(x, drawn)] for x in (first, second))
        outcomes = [[x for each in side for x in each.outcomes] for side in (left, right)]
        if len({*outcomes[0]}) < len(outcomes[0]) or not {*outcomes[0]} <= {*outcomes[1]}:
            raise Unsupported("the two distributions are of different variables")
        return left, right

    def _some_variable(self) -> dict[Term, Term]:
        """For laws that are all bare: the one variable that the claim's densities are of."""
        found = {x for d in self.space.densities for x in self.conditional(d).outcomes}
        if len(found) > 1:
            raise Unsupported("it is not clear what the distributions are of")
        variable = (
            found.pop() if found else Term("variable", name=fresh("x", self.space.claim.free).name)
        )
        return {variable: written(variable)}


def _outside_means(term: Term) -> list[Term]:
    if term.op in ("sym", "index", "run"):
        return [term]
    if term.op in AVERAGES or term.op == "variable":
        return []
    found = [value for arg in term.args for value in _outside_means(arg)]
    return [x for x in dict.fromkeys(found) if term.op not in BINDERS or x != term.args[1]]
