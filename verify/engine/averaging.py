"""Which letters a moment averages over, as far as that is known before definitions are unfolded."""

from __future__ import annotations

from collections.abc import Sequence, Set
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
        return RandomLetters(certain, frozenset(possible))

    def is_random(self, term: Term) -> bool:
        """Whether it may be: X and E[X | Y] are, and E[X] is not."""
        moments = (part for part in subterms(term) if part.op in MOMENTS)
        names = outside_moments(term).union(*map(_left_open, moments))
        return any(name in self.possible or is_capital(name) for name in names)

    def parameters(self, moment: Term, slots: Set[str]) -> Set[str]:
        """The slots that it takes as numbers. In g(x) = Var(x), x stands for a random variable."""
        random = unknowns(moment) & self.possible
        if random and random <= slots:
            slots -= random
        return {name for name in averaged(moment, moment.free & slots) if not is_capital(name)}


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
    bare = (x for item in items for x in conjuncts(item) if x.op not in ("rel", "or", "not"))
    return frozenset().union(*map(outside_moments, bare))
