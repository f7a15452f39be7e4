"""A statement about complex numbers, as an equivalent one about their real and imaginary parts.

It looks only at how terms are written. Where a branch hangs on a sign, the result has `atan2` or
`floor` in it, which the kernel works out from the facts. Anything unfamiliar raises `Stuck`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, reduce

from verify.proof import definitions
from verify.proof.algebra.forms import Stuck
from verify.proof.complexes.polar import Number
from verify.proof.work import spend
from verify.terms import (
    BINDERS,
    ONE,
    ORDERS,
    PI,
    ZERO,
    E,
    Term,
    by_definition,
    fn,
    fresh,
    node,
    rel,
    substitute,
    subterms,
    sym,
)
from verify.terms.complexes import (
    COMPLEXES,
    DEFINED_ALIKE,
    IMAGINARY,
    REAL,
    UNIT,
    is_complex,
    is_holomorphic,
    is_plainly_positive,
    is_whole,
    part_of,
    whole_exponent,
)

MOST_NODES = 20_000
MOST_FACTORS = 64  # of a power that is multiplied out
_MODULUS, _ANGLE = "|", "∠"
_LINEAR = {"sum", "sum_over", "integral", "integral_over", "antiderivative", "bar", "limit"}
_STATEMENTS = ("and", "or", "implies", "iff")


@lru_cache(maxsize=4096)
def _size(term: Term) -> int:
    return 1 + sum(map(_size, term.args))


@dataclass(frozen=True)
class Splitter:
    complex: frozenset[str]  # the symbols, families and functions that need not be real
    whole: frozenset[str]  # the symbols that are integers
    polar: frozenset[str] = frozenset()  # the complex symbols that are written r·e^(iθ)

    def meanings(self) -> dict[str, Term]:
        marks = {REAL: "real_part", IMAGINARY: "imaginary_part", _ANGLE: "argument"}
        found = {m + name: node(op, sym(name)) for name in self.complex for m, op in marks.items()}
        return found | {_MODULUS + name: fn("abs", sym(name)) for name in self.polar}

    def ranges(self) -> Iterator[Term]:
        """Those of the polar coordinates."""
        for name in sorted(self.polar):
            r, angle = sym(_MODULUS + name), sym(_ANGLE + name)
            yield from (rel(r, ">=", 0), rel(angle, ">", -PI), rel(angle, "<=", PI))

    def statement(self, term: Term) -> Term:
        if term.op in _STATEMENTS:
            return term.with_args(map(self.statement, term.args))
        if term.op in ("random", "independent", "identical", "smooth") or term.name == "~":
            if is_complex(term, self.complex):
                raise Stuck
            return term
        if term.op != "rel":
            raise Stuck
        left, right = term.args
        if term.name == "in":
            return self._membership(left, right)
        if term.name in ORDERS:
            return rel(self.real(left), term.name, self.real(right))
        a, b = self.number(left), self.number(right)
        if a.is_real and b.is_real:
            return term.with_args((a.parts()[0], b.parts()[0]))
        if term.name == "=":
            return node("and", *(rel(x, "=", y) for x, y in zip(a.parts(), b.parts(), strict=True)))
        if term.name != "!=":
            raise Stuck
        gap = self._divisor(left if right == ZERO else left - right)
        return rel(gap.norm(), ">", 0) if gap.re and gap.im else rel(gap.re or gap.im or 0, "!=", 0)

    def _membership(self, element: Term, where: Term) -> Term:
        if where.op == "finite_set":
            return self.statement(node("or", *(rel(element, "=", each) for each in where.args)))
        z = self.number(element)
        re, im = z.parts()
        if where == COMPLEXES:
            return rel(0 * (re + im), "=", 0)
        inside = rel(re, "in", self._set(where))
        return inside if z.is_real else node("and", rel(im, "=", 0), inside)

    def _set(self, where: Term) -> Term:
        if where.op not in ("set", "interval", "finite_set", "range", "sym") or where == COMPLEXES:
            raise Stuck
        return where.with_args(map(self.real, where.args))

    def real(self, term: Term) -> Term:
        """For a place that takes only a real number. The kernel must find that it is one."""
        z = self.number(term)
        re, im = z.parts()
        return re if z.is_real else node("cases", re, rel(im, "=", 0))

    def number(self, term: Term) -> Number:
        if term.op == "num" or (term.op == "const" and term != UNIT):
            return Number(term)
        if term.op not in _RULES:
            raise Stuck
        spend()
        z = _RULES[term.op](self, term)
        if sum(_size(part) for part in z if part) > MOST_NODES:
            raise Stuck
        return z

    def _unknown(self, term: Term) -> Number:
        if term.op == "sym" and term.name in self.polar:
            return Number(sym(_MODULUS + term.name), None, sym(_ANGLE + term.name))
        if term.name not in self.complex:
            return self._of_reals(term)
        if term.op == "call":
            unknown = term.with_args(x for arg in term.args for x in self.number(arg).parts())
        else:
            unknown = term.with_args(map(self.real, term.args))
        return Number(part_of(unknown, REAL), part_of(unknown, IMAGINARY))

    def _add(self, term: Term) -> Number:
        if (angle := _angle_of(term)) and (z := self.number(angle)).is_real:
            return Number(ONE, None, z.re)
        return reduce(Number.plus, map(self.number, term.args))

    def _quotient(self, term: Term) -> Number:
        above, below = term.args
        return self.number(above).times(self._inverse(below))

    def _inverse(self, term: Term) -> Number:
        """Factor by factor, which keeps the divisors small."""
        if term.op == "mul":
            return reduce(Number.times, map(self._inverse, term.args))
        if term.op == "pow" and (times := whole_exponent(term.args[1])) and times > 0:
            return _repeated(self._inverse(term.args[0]), times)
        return self._divisor(term).inverse()

    def _divisor(self, term: Term) -> Number:
        if term.op == "add" and len(term.args) == 2 and not _angle_of(term):
            return Number.plus_as_product(*map(self.number, term.args))
        return self.number(term)

    def _power(self, term: Term) -> Number:
        base, exponent = term.args
        if base == E:
            return self.number(exponent).exp()
        if times := whole_exponent(exponent):
            if (base.op, base.name) == ("fn", "abs") and times % 2 == 0:
                return Number(self._size_of(base.args[0], Number.norm) ** (times // 2))
            if (base.op, base.name) == ("fn", "sqrt") and times % 2 == 0:
                return self.number(base.args[0] ** (times // 2))
            return _repeated(self.number(base) if times > 0 else self._inverse(base), abs(times))
        z, power = self.number(base), self.number(exponent)
        is_integer = is_whole(exponent, self.whole)
        if z.is_real and power.is_real and (is_integer or is_plainly_positive(base)):
            return Number(z.parts()[0] ** power.parts()[0])
        return z.whole_power(exponent) if is_integer else z.power(power)

    def _size_of(self, term: Term, measure: Callable[[Number], Term]) -> Term:
        """The modulus or its square, which both go through products and quotients."""
        if term.op in ("mul", "div"):
            return term.with_args(self._size_of(arg, measure) for arg in term.args)
        if term.op == "pow" and whole_exponent(term.args[1]):
            return self._size_of(term.args[0], measure) ** term.args[1]
        return measure(self.number(term))

    def _function(self, term: Term) -> Number:
        name, first = term.name, term.args[0]
        if name == "abs":
            return Number(self._size_of(first, Number.modulus))
        if name in DEFINED_ALIKE:
            return self.number(by_definition(term) or term)
        if name in _ELEMENTARY:
            z = self.number(first)
            if not z.is_real or (name == "log" and not is_plainly_positive(first)):
                return _ELEMENTARY[name](z)
            return Number(fn(name, z.parts()[0]))
        return self._of_reals(term)

    def _of_reals(self, term: Term) -> Number:
        return Number(term.with_args(map(self.real, term.args)))

    def _part(self, term: Term) -> Number:
        """What is dropped stays as a multiple of zero, since it must still be defined."""
        z = self.number(term.args[0])
        re, im = z.parts()
        if term.op == "argument":
            return Number(z.argument() + 0 / z.norm())
        return Number(re + 0 * im if term.op == "real_part" else im + 0 * re)

    def _cases(self, term: Term) -> Number:
        values = [self.number(value) for value in term.args[::2]]
        conditions = [self.statement(condition) for condition in term.args[1::2]]

        def chosen(place: int) -> Term:
            pairs = zip(values, conditions, strict=True)
            return term.with_args(x for z, holds in pairs for x in (z.parts()[place], holds))

        return Number(chosen(0), None if all(z.is_real for z in values) else chosen(1))

    def _mean(self, term: Term) -> Number:
        re, im, _ = self.number(term.args[0]).flat()
        return Number(re and term.with_args([re]), im and term.with_args([im]))

    def _derivative(self, term: Term) -> Number:
        body, variable, point = term.args
        if variable.name not in self.complex and not is_complex(point, self.complex):
            # f′(−1) does not say that its variable is real, as d/dx does.
            z = self._binder(term)
            return self._off_cuts(z, term) if term.style == "prime" else z
        if not is_holomorphic(body, variable.name):
            raise Stuck
        t = fresh("t", term.free | body.free | self.complex)  # Any direction gives the derivative.
        z = self._binder(node("derivative", substitute(body, {variable.name: point + t}), t, 0))
        return self._off_cuts(z, term)

    def _off_cuts(self, z: Number, derivative: Term) -> Number:
        """On a cut there is no derivative, though there is one along the cut."""
        body, variable, point = derivative.args
        for base in self._under_cuts(body, variable.name):
            re, im = self.number(substitute(base, {variable.name: point})).parts()
            is_clear = node("or", rel(re, ">", 0), rel(im, "!=", 0))
            z = Number(*(part and node("cases", part, is_clear) for part in z))
        return z

    def _under_cuts(self, term: Term, name: str) -> Iterator[Term]:
        """What moves with the symbol under a logarithm, a root or a power that is not whole."""
        for part in subterms(term):
            is_power = part.op == "pow" and not is_whole(part.args[1], self.whole)
            if is_power or (part.op == "fn" and part.name in ("log", "logbase", "sqrt")):
                bases = part.args[:1] if is_power else part.args
                yield from (base for base in bases if name in base.free)

    def _binder(self, term: Term) -> Number:
        body, variable, *rest = term.args
        name = variable.name
        if name in self.complex and term.op not in ("sum", "prod"):
            raise Stuck
        ends = [self._set(end) if term.op.endswith("_over") else self.real(end) for end in rest]
        counts = {name} if term.op in ("sum", "prod") else set()
        others = replace(self, complex=self.complex - {name}, polar=self.polar - {name})
        z = replace(others, whole=self.whole - {name} | counts).number(body)

        def over(part: Term | None, op: str = term.op) -> Term | None:
            return part and Term(op, (part, variable, *ends), term.name)

        if term.op in _LINEAR or term.op == "derivative":
            return Number(*map(over, z.flat()))
        if z.im or (z.turn and term.op != "prod") or term.op not in ("prod", "prod_over"):
            raise Stuck
        return Number(over(z.re), None, over(z.turn, "sum"))


def _repeated(z: Number, times: int) -> Number:
    if not (z.re and z.im):
        return z.whole_power(ONE * times) if z.im or z.turn else Number(z.parts()[0] ** times)
    if times > MOST_FACTORS:
        raise Stuck
    return z.repeated(times)


def _angle_of(total: Term) -> Term | None:
    """The θ of cos θ ± i sin θ."""
    cosine, *rest = total.args
    if (cosine.op, cosine.name) != ("fn", "cos") or len(rest) != 1:
        return None
    (angle,) = cosine.args
    sines = (UNIT * fn("sin", angle), fn("sin", angle) * UNIT)
    return angle if rest[0] in sines else -angle if rest[0] in (-s for s in sines) else None


_ELEMENTARY = {"exp": Number.exp, "log": Number.log, "sin": Number.sin, "cos": Number.cos}
_RULES: dict[str, Callable[[Splitter, Term], Number]] = {
    **dict.fromkeys(BINDERS, Splitter._binder),
    **dict.fromkeys(("sym", "index", "call"), Splitter._unknown),
    **dict.fromkeys(("real_part", "imaginary_part", "argument"), Splitter._part),
    **dict.fromkeys(("var", "cov"), Splitter._of_reals),
    "const": lambda split, term: Number(None, ONE),
    "neg": lambda split, term: split.number(term.args[0]).negated(),
    "conjugate": lambda split, term: split.number(term.args[0]).conjugate(),
    "mul": lambda split, term: reduce(Number.times, map(split.number, term.args)),
    "det": lambda split, term: split.number(definitions.determinant(term.args)),
    "prob": lambda split, term: Number(term.with_args(map(split.statement, term.args))),
    "add": Splitter._add,
    "div": Splitter._quotient,
    "pow": Splitter._power,
    "fn": Splitter._function,
    "cases": Splitter._cases,
    "expect": Splitter._mean,
    "derivative": Splitter._derivative,
}
