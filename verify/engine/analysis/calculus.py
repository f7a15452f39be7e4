"""What a first course means by its notation: improper integrals, odd roots, and gcd."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from math import gcd, lcm

from verify.engine.analysis.lowering import Lowered
from verify.engine.implication import follows
from verify.terms import INFINITY, Term, as_term, fn, rel, subterms, transform, unknowns
from verify.terms.analysis.nodes import kinds_in
from verify.terms.complexes import is_over_complexes

_UNITS = frozenset("ij")
DIVISORS = {rf"\mathrm{{{f.__name__}}}|{n}": f for f in (gcd, lcm) for n in (2, 3, 4)}


def conventional(found: Lowered) -> Lowered:
    claim, kinds = found.claim, kinds_in(found.claim)
    if {"limit", "integral"} <= kinds and not all("limit" in kinds_in(x) for x in claim.args):
        claim = transform(claim, partial(_as_improper_integral, found.facts))
    if "pow" in kinds and any(map(_odd_root, subterms(claim))):
        if claim.free.isdisjoint(_UNITS) and not is_over_complexes(claim, found.facts):
            claim = transform(claim, lambda part: _odd_root(part) or part)
    if "call" in kinds and not unknowns(claim).isdisjoint(DIVISORS):
        claim = transform(claim, _worked_out)
    return found._replace(claim=claim)


def _worked_out(part: Term) -> Term:
    """The gcd or lcm of numbers that are written out."""
    if part.op != "call" or part.name not in DIVISORS:
        return part
    if not all(arg.op == "num" and arg.name.isdigit() for arg in part.args):
        return part
    return as_term(DIVISORS[part.name](*(int(arg.name) for arg in part.args)))


def _as_improper_integral(facts: Sequence[Term], part: Term) -> Term:
    """The limit of an integral whose end moves outwards."""
    if part.op != "limit" or part.args[0].op != "integral":
        return part
    integral, end, point = part.args
    body, x, lower, upper = integral.args
    if end.name in body.free - {x.name} or end.name in lower.free & upper.free:
        return part
    if upper == end and (point == INFINITY or part.name == "-") and _is_below(lower, point, facts):
        return integral.with_args([body, x, lower, point])
    if lower == end and (point == -INFINITY or part.name == "+") and _is_below(point, upper, facts):
        return integral.with_args([body, x, point, upper])
    return part


def _is_below(low: Term, high: Term, facts: Sequence[Term]) -> bool:
    finite = [end for end, far in ((low, -INFINITY), (high, INFINITY)) if end != far]
    if any(INFINITY in subterms(end) for end in finite):
        return False
    return len(finite) < 2 or follows(rel(low, "<", high), facts)


def _odd_root(part: Term) -> Term | None:
    """(−8)^(2/3) is the square of the real cube root."""
    if part.op != "pow" or not _is_negative_number(part.args[0]):
        return None
    base, exponent = part.args
    is_inverse = exponent.op == "neg"
    fraction = exponent.args[0] if is_inverse else exponent
    if fraction.op != "div" or not all(x.op == "num" and x.name.isdigit() for x in fraction.args):
        return None
    above, below = fraction.args
    return fn("root", base, below) ** (-above if is_inverse else above) if below.value % 2 else None


def _is_negative_number(term: Term) -> bool:
    is_written_out = kinds_in(term) <= {"num", "neg", "div"}
    return is_written_out and [part.op for part in subterms(term)].count("neg") == 1
