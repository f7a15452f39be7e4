"""Under arg max, a density or a norm needs to be known only as a positive function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from verify.engine.analysis.lowering import Lowered
from verify.terms import (
    BINDERS,
    RUNNING_LETTERS,
    Term,
    node,
    rel,
    replaced,
    subterms,
    sym,
    transform,
)
from verify.terms.analysis.nodes import EXTREMA, is_place, kinds_in

_DENSITY = re.compile(r"[pqf].*\|\d+|[pq]")


def _is_never_negative(part: Term) -> bool:
    is_named_density = part.op == "call" and bool(_DENSITY.fullmatch(part.name))
    return is_named_density or part.op in ("density", "norm")


def _minimised(term: Term, direction: int, facts: Sequence[Term]) -> Iterator[Term]:
    """The densities and norms that are best when small, if the term is best that way."""
    if _is_never_negative(term):
        yield from [term] * (direction < 0)
        return
    for place, arg in enumerate(term.args):
        others = term.args[:place] + term.args[place + 1 :]
        turns = int(term.op == "neg" or (term.op, place) == ("div", 1))
        if term.op in ("mul", "div", "pow"):
            turns += sum(x.op == "neg" or rel(x, "<", 0) in facts for x in others)
        yield from _minimised(arg, direction * (-1) ** turns, facts)


def abstracted(found: Lowered) -> Lowered:
    claim = found.claim
    if claim.name != "=" or not all(map(is_place, claim.args)):
        return found
    (_, x, where), other = claim.args[0].args, claim.args[1].args[1:]
    if other != (x, where) or where.op not in ("range", "sym") or "by_element" in kinds_in(claim):
        return found
    taken = {part.name for term in (claim, *found.facts) for part in subterms(term)}
    own = sym(min(RUNNING_LETTERS - taken - set("ijknp"), default=x.name))
    bound = sorted({part.args[1].name for part in subterms(claim) if part.op in BINDERS})
    calls: dict[Term, Term] = {}
    for part in (
        part for part in subterms(claim) if _is_never_negative(part) and x.name in part.free
    ):
        args = (own if name == x.name else sym(name) for name in bound if name in part.free)
        kind = "norm" if part.op == "norm" else "density"
        calls.setdefault(part, node("call", *args, name=rf"\mathrm{{{kind}}}_{{{len(calls) + 1}}}"))
    plain = replaced(claim, calls)
    is_sure = any(part.name not in ("p", "q") for part in calls)  # p(x) alone may be a polynomial
    if not is_sure or own == x or any(x.name in side.args[0].free for side in plain.args):
        return found
    plain = transform(plain, lambda part: own if part == x else part)
    # Where a density is maximised, a place at which it is 0 is never the best.
    small = {p for s in claim.args for p in _minimised(s.args[0], EXTREMA[s.name], found.facts)}
    signs = [
        rel(call, ">=" if part.op == "norm" or part in small else ">", 0)
        for part, call in calls.items()
    ]
    facts = (*(fact for fact in found.facts if x.name not in fact.free), *signs)
    doubt = "its bodies were compared only up to a monotone change"
    return Lowered(plain, facts, doubt, meanings=tuple((c.name, part) for part, c in calls.items()))
