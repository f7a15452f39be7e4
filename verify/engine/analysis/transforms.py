"""What an equation between transforms says: F is the transform of f, and ℒ⁻¹ is undone by ℒ."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from itertools import product as combinations

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Unclear
from verify.engine.implication import follows
from verify.results import Code
from verify.terms import (
    ONE,
    ORDERS,
    ZERO,
    E,
    Term,
    fn,
    node,
    rel,
    substitute,
    subterms,
    sym,
    total,
    transform,
)
from verify.terms.analysis.nodes import kinds_in
from verify.terms.analysis.polynomials import coefficients, degree
from verify.terms.analysis.transforms import written_out

_MOST_RATES = 16
_SIGNALS = frozenset("fghxy")  # not u, H, δ or θ, which may be a step or an impulse


def forward(found: Lowered) -> Lowered:
    if "transform" not in kinds_in(found.claim):
        return found
    claim = _without_inverses(found.claim)
    transforms = [part for part in subterms(claim) if part.op == "transform"]
    if not transforms:
        return found._replace(claim=claim)
    inside = {p.name for each in transforms for p in subterms(each.args[0]) if p.op == "call"}
    kind = transforms[0].name

    def paired(part: Term) -> Term:
        if part.op != "call" or len(part.args) != 1 or part.name in inside:
            return part
        lower = part.name.removeprefix(r"\hat{").replace("}", "", part.name.startswith(r"\hat"))
        lower = lower[0].lower() + lower[1:]
        if lower not in inside or lower == part.name:
            return part
        t = transforms[0].args[1]
        return node("transform", node("call", t, name=lower), t, part.args[0], name=kind)

    claim = transform(claim, paired)
    if any(each.name != "laplace" for each in transforms):
        claim = transform(claim, written_out)
        return found._replace(claim=claim).doubting("books define this transform in several ways")
    images = [part for part in subterms(claim) if part.op == "transform"]
    s = next((each.args[2].name for each in images if each.args[2].op == "sym"), "s")
    unstated = (each for each in images if not _has_a_range(each.args[2], s, found.facts))
    far = dict.fromkeys(need for each in unstated for need in _far_enough(each))
    scales = [each for each in _scales(images, s) if not follows(each, found.facts)]
    found = found._replace(claim=claim, facts=(*found.facts, *far)).granting(scales)
    if any(part.name[0] not in _SIGNALS for part in subterms(claim) if part.op == "call"):
        return found.doubting("a function in it may be a step, an impulse or another's transform")
    return found


def _has_a_range(point: Term, s: str, facts: Sequence[Term]) -> bool:
    """A step that says where s lies is taken at its word."""
    letters = point.free & {s} or point.free
    ranges = (f for f in facts if f.name in ORDERS or (f.name == "in" and f.args[1].op != "set"))
    return any(letters & fact.free for fact in ranges)


def has_a_guessed_range(claim: Term, stated: Sequence[Term]) -> bool:
    """Whether a Laplace transform may diverge only because s was not taken far enough."""
    images = (p for p in subterms(claim) if (p.op, p.name) == ("transform", "laplace"))
    return any(p.args[2].free and not _has_a_range(p.args[2], "s", stated) for p in images)


def _far_enough(image: Term) -> Iterator[Term]:
    """A Laplace transform is taken to the right of every rate at which its body may grow."""
    body, t, point = image.args
    if image.name == "laplace" and point.free:
        yield from (rel(point, ">", rate) for rate in [ZERO, *_rates(body, t.name)])


def _scales(images: Sequence[Term], s: str) -> Iterator[Term]:
    """What is needed for each point to move to the right with s: F(s/a) does only if a > 0."""
    points = dict.fromkeys(image.args[2] for image in images)
    for point in (point for point in points if point.args and s in point.free):
        scale = coefficients(point, s)[1] if degree(point, s) == 1 else point
        yield rel(scale.args[1] if scale.op == "div" and scale.args[0] == ONE else scale, ">", 0)


def _rates(term: Term, t: str) -> list[Term]:
    if t not in term.free:
        return []
    is_power = term.op == "pow" and t not in term.args[0].free
    if (is_power or term.name in ("exp", "sinh", "cosh")) and degree(term.args[-1], t) == 1:
        rate = coefficients(term.args[-1], t)[1]
        rate = rate * fn("log", term.args[0]) if is_power and term.args[0] != E else rate
        return [rate, -rate] if term.name in ("sinh", "cosh") else [rate]
    if term.op == "pow":
        return [
            rate * term.args[1] for rate in _rates(term.args[0], t) if t not in term.args[1].free
        ]
    found = [_rates(arg, t) for arg in term.args]
    if term.op == "div":
        found[1] = [-rate for rate in found[1]]
    inside = [rates for rates in found if rates]
    if term.op == "add" and 0 < len(inside) < len(found):
        inside.append([ZERO])
    if term.op in ("mul", "div") and inside:
        return [total(rates) for rates in islice(combinations(*inside), _MOST_RATES)]
    return [rate for rates in inside for rate in rates]


def _is_inverse(part: Term) -> bool:
    return part.op == "transform" and part.name == "inverse_laplace"


def _without_inverses(claim: Term) -> Term:
    inverses = list(filter(_is_inverse, subterms(claim)))
    if not inverses:
        return claim
    _, s, t = inverses[0].args
    if claim.name != "=" or t.op != "sym" or s.name in claim.free:
        raise Unclear("an inverse transform is checked only in an equation in t", Code.UNSUPPORTED)
    return claim.with_args(_transformed(side, t, s) for side in claim.args)


def _transformed(side: Term, t: Term, s: Term) -> Term:
    if not any(map(_is_inverse, subterms(side))):
        return node("transform", side, t, s, name="laplace")
    if _is_inverse(side) and side.args[2] == t and t.name not in side.args[0].free:
        return substitute(side.args[0], {side.args[1].name: sym(s.name)})
    moving = [arg for arg in side.args if t.name in arg.free]
    if side.op in ("add", "neg"):
        return side.with_args(_transformed(arg, t, s) for arg in side.args)
    if len(moving) == 1 and (side.op == "mul" or (side.op == "div" and moving[0] is side.args[0])):
        return side.with_args(_transformed(x, t, s) if x in moving else x for x in side.args)
    raise Unclear("an inverse transform is checked only as a term of a sum", Code.UNSUPPORTED)
