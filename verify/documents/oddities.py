"""Forms that nobody writes on purpose. They show a slip whatever else the page may mean."""

from __future__ import annotations

from itertools import combinations

from verify.terms import Term, subterms, unknowns

_RANGES = ("sum", "prod", "integral")
_TOTALS = (*_RANGES, "sum_over", "prod_over", "integral_over")
_COPIED = 3  # nodes, in a term that is too long to be written twice for 2a


def has_an_oddity(claim: Term) -> bool:
    """On one side alone: what both have was only copied."""
    left, right = (_oddities(side, claim) for side in (claim.args[0], claim.args[-1]))
    return left != right


def _oddities(side: Term, claim: Term) -> set[Term]:
    bound = {part.args[1].name for part in subterms(claim) if part.op in _TOTALS}
    return {
        part
        for part in subterms(side)
        if _repeats_a_term(part)
        or _has_one_value(part)
        or _moves_itself(part)
        or _differentiates_its_twin(part)
        or _lacks_an_index(part, claim)
        or _runs_over_another_letter(part, side.free & bound)
    }


def _repeats_a_term(part: Term) -> bool:
    """A term that was copied to be changed, and then was not. `a - a` among others is a trick."""
    terms = part.args if part.op == "add" else ()
    if len(terms) == 2 and terms[1] == -terms[0]:
        terms = (terms[0], terms[0])
    return any(
        a == b and unknowns(a) and len(a.inner_parts) >= _COPIED for a, b in combinations(terms, 2)
    )


def _has_one_value(part: Term) -> bool:
    """A range from n to n."""
    return part.op in _RANGES and bool(part.args[2].free) and part.args[2] == part.args[3]


def _moves_itself(part: Term) -> bool:
    """`x = x - c`, as a side of an implication."""
    is_equation = part.op == "rel" and part.name == "=" and part.args[0].op == "sym"
    if not is_equation or part.args[1].op != "add" or len(part.args[1].args) != 2:
        return False
    letter, (first, step) = part.args[0], part.args[1].args
    return (
        first == letter
        and bool(step.free)
        and len(step.inner_parts) <= 1
        and step.free != letter.free
    )


def _differentiates_its_twin(part: Term) -> bool:
    """`d/dz (aZ + b)`, where the case of the letter is all that is missing."""
    if part.op != "derivative" or part.args[0].op not in ("add", "mul", "div", "pow", "fn"):
        return False
    names, variable = part.args[0].free, part.args[1].name
    return variable not in names and variable.swapcase() in names


def _lacks_an_index(part: Term, claim: Term) -> bool:
    """`Σ_k y_ij`, in a step that has y_ijk too."""
    if part.op != "sum" or part.args[1].name in part.args[0].free:
        return False
    fuller = {(x.name, x.args[:-1]) for x in claim.inner_parts if x.args[-1:] == part.args[1:2]}
    return any(x.op == "index" and (x.name, x.args) in fuller for x in subterms(part.args[0]))


def _runs_over_another_letter(part: Term, loose: frozenset[str]) -> bool:
    """`Σ_x p(y)`, where y is bound elsewhere in the step and free here."""
    if part.op not in _TOTALS:
        return False
    body, variable = part.args[:2]
    return variable.name not in body.free and not loose.isdisjoint(body.free)
