"""The small table of arithmetic that the evaluator is written over."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cache
from typing import Any, Literal, get_args

from flint import fmpq

from verify.numeric.numbers.values import NOTHING, Imprecise, Unsure, Value

ArithmeticName = Literal["arb", "mpmath"]

# Sums, integrals, limits and derivatives aim at this many bits less than the working precision.
GUARD_BITS = 24


class Arithmetic(ABC):
    """Balls with the operators `+ - * /`, which also take exact fractions, and these methods."""

    ball_type: Any

    @property
    @abstractmethod
    def bits(self) -> int:
        """The working precision."""

    @abstractmethod
    def use_bits(self, bits: int) -> None:
        """Set the working precision. `Frame.precision` is the only caller, and restores it."""

    @abstractmethod
    def from_exact(self, x: Value) -> Value: ...

    @abstractmethod
    def midpoint(self, x: Value) -> Value:
        """The centre of a ball, as a ball of no radius."""

    @abstractmethod
    def dyadic(self, x: Value) -> tuple[int, int]:
        """The mantissa and binary exponent of the centre of a ball."""

    @abstractmethod
    def size(self, x: Value) -> int:
        """An integer n with |x| < 2**n, and nearly the least."""

    @abstractmethod
    def error(self, x: Value) -> int:
        """The size of the radius."""

    @abstractmethod
    def widen(self, x: Value, error: int) -> Value:
        """The value as a ball whose radius is at least 2**error."""

    @abstractmethod
    def pi(self) -> Value: ...

    @abstractmethod
    def power(self, base: Value, exponent: Value) -> Value:
        """A positive ball to any power, or a ball without zero to a whole power."""

    @abstractmethod
    def apply(self, name: str, *args: Value) -> Value:
        """A transcendental function, at finite arguments inside its domain."""

    @property
    def goal(self) -> int:
        return self.bits - GUARD_BITS

    def ball(self, x: Value) -> Value:
        if type(x) is self.ball_type:
            return x
        if type(x) is fmpq:
            return self.from_exact(x)
        raise Unsure("a part of it is not finite")

    def exact_size(self, x: Value) -> int:
        if type(x) is not fmpq:
            raise Unsure("a part of it is not finite")
        return int(x.p.bit_length() - x.q.bit_length() + 1) if x else NOTHING

    def centre(self, x: Value) -> Value:
        return self.midpoint(self.ball(x))

    def fraction(self, x: Value) -> Value:
        """The centre as an exact fraction."""
        if type(x) is fmpq:
            return x
        mantissa, exponent = self.dyadic(self.ball(x))
        if abs(exponent) > 100_000:
            raise Imprecise("a number is too large or too small")
        return fmpq(mantissa) * fmpq(2) ** exponent


@cache
def load(name: str) -> Arithmetic:
    """Import only the library that is asked for."""
    if name == "arb":
        from verify.numeric.numbers.with_arb import ArbArithmetic

        return ArbArithmetic()
    if name == "mpmath":
        from verify.numeric.numbers.with_mpmath import MpmathArithmetic

        return MpmathArithmetic()
    raise ValueError(f"arithmetic must be one of {get_args(ArithmeticName)}, not {name!r}")
