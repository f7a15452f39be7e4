"""Which letters a moment averages over, as far as that is known before definitions are unfolded."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from verify.engine.matrices.randomness import random_vectors
from verify.proof.statements import random_names
from verify.terms import BINDERS, MOMENTS, Term, conjuncts, contains, subterms, unknowns
from verify.terms.probability.nodes import TOTALS, joint, parts_of
from verify.terms.probability.randomness import (
    is_capital,
    outside_moments,
    random_variables,
    variables_in,
)


@dataclass(frozen=True)
class RandomLetters:
    certain: frozenset[str] = frozenset()  # declared, or alone in a moment of the facts
    possible: frozenset[str] = frozenset()  # these, and those that are random by convention
    has_matrices: bool = False  # and so a capital is no sign of a random variable

    @staticmethod
    def of(claim: Term, facts: Sequence[Term], *, has_matrices: bool = False) -> RandomLetters:
        stated = [part for fact in facts for part in subterms(fact) if part.op in MOMENTS]
        alone = (moment.free for moment in stated if len(unknowns(moment)) == 1)
        certain = random_names(facts).union(*alone)
        declarations = [fact for fact in facts if random_names([fact]) or fact.op == "fixed"]
        find, possible = random_vectors if has_matrices else random_variables, set(certain)
        for moment in (*stated, *(part for part in subterms(claim) if part.op in MOMENTS)):
            found = find(moment, declarations)
            possible.update(x.name for x in (variables_in(moment) if found is None else found))
        named = [fact.args for fact in facts if fact.name == "=" and fact.args[0].op == "sym"]
        for _ in named:  # y = 2X is as random as X.
            possible.update([y.name for y, body in named if possible & outside_moments(body)])
        return RandomLetters(certain, frozenset(possible), has_matrices)

    def is_random(self, term: Term) -> bool:
        """Whether it may be: X and E[X | Y] are, and E[X] is not."""
        return bool(self._among(not_averaged(term)))

    def _among(self, names: Set[str]) -> Set[str]:
        return {x for x in names if x in self.possible or (is_capital(x) and not self.has_matrices)}

    def parameters(self, moment: Term, slots: Set[str]) -> Set[str]:
        """The slots that it takes as numbers. In g(x) = Var(x), x stands for a random variable."""
        numbers: set[str] = set()
        for side in moment.args:  # So does Y in g(Y) = Cov(X, Y).
            random = unknowns(side) & self.possible | self._among(slots)
            numbers |= side.free & (slots - random if random <= slots else slots)
        return averaged(moment, numbers)

    def conditioned_on(self, term: Term) -> Set[str]:
        """The Y of E[X | Y] and of E[X | Y²], but not the n of E[X | Y_n]."""
        given = (x for part in subterms(term) if part.op == "given" for x in part.args[1:])
        bare = _bare(given)
        inside = {x.name for each in bare for x in variables_in(each)}
        return self._among(inside) | {x.name for x in bare if x.op == "sym"}

    def averaged_in(self, term: Term) -> Set[str]:
        """The letters and families that some moment in it may average over."""
        moments = (part for part in subterms(term) if part.op in MOMENTS)
        return {x for moment in moments for x in averaged(moment, unknowns(moment) & self.possible)}

    def moved_in_a_mean(self, term: Term) -> Term | None:
        """The x₁ of ∂/∂x₁ (x₂ E[x₁]), which the derivative would take for a number."""
        for part in subterms(term):
            if part.op == "by_element" and part.args[1].name in self.averaged_in(part.args[0]):
                return part.args[1]
            if part.op == "derivative" and part.style == "element":
                body, x, element = part.args
                means = (each for each in subterms(body) if each.op in MOMENTS)
                if element.name in self.possible and any(
                    averaged(mean, mean.free & {x.name}) for mean in means
                ):
                    return element
        return None


def captured(term: Term, declared: Set[str], random: Sequence[Term]) -> Term | None:
    """The x of ∫ (x − E[x])² dx, which is a number outside the mean and random inside it."""
    totals = [part for part in subterms(term) if part.op in BINDERS and part.op in TOTALS]
    bound = {total.args[1] for total in totals}
    for total in totals:
        body, x = total.args[:2]
        if x in random and any(p.op == "density" and x.name in p.free for p in subterms(body)):
            continue  # It runs over the values of x, and the kernel tells the two apart.
        moments = (part for part in subterms(body) if part.op in MOMENTS)
        if any(_may_average(moment, x, bound, declared) for moment in moments):
            return x
    return None


def _may_average(moment: Term, x: Term, bound: Set[Term], declared: Set[str]) -> bool:
    """It does not in E[xY], nor in Pr(y = x), where something else is random."""
    subjects, _, measure = parts_of(moment)
    subject = joint(subjects)
    variables = variables_in(subject)
    if x not in variables or x.name in _left_open(moment):
        return False
    if x.name in declared or (measure and x.name in measure.free):
        return True
    others = [each for each in variables if each not in bound]
    if measure or (others and contains(subject, "rel")):
        return False
    others += [part for part in subterms(subject) if part.op == "call"]
    return not any(v.op == "index" or v.name in declared or is_capital(v.name) for v in others)


def averaged(moment: Term, letters: Set[str]) -> frozenset[str]:
    """Those of these letters that it would average over, if they were random."""
    return frozenset(letters) - _left_open(moment)


def _left_open(moment: Term) -> frozenset[str]:
    """E[X | Y] is still a function of Y, and Pr(x) of x."""
    subjects, conditions, _ = parts_of(moment)
    items = (*conditions, *(subjects if moment.op == "prob" else ()))
    return frozenset().union(*map(outside_moments, _bare(items)))


def _bare(items: Iterable[Term]) -> list[Term]:
    return [x for item in items for x in conjuncts(item) if x.op not in ("rel", "or", "not")]


def not_averaged(term: Term) -> frozenset[str]:
    """The names that it is still a function of: x in x − E[x] and in E[y | x], but not in E[x]."""
    moments = (part for part in subterms(term) if part.op in MOMENTS)
    return outside_moments(term).union(*map(_left_open, moments))
