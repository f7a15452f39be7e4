"""`prove`, the one way from a claim and its facts to a theorem."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from verify.proof import statements, theories
from verify.proof.algebra import showing
from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Form, Stuck
from verify.proof.cases import Search
from verify.proof.facts.stated import with_limits_of
from verify.proof.inference import relation_of
from verify.proof.reduction import Reduction
from verify.proof.theorem import Theorem, seal
from verify.proof.work import OutOfWork, limited_to
from verify.results import SideCondition
from verify.terms import Term, substitute, subterms
from verify.terms.lemma import Identity

WORK = 8_000  # counted steps for one claim


@dataclass(frozen=True)
class NoProof:
    unmet: tuple[Term, ...]  # facts that some rule lacked
    is_final: bool = True  # more work would change nothing


def prove(
    claim: Term, facts: Sequence[Term] = (), lemmas: Sequence[Identity] = (), work: int = WORK
) -> Theorem | NoProof:
    """Prove that the claim holds wherever its sides are defined and the facts hold."""
    return _outcome(claim, tuple(facts), tuple(lemmas), work, is_false=False)


def unmet_conditions(claim: Term, facts: Sequence[Term], work: int) -> NoProof:
    """What the rules lack, for a claim that has a counterexample and so is worth no search."""
    result = _outcome(claim, tuple(facts), (), work, is_false=True)
    return NoProof(result.unmet if isinstance(result, NoProof) else (), is_final=False)


@lru_cache(maxsize=256)
def _outcome(
    claim: Term, facts: tuple[Term, ...], lemmas: tuple[Identity, ...], work: int, is_false: bool
) -> Theorem | NoProof:
    unmet: list[Term] = []
    with limited_to(work) as budget, suppress(OutOfWork, Stuck, RecursionError):
        for reduction in theories.reductions(claim, facts):
            known = with_limits_of(facts, reduction.facts)
            search = Search(reduction.claim, known, lemmas, is_false)
            try:
                if search.run() and not _gives_up_a_candidate(claim, reduction, search):
                    return _theorem(claim, facts, reduction, search, work - budget.steps)
            except (Stuck, Undefined):
                pass
            finally:
                wanted = (showing.to_condition(*need) for need in search.unmet)
                unmet += _shown(wanted, reduction)
    return NoProof(tuple(dict.fromkeys(unmet)), is_final=budget.steps >= 0)


def _gives_up_a_candidate(claim: Term, reduction: Reduction, search: Search) -> bool:
    """An extremum may be taken at the very value of its variable that the search gave up."""
    points = (substitute(showing.to_term(form), reduction.meanings) for form in search.excluded)
    return any(
        part.op == "extremum" and part.args[1].name in point.free
        for point in points
        for part in subterms(claim)
    )


def _theorem(
    claim: Term, facts: tuple[Term, ...], reduction: Reduction, search: Search, work: int
) -> Theorem:
    ledgers = search.used
    used = [rule for ledger in ledgers for rule in ledger.rules]
    rules = tuple(dict.fromkeys(["algebra", *reduction.rules, *used]))
    discharged = {key: shown for ledger in ledgers for key, shown in ledger.discharged.items()}
    is_scalar = (reduction.claim, reduction.facts) == (claim, facts)
    hypotheses = _used(facts, search.consulted) if is_scalar else facts
    up_to, random = statements.open_constants(claim), statements.random_names(facts)
    averaged = frozenset().union(*map(statements.averaged_names, (claim, *hypotheses)))
    assumed = [*reduction.assumed, *(term for ledger in ledgers for term in ledger.assumed)]
    excluded = [showing.to_condition(form, "!=") for form in search.excluded]
    assumed += excluded if reduction.brings_divisors else []
    return seal(
        statement=claim,
        relation=relation_of(claim, up_to),
        up_to=up_to,
        hypotheses=hypotheses,
        excluded=_shown((each for each in excluded if each not in assumed), reduction),
        assumed=_shown(assumed, reduction),
        domain=_shown((_as_condition(*need) for need in search.domain), reduction),
        random=random,
        constant=averaged - random,
        rules=rules,
        lemmas=tuple(lemma.name for lemma in search.trusted if lemma.name in rules),
        side_conditions=(
            *reduction.side_conditions,
            *(SideCondition(*key, shown) for key, shown in discharged.items()),
        ),
        work=work,
    )


def _used(facts: tuple[Term, ...], consulted: set[str]) -> tuple[Term, ...]:
    """A range counts if it was looked up, or bears on a fact that counts. Any other fact counts."""
    others = [statements.names_in(fact) for fact in facts if not statements.is_range(fact)]
    return statements.connected(consulted.union(*others), facts)


def _shown(terms: Iterable[Term], reduction: Reduction) -> tuple[Term, ...]:
    return tuple(dict.fromkeys(showing.lettered(reduction.shown(t)) for t in terms))


def _as_condition(form: Form, need: str) -> Term:
    return showing.to_condition(form, need.removesuffix(" inside").replace("raised", ">"))
