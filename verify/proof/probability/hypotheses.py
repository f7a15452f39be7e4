"""Checking what a lemma needs, with the scalar kernel."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from verify.proof.algebra.context import Undefined
from verify.proof.algebra.forms import Atom, Stuck
from verify.proof.calculus.continuity import is_continuous
from verify.proof.calculus.derivatives import derivative
from verify.proof.cases import Search
from verify.proof.facts.stated import with_limits_of
from verify.proof.work import at_most
from verify.terms import Term
from verify.terms.probability.nodes import is_probabilistic

_WORK = 600


def holds(hypothesis: Term, facts: Sequence[Term]) -> bool:
    """Whether it is defined and true wherever the facts hold, with nothing taken on trust."""
    search = Search(hypothesis, _plain(facts), (), False)
    with at_most(_WORK), suppress(Stuck, Undefined):
        found = search.run()
        is_assumed = any(ledger.assumed for ledger in search.used)
        return found and not (search.excluded or search.domain or is_assumed)
    return False


def has_no_cusp(function: Term, u: Term, facts: Sequence[Term]) -> bool:
    """Whether its derivative is continuous in u, so that the sign of the second one tells."""
    x = Atom("sym", u.name)
    with at_most(_WORK), suppress(Stuck, Undefined):
        ctx = Search(function, _plain(facts), (), False).context((), evaluate=True).child()
        ctx.smooth_unknowns = True
        form = ctx.normal(function)
        return is_continuous(ctx, form, x, smoothly=True) or (
            is_continuous(ctx, form, x) and is_continuous(ctx, derivative(ctx, form, x), x)
        )
    return False


def _plain(facts: Sequence[Term]) -> tuple[Term, ...]:
    return with_limits_of(facts, [fact for fact in facts if not is_probabilistic(fact)])
