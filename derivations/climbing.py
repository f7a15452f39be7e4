"""The top of a strictly concave function of two positive numbers, and its best whole point.

The function must fall without bound towards every edge of the quadrant, as a log-likelihood does.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

import mpmath
from mpmath import mpf

Pair = tuple[mpf, mpf]
Whole = tuple[int, int]

MOST_STEPS = 5000


@dataclass(frozen=True)
class Surface:
    height: Callable[[mpf, mpf], mpf]
    gradient: Callable[[mpf, mpf], Pair]
    curvature: Callable[[mpf, mpf], tuple[mpf, mpf, mpf]]  # in a twice, in each once, in b twice


def summit(surface: Surface, start: Pair, along: Whole | None = None) -> Pair:
    """Newton's method, in the plane or along one direction, with steps halved until they climb."""
    point, height = start, surface.height(*start)
    for _ in range(MOST_STEPS):
        (ga, gb), curvature = surface.gradient(*point), surface.curvature(*point)
        if along:
            length = -(ga * along[0] + gb * along[1]) / _form(curvature, along, along)
            step = length * along[0], length * along[1]
        else:
            aa, ab, bb = curvature
            determinant = aa * bb - ab**2
            step = (ab * gb - bb * ga) / determinant, (ab * ga - aa * gb) / determinant
        if ga * step[0] + gb * step[1] < mpmath.sqrt(mpmath.eps) ** 1.5 * (1 + abs(height)):
            return _moved(point, step, 1)
        for halvings in count():
            trial = _moved(point, step, mpf(2) ** -halvings)
            if min(trial) > 0 and (reached := surface.height(*trial)) >= height:
                break
        if trial == point:
            return point
        point, height = trial, reached
    raise ArithmeticError("Newton's method did not converge")


def best_whole_point(surface: Surface, top: Pair) -> Whole:
    """Whole points lie on parallel lines. Search the lines outwards from the top, until the most
    that one of them could offer is less than the best so far; by concavity no later one has more.
    """
    origin = max(1, int(mpmath.nint(top[0]))), max(1, int(mpmath.nint(top[1])))
    along, across = _reduced_basis(surface.curvature(*top))
    orientation = along[0] * across[1] - along[1] * across[0]
    level = orientation * (along[0] * (top[1] - origin[1]) - along[1] * (top[0] - origin[0]))
    below = int(mpmath.floor(level))
    best, record = origin, surface.height(*origin)
    for lines in (count(below, -1), count(below + 1)):
        for line in lines:
            base = _moved(origin, across, line)
            start = _inside(base, along, top)
            if start is None:
                break
            crest = summit(surface, start, along)
            if surface.height(*crest) <= record:
                break
            steps = int(mpmath.floor(_position(crest, base, along)))
            for point in (_moved(base, along, steps), _moved(base, along, steps + 1)):
                if min(point) > 0 and (height := surface.height(*point)) > record:
                    best, record = point, height
    return best


def _reduced_basis(curvature: tuple[mpf, mpf, mpf]) -> tuple[Whole, Whole]:
    """Lagrange's reduction: the first vector runs along the ridge, so few lines come near it."""
    short, other = (1, 0), (0, 1)
    while True:
        overlap = _form(curvature, short, other) / _form(curvature, short, short)
        other = _moved(other, short, -int(mpmath.nint(overlap)))
        if abs(_form(curvature, other, other)) >= abs(_form(curvature, short, short)):
            return short, other
        short, other = other, short


def _inside(base: Whole, along: Whole, near: Pair) -> Pair | None:
    """A point of the line with both coordinates positive, close to `near` if one is."""
    places = [_position(near, base, along)]
    edges = [-mpf(b) / a for b, a in zip(base, along, strict=True) if a]
    places += [edge + side for edge in edges for side in (-1, 1)] + [sum(edges) / len(edges)]
    points = (_moved((mpf(base[0]), mpf(base[1])), along, place) for place in places)
    return next((point for point in points if min(point) > mpmath.sqrt(mpmath.eps)), None)


def _position(point: Pair, base: Whole, along: Whole) -> mpf:
    reach = (point[0] - base[0]) * along[0] + (point[1] - base[1]) * along[1]
    return reach / (along[0] ** 2 + along[1] ** 2)


def _form(curvature: tuple[mpf, mpf, mpf], u: Whole, v: Whole) -> mpf:
    aa, ab, bb = curvature
    return aa * u[0] * v[0] + ab * (u[0] * v[1] + u[1] * v[0]) + bb * u[1] * v[1]


def _moved(point: Pair, direction: Pair, times: mpf) -> Pair:
    return point[0] + times * direction[0], point[1] + times * direction[1]
