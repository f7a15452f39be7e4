"""An integral over a region becomes an iterated one, in polar or in Cartesian coordinates."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import permutations
from itertools import product as combinations

from verify.engine.analysis.lowering import Lowered
from verify.engine.definitions import Unclear
from verify.numeric import value_of
from verify.proof import Theorem, in_closed_form, prove
from verify.results import Code
from verify.terms import (
    INFINITY,
    ONE,
    ORDERS,
    PI,
    ZERO,
    Term,
    as_term,
    conjuncts,
    fn,
    fresh,
    node,
    product,
    rel,
    substitute,
    subterms,
    transform,
)
from verify.terms.analysis.nodes import kinds_in, multiple_integral
from verify.terms.analysis.polynomials import coefficients, degree

_MOST_BOUNDS = 12
_BRIEF = 600  # counted steps, for one sign
# The quarters of the plane, by the signs of x and y, counterclockwise from the fourth.
_QUARTERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
_RADII = frozenset({"r", r"\rho"})
_ANGLES = frozenset({r"\theta", r"\vartheta", r"\phi", r"\varphi"})
# These are bounded wherever their arguments are.
_FINITE = frozenset({"add", "neg", "mul", "call", "derivative", "cases", "rel", "and", "or"})
_FINITE_FUNCTIONS = frozenset(
    {"exp", "sin", "cos", "sinh", "cosh", "tanh", "arcsin", "arccos", "arctan", "erf"}
    | {"sqrt", "root", "abs", "sign", "floor", "ceil", "max", "min"}
)


class _Unsolved(Exception):
    pass


def iterated(found: Lowered) -> Lowered:
    if "integral_over" not in kinds_in(found.claim):
        return found
    facts = tuple(fact for fact in found.facts if "set_builder" not in kinds_in(fact))
    claim = transform(found.claim, _with_points_put_in)
    return found._replace(claim=_outermost_first(claim, facts), facts=facts)


def _with_points_put_in(part: Term) -> Term:
    """`within(D, x, y)`, once D is known to be {(x, y) : ...}."""
    if part.op != "within":
        return part
    where, *point = part.args
    names = []
    while where.op == "set_builder":
        names.append(where.args[1].name)
        where = where.args[0]
    if len(names) != len(point):
        raise Unclear("the region of this integral is not described", Code.MISSING_FACT)
    is_same = set(names) == {x.name for x in point}
    if not is_same and _RADII.intersection(names) and _ANGLES.intersection(names):
        raise Unclear("this region may be given in polar coordinates")
    return where if is_same else substitute(where, dict(zip(names, point, strict=True)))


def _outermost_first(term: Term, facts: Sequence[Term]) -> Term:
    body, variables, region = multiple_integral(term) or (term, [], None)
    if not region:
        return term.with_args(_outermost_first(arg, facts) for arg in term.args)
    names = frozenset(x.name for x in variables)
    solver = _Solver([fact for fact in facts if names.isdisjoint(fact.free)])
    bounds = conjuncts(region)
    are_orders = all(each.op == "rel" and each.name in ORDERS for each in bounds)
    # A bound that does not move is no edge: where it fails, the whole region is gone.
    fixed = [b for b in bounds if are_orders and solver.is_constant(_gap(b), names)]
    if are_orders and all(solver.holds(b.args[0], b.name, b.args[1]) for b in fixed):
        gaps = [_gap(b) for b in bounds if b not in fixed]
        if found := solver.iterated(body, variables, gaps):
            if solver.is_integrable(body, variables, gaps, found):
                return found
            raise Unclear("this integral may not converge absolutely", Code.UNSUPPORTED)
    raise Unclear("the ends of this region could not be worked out", Code.UNSUPPORTED)


def _gap(bound: Term) -> Term:
    left, right = bound.args
    return left - right if ">" in bound.name else right - left


def _factors(term: Term) -> list[Term]:
    if term.op == "div":
        return [*_factors(term.args[0]), 1 / term.args[1]]
    return [x for arg in term.args for x in _factors(arg)] if term.op in ("mul", "neg") else [term]


def _simplest(term: Term) -> Term:
    is_rational = not term.free and kinds_in(term) <= {"num", "add", "neg", "mul", "div"}
    value = value_of(term) if is_rational else None
    return term if value is None else as_term(value)


class _Solver:
    """A region is where each of its gaps is positive. Its edge has no area, and is ignored."""

    def __init__(self, facts: Sequence[Term]) -> None:
        self.facts = facts

    def holds(self, left: Term, sign: str, right: Term = ZERO, given: Sequence[Term] = ()) -> bool:
        return isinstance(
            prove(rel(left, sign, right), (*self.facts, *given), work=_BRIEF), Theorem
        )

    def is_constant(self, term: Term, names: frozenset[str]) -> bool:
        at_origin = substitute(term, dict.fromkeys(names, ZERO))
        return names.isdisjoint(term.free) or self.holds(term, "=", at_origin)

    def sign(self, term: Term) -> int:
        for sign, relation in ((0, "="), (1, ">"), (-1, "<")):
            if self.holds(term, relation):
                return sign
        raise _Unsolved

    def iterated(self, body: Term, variables: list[Term], gaps: list[Term]) -> Term | None:
        if len(variables) == 2 and (polar := self.polar(body, variables, gaps)):
            return polar
        for order in permutations(variables):
            with suppress(_Unsolved):
                return self.cartesian(body, order, gaps)
        return None

    def is_integrable(
        self, body: Term, variables: list[Term], gaps: list[Term], iterated: Term
    ) -> bool:
        """Whether the theorem of Fubini or of Tonelli lets it be iterated."""
        names = frozenset(x.name for x in variables)
        inside, closure = ([rel(gap, sign, 0) for gap in gaps] for sign in (">", ">="))
        if INFINITY not in subterms(iterated) and self._is_bounded(body, names, closure):
            return True

        def keeps_its_sign(term: Term) -> bool:
            signs = (self.holds(term, sign, given=inside) for sign in (">=", "<="))
            return names.isdisjoint(term.free) or any(signs)

        factors = _factors(body)
        majorant = [x if keeps_its_sign(x) else 1 + x**2 for x in factors]
        if majorant == factors:
            return True
        size = self.iterated(product(majorant), variables, gaps)
        return size is not None and in_closed_form(rel(size, "=", 0), self.facts) is not None

    def _is_bounded(self, term: Term, names: frozenset[str], closure: list[Term]) -> bool:
        """On a closed and bounded region. An unknown function is taken to be continuous."""
        if names.isdisjoint(term.free) or term.op == "sym":
            return True
        if not all(self._is_bounded(arg, names, closure) for arg in term.args):
            return False
        if term.op == "div":
            below = term.args[1]
            return names.isdisjoint(below.free) or self.holds(below, "!=", given=closure)
        if term.op == "pow" and self.holds(term.args[1], ">=", given=closure):
            return True
        if term.op == "pow" or (term.op, term.name) == ("fn", "log"):
            return self.holds(term.args[0], ">", given=closure)
        return term.op in _FINITE or (term.op == "fn" and term.name in _FINITE_FUNCTIONS)

    def cartesian(self, body: Term, variables: Sequence[Term], gaps: list[Term]) -> Term:
        """Fourier-Motzkin elimination, from the innermost variable outwards."""
        for x in variables:
            lows: list[Term] = []
            highs: list[Term] = []
            rest: list[Term] = []
            for gap in gaps:
                self._solve(gap, x, lows, highs, rest)
            gaps = rest + [high - low for low, high in combinations(lows, highs)]
            gaps = [gap for gap in gaps if not self._is_idle(gap, rest)]
            if len(gaps) > _MOST_BOUNDS:
                raise _Unsolved
            low, high = self._tightest(lows, "max", gaps), self._tightest(highs, "min", gaps)
            body = node("integral", body, x, low or -INFINITY, high or INFINITY)
        if not all(self.holds(gap, ">=") for gap in gaps):
            raise _Unsolved
        return body

    def _is_idle(self, gap: Term, others: list[Term]) -> bool:
        given = [rel(other, ">", 0) for other in others]
        return gap not in others and self.holds(gap, ">=", given=given)

    def _solve(
        self, gap: Term, x: Term, lows: list[Term], highs: list[Term], rest: list[Term]
    ) -> None:
        if degree(gap, x.name) not in (0, 1, 2):
            raise _Unsolved
        constant, linear, square = map(_simplest, coefficients(gap, x.name))
        if bend := self.sign(square):
            if bend > 0:
                raise _Unsolved
            centre = _simplest(-linear / (2 * square))
            room = _simplest(centre**2 - constant / square)
            reach = fn("sqrt", room)
            is_centred = self.holds(centre, "=")
            lows.append(-reach if is_centred else centre - reach)
            highs.append(reach if is_centred else centre + reach)
            rest.append(room)
        elif sign := self.sign(linear):
            (lows if sign > 0 else highs).append(_simplest(-constant / linear))
        else:
            rest.append(constant)

    def _tightest(self, ends: list[Term], kind: str, gaps: list[Term]) -> Term | None:
        given, sign = [rel(gap, ">", 0) for gap in gaps], ">=" if kind == "max" else "<="
        kept: list[Term] = []
        for end in ends:
            if not any(self.holds(other, sign, end, given) for other in kept):
                kept = [*(x for x in kept if not self.holds(end, sign, x, given)), end]
        return fn(kind, *kept) if kept[1:] else kept[0] if kept else None

    def polar(self, body: Term, variables: list[Term], gaps: list[Term]) -> Term | None:
        """For an ellipse or a ring about the origin, or a half or a quarter of one."""
        x, y = variables
        curved = [gap for gap in gaps if 2 in (degree(gap, x.name), degree(gap, y.name))]
        if not curved or any(degree(gap, v.name) is None for gap in gaps for v in variables):
            return None
        taken = {part.name for term in (body, *gaps) for part in subterms(term)}
        r, angle = fresh("r", taken), fresh(r"\theta", taken)
        try:
            a, b = self._semiaxes(curved[0], x, y)
            point = {x.name: a * r * fn("cos", angle), y.name: b * r * fn("sin", angle)}
            on_axis = {x.name: a * r, y.name: ZERO}
            if not all(self._is_radial(gap, x, y, a, b) for gap in curved):
                return None
            turn = self._turn([gap for gap in gaps if gap not in curved], x, y)
            radii = self._radii([substitute(gap, on_axis) for gap in curved], r)
        except _Unsolved:
            return None
        is_radial = self._is_radial(body, x, y, a, b)
        inner = node("integral", substitute(body, on_axis if is_radial else point) * r, r, *radii)
        return a * b * node("integral", inner, angle, *turn)

    def _semiaxes(self, gap: Term, x: Term, y: Term) -> tuple[Term, Term]:
        origin = {x.name: ZERO, y.name: ZERO}
        first, second = (substitute(coefficients(gap, v.name)[2], origin) for v in (x, y))
        if self.holds(first, "=", second):
            return ONE, ONE
        if not (sign := self.sign(first)) or sign != self.sign(second):
            raise _Unsolved
        return fn("sqrt", _simplest(sign / first)), fn("sqrt", _simplest(sign / second))

    def _is_radial(self, term: Term, x: Term, y: Term, a: Term, b: Term) -> bool:
        radius = a * fn("sqrt", (x / a) ** 2 + (y / b) ** 2)
        return self.holds(term, "=", substitute(term, {x.name: radius, y.name: ZERO}))

    def _radii(self, gaps: list[Term], r: Term) -> tuple[Term, Term]:
        ends = {}
        for gap in gaps:
            constant, _, square = coefficients(gap, r.name)
            room, side = _simplest(-constant / square), self.sign(square)
            if degree(gap, r.name) != 2 or side in ends or not self.holds(room, ">="):
                raise _Unsolved
            ends[side] = fn("sqrt", room)
        if len(ends) == 2 and not self.holds(ends[1], "<=", ends[-1]):
            raise _Unsolved
        return ends.get(1, ZERO), ends.get(-1, INFINITY)

    def _turn(self, gaps: list[Term], x: Term, y: Term) -> tuple[Term, Term]:
        """The angles that bounds such as x ≥ 0 leave."""
        quarters = set(range(4))
        for gap in gaps:
            for place, way in combinations((0, 1), (1, -1)):
                if self.holds(gap, "=", way * (x, y)[place]):
                    quarters &= {k for k, signs in enumerate(_QUARTERS) if signs[place] == way}
                    break
            else:
                raise _Unsolved
        if not quarters:
            raise _Unsolved
        first = 1 if len(quarters) == 4 else 3 if quarters == {0, 3} else min(quarters)
        return (first - 1) * PI / 2, (first - 1 + len(quarters)) * PI / 2
