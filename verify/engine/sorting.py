"""The sorts of a claim, and the verdict on one that has none."""

from __future__ import annotations

from collections.abc import Sequence

from verify.engine.definitions import Definitions, Unclear
from verify.proof.facts.stated import with_limits_of
from verify.results import Code, StepWarning, WarningCode
from verify.sorts import NotUnderstood, ShapeError, Sorted, SortError, infer, is_declaration
from verify.terms import Term, subterms, unknowns


def with_sorts(claim: Term, facts: Sequence[Term], definitions: Definitions) -> Sorted:
    try:
        found = infer(claim, facts, definitions.peek)
    except NotUnderstood as error:
        raise Unclear(str(error), Code.NOT_UNDERSTOOD) from None
    except ShapeError as error:
        warning = StepWarning(WarningCode.SHAPE, str(error)) if error.certain else None
        raise Unclear(f"the shapes do not fit: {error}", Code.AMBIGUOUS, warning) from None
    except SortError as error:
        raise Unclear(str(error), Code.UNSUPPORTED) from None
    for fact in (f for f in found.facts if (f.op, f.name) == ("property", "orthogonal")):
        if any((part.op, part.name) == ("array", "C") for part in subterms(fact)):
            raise Unclear("of a complex matrix, orthogonal may mean QᵀQ = I or QᴴQ = I")
    if found.has_matrices:
        return found
    # A claim about numbers loses the facts on matrices, and one of them may have been a range.
    kept = {unknowns(fact) for fact in found.facts}
    lost = [fact for fact in facts if unknowns(fact) not in kept and not is_declaration(fact)]
    return found._replace(facts=with_limits_of(lost, found.facts)) if lost else found
