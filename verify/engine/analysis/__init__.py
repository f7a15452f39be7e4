"""What the notation of analysis means, in terms that the kernel and the numerics know.

`completed` comes before definitions are unfolded, and `lowered` after. See docs/analysis.md.
"""

from __future__ import annotations

from collections.abc import Sequence

from verify.engine.analysis import (
    asymptotics,
    calculus,
    constants,
    derivatives,
    impulses,
    indices,
    objectives,
    opaque,
    regions,
    transforms,
)
from verify.engine.analysis.lowering import Lowered
from verify.results import Fact
from verify.terms import Term, conjuncts
from verify.terms.analysis.nodes import CONSTANT


def completed(claim: Term, facts: Sequence[Fact]) -> tuple[Term, Sequence[Fact]]:
    """The claim with its functions applied to their arguments, and the limit it leaves unsaid."""
    facts = [fact for fact in facts if CONSTANT not in fact.term.args]  # it names no one number
    stated = [part for fact in facts for part in conjuncts(fact.term)]
    claim = derivatives.spelled_out(claim, stated)
    claim, implied = asymptotics.with_remainder(claim, stated)
    return claim, [*facts, *implied] if implied else facts


def lowered(completed_claim: Term, claim: Term, facts: Sequence[Term]) -> Lowered:
    """Of the unfolded claim."""
    found = Lowered(claim, tuple(facts), derivatives.doubt(claim))
    found = constants.dropped(objectives.abstracted(opaque.as_functions(found)), completed_claim)
    found = calculus.conventional(asymptotics.located(found, completed_claim))
    return regions.iterated(transforms.forward(indices.counted(impulses.sifted(found))))
