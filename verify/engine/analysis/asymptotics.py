"""O, o, ∼ and ≈ all become one equation with a remainder, which names its limit."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Unclear
from verify.numeric import value_of
from verify.proof import Theorem, prove
from verify.results import Code, Fact
from verify.terms import (
    INFINITY,
    ONE,
    PI,
    ZERO,
    Term,
    as_term,
    fn,
    fresh,
    node,
    rel,
    substitute,
    subterms,
    sym,
    transform,
)
from verify.terms.alphabet import INCREMENT
from verify.terms.analysis.nodes import functions_in, kinds_in
from verify.terms.analysis.orders import orders_in
from verify.terms.analysis.polynomials import degree
from verify.terms.text import to_text

_BRIEF = 200  # counted steps
_LARGE = frozenset("nNkmT")
_SMALL = frozenset({"h", r"\epsilon", r"\varepsilon", r"\delta"})
_COORDINATES = frozenset("xyz")
_DIRECTION = r"\mathrm{direction}"
_EITHER = frozenset({*"xtuz", r"\theta"})


def with_remainder(claim: Term, facts: Sequence[Term]) -> tuple[Term, list[Fact]]:
    """The claim with O or o in it, if it is asymptotic, and the limit if no fact gives one."""
    if claim.op != "rel" or (claim.name not in ("asymp", "approx") and not orders_in(claim)):
        return claim, []
    left, right = claim.args
    stated = [fact for fact in facts if fact.name == "to" and fact.args[0].name in claim.free]
    if claim.name == "approx":
        fixed = {f.args[0].name for f in facts if f.name == "=" and f.args[0].op == "sym"}
        found = None if orders_in(claim) else _as_taylor_polynomial(left, right, stated, fixed)
        if not found:
            return claim, []
        claim, limit = found
    elif claim.name == "asymp":
        claim = rel(left, "=", right * (1 + Term("order", (ONE,), "o", style="asymp")))
        limit = None if stated else _usual_limit(claim.free & _LARGE, ONE)
    else:
        limit = None if stated else _implied_limit(claim)
    return claim, [Fact(limit, origin=f"convention: {to_text(limit)}")] if limit else []


def _is_small(name: str) -> bool:
    return name in _SMALL or name.startswith(f"{INCREMENT} ")


def _implied_limit(claim: Term) -> Term | None:
    bound = orders_in(claim)[-1].args[0]
    names = bound.free or {name for name in claim.free if name in _LARGE or _is_small(name)}
    if len(names) > 1:  # The k of n^k is fixed.
        names = transform(bound, lambda part: part.args[0] if part.op == "pow" else part).free
    stands_alone = claim.args[1].op == "order"
    return None if stands_alone and bound.free & _EITHER else _usual_limit(frozenset(names), bound)


def _usual_limit(names: frozenset[str], bound: Term) -> Term | None:
    """n grows and h shrinks. Beside other terms, O(x³) is small near 0, and O(1/x) far out."""
    names = frozenset(x for x in names if x in _LARGE or x in _EITHER or _is_small(x))
    if len(names) != 1:
        return None
    (name,) = names
    point = INFINITY if name in _LARGE else ZERO
    if name in _EITHER:
        base = bound.args[0] if bound.op == "pow" else bound
        is_inverse = (bound.op == "pow" and bound.args[1].op == "neg") or (
            bound.op == "div" and bound.args[0] == ONE
        )
        centre = INFINITY if is_inverse else _centre(base, name)
        return centre and rel(sym(name), "to", centre)
    return rel(sym(name), "to", point)


def _centre(base: Term, name: str) -> Term | None:
    """The a of x − a."""
    if base == sym(name):
        return ZERO
    if base.op != "add" or len(base.args) != 2 or base.args[0] != sym(name):
        return None
    shift = base.args[1]
    return None if name in shift.free else shift.args[0] if shift.op == "neg" else -shift


def _as_taylor_polynomial(
    left: Term, right: Term, stated: Sequence[Term], fixed: set[str]
) -> tuple[Term, Term | None] | None:
    """f(x) ≈ p(x) says that they differ by less than the highest power in p."""
    if any(part.op == "num" and "." in part.name for x in (left, right) for part in subterms(x)):
        return None
    steps = sorted(filter(_is_small, right.free - left.free - fixed))
    is_quotient = left.op == "derivative" and functions_in(left) & functions_in(right)
    if len(steps) == 1 and is_quotient:
        claim = rel(right, "=", left + Term("order", (ONE,), "o", style="quotient"))
        return claim, None if stated else rel(sym(steps[0]), "to", ZERO)
    small = [fact.args[0].name for fact in stated] or sorted(filter(_is_small, left.free))
    names = small or [x for x in sorted(left.free & _EITHER) if degree(right, x)]
    if not small and len(moving := sorted(left.free & _COORDINATES - fixed)) > 1:
        return _along_a_line(left, right, moving)
    if len(names) != 1 or names[0] in fixed or (highest := degree(right, names[0])) is None:
        return None
    x = sym(names[0])
    centre = stated[0].args[1] if stated else _centre_in(right, x.name)
    if centre in (INFINITY, -INFINITY):
        return None
    bound = (x if centre == ZERO else x - centre) ** highest
    claim = rel(left, "=", right + Term("order", (bound,), "o", style="approx"))
    return claim, None if stated else rel(x, "to", centre)


def _centre_in(polynomial: Term, name: str) -> Term:
    bases = [part for part in polynomial.inner_parts if part.op == "add"]
    centres = {centre for base in bases if (centre := _centre(base, name))}
    return centres.pop() if len(centres) == 1 else ZERO


def _along_a_line(left: Term, right: Term, names: list[str]) -> tuple[Term, Term] | None:
    """A polynomial in several variables is Taylor's if it is so along every line."""
    h = fresh("h", left.free | right.free)
    line = {x: _centre_in(right, x) + h * sym(f"{_DIRECTION}_{x}") for x in names}
    left, right = substitute(left, line), substitute(right, line)
    if not (highest := degree(right, h.name)):
        return None
    remainder = Term("order", (h**highest,), "o", style="approx")
    return rel(left, "=", right + remainder), rel(h, "to", ZERO)


