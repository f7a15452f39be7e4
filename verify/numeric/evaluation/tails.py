"""Whether far terms follow the law of the first ones, which acceleration takes for granted.

The first terms of 1/(k² + e^(k−1000)) look like 1/k². So log |term| is fitted there, by n, log n
and powers of 1/n, and the fit must foretell far terms as well as a coarser one says that it can.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from flint import fmpq, fmpq_mat

from verify.numeric.numbers.arithmetic import Arithmetic
from verify.numeric.numbers.values import Imprecise, Value, sign

_FINE, _COARSE = 12, 7  # how many terms each fit goes through
_DOUBLINGS = (*range(1, 13), 16, 20, 24, 32, 48)
_LEEWAY = 16


def keeps_its_law(ar: Arithmetic, term: Callable[[int], Value], seen: range, goal: int) -> bool:
    """`seen` are the positive places whose terms were used. Odd and even ones are judged apart."""

    def log(x: Value) -> fmpq:
        return ar.fraction(ar.apply("log", ar.ball(x) * sign(x)))

    def basis(places: Sequence[int], size: int) -> fmpq_mat:
        powers = range(1, 2 - size, -1)
        return fmpq_mat([[log(fmpq(n)), *(fmpq(n) ** k for k in powers)] for n in places])

    def foretold(near: dict[int, fmpq], far: Sequence[int], size: int) -> list[fmpq]:
        places = list(near)[:size]
        fit = basis(places, size).solve(fmpq_mat([[near[n]] for n in places]))
        return list((basis(far, size) * fit).entries())

    stride = 2 * max(1, (len(seen) - 2) // (2 * _FINE))
    for last in seen[-2:]:
        near = {n: log(term(n)) for n in range(last, 0, -stride)[:_FINE]}
        far = [last + (seen.stop << k) - 2 * (seen.stop // 2) for k in _DOUBLINGS]
        fits = (foretold(near, far, min(size, len(near))) for size in (_FINE, _COARSE))
        for n, fine, coarse in zip(far, *fits, strict=True):
            try:
                found = log(term(n))
            except Imprecise:
                continue
            counts = max(found, fine) + n.bit_length() > near[last] - goal
            if counts and abs(found - fine) > _LEEWAY * abs(fine - coarse) + fmpq(
                1, 1 << goal // 2
            ):
                return False
    return True
