"""Each verdict's record and its one-line message."""

from __future__ import annotations

from collections.abc import Sequence

from verify.engine.question import Question
from verify.numeric import Agreement
from verify.proof import Theorem
from verify.proof.restating import as_written
from verify.proof.statements import variable_of_integration
from verify.results import Counterexample, Fact, Fix, Judgement, Verdict
from verify.results.wording import counted, describe
from verify.terms import Term, node, rel, subterms, sym
from verify.terms.text import to_text

# The constant may change at a pole or a jump, where derivatives are not compared.
_UP_TO = ", up to a constant on each interval"


def theorem_of(judgement: Judgement) -> Theorem | None:
    """What a proved or conditional step showed, as written. Its hypotheses are the facts that it
    needed, and its conditions."""
    return judgement.theorem if isinstance(judgement.theorem, Theorem) else None


def proved(
    question: Question,
    proof: Theorem,
    granted: Sequence[Term],
    check: Agreement | None,
) -> Judgement:
    fixed = (rel(node("var", count), "=", 0) for count in question.fixed_counts)
    granted = (*question.conditions, *granted, *question.held_fixed, *fixed)
    needs = [to_text(question.shown(condition)) for condition in (*granted, *proof.assumed)]
    if len(proof.assumed) > 1:
        needs[len(granted) :] = [
            "the sums and integrals of its unknown functions converge absolutely"
        ]
    conditions = [Fact(condition, particular=True) for condition in granted]
    trusted = proof.lemmas
    message = f"by {', '.join(proof.rules)}"
    if needs:
        message = f"holds if {' and '.join(needs)}, {message}"
    if proof.up_to:
        message += _UP_TO
    if excluded := [each for each in proof.excluded if each not in granted]:
        message += f", for {_listed(question, excluded)}"
    if trusted:
        message += f"; it trusts your {', '.join(trusted)}"
    message += f"; {_agreement(question, check)}" if check else "; it could not be evaluated"
    return Judgement(
        Verdict.CONDITIONAL if needs else Verdict.PROVED,
        message + _randomness(question),
        rules=proof.rules,
        trusted=trusted,
        side_conditions=proof.side_conditions,
        conditions=tuple(map(question.shown, (*granted, *proof.assumed))),
        excluded=tuple(map(question.shown, proof.excluded)),
        facts=question.sources,
        digits=check.digits if check else 0,
        points=check.points if check else 0,
        theorem=as_written(proof, question.written, (*question.needed(proof), *conditions)),
    )


def numeric(question: Question, found: Agreement, granted: Sequence[Term]) -> Judgement:
    granted = (*question.conditions, *granted)
    message = f"no proof was found, but {_agreement(question, found)}"
    message += _UP_TO if variable_of_integration(question.claim) else ""
    message += f", if {_listed(question, granted)}" if granted else ""
    return Judgement(
        Verdict.NUMERIC,
        message + _randomness(question),
        conditions=tuple(map(question.shown, granted)),
        facts=question.sources,
        digits=found.digits,
        points=found.points,
    )


def refuted(question: Question, example: Counterexample, fix: Fix | None) -> Judgement:
    if question.premises:
        why = "the implication fails"
    else:
        why = "the two sides differ" if question.claim.name == "=" else "the relation fails"
    return Judgement(
        Verdict.REFUTED,
        f"{why}{_randomness(question)}: {describe(example)}",
        facts=question.sources,
        counterexample=example,
        fix=fix,
    )


def _listed(question: Question, terms: Sequence[Term]) -> str:
    return " and ".join(to_text(question.shown(term)) for term in terms)


def _agreement(question: Question, found: Agreement) -> str:
    if found.is_enclosed:
        return "interval bounds show it over its whole range"
    what = "the sides agree" if question.claim.name == "=" else "it holds"
    return f"{what} to {found.digits} digits at {counted(found.points, 'point')}"


def _randomness(question: Question) -> str:
    events = {part.args[0] for part in subterms(question.claim) if part.op == "event"}
    names = ", ".join(
        to_text(sym(x.name) if x.name else x) for x in question.random if x not in events
    )
    return f" (taking {names} as random)" if names else ""
