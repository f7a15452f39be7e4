"""The built-in functions on the reals: their domains, and exact values where there are any."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from math import prod

from flint import fmpq, fmpz

from verify.numeric.numbers.arithmetic import Arithmetic
from verify.numeric.numbers.ratio import Ratio
from verify.numeric.numbers.values import (
    Imprecise,
    Infinite,
    NotReal,
    Undefined,
    Unsure,
    Value,
    integer,
    is_whole,
    sign,
)

EXACT_BITS = 4096  # a fraction that grows beyond this inside a loop becomes a ball
_EXACT_FACTORS = 1000
_LARGEST_PARAMETER = 14  # the size beyond which a special function takes unbounded time
_MOST_SPECIAL_BITS = 2000
_ZERO, _ONE, _HALF = integer(0), integer(1), fmpq(1, 2)


def divide(top: Value, bottom: Value) -> Value:
    if bottom != 0 or sign(bottom):
        return top / bottom
    raise Undefined("it divides by zero")


def power(ar: Arithmetic, base: Value, exponent: Value, exact_bits: int = EXACT_BITS) -> Value:
    if type(base) is ar.ball_type and type(exponent) is fmpq and exponent and base > 0:
        return ar.power(base, exponent)
    if type(exponent) is not fmpq and ar.error(exponent) < -ar.bits * 64 and ar.size(exponent) < 64:
        exponent = _exact_if_whole(ar, exponent)
    if is_whole(exponent):
        return _whole_power(ar, base, exponent, exact_bits)
    side = sign(base)
    if side == 0:
        if sign(exponent) < 0:
            raise Undefined("it divides by zero")
        return _ZERO if sign(exponent) else _ONE
    if side < 0:
        # Some read (-8)^(1/3) as -2, so only an even root is surely not real.
        even = type(exponent) is fmpq and exponent.q % 2 == 0
        raise (NotReal if even else Undefined)("it takes a fractional power of a negative number")
    if type(base) is fmpq and (base == 1 or type(exponent) is fmpq):
        root = base if base == 1 else _exact_root(base, exponent.q)
        if root is not None:
            return root if root == 1 else _whole_power(ar, root, fmpq(exponent.p), exact_bits)
    return ar.power(ar.ball(base), exponent)


def _exact_if_whole(ar: Arithmetic, x: Value) -> Value:
    nearest = fmpq(ar.fraction(x + _HALF).floor())
    return nearest if x == nearest else x


def _whole_power(ar: Arithmetic, base: Value, exponent: Value, exact_bits: int) -> Value:
    n = int(exponent.p)
    if type(base) is fmpq:
        if n < 0 and not base:
            raise Undefined("it divides by zero")
        height = base.height_bits()
        if height <= 1:
            return base ** (2 - n % 2) if n else _ONE
        if height * abs(n) <= exact_bits:
            return base**n
    elif isinstance(base, Ratio):
        return base**n
    base = ar.ball(base)
    if not n:
        return _ONE
    if base > 0:
        return ar.power(base, exponent)
    if base < 0:
        return -ar.power(-base, exponent) if n % 2 else ar.power(-base, exponent)
    if n < 0:
        return divide(_ONE, base)  # raises
    return _ZERO if base == 0 else ar.widen(_ZERO, ar.size(base) * min(n, 1 << 64))


def _exact_root(x: Value, degree: Value) -> Value | None:
    if degree > 64:
        return None
    root = fmpq(x.p.root(int(degree)), x.q.root(int(degree)))
    return root if root ** int(degree) == x else None


def _root(ar: Arithmetic, x: Value, n: Value) -> Value:
    if is_whole(n) and n.p % 2 and x < 0:
        return -power(ar, -x, 1 / n)
    return power(ar, x, divide(_ONE, n))


def _sqrt(ar: Arithmetic, x: Value) -> Value:
    return ar.apply("sqrt", x) if type(x) is ar.ball_type and x > 0 else power(ar, x, _HALF)


def _log(ar: Arithmetic, x: Value) -> Value:
    side = sign(x)
    if side <= 0:
        raise (NotReal if side else Undefined)("it takes the log of a number that is not positive")
    return _ZERO if type(x) is fmpq and x == 1 else ar.apply("log", x)


def _entire(name: str, at_zero: Value, ar: Arithmetic, x: Value) -> Value:
    return at_zero if type(x) is fmpq and not x else ar.apply(name, x)


def _within_one(name: str, closed: bool, ar: Arithmetic, x: Value) -> Value:
    room = min(sign(1 - x), sign(1 + x))
    if room < 0 or not (room or closed):
        raise (NotReal if room else Undefined)(f"it takes {name} outside its domain")
    return ar.apply(name, x)


def _arcosh(ar: Arithmetic, x: Value) -> Value:
    if sign(x - 1) < 0:
        raise NotReal("it takes arcosh outside its domain")
    return ar.apply("arcosh", x)


def _quotient(top: str | None, bottom: str, ar: Arithmetic, x: Value) -> Value:
    return divide(VALUES[top](ar, x) if top else _ONE, VALUES[bottom](ar, x))


def _abs(ar: Arithmetic, x: Value) -> Value:
    return -x if x < 0 else x if x > 0 or x == 0 else ar.widen(_ZERO, ar.size(x))


def _larger(ar: Arithmetic, x: Value, y: Value) -> Value:
    gap = x - y
    return x if gap > 0 or gap == 0 else y if gap < 0 else ar.widen(x, ar.size(gap) + 1)


def _floor(ar: Arithmetic, x: Value) -> Value:
    whole = fmpq(ar.fraction(x).floor())
    if x >= whole and x < whole + 1:
        return whole
    raise Imprecise("a number could not be told from an integer")


def is_pole(ar: Arithmetic, x: Value) -> bool:
    """Whether x is one of 0, -1, -2, ..."""
    return not x > 0 and bool(_floor(ar, x) == x)


def _off_poles(name: str, ar: Arithmetic, x: Value) -> Value:
    if is_pole(ar, x):
        raise Undefined(f"{name} is at a pole")
    return ar.apply(name, x)


def _gamma(ar: Arithmetic, x: Value) -> Value:
    if is_whole(x) and 0 < x <= _EXACT_FACTORS:
        return fmpq(fmpz.fac_ui(int(x.p) - 1))
    return _off_poles("gamma", ar, x)


def _double_factorial(ar: Arithmetic, n: Value) -> Value:
    if not is_whole(n) or n < -1:
        raise Undefined("a double factorial needs an integer from -1 up")
    half = fmpq((n.p + 1) // 2)
    return power(ar, integer(2), half) * _rising(ar, _HALF if n.p % 2 else _ONE, half)


def _rising(ar: Arithmetic, a: Value, k: Value) -> Value:
    if is_whole(k) and 0 <= k <= _EXACT_FACTORS:
        if is_whole(a):
            return fmpq(a.p.rising(int(k.p)))
        if k <= 32:
            return prod((a + j for j in range(int(k.p))), start=_ONE)
    return divide(_gamma(ar, a + k), _gamma(ar, a))


def _binomial(ar: Arithmetic, n: Value, k: Value) -> Value:
    if is_whole(k):
        if is_whole(n) and n >= 0:
            k = min(k, n - k)
        elif is_whole(n) and k < 0:
            raise Undefined("books differ on a binomial coefficient of two negative integers")
        if k < 0:
            return _ZERO
        if n < 0:
            return power(ar, -_ONE, k) * _rising(ar, -n, k) / _gamma(ar, k + 1)
        return _rising(ar, n - k + 1, k) / _gamma(ar, k + 1)
    return divide(_gamma(ar, n + 1), _gamma(ar, k + 1) * _gamma(ar, n - k + 1))


def _beta(ar: Arithmetic, a: Value, b: Value) -> Value:
    return divide(_gamma(ar, a) * _gamma(ar, b), _gamma(ar, a + b))


def _moderate(ar: Arithmetic, *parameters: Value) -> None:
    if ar.bits > _MOST_SPECIAL_BITS:
        raise Unsure("a special function is needed to too many digits")
    if any(ar.size(x) > _LARGEST_PARAMETER for x in parameters):
        raise Unsure("a parameter of a special function is too large")


def _zeta(ar: Arithmetic, x: Value) -> Value:
    if not sign(x - 1):
        raise Undefined("zeta is at its pole")
    _moderate(ar, x)
    return ar.apply("zeta", x)


def _polygamma(ar: Arithmetic, n: Value, x: Value) -> Value:
    if not is_whole(n) or n < 0 or is_pole(ar, x):
        raise Undefined("polygamma is outside its domain")
    if not n:
        return ar.apply("digamma", x)
    _moderate(ar, n, x if x < 0 else n)
    return power(ar, -_ONE, n + 1) * _gamma(ar, n + 1) * ar.apply("hurwitz_zeta", n + 1, x)


def _incomplete_gamma(name: str, ar: Arithmetic, s: Value, x: Value) -> Value:
    lower = name == "lower_gamma"
    if sign(x) < 0 or ((lower or x == 0) and sign(s) <= 0):
        raise Undefined("an incomplete Gamma function is outside its domain")
    if x == 0:
        return _ZERO if lower else _gamma(ar, s)
    _moderate(ar, s * s if s < 0 else s)
    return ar.apply(name, s, x)


def _incomplete_beta(ar: Arithmetic, x: Value, a: Value, b: Value) -> Value:
    if sign(x) < 0 or sign(1 - x) < 0 or sign(a) <= 0 or (x == 1 and sign(b) <= 0):
        raise Undefined("an incomplete Beta function is outside its domain")
    _moderate(ar, a, b)
    return _ZERO if x == 0 else _beta(ar, a, b) if x == 1 else ar.apply("incomplete_beta", x, a, b)


def _hypergeometric(name: str, ar: Arithmetic, *args: Value) -> Value:
    *parameters, x = args
    if is_pole(ar, parameters[-1]) or (name == "hyp2f1" and sign(1 - x) < 0):
        raise Undefined("a hypergeometric function is outside its domain")
    if name == "hyp2f1" and not sign(1 - x) and sign(args[2] - args[0] - args[1]) <= 0:
        raise Undefined("a hypergeometric function is outside its domain")
    _moderate(ar, *parameters)
    return ar.apply(name, *args)


def _extreme(direction: int, ar: Arithmetic, *args: Value) -> Value:
    if any(isinstance(x, Infinite) for x in args):
        raise Unsure("a part of it is not finite")
    return direction * reduce(partial(_larger, ar), [direction * x for x in args])


_ODD = ("sin", "sinh", "tanh", "arctan", "arsinh", "erf")
VALUES: dict[str, Callable[..., Value]] = {
    **{name: partial(_entire, name, _ZERO) for name in _ODD},
    **{name: partial(_entire, name, _ONE) for name in ("exp", "cos", "cosh", "erfc")},
    **{name: partial(_within_one, name, True) for name in ("arcsin", "arccos")},
    **{name: partial(_within_one, name, False) for name in ("artanh", "erfinv")},
    **{name: partial(_incomplete_gamma, name) for name in ("lower_gamma", "upper_gamma")},
    **{name: partial(_hypergeometric, name) for name in ("hyp1f1", "hyp2f1")},
    "tan": partial(_quotient, "sin", "cos"),
    "cot": partial(_quotient, "cos", "sin"),
    "sec": partial(_quotient, None, "cos"),
    "csc": partial(_quotient, None, "sin"),
    "coth": partial(_quotient, None, "tanh"),
    "arcosh": _arcosh,
    "log": _log,
    "logbase": lambda ar, x, base: divide(_log(ar, x), _log(ar, base)),
    "sqrt": _sqrt,
    "root": _root,
    "abs": _abs,
    "sign": lambda ar, x: integer(sign(x)),
    "floor": _floor,
    "ceil": lambda ar, x: -_floor(ar, -x),
    "max": partial(_extreme, 1),
    "min": partial(_extreme, -1),
    "gamma": _gamma,
    "factorial": lambda ar, x: _gamma(ar, x + 1),
    "double_factorial": _double_factorial,
    "rising": _rising,
    "binomial": _binomial,
    "beta": _beta,
    "digamma": partial(_off_poles, "digamma"),
    "polygamma": _polygamma,
    "zeta": _zeta,
    "normal_cdf": lambda ar, x: VALUES["erfc"](ar, -x * _sqrt(ar, _HALF) if x != 0 else x) / 2,
    "incomplete_beta": _incomplete_beta,
    "regularized_beta": lambda ar, x, a, b: divide(_incomplete_beta(ar, x, a, b), _beta(ar, a, b)),
}
