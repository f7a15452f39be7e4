"""An unknown that passes through the evaluator, so that rational equations are solved exactly."""

from __future__ import annotations

from flint import fmpq, fmpq_poly

from verify.numeric.numbers.values import Complex, Unsure, Value

_MAX_DEGREE = 40
_MAX_BITS = 4000  # of the coefficients' common denominator
COST = 16  # of one operation, in those on numbers
_ONE = fmpq_poly([1])


class Ratio:
    """A quotient of two polynomials in the unknown, with exact coefficients."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Value, bottom: Value = _ONE) -> None:
        if bottom.degree() > 0:
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top // common, bottom // common
        if max(top.degree(), bottom.degree()) > _MAX_DEGREE or top.denom().bit_length() > _MAX_BITS:
            raise Unsure("the degree is too high")
        self.top, self.bottom = top, bottom

    def __neg__(self) -> Ratio:
        return Ratio(-self.top, self.bottom)

    def __add__(self, other: Value) -> Value:
        if type(other) is Complex:
            return other + self
        other = _lift(other)
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __mul__(self, other: Value) -> Value:
        if type(other) is Complex:
            return other * self
        other = _lift(other)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Value) -> Value:
        return self * (1 / other if type(other) is Complex else _lift(other) ** -1)

    def __rtruediv__(self, other: Value) -> Value:
        return self**-1 * other

    def __pow__(self, n: int) -> Ratio:
        if abs(n) > _MAX_DEGREE or (n < 0 and self.top.is_zero()):
            raise Unsure("the degree is too high")
        top, bottom = (self.top, self.bottom) if n >= 0 else (self.bottom, self.top)
        return Ratio(top ** abs(n), bottom ** abs(n))

    def __gt__(self, other: Value) -> bool:
        raise Unsure("an unknown has no sign")

    __radd__ = __add__
    __rmul__ = __mul__
    __lt__ = __ge__ = __le__ = __gt__


def _lift(x: Value) -> Ratio:
    if isinstance(x, Ratio):
        return x
    if isinstance(x, (int, fmpq)):
        return Ratio(fmpq_poly([x]))
    raise Unsure("a coefficient is not rational")


UNKNOWN = Ratio(fmpq_poly([0, 1]))
