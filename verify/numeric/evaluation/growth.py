"""How a function behaves at the far end of its range: the only source of "divergent".

Near the end, write u for the logarithm of how near. Every power of the variable is then a straight
line in u, and every power of its logarithm a multiple of log u. Three values at u, 2u and 4u tell
the two apart, so that x^(-1.001) log(x)^5, which grows until x is 10^2000, is not taken to diverge.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flint import fmpq

from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.shape import JUMPS, shape
from verify.numeric.numbers.values import Failure, Imprecise, Value, sign
from verify.terms import E

_DEPTHS = (128, 256, 512)
_REMOTE_DEPTHS = (1 << 11, 1 << 16, 1 << 22, 1 << 30)
_BITS = 1280
_LARGEST_SCALE = 24
_SLACK = fmpq(1, 2**60)


class Growth(NamedTuple):
    """The function is close to sign * t^power * log(t)^log_power, as t grows without end."""

    sign: int
    power: int  # only its sign
    log_power: Value

    @property
    def is_unbounded(self) -> bool:
        return self.power > 0 or (self.power == 0 and self.log_power > fmpq(1, 100))

    @property
    def stays_off_zero(self) -> bool:
        return self.power > 0 or (self.power == 0 and self.log_power > -_SLACK)

    @property
    def has_infinite_area(self) -> bool:
        """Whether its integral with respect to log t diverges."""
        return self.power > 0 or (self.power == 0 and self.log_power > -1 - _SLACK)


def remote_values(curve: Curve, place: Callable[[Value], Value], weight: int) -> list[Value]:
    """Those of t^weight * f(place(t)) that can be had where t has billions of digits."""
    f, ar, values = curve.function(), curve.ar, []
    for depth in _REMOTE_DEPTHS:
        with suppress(Failure):
            t = ar.power(ar.ball(fmpq(2)), fmpq(depth))
            value = f(place(t)) * ar.power(t, fmpq(weight))
            ar.size(value)  # refuses what is not finite
            values.append(value)
    return values


def _weighted(curve: Curve, x: Value, weight: Value) -> Value:
    with suppress(Imprecise):
        value = curve.function()(x) * weight
        sign(value)
        return value
    return curve.precisely(x, 2 * _BITS) * weight  # exp(x^4) needs every bit of x^4


def growth(curve: Curve, place: Callable[[Value], Value], weight: int) -> Growth | None:
    """The growth of t^weight * f(place(t)), or None where it cannot be told safely."""
    kinds = shape(curve.body.term).kinds
    # Data and outcomes follow no law, and a jump in log t may lie beyond any depth.
    if curve.body.has_loops or "index" in kinds or ("log" in kinds and kinds & JUMPS):
        return None
    exponents = (p.args[1] for p in curve.body.moving_parts if p.op == "pow" and p.args[0] != E)
    if any(curve.body.name in x.free and "log" in shape(x).kinds for x in exponents):
        return None
    if curve.scale() > _LARGEST_SCALE:
        return None
    ar = curve.ar
    try:
        with curve.frame.precision(_BITS):
            far = [fmpq(2) ** depth for depth in _DEPTHS]
            if curve.oscillates_at(place(far[-1])):
                return None
            values = [_weighted(curve, place(t), t**weight) for t in far]
            side = sign(values[0])
            if not side or any(sign(value) != side for value in values):
                return None
            first, second, third = (ar.apply("log", side * value) for value in values)
            bend = (third - second) - (second - first)
            power = 0 if -_SLACK < bend < _SLACK else sign(bend)
            # Slow drifts such as log(t) + 5 also bend a little, and decide nothing by themselves.
            if power > 0 and not third > second:
                return None
            if power > 0 and not bend > 1:
                power = 0
            least = ar.size(values[-1]) - 64
            if power >= 0 and any(ar.size(x) < least for x in remote_values(curve, place, weight)):
                return None  # It turns round later, as x^5 exp(-x^0.001) does.
            return Growth(side, power, (third - second) / ar.apply("log", fmpq(2)))
    except Failure:
        return None
