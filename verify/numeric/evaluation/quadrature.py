"""Integrals by the double-exponential rule, split at every pole, corner and peak.

The tolerance is relative to the integrand, and a node keeps as many bits as its distance from the
end needs, so that 1 - p is as accurate near 1 as p is near 0.
"""

from __future__ import annotations

from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from flint import fmpq

from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.growth import growth
from verify.numeric.evaluation.series import accelerate
from verify.numeric.evaluation.tails import keeps_its_law
from verify.numeric.numbers.arithmetic import Arithmetic
from verify.numeric.numbers.values import (
    NOTHING,
    Failure,
    Imprecise,
    Infinite,
    MayDiverge,
    Unsure,
    Value,
    integer,
    sign,
)

_LEVELS = 11
_WAVE_LEVELS = 9
_UNIT = 1 << _LEVELS  # positions are integers: t = position / _UNIT
_FARTHEST = 10 * _UNIT
_TAIL_PROBES = (fmpq(15, 16), fmpq(4095))
_DEEPEST_RETRY = 3000
_NODE_STEPS = 30  # to place a node whose range is not shared

Node = tuple[Value, Value, int]  # place, weight, and the bits that may cancel there


def integrate(curve: Curve, lower: Value, upper: Value) -> Value:
    direction = sign(upper - lower)
    if direction <= 0:
        return -integrate(curve, upper, lower) if direction else integer(0)
    if curve.may_hide_windows(lower, upper):
        raise Unsure("an integrand jumps too often")
    cuts = curve.landmarks(lower, upper)
    if not cuts and isinstance(lower, Infinite) and isinstance(upper, Infinite):
        cuts = [integer(0)]
    return sum((_piece(curve, *ends) for ends in pairwise([lower, *cuts, upper])), integer(0))


def _piece(curve: Curve, low: Value, high: Value) -> Value:
    rule = _Rule(curve, low, high)
    try:
        return rule.integral()
    except Unsure:
        if not rule.is_wave:
            raise
    return _by_half_waves(curve, rule.start, rule.direction)


