"""The small edits of a claim about chances, tried under finite laws before any is proved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations, islice

from verify.engine.edits import Path, candidates, spine, throughout
from verify.numeric import Agreement, examine, seems_false
from verify.results import Fix
from verify.terms import MOMENTS, Term, fn, node, replaced, subterms
from verify.terms.alphabet import SLOT
from verify.terms.probability.nodes import (
    MEASURES,
    about_the_bar,
    arguments_of,
    conditioned,
    parts_of,
)

_MOST_EDITS = 120
_MOST_EXAMINED = 12
_MOST_PROOFS = 3
_OPPOSITES = {"union": "intersection", "intersection": "union", "expect": "var", "var": "expect"}


def mend(
    claim: Term,
    ready: Callable[[Term], Term],
    proves: Callable[[Term], bool],
    facts: Sequence[Term],
) -> Fix | None:
    """`claim` is as written, and `ready` makes an edit of it fit to evaluate."""
    listed = {id(x) for part in subterms(claim) if _lists_outcomes(part) for x in part.inner_parts}
    usual = (fix for fix in candidates(claim) if id(fix.old) not in listed)
    ordered = chain(
        islice(usual, 12), _own(claim), islice(throughout(claim), 12), islice(usual, 60)
    )
    edits = {fix.claim: fix for fix in ordered}

    def holds(edited: Term) -> bool:
        return isinstance(examine(ready(edited), facts), Agreement)

    tried = (fix for fix in islice(edits.values(), _MOST_EDITS) if len({*fix.claim.args}) > 1)
    standing = islice((f for f in tried if not seems_false(ready(f.claim), facts)), _MOST_EXAMINED)
    hopeful = islice((fix for fix in standing if holds(fix.claim)), _MOST_PROOFS)
    return next((fix for fix in hopeful if proves(fix.claim)), None)


def _lists_outcomes(part: Term) -> bool:
    return part.op in ("prob", "call", *MEASURES)


def _chances(term: Term, path: Path) -> Iterator[tuple[Term, Path]]:
    if _lists_outcomes(term) or term.op in MOMENTS:
        yield term, path
    if not _lists_outcomes(term):
        for place, arg in enumerate(term.args[: 1 if term.op in ("given", "under") else None]):
            yield from _chances(arg, (*path, (term, place)))


def _own(claim: Term) -> Iterator[Fix]:
    """The right side first, and there the likelier slips first."""
    sides = [list(_chances(side, ((claim, at),))) for at, side in enumerate(claim.args)]
    chances = list(dict.fromkeys(part for side in sides for part, _ in side))
    items = list(dict.fromkeys(x for part in chances for xs in about_the_bar(part) for x in xs))
    for side, found in zip(reversed(claim.args), reversed(sides), strict=True):
        for edits in (_rearranged, lambda part: _with_others(part, items), _wrapped):
            for old, path in found:
                yield from (Fix(old, new, spine(new, path)[-1]) for new in edits(old) if new != old)
        for (one, path), (other, _) in combinations(found, 2):
            swapped = replaced(side, {one: other, other: one})
            yield Fix(side, swapped, spine(swapped, path[:1])[-1])


def _with_sides(part: Term, before: Sequence[Term], after: Sequence[Term]) -> Term:
    if part.op == "call":
        name, subscripts, *_ = arguments_of(part)
        bar = f"|{name.count(SLOT) + len(before)}" if after else ""
        return node("call", *subscripts, *before, *after, name=name + bar)
    subjects = [node("joint", *before)] if part.op == "prob" and before[1:] else before
    *others, last = conditioned(part.op, subjects, after).args
    measure = parts_of(part)[2]
    return node(part.op, *others, node("under", last, measure) if measure else last, name=part.name)


def _rearranged(part: Term) -> Iterator[Term]:
    """Turned about its bar, with a condition dropped, or with the opposite sign or operator."""
    before, after = about_the_bar(part)
    if len(before) == 2 and not after:
        yield _with_sides(part, before[::-1], ())
    for place, condition in enumerate(after):
        rest = (*after[:place], *after[place + 1 :])
        if len(before) == 1:
            yield _with_sides(part, [condition], (*rest[:place], *before, *rest[place:]))
        yield _with_sides(part, before, rest)
    for inner in (x for x in subterms(part) if x.op in _OPPOSITES):
        yield replaced(part, {inner: node(_OPPOSITES[inner.op], *inner.args)})
    if part.op in ("expect", "var") and before[0].op == _OPPOSITES[part.op]:
        yield node(before[0].op, node(part.op, *before[0].args))
    for inner in (x for x in (*before, *after) if x.op in ("event", "complement")):
        opposite = inner.args[0] if inner.op == "complement" else node("complement", inner)
        yield replaced(part, {inner: opposite})


def _with_others(part: Term, items: Sequence[Term]) -> Iterator[Term]:
    """With another of the claim's variables or events in place of one, or as a condition."""
    before, after = about_the_bar(part)
    plain = [x for x in items if x.op in ("sym", "index", "event") and x not in (*before, *after)]
    for new in plain if before else ():
        yield from (replaced(part, {old: new}) for old in (*before, *after) if old.op == new.op)
        yield _with_sides(part, before, (*after, new))


def _wrapped(part: Term) -> Iterator[Term]:
    yield part**2 if part.op in MOMENTS else fn("log", part)
