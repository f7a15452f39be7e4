"""Puts the random variables on a small probability space.

A variable X becomes a family: its cells are its values on the faces of the dice that it depends
on. Independent variables have a die each, and all others depend on every die, so that nothing is
independent by accident. The cells are then unknowns like any other, and facts on moments are
equations for them.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction

from verify.numeric.evaluation.moments import UNEQUAL, WEIGHTS
from verify.numeric.evaluation.shape import shape
from verify.numeric.numbers.values import Unsure
from verify.terms import (
    MOMENTS,
    ONE,
    Term,
    as_term,
    node,
    rel,
    substitute,
    subterms,
    sym,
    total,
    transform,
    unknowns,
)
from verify.terms.distributions import law
from verify.terms.probability.randomness import random_variables

MARK = "~"  # a random variable's family is named MARK, its number of indices, and its name
_DECLARATIONS = ("random", "independent", "identical")


class Space:
    def __init__(self, claim: Term, facts: Sequence[Term]) -> None:
        self.claim = claim
        self.declared = [fact for fact in facts if fact.op in _DECLARATIONS]
        self.laws = [fact for fact in facts if (fact.op, fact.name) == ("rel", "~")]
        self.facts = [fact for fact in facts if fact not in (*self.declared, *self.laws)]
        self.named = frozenset().union(*(unknowns(fact.args[0]) for fact in self.laws))
        # Agreement without a fact is agreement with it, but a failure without it shows nothing.
        left_out = [fact for fact in self.facts if not self.named.isdisjoint(_inside_moments(fact))]
        self.is_loosened = any(fact.name != "=" or len(set(fact.args)) > 1 for fact in left_out)
        self.facts = [fact for fact in self.facts if fact not in left_out]
        self.facts += [condition for fact in self.laws for condition in _support(fact)]
        self.weakness = ""

    def rewritten(self) -> tuple[Term, list[Term]]:
        terms = (self.claim, *self.facts)
        if all(MOMENTS.isdisjoint(shape(term).kinds) for term in terms):
            return self.claim, self.facts
        inside = frozenset().union(*map(_inside_moments, terms))
        if not inside.isdisjoint(self.named):
            raise Unsure("a moment of a named distribution was not evaluated")
        self._declare()
        moments = (part for part in subterms(self.claim) if part.op in MOMENTS)
        # The mean of an indicator is a probability too.
        if any(x.op == "prob" or "cases" in shape(x).kinds for x in moments):
            self.weakness = "a small probability space says little about probabilities"
        if sum(fact.name == "=" and bool(_inside_moments(fact)) for fact in self.facts) > 3:
            self.weakness = "so many equations leave little freedom to a variable of five values"
        facts = [_on_every_face(self._placed(fact)) for fact in self.facts]
        return _exposed(self._placed(self.claim), lambda outcome: ONE), facts

    def _declare(self) -> None:
        variables = [arg for fact in self.declared for arg in fact.args]
        if any(arg.op not in ("sym", "index") for arg in variables):
            raise Unsure("a fact on random variables cannot be honoured")
        if not (random := random_variables(self.claim, [*self.declared, *self.facts])):
            raise Unsure("it is not clear which symbols are random")
        self.names = {variable.name for variable in random}
        groups = {fact.args for fact in self.declared if fact.op == "independent"}
        self.independent = list(dict.fromkeys(x for g in sorted(groups, key=repr) for x in g))
        literal = any(x.op == "index" and not x.free for x in variables)
        # X_i ⊥ Y speaks of each member alone, and the dice keep the whole family apart.
        by_member = any(len(g) > 1 and any(x.op == "index" for x in g) for g in groups)
        if len(groups) > 1 or literal or by_member:
            self.weakness = "the variables tried were more independent or alike than is stated"
        self.twins: dict[str, str] = {}
        for fact in self.declared:
            if fact.op == "identical":
                names = {arg.name for arg in fact.args}
                names |= {a for a, b in self.twins.items() if b in map(self.twins.get, names)}
                self.twins |= dict.fromkeys(names, min(names))

    def _placed(self, term: Term) -> Term:
        def cell(part: Term) -> Term:
            is_random = part.op == "index" and part.name in self.names
            return self._variable(part.name, part.args) if is_random else part

        plain = {name: self._variable(name, ()) for name in self.names}
        return substitute(transform(term, cell), plain)

    def _variable(self, name: str, indices: tuple[Term, ...]) -> Term:
        alone = any(x.name == name for x in self.independent)
        faces = [Term("outcome", indices, name) if alone else Term("outcome", (), "")]
        if name in self.twins:
            # On one die, the same values in another order have the same distribution.
            place = as_term(sorted(self.twins).index(name))
            face = faces[0] if alone else node("turn", faces[0], total([place, *indices]))
            self.weakness = self.weakness or ("" if alone else "few joint laws were tried")
            return Term("index", (face,), f"{MARK}0{self.twins[name]}")
        if not alone:
            faces += [Term("outcome", (ONE,) * len(x.args), x.name) for x in self.independent[:3]]
        return Term("index", (*indices, *faces), f"{MARK}{len(indices)}{name}")


def with_unequal_chances(term: Term) -> Term:
    return transform(term, lambda p: Term(p.op, p.args, UNEQUAL) if p.op in MOMENTS else p)


def chances() -> dict[Term, Term]:
    """Those of the values that a counterexample lists for a random variable, if they differ."""
    weights = WEIGHTS[UNEQUAL]
    listed = (as_term(Fraction(weight, sum(weights))) for weight in weights)
    return {sym(r"\text{probabilities}"): node("finite_set", *listed)}


def _inside_moments(term: Term) -> frozenset[str]:
    if MOMENTS.isdisjoint(shape(term).kinds):
        return frozenset()
    return frozenset().union(*(unknowns(part) for part in subterms(term) if part.op in MOMENTS))


def _exposed(term: Term, face: Callable[[Term], Term]) -> Term:
    """Fix the outcomes that stand outside every moment."""
    if not shape(term).is_random:
        return term
    if term.op == "outcome":
        return face(term)
    return term.with_args([_exposed(arg, face) for arg in term.args])


def _on_every_face(fact: Term) -> Term:
    """A fact on a random variable holds for every outcome, as one on x_i does for every i."""
    faces: dict[Term, Term] = {}

    def face(outcome: Term) -> Term:
        if not outcome.free <= fact.free:
            raise Unsure("a fact on a sum of random variables cannot be honoured")
        return faces.setdefault(outcome, sym(f"#face {len(faces)}"))

    return _exposed(fact, face)


def _support(fact: Term) -> list[Term]:
    """What a distribution says of its parameters and of each value."""
    x, distribution = fact.args
    if distribution.op != "distribution":
        raise Unsure("a distribution is not known")
    stated = law(distribution, x)
    possible = [rel(stated.density, "!=", 0)] if stated.discrete else []
    return [*stated.conditions, *stated.support(x), *possible]
