"""Facts that contradict each other prove nothing, and refute nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from verify.engine.proving import BRIEF
from verify.engine.question import Question
from verify.numeric import satisfiable
from verify.proof import Theorem, prove
from verify.results import Code, Judgement, unchecked
from verify.terms import MOMENTS, NEGATED, Term, rel, subterms, unknowns
from verify.terms.matrices import bare, has_matrices
from verify.terms.probability.nodes import is_probabilistic


def verdict(question: Question) -> Judgement:
    if question.premises and can_hold(replace(question, claim=question.claim.args[1])):
        return unchecked(
            "no solution of the premise was found, and without one it proves nothing",
            Code.CONTRADICTORY_FACTS,
        )
    return unchecked(
        "the facts seem to contradict each other, and then they prove nothing",
        Code.CONTRADICTORY_FACTS,
    )


def can_hold(question: Question) -> bool:
    """Facts on unknown functions, sets and moments cannot be searched, so they are left out."""
    searchable = [
        fact
        for fact in (*question.facts, *question.premises)
        if fact.op in ("rel", "and", "or")
        and not is_probabilistic(fact)
        and not (fact.name == "in" and fact.args[1].op == "sym")
        and not any(p.op in ("call", "sum_over", "distribution", *MOMENTS) for p in subterms(fact))
    ]
    tight = [fact for fact in searchable if not _only_gives_a_value(fact, searchable)]
    return not tight or satisfiable(tight)


def _only_gives_a_value(fact: Term, facts: list[Term]) -> bool:
    """As `a_2 = 3 a_1` does, if no other fact has that vector. Solving may not find it."""
    is_listed = fact.name == "in" and fact.args[1].op == "finite_set" and fact.args[1].args
    if not has_matrices(fact) or not (fact.name == "=" or is_listed):
        return False
    subject = fact.args[0].args[0] if fact.args[0].op == "entry" and is_listed else fact.args[0]
    leaf = bare(subject)
    parts = (part for each in facts for part in subterms(each) if part.name == leaf.name)
    rivals = [p for p in parts if p == leaf or p.op != "index" or p.free or leaf.free]
    return subject.op == "array" and len(rivals) == 1


def rules_out(question: Question, conditions: Iterable[Term]) -> bool:
    """Whether a point meets the facts, those on functions too, but none found meets these too."""
    return satisfiable(question.facts) and not satisfiable([*question.facts, *conditions])


def has_no_domain(question: Question, needs: Iterable[Term]) -> bool:
    """Whether what the sides need, in order to be defined, holds at no point found."""
    names = unknowns(question.claim)
    return not can_hold(question.given([need for need in needs if unknowns(need) <= names]))


def has_impossible_moment(question: Question) -> bool:
    """Whether the other facts rule out a number that is given for a moment."""
    for fact in question.facts:
        if fact.name in NEGATED and {bool(unknowns(side)) for side in fact.args} == {True, False}:
            if not any(side.op in MOMENTS for side in fact.args):
                continue
            denial = rel(fact.args[0], NEGATED[fact.name], fact.args[1])
            others = [other for other in question.facts if other != fact]
            if isinstance(prove(denial, others, work=BRIEF), Theorem):
                return True
    return False
