"""Limits, by expanding a form about the point with a bound on what is left out."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from math import factorial

from verify.proof.algebra import functions, gamma, powers, rebuilding, requirements, signs
from verify.proof.algebra.context import Context
from verify.proof.algebra.forms import (
    HALF,
    INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    ZERO,
    Atom,
    E,
    Factor,
    Form,
    Stuck,
    as_form,
    depends,
    is_infinite,
    monomial_form,
)
from verify.proof.calculus import scales
from verify.proof.calculus.scales import LOG, UNIT, Expansion, Scale, constant, growth

ORDERS = (1, 3, 6)  # terms of each Taylor series; more are tried when the first ones cancel


def limit(inner: Context, form: Form, x: Atom, point: Form, side: int) -> Form:
    """The finite limit as x tends to the point, from above if side is 1."""
    for order in ORDERS:
        try:
            found = expansion(inner, form, x, point, side, order)
            if all(growth(inner, s) < 0 for s in found.scales if s != UNIT):
                if UNIT not in found.errors:
                    return found.terms.get(UNIT, ZERO)
            elif not found.errors:
                break
        except Stuck:
            continue
    raise Stuck


def is_bounded(inner: Context, form: Form, x: Atom, point: Form, side: int) -> bool:
    for order in (*ORDERS, 9):
        with suppress(Stuck):
            found = expansion(inner, form, x, point, side, order)
            if all(growth(inner, scale) <= 0 for scale in found.scales):
                return True
            if any(growth(inner, scale) > 0 for scale in found.terms):
                break
    return False


def direction_of_growth(inner: Context, form: Form, x: Atom, point: Form, side: int) -> int:
    """1 or -1 if the form tends to that infinity."""
    for order in ORDERS:
        try:
            expander = _Expander(inner, x, point, side, order)
            found = expander.form(form)
            if growth(inner, expander.leading(found)[1]) > 0:
                return expander.direction(found)
        except Stuck:
            continue
    return 0


def sign_near(inner: Context, form: Form, x: Atom, point: Form, side: int) -> int:
    """1 or -1 if the form keeps that sign close to the point."""
    for order in ORDERS:
        with suppress(Stuck):
            expander = _Expander(inner, x, point, side, order)
            return expander.direction(expander.form(form))
    return 0


def expansion(inner: Context, form: Form, x: Atom, point: Form, side: int, order: int) -> Expansion:
    return _Expander(inner, x, point, side, order).form(form)


class _Expander:
    def __init__(self, ctx: Context, x: Atom, point: Form, side: int, order: int) -> None:
        self.ctx, self.x, self.order = ctx, x, order
        if is_infinite(point):
            self.variable = Expansion({Scale(-ONE): ONE if point == INFINITY else -ONE})
        else:
            self.variable = Expansion({**constant(point).terms, Scale(ONE): as_form(side)})

    def add(self, *parts: Expansion) -> Expansion:
        return scales.add(self.ctx, *parts)

    def multiply(self, left: Expansion, right: Expansion) -> Expansion:
        return scales.multiply(self.ctx, left, right)

    def form(self, form: Form) -> Expansion:
        parts = []
        for monomial, coefficient in form.terms.items():
            fixed = [factor for factor in monomial if not depends(factor, self.x)]
            part = constant(monomial_form(fixed, coefficient))
            for factor in monomial:
                if factor not in fixed:
                    part = self.multiply(part, self.factor(factor))
            parts.append(part)
        return parts[0] if len(parts) == 1 else self.add(*parts)

    def factor(self, factor: Factor) -> Expansion:
        atom, exponent = factor[0], as_form(factor[1])
        if atom == E:
            return self.exp(self.form(exponent))
        if atom == MINUS_ONE:
            return Expansion({}, (UNIT,))
        base = self.atom(atom) if self.x in atom.variables else constant(powers.value_of(atom))
        if self.x in exponent.variables:
            return self.exp(self.multiply(self.form(exponent), self.log(base)))
        return self.power(base, exponent)

    def leading(self, u: Expansion) -> tuple[Form, Scale, Expansion]:
        """u as c · scale · (1 + small)."""
        scale, c = scales.dominant(self.ctx, u.terms)
        if not (signs.holds(self.ctx, c, "!=") or requirements.needs(self.ctx, c, ">")):
            raise Stuck
        rest = Expansion({s: v for s, v in u.terms.items() if s != scale}, u.errors)
        return c, scale, self.small(rest.scaled(powers.inverse(self.ctx, c), UNIT.over(scale)))

    def small(self, u: Expansion) -> Expansion:
        if any(growth(self.ctx, scale) >= 0 for scale in u.scales):
            raise Stuck
        return u

    def taylor(self, coefficients: Iterable[Form], small: Expansion) -> Expansion:
        total, power = constant(ZERO), constant(ONE)
        for coefficient in coefficients:
            total = self.add(total, power.scaled(coefficient))
            power = self.multiply(power, small)
        return self.add(total, Expansion({}, tuple(power.scales)))

    def power(self, u: Expansion, exponent: Form) -> Expansion:
        if exponent.integer is not None and 0 < exponent.integer <= 6:
            result = u
            for _ in range(exponent.integer - 1):
                result = self.multiply(result, u)
            return result
        if not u.terms and signs.holds(self.ctx, exponent, ">"):
            return Expansion({}, tuple(error.to_the(exponent) for error in u.errors))
        c, scale, small = self.leading(u)
        if not signs.is_integer(self.ctx, exponent) and not requirements.needs(self.ctx, c, ">"):
            raise Stuck
        binomials = [gamma.binomial(self.ctx, exponent, as_form(j)) for j in range(self.order)]
        size = powers.power(self.ctx, c, exponent)
        return self.taylor(binomials, small).scaled(size, scale.to_the(exponent))

    def log(self, u: Expansion) -> Expansion:
        c, scale, small = self.leading(u)
        if scale.logs or not requirements.needs(self.ctx, c, ">"):
            raise Stuck
        series = [as_form(Fraction((-1) ** (j + 1), j) if j else 0) for j in range(self.order + 1)]
        whole = Expansion({LOG: -scale.power, **dict(scale.exponent)})
        return self.add(whole, constant(powers.log(self.ctx, c)), self.taylor(series, small))

    def exp(self, u: Expansion) -> Expansion:
        large = {s: c for s, c in u.terms.items() if growth(self.ctx, s) > 0}
        small = {s: c for s, c in u.terms.items() if s not in large and s != UNIT}
        power = -large.pop(LOG, ZERO)
        series = [as_form(Fraction(1, factorial(j))) for j in range(self.order)]
        near_one = self.taylor(series, self.small(Expansion(small, u.errors)))
        size = powers.exp(self.ctx, u.terms.get(UNIT, ZERO))
        return near_one.scaled(size, Scale(power, ZERO, scales.ordered(large)))

    def atom(self, atom: Atom) -> Expansion:
        if atom.kind == "sym":
            return self.variable
        moving = [place for place, arg in enumerate(atom.args) if self.x in arg.variables]
        if atom.kind not in ("base", "fn") or len(moving) != 1:
            raise Stuck
        u = self.form(atom.args[moving[0]])
        if atom.kind == "base":
            return u
        if atom.name == "log":
            return self.log(u)
        if atom.name == "abs":
            return u.scaled(as_form(self.direction(u)))
        if atom.name == "root":
            direction = as_form(self.direction(u))
            size = self.power(u.scaled(direction), powers.inverse(self.ctx, atom.args[1]))
            return size.scaled(direction)
        if atom.name == "step":
            return constant(as_form(int(self.direction(u) > 0)))
        if any(growth(self.ctx, scale) > 0 for scale in u.scales):
            return self.far_out(atom, moving[0], u)
        centre = u.terms.get(UNIT, ZERO)
        return self.about(atom, moving[0], centre, self.small(self.add(u, constant(-centre))))

    def direction(self, u: Expansion) -> int:
        c = self.leading(u)[0]
        if signs.holds(self.ctx, c, ">") or signs.holds(self.ctx, c, "<"):
            return 1 if signs.holds(self.ctx, c, ">") else -1
        requirements.note_unmet(self.ctx, c, ">")
        raise Stuck

    def of_order(self, value: Form, size: Expansion) -> Expansion:
        return self.add(constant(value), Expansion({}, tuple(size.scales)))

    def far_out(self, atom: Atom, place: int, u: Expansion) -> Expansion:
        if atom.name in ("sin", "cos"):
            return Expansion({}, (UNIT,))
        if atom.name == "floor":
            return self.add(u, Expansion({}, (UNIT,)))
        direction, inverse = self.direction(u), self.power(u, -ONE)
        match atom.name, place, direction:
            case "erf", _, _:
                tail = self.exp(self.multiply(u, u).scaled(-ONE))
                size = self.taylor([ZERO, -powers.power(self.ctx, PI, -HALF), ZERO], inverse)
                return self.add(constant(as_form(direction)), self.multiply(tail, size))
            case "arctan", _, _:
                series = [
                    as_form(Fraction(-((-1) ** (j // 2)) * (j % 2), j or 1)) for j in range(4)
                ]
                return self.add(constant(PI * direction / 2), self.taylor(series, inverse))
            case "lower_gamma", 1, 1:
                tail = self.multiply(self.power(u, atom.args[0] - 1), self.exp(u.scaled(-ONE)))
                return self.of_order(gamma.gamma(self.ctx, atom.args[0]), tail)
            case "polygamma", 1, 1 if not atom.args[0]:
                return self.add(self.log(u), self.of_order(ZERO, inverse))
            case "polygamma", 1, 1 if requirements.needs(self.ctx, atom.args[0], ">"):
                return self.of_order(ZERO, self.power(u, -atom.args[0]))
            case "gamma", _, 1:  # Stirling's series
                main = self.multiply(self.add(u, constant(-HALF)), self.log(u))
                rest = self.taylor([powers.log(self.ctx, PI * 2) / 2, ONE / 12, ZERO], inverse)
                return self.exp(self.add(main, u.scaled(-ONE), rest))
        raise Stuck

    def about(self, atom: Atom, place: int, centre: Form, small: Expansion) -> Expansion:
        ctx, args = self.ctx, list(atom.args)
        args[place] = centre
        if atom.name == "gamma" and not centre:
            return self.multiply(self.about(atom, place, ONE, small), self.power(small, -ONE))
        if (order := _order_at_edge(atom, place, centre)) is not None:
            size = self.power(small.scaled(as_form(self.direction(small))), order)
            return self.of_order(functions.apply(ctx, atom.name, *args), size)
        inside = functions.smooth_where(Atom("fn", atom.name, tuple(args)))
        if inside is None or not all(requirements.needs(ctx, form, ">") for form in inside):
            raise Stuck
        inner, y = ctx.with_variable()
        inner.near[y], args[place] = centre, as_form(y)
        derivative, series = functions.apply(inner, atom.name, *args), []
        for j in range(self.order + 1):
            series.append(rebuilding.substitute(inner, derivative, y, centre) / factorial(j))
            derivative = ctx.methods.derivative(inner, derivative, y)
        return self.taylor(series, small)


def _order_at_edge(atom: Atom, place: int, centre: Form) -> Form | None:
    """The power of the distance by which a function misses its value at the edge of its domain."""
    match atom.name, place, centre.number:
        case "lower_gamma", 1, 0:
            return atom.args[0]
        case "incomplete_beta", 0, 0 | 1:
            return atom.args[2 if centre else 1]
        case "arcsin", _, 1 | -1:
            return HALF
    return None
