"""An identity that a user vouches for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from verify.chains.written import Facts, Scribe, unreadable, values_of
from verify.engine import Options, judge
from verify.results import Fact, Verdict
from verify.terms import rel, substitute
from verify.terms.lemma import Identity
from verify.terms.sympy_bridge import Expr


class Lemma:
    """`lhs = rhs` wherever the hypotheses hold.

    A lemma is searched for counterexamples, but it is not proved: a verdict that rests on it says
    so. Each point of `fails_at` shows why a hypothesis is there, and must refute the bare identity.
    """

    def __init__(
        self,
        name: str,
        lhs: Expr,
        rhs: Expr,
        *,
        hypotheses: Facts = (),
        fails_at: Sequence[Mapping[Expr, Expr]] = (),
    ) -> None:
        self.name = name
        scribe = Scribe(hypotheses)
        self.identity = Identity(name, scribe.term(lhs), scribe.term(rhs), scribe.assumptions)
        self._fails_at = fails_at

    def fault(self) -> str:
        """What is wrong with the lemma, or nothing."""
        hypotheses = self.identity.hypotheses
        claim = rel(self.identity.left, "=", self.identity.right)
        if reason := unreadable((claim, *hypotheses)):
            return reason
        options = Options(strict=True, fixes=False)
        inside = judge(claim, [Fact(fact) for fact in hypotheses], options)
        if inside.verdict is Verdict.REFUTED:
            return f"it is false: {inside.message}"
        for point in self._fails_at:
            outside = substitute(claim, values_of(point))
            if judge(outside, (), options).verdict is not Verdict.REFUTED:
                return f"it was not seen to fail at {dict(point)}"
        return ""