def _by_half_waves(curve: Curve, start: Value, direction: int) -> Value:
    """A slowly fading wave, such as sin(x)/x, as an alternating series."""
    ar = curve.ar
    with curve.frame.precision(ar.bits + 16):
        speeds = []
        for phase in map(curve.function, curve.body.phases):
            near, next_, far = (phase(start + direction * k) for k in (1, 2, 1025))
            if (far - near) != 1024 * (next_ - near):
                raise Unsure("an integral oscillates too much")
            speeds.append((next_ - near) * sign(next_ - near))
        if not speeds[0] > 0 or any(speed != speeds[0] for speed in speeds):
            raise Unsure("an integral oscillates too much")
        step = direction * ar.pi() / speeds[0]
        f = curve.function()
        # Acceleration would give a value to sin(x) too, so the wave must be seen to fade.
        sizes = [
            max(ar.size(f(start + step * (n + fmpq(k, 5)))) for k in range(5))
            for n in (1 << 12, 1 << 24, 1 << 36)
        ]
        if not sizes[2] < sizes[1] - 2 < sizes[0] - 4:
            raise MayDiverge("an integral oscillates without fading")
        if curve.scale() > 8:
            raise Unsure("an integral oscillates too much")
        ends = [start, *(ar.centre(start + step * k) for k in range(1, ar.bits // 2))]
        areas = [
            _Rule(curve, *pair[::direction], smooth=True).integral() for pair in pairwise(ends)
        ]
        if any(sign(a) == sign(b) for a, b in pairwise(areas[4:])):
            raise Unsure("an integral oscillates too much")
        with curve.frame.precision(3 * ar.bits):
            f, half = curve.function(), direction * ar.pi() / speeds[0]
            inside, seen = start + half * fmpq(3, 7), range(4, len(areas))
            if not keeps_its_law(ar, lambda n: f(inside + half * n), seen, ar.goal - 24):
                raise Unsure("an integral changes too far out")
        return sum(areas[:4]) + accelerate(ar, areas[4:], ar.goal - 24)


class _Map(Enum):
    """How the line of positions is laid over a range."""

    FINITE = auto()
    SLOW_TAIL = auto()
    QUICK_TAIL = auto()  # The body fades exponentially by itself, and needs half the nodes.


@lru_cache(maxsize=1 << 15)
def _unit_node(ar: Arithmetic, bits: int, position: int, kind: _Map) -> tuple[Value, Value]:
    """The distance from the nearer end of (0, 1), or from 0 in (0, ∞), and the weight."""
    t = fmpq(position, _UNIT)
    grown = ar.apply("exp", t)
    if kind is _Map.QUICK_TAIL:
        distance = ar.apply("exp", t - 1 / grown)
        return ar.centre(distance), ar.centre(distance * (1 + 1 / grown))
    sinh, cosh = ar.pi() * (grown - 1 / grown) / 2, ar.pi() * (grown + 1 / grown) / 2
    if kind is _Map.SLOW_TAIL:
        distance = ar.apply("exp", sinh / 2)
        return ar.centre(distance), ar.centre(distance * cosh / 2)
    distance = 1 / (1 + ar.apply("exp", sinh))
    return ar.centre(distance), ar.centre(distance * (1 - distance) * cosh)


@lru_cache(maxsize=32)
def _known_nodes(ar: Arithmetic, bits: int, low: str, high: str, kind: _Map) -> dict[int, Node]:
    """Integrals over one range share their nodes, and so whatever was hoisted for them."""
    return {}


class _Rule:
    """The trapezoid sums over one range, with no landmark inside and at most one infinite end."""

    def __init__(self, curve: Curve, low: Value, high: Value, *, smooth: bool = False) -> None:
        self.careful = curve.frame.careful and not smooth
        self.curve, self.ar, self.f = curve, curve.ar, curve.function()
        self.low, self.high = low, high
        self.direction = isinstance(high, Infinite) - isinstance(low, Infinite)
        self.start = high if self.direction < 0 else low
        self.width = integer(1) if self.direction else high - low
        self.goal = curve.goal
        self.may_retry = not curve.body.is_costly
        self.is_wave = bool(self.direction and curve.body.phases) and not curve.body.is_costly
        self.is_exact = exact = all(isinstance(end, (fmpq, Infinite)) for end in (low, high))
        self.kind = self._map()
        where = (str(low), str(high), self.kind) if exact else None
        self.nodes = _known_nodes(self.ar, self.ar.bits, *where) if where else {}
        self.sizes: dict[int, int] = {}
        self.peak = NOTHING
        self.total: Value = integer(0)

    def _map(self) -> _Map:
        if not self.direction:
            return _Map.FINITE
        with suppress(Failure):
            # The slow map reaches further, but would put a double integral out of reach.
            if not self.careful or self.curve.body.is_costly or self.curve.body.nested:
                near, far = (self.f(self.start + self.direction * x) for x in _TAIL_PROBES)
                if far != 0 and self.ar.size(far) < self.ar.size(near) - 4 * self.goal:
                    return _Map.QUICK_TAIL
        return _Map.SLOW_TAIL

    def _end(self, side: int) -> tuple[Value, int]:
        """The finite end that positions of this sign are measured from, and the way inwards."""
        if self.direction:
            return self.start, self.direction
        return (self.high, -1) if side > 0 else (self.low, 1)

    def _node(self, position: int) -> Node:
        ar, unit_position = self.ar, position if self.direction else abs(position)
        distance, weight = _unit_node(ar, bits := ar.bits, unit_position, self.kind)
        end, inwards = self._end(position)
        depth = abs(ar.size(distance))
        if self.width != 1 or type(self.width) is not fmpq:
            distance, weight = distance * self.width, weight * self.width
        offset = distance if inwards > 0 else -distance
        if end == 0:
            return ar.centre(offset), weight, depth
        size = ar.size(offset)
        if size < ar.error(end) + 8:
            raise Imprecise("the end of an integral is not known closely enough")
        shared = max(0, ar.size(end) - size)
        with self.curve.frame.precision(bits + shared):
            place = ar.centre(offset + end)
        return place, weight, max(shared, depth)

    def _add(self, position: int, slack: int = 0) -> Value:
        node = self.nodes.get(position)
        if node is None:
            node = self.nodes[position] = self._node(position)
        place, weight, depth = node
        ar = self.ar
        may_retry = self.may_retry and 12 < depth < _DEEPEST_RETRY
        try:
            term = (self.curve.roughly(place, slack) if slack > 0 else self.f(place)) * weight
            size = ar.size(term)
            retry = may_retry and ar.error(term) + self.goal > (
                size if size > self.peak else self.peak
            )
        except Imprecise:
            if not may_retry:
                raise
            retry = True
        if retry:  # Something cancels at the end, as 1 - x^2 does.
            term = self.curve.precisely(place, ar.bits + (depth // 32 + 1) * 64) * weight
            size = ar.size(term)
        self.total += term
        self.sizes[position] = size
        if size > self.peak:
            self.peak = size
        return term

    def _add_between(self, positions: range, step: int) -> None:
        if not self.curve.body.is_costly:
            for position in positions:
                self._add(position)
            return
        for position in positions:
            beside = max(self.sizes.get(position + way, self.peak) for way in (-step, step))
            self._add(position, self.peak - beside - 4)

    def _divergence(self, side: int) -> Infinite | None:
        end, inwards = self._end(side)
        if self.direction and side > 0:
            found = growth(self.curve, lambda t: inwards * t, 1)
        else:
            found = growth(self.curve, lambda t: end + inwards / t, -1)
        return Infinite(found.sign) if found and found.has_infinite_area else None

    def _walk_out(self, side: int) -> Infinite | None:
        """Take the first, coarse nodes towards one end, until they no longer count."""
        least = (9 if self.careful else 6) * _UNIT // 2
        if self.curve.body.is_costly:
            least = 2 * _UNIT
        last, faded, is_quick = self.sizes[0], False, self.kind is _Map.QUICK_TAIL
        for distance in range(_UNIT // 2, _FARTHEST + 1, _UNIT // 2):
            try:
                term = self._add(side * distance)
            except Imprecise:
                if faded:
                    return None
                break
            was_faded = faded  # One small value may be a zero that the body only passes through.
            size, is_noise = self.sizes[side * distance], not (term > 0 or term < 0)
            faded = size <= last and (size < self.peak - self.goal or size == NOTHING)
            faded = faded or (is_noise and size < self.peak - self.goal // 2)
            if was_faded and faded and distance >= least:
                return None
            is_suspect = not faded and distance == 5 * _UNIT and (side < 0 or not is_quick)
            if is_suspect and (infinite := self._divergence(side)):
                return infinite
            last = size
        if infinite := self._divergence(side):
            return infinite
        raise MayDiverge("an integral could not be shown to converge or to diverge")

    def integral(self) -> Value:
        self._add(0)
        divergences, failure = [], None
        for side in (-1, 1):
            try:
                divergences.append(self._walk_out(side))
            except Failure as error:
                failure = error
        if failure:
            raise failure
        if any(divergences):
            return sum(filter(None, divergences), integer(0))
        return self._refine()

    def _refine(self) -> Value:
        ar, frame = self.ar, self.curve.frame
        thorough = self.careful and not self.curve.body.is_costly and not self.curve.body.nested
        least = 6 if thorough else 3 if self.careful else 2
        left, right = min(self.sizes), max(self.sizes)
        before, old_change = self.total / 2, 0
        for level in range(2, (_WAVE_LEVELS if self.is_wave else _LEVELS) + 1):
            step = _UNIT >> level
            if not (thorough and level <= least):
                floor = self.peak - self.goal - 6
                counting = [at for at, size in self.sizes.items() if size >= floor] or [0]
                left = max(left, min(counting) - 2 * step)
                right = min(right, max(counting) + 2 * step)
            positions = range(left + step, right, 2 * step)
            frame.work.spend(0 if self.is_exact else _NODE_STEPS * len(positions))
            self._add_between(positions, step)
            estimate = self.total / (1 << level)
            scale = max(ar.size(estimate), self.peak - 3)
            change = ar.size(ar.centre(estimate - before)) - scale
            error = change
            if not self.careful and change < 1.6 * old_change < -12:
                error = change * 7 // 4  # Each level has been doubling the digits.
            settled = error <= -self.goal or self.peak == NOTHING
            if not settled and change + scale <= ar.error(estimate) + 1:
                # Rounding hides the change. With no digits at all, only a body of zero will do.
                if ar.error(estimate) > scale - 12 and not -2 * ar.bits < scale < -self.goal // 2:
                    raise Imprecise("an integral loses all its digits")
                settled = True
            if level >= least and settled:
                return ar.widen(estimate, scale + max(error, -self.goal) + 1)
            before, old_change = estimate, change
        raise Unsure("an integral did not settle")
