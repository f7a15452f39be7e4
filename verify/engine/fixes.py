"""Looks for one small edit that makes a refuted step provable.

Each must hold at the counterexample before a proof is tried, and only a proved one is offered.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from verify.engine.edits import RANGES, Path, candidates, spine, throughout
from verify.engine.figures import right_conclusion, right_value
from verify.engine.holes import Holes
from verify.engine.probability.fixes import mend
from verify.numeric import Sieve
from verify.results.judgement import Counterexample, Fix
from verify.terms import (
    Term,
    range_of,
    subterms,
)
from verify.terms.analysis.orders import orders_in
from verify.terms.probability.nodes import is_probabilistic

_MOST_PROOFS = 4
_MOST_EXPANSIONS = 40
_LARGEST_CLAIM = 400  # nodes


def suggest_fix(
    claim: Term,
    counterexample: Counterexample,
    unfold: Callable[[Term], Term],
    proves: Callable[[Term], bool],
    facts: Sequence[Term] = (),
) -> Fix | None:
    """`claim` is as written. `unfold` applies the definitions, as was done to `facts`."""
    if sum(1 for _ in subterms(claim)) > _LARGEST_CLAIM:
        return None
    figures = chain(right_value(claim, unfold), right_conclusion(claim, counterexample))
    if fix := next((fix for fix in figures if proves(fix.claim)), None):
        return fix
    if claim.op == "rel" and is_probabilistic(unfold(claim)):
        return mend(claim, unfold, proves, facts)
    if orders := orders_in(unfold(claim)):  # no point can try an edit, so the kernel does
        edits = (fix for fix in candidates(claim) if fix.claim.args[0] == claim.args[0])
        kept = (x for x in islice(edits, _MOST_EXPANSIONS) if orders_in(unfold(x.claim)) == orders)
        return next((fix for fix in kept if proves(fix.claim)), None)
    # Integrals and moments are dear to evaluate, and what differs may be inside one.
    paths, inner = _inside(claim)
    if inner is claim:
        return _mended(claim, lambda: Sieve(counterexample, facts), unfold, proves)

    def whole(edited: Term) -> Term:
        pairs = zip(edited.args, paths, strict=True)
        return claim.with_args(spine(side, path)[-1] for side, path in pairs)

    plain = [fact for fact in facts if fact.op == "rel" and fact.name not in ("~", "=")]
    plain += [fact for outer, _ in paths[0] for fact in range_of(outer)]
    fix = _mended(inner, lambda: Sieve(None, plain), unfold, lambda edited: proves(whole(edited)))
    if fix:
        return replace(fix, claim=whole(fix.claim))
    return _search(candidates(claim), Sieve(counterexample, facts), unfold, proves)


def _mended(
    claim: Term,
    sieve: Callable[[], Sieve],
    unfold: Callable[[Term], Term],
    proves: Callable[[Term], bool],
) -> Fix | None:
    holes = Holes(claim, unfold)
    fix = _search(candidates(claim, holes.edits(1)), sieve(), unfold, proves)
    others = chain(holes.edits(0), islice(throughout(claim), _MOST_EXPANSIONS))
    return fix or _search(others, sieve(), unfold, proves)


def _inside(claim: Term) -> tuple[tuple[Path, Path], Term]:
    """The bodies in which alone two equal sides differ, and the way down to each."""
    left, right = claim.args
    paths: tuple[Path, Path] = ((), ())
    found = paths, claim
    while claim.name == "=" and (left.op, left.name) == (right.op, right.name):
        pairs = enumerate(zip(left.args, right.args, strict=False))
        places = [place for place, pair in pairs if pair[0] != pair[1]]
        if len(places) != 1 or len(left.args) != len(right.args):
            break
        (place,), op = places, left.op
        paths = (*paths[0], (left, place)), (*paths[1], (right, place))
        left, right = left.args[place], right.args[place]
        if op == "call" or (place == 0 and op in (*RANGES, "expect", "antiderivative")):
            found = paths, claim.with_args([left, right])
    return found


def _search(
    edits: Iterable[Fix],
    sieve: Sieve,
    unfold: Callable[[Term], Term],
    proves: Callable[[Term], bool],
) -> Fix | None:
    proofs = 0
    for fix in edits:
        if sieve.passes(unfold(fix.claim)):
            if proves(fix.claim):
                return fix
            proofs += 1
        if proofs == _MOST_PROOFS or sieve.is_spent:
            break
    return None
