"""How a function behaves at the far end of its range: the only source of "divergent".

Near the end, write u for the logarithm of how near. Every power of the variable is then a straight
line in u, and every power of its logarithm a multiple of log u. Three values at u, 2u and 4u tell
the two apart, so that x^(-1.001) log(x)^5, which grows until x is 10^2000, is not taken to diverge.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from flint import fmpq

from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.shape import JUMPS, shape
from verify.numeric.numbers.values import Failure, Value, sign

_DEPTHS = (128, 256, 512)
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


def growth(curve: Curve, place: Callable[[Value], Value], weight: int) -> Growth | None:
    """The growth of t^weight * f(place(t)), or None where it cannot be told safely."""
    kinds = shape(curve.body.term).kinds
    # Data and outcomes follow no law, and a jump in log t may lie beyond any depth.
    if curve.body.has_loops or "index" in kinds or ("log" in kinds and kinds & JUMPS):
        return None
    if curve.scale() > _LARGEST_SCALE:
        return None
    ar = curve.ar
    try:
        with curve.frame.precision(_BITS):
            f, far = curve.function(), [fmpq(2) ** depth for depth in _DEPTHS]
            if curve.oscillates_at(place(far[-1])):
                return None
            values = [f(place(t)) * t**weight for t in far]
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
            return Growth(side, power, (third - second) / ar.apply("log", fmpq(2)))
    except Failure:
        return None
