"""Whether a sign, a range or integrality plainly follows from others."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from verify.proof import Theorem, prove
from verify.terms import Term, unknowns


def follows(claim: Term, facts: Iterable[Term], also: Iterable[Term] = ()) -> bool:
    """From `also`, and those of the facts that share a name with either."""
    names = unknowns(claim).union(*map(unknowns, also := tuple(also)))
    near = (fact for fact in facts if fact.name != "=" and not names.isdisjoint(unknowns(fact)))
    return _is_proved(claim, (*near, *also))


@lru_cache(maxsize=1024)
def _is_proved(claim: Term, facts: tuple[Term, ...]) -> bool:
    return isinstance(prove(claim, facts, work=150), Theorem)
