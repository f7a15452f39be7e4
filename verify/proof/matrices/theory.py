"""From a claim about matrices to a claim about numbers that implies it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Stuck
from verify.proof.cases import Search
from verify.proof.matrices.goals import Goal, Method
from verify.proof.matrices.knowledge import Knowledge
from verify.proof.matrices.scalars import Symbols
from verify.proof.reduction import Reduction
from verify.terms import MOMENTS, Term, conjuncts, node, rel, subterms
from verify.terms.matrices import has_matrices, root_order
from verify.terms.matrix_laws import Laws

_RULES = {
    "gradient": "matrix-differentials",
    "determinant": "determinants",
    **dict.fromkeys(MOMENTS, "random-vectors"),
}


def theory(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction] | None:
    """The scalar kernel would let matrices commute, so it never sees one."""
    return _reductions(claim, facts) if has_matrices(claim) else None


def _reductions(claim: Term, facts: tuple[Term, ...]) -> Iterator[Reduction]:
    symbols, goals = Symbols(), list(_goals(claim, ()))
    found, assumed = [], []
    for premises, relation in goals:
        claims = (
            each
            for method in Method
            for each in _attempts(Goal(relation, premises, facts, method, symbols))
        )
        if not (reduced := next((each for each in claims if _holds(*each)), None)):
            return
        found.append(reduced)
        assumed += _new_divisors(relation, premises, facts) if premises else []
    used = (_RULES[part.op] for part in subterms(claim) if part.op in _RULES)
    yield Reduction(
        node("and", *(scalar for scalar, _ in found)),
        tuple(dict.fromkeys(fact for _, known in found for fact in known)),
        ("matrix-algebra", *used),
        assumed=tuple(assumed),
        meanings=symbols.meanings,
        brings_divisors=_differentiates_a_root(claim),
    )


def _differentiates_a_root(claim: Term) -> bool:
    """The chain rule divides by √u, though ‖x‖ sin ‖x‖ has a gradient at 0 too."""
    return any(
        part.op == "norm"
        or (part.op == "fn" and part.name in ("sqrt", "root"))
        or (part.op == "pow" and root_order(part.args[1]) > 1)
        for gradient in subterms(claim)
        if gradient.op == "gradient"
        for part in subterms(gradient.args[0])
    )


def _new_divisors(relation: Term, premises: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
    """A conclusion that divides by c gives up the solutions with c = 0, as one on numbers does."""
    laws = Laws(facts)
    before, after = (Knowledge(sides, facts, premises, laws) for sides in ((), relation.args))
    new = (x for x in after.nonzero if x not in before.nonzero and not has_matrices(x))
    return [rel(x, "!=", 0) for x in new if not after.shows(rel(x, "!=", 0))]


def _goals(claim: Term, premises: Sequence[Term]) -> Iterator[tuple[Sequence[Term], Term]]:
    if claim.op == "implies":
        yield from _goals(claim.args[1], [*premises, *conjuncts(claim.args[0])])
    elif claim.op == "iff":
        for way in (claim.args, claim.args[::-1]):
            yield from _goals(node("implies", *way), premises)
    elif claim.op == "and":
        for part in claim.args:
            yield from _goals(part, premises)
    else:
        yield premises, claim


def _attempts(goal: Goal) -> Iterator[tuple[Term, tuple[Term, ...]]]:
    with suppress(Stuck):
        yield from goal.attempts()


def _holds(claim: Term, facts: tuple[Term, ...]) -> bool:
    with suppress(Stuck, Undefined):
        return Search(claim, facts, (), is_false=False).run()
    return False