def located(found: Lowered, written: Term) -> Lowered:
    """With the limit moved from the facts into each remainder."""
    claim = found.claim
    limits = [fact for fact in found.facts if fact.name == "to" and fact.args[0].name in claim.free]
    facts = tuple(f for f in found.facts if f.name != "to" and not orders_in(f))
    if not orders_in(claim):
        is_whole = not limits and not any(map(orders_in, found.facts))
        found = found._replace(facts=tuple(fact for fact in facts if fact.op != "smooth"))
        return found if is_whole else found.doubting("it may be meant only in the limit")
    if claim.op != "rel" or claim.name != "=" or not orders_in(written.args[1]):
        raise Unclear("O and o are checked on the right side of an equation", Code.UNSUPPORTED)
    if len(orders_in(claim.args[1])) != len(orders_in(written.args[1])):
        raise Unclear("a symbol on the right is known only up to a remainder", Code.UNSUPPORTED)
    if len(set(limits)) != 1:
        raise Unclear("it is not clear which limit is meant; state it, as in x → 0")
    x, point = limits[0].args
    if hidden := _hiding(claim, x, point, facts):
        raise Unclear(
            f"it is not known how {to_text(hidden)} depends on {to_text(x)}", Code.MISSING_FACT
        )
    side = _side(claim, facts, x, point)
    place = (x, point, as_term(side))
    if side < 1 and (rooted := transform(claim, lambda p: _as_odd_root(p, x, point))) != claim:
        claim, found = rooted, found.doubting("its roots may be meant of positive numbers only")

    def placed(part: Term) -> Term:
        return part.with_args([*part.args, *place]) if part.op == "order" else part

    return Lowered(transform(claim, placed), facts, found.doubt or _doubt(claim, facts, x, point))


def lost_cases(claim: Term, excluded: Sequence[Term]) -> list[Term]:
    """The points given up at which an estimate still has a meaning: an = Θ(n) is false at a = 0."""
    if not excluded or not (orders := orders_in(claim)):
        return []
    parts = list(subterms(claim))
    below = [p.args[1] for p in parts if p.op == "div"]
    below += [p.args[0] for p in parts if p.op == "pow" and p.args[1].op == "neg"]
    below += [p.args[0] for p in parts if p.name == "log"] + [each.args[1] for each in orders]
    return [each for each in excluded if not any(each.free <= part.free for part in below)]


def _hiding(claim: Term, x: Term, point: Term, facts: Sequence[Term]) -> Term | None:
    """A symbol that must be a function of the variable, though it is not written as one."""
    for side in claim.args:
        if side.free and x.name not in side.free:
            others = claim.args[side is claim.args[0]].free
            if alone := sorted(side.free - others):
                return sym(alone[0])
    for fact in (f for f in facts if x.name in f.free and _drags(f, x, point)):
        if tied := sorted(fact.free & claim.free - x.free):
            return sym(tied[0])
    marked = (sym(name) for name in sorted(claim.free) if x.name in name.partition("_")[2])
    elements = (p for p in subterms(claim) if p.op == "index" and (p.free or x.name in _LARGE))
    return next(marked, None) or next(elements, None)


def _drags(fact: Term, x: Term, point: Term) -> bool:
    """Whether its other symbols may have to move with x: m ≥ n cannot hold of one m as n → ∞."""
    if fact.op != "rel" or fact.name not in ("<", "<=", ">", ">="):
        return fact.name in ("=", "~")
    smaller, larger = fact.args[:: 1 if "<" in fact.name else -1]
    if point in (INFINITY, -INFINITY):
        return x.name in (smaller if point == INFINITY else larger).free
    has_pole = any(part.op == "div" and x.name in part.args[1].free for part in subterms(fact))
    return has_pole or (x.name in larger.free and smaller != point and smaller.op != "neg")


def _side(claim: Term, facts: Sequence[Term], x: Term, point: Term) -> int:
    if point in (INFINITY, -INFINITY):
        return 1
    for side, sign, flipped in ((1, ">", "<"), (-1, "<", ">")):
        stated = {rel(x, sign, point), rel(x, f"{sign}=", point), rel(point, flipped, x)}
        if not stated.isdisjoint(facts):
            return side
    return int(point == ZERO and any(_is_one_sided(part, x) for part in subterms(claim)))


def _is_one_sided(part: Term, x: Term) -> bool:
    """Whether it has no value for x < 0. An odd root has one."""
    if exponent := _exponent(part, x):
        return exponent.denominator % 2 == 0
    return part.op == "fn" and part.name in ("log", "sqrt") and part.args[0] == x


def _exponent(part: Term, x: Term) -> Fraction | None:
    """That of a power of x, if it is a fraction in figures."""
    if part.op != "pow" or part.args[0] != x:
        return None
    return value_of(part.args[1]) if kinds_in(part.args[1]) <= {"num", "neg", "div"} else None


def _as_odd_root(part: Term, x: Term, point: Term) -> Term:
    """So that x^(1/3) is taken to the left of 0 too."""
    exponent = _exponent(part, x) if point == ZERO else None
    if not exponent or exponent.denominator == 1 or exponent.denominator % 2 == 0:
        return part
    size = fn("abs", x) ** part.args[1]
    return fn("sign", x) * size if exponent.numerator % 2 else size


def _without_remainders(claim: Term) -> Term:
    return transform(claim, lambda part: ZERO if part.op == "order" else part)


def _is_centred(claim: Term, facts: Sequence[Term], x: Term, point: Term) -> bool:
    """Whether f ≈ p shows its centre: they agree there, and p is no chord or asymptote."""

    def holds(claim: Term) -> bool:
        return isinstance(prove(claim, facts, work=_BRIEF), Theorem)

    left, polynomial = claim.args[0], claim.args[1].args[0]
    is_asymptote = rel(node("limit", left / polynomial, x, INFINITY), "=", 1)
    if not _is_small(x.name) and (polynomial.op != "add" or holds(is_asymptote)):
        return False
    return holds(substitute(rel(left, "=", polynomial), {x.name: point}))


def _doubt(claim: Term, facts: Sequence[Term], x: Term, point: Term) -> str:
    if others := [
        name for name in sorted(claim.free - x.free) if _is_small(name) or name in _LARGE
    ]:
        if point == INFINITY or _is_small(others[0]):
            return f"{to_text(sym(others[0]))} may move with {to_text(x)}"
    left, right = map(orders_in, claim.args)
    if {each.args for each in left} - {each.args for each in right}:
        return "the remainder on the left may be known better than it is written"
    if right[0].style == "approx":
        in_calls = [p.free for p in subterms(claim) if p.op == "call"]
        strays = claim.free.difference(x.free, point.free, *in_calls)
        if PI in subterms(claim.args[1]) or any(_DIRECTION not in name for name in strays):
            return "the approximation may not be meant as a Taylor polynomial"
        if not _is_centred(_without_remainders(claim), facts, x, point):
            return "the approximation may be meant near another point, or far out"
    return ""
