"""Edits found by solving for the value that one part would need, and looking that value up.

One generic point stands for all, and the facts are not consulted, so these are only proposals.
"""

from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, starmap
from operator import mul

from verify.engine.edits import Path, says_nothing, spine
from verify.numeric import value_of
from verify.results import Fix
from verify.terms import (
    MOMENTS,
    ONE,
    PI,
    Term,
    as_term,
    fn,
    product,
    substitute,
    subterms,
    sym,
    total,
    unknowns,
)

_DIGITS = 14
_LARGEST_PIECE = 7  # nodes
_BRACKETS = 4  # the cost, in nodes, of a pair that the author did not write
_LARGEST_NUMBER = 1000
_MOST_LETTERS = 4
_MOST_PARTS = 160
_INVERSES: dict[str, Callable[[float], float]] = {
    "exp": math.log,
    "log": math.exp,
    "sqrt": lambda root: math.pow(math.sqrt(root), 4),
}


class Holes:
    def __init__(self, claim: Term, unfold: Callable[[Term], Term]) -> None:
        self.claim, self.unfold = claim, unfold
        self.values: dict[Term, float | None] = {}
        self.counts = _counts(unfold(claim))
        self.pieces: dict[str, Term] = {}  # the small parts of the claim, by their size
        if claim.name == "=" and len(claim.inner_parts) <= _MOST_PARTS:
            small = (p for p in claim.inner_parts if _size(p) <= _LARGEST_PIECE and p.op != "neg")
            letters = [sym(name) for name in sorted(claim.free)][:_MOST_LETTERS]
            products = [PI, *starmap(mul, combinations(letters, 2))]
            for piece in sorted(
                [*(p for p in small if p.free <= claim.free), *products], key=_size
            ):
                if (value := self._value(piece)) and piece.op != "num":
                    self.pieces.setdefault(_key(value), piece)

    def edits(self, side: int) -> Iterator[Fix]:
        """The smallest first. At least half of the side stays as it is."""
        written = self.claim.args[side]
        wanted = self._value(self.claim.args[1 - side]) if self.pieces else None
        holes = () if wanted is None else self._holes(written, ((self.claim, side),), wanted)
        found = [
            (cost, -len(path), Fix(old, new, spine(new, path)[-1]))
            for old, path, needed in holes
            for cost, new in self._fillings(old, path, needed)
            if cost <= min(_size(written) // 2 + 2, 2 * _LARGEST_PIECE)
            if new != old and not says_nothing(new, path)
        ]
        yield from (fix for *_, fix in sorted(found, key=lambda entry: entry[:2]))

    def _value(self, part: Term) -> float | None:
        if part not in self.values:
            worked = _made_explicit(self.unfold(self.claim.with_args([part, part])).args[0])
            point = {name: _generic(name, is_count=name in self.counts) for name in worked.free}
            value = value_of(substitute(worked, point), _DIGITS)
            self.values[part] = float(value) if value is not None and abs(value) < 1e200 else None
        return self.values[part]

    def _holes(self, part: Term, path: Path, needed: float) -> Iterator[tuple[Term, Path, float]]:
        """Each part that arithmetic can be undone down to, with the value that it would need."""
        yield part, path, needed
        is_arithmetic = part.op in ("add", "neg", "mul", "div", "pow") or part.name in _INVERSES
        values = [self._value(arg) for arg in part.args] if is_arithmetic else []
        for place in range(len(values)):
            others = [v for at, v in enumerate(values) if at != place and v is not None]
            with suppress(ArithmeticError, ValueError):
                if len(others) == len(values) - 1:
                    inner = _undone(part, place, others, needed)
                    yield from self._holes(part.args[place], (*path, (part, place)), inner)

    def _fillings(self, old: Term, path: Path, needed: float) -> Iterator[tuple[int, Term]]:
        """What has that value, each with the number of nodes that go and come."""
        parent, value = path[-1][0], self._value(old)
        for new in (
            self._named(needed, is_multiple=True) if len(path) > 1 and old.op != "const" else ()
        ):
            yield _size(old) + _size(new) - 1, new
        is_constant = not unknowns(path[0][0].args[path[0][1]])  # Some figure would always fit.
        if not value or not needed or old.op in ("neg", "num") or is_constant:
            return
        if parent.op != "mul" and (old.op != "pow" or parent.op != "pow"):
            yield from ((_size(f) + 1, _times(f, old)) for f in self._named(needed / value))
            yield from (
                (_size(f) + 2, old / f) for f in self._named(value / needed) if f.op != "neg"
            )
        if parent.op not in ("add", "neg"):
            terms = old.args if old.op == "add" else (old,)
            lost = self._named(needed - value, is_multiple=True)
            brackets = _BRACKETS * (old.op != "add" and parent.op in ("mul", "pow"))
            yield from ((_size(term) + 1 + brackets, total([*terms, term])) for term in lost)

    def _named(self, value: float, *, is_multiple: bool = False) -> Iterator[Term]:
        """A whole number or a piece with this value; with `is_multiple`, also 2x or x³."""
        size, found = abs(value), list[Term]()
        if not math.isfinite(size) or size < 1e-12:
            return
        if size <= _LARGEST_NUMBER and math.isclose(size, round(size), rel_tol=1e-9):
            found.append(as_term(round(size)))
        elif piece := self.pieces.get(_key(size)):
            found.append(piece)
        for k in range(2, 10) if is_multiple and not found else ():
            found += [_times(as_term(k), p) for p in [self.pieces.get(_key(size / k))] if p]
            found += [p**k for p in [self.pieces.get(_key(size ** (1 / k)))] if p and not p.args]
        for term in found:
            is_turned = ((self._value(term) or 1) < 0) != (value < 0)
            yield -term if is_turned else term


def _undone(parent: Term, place: int, others: list[float], needed: float) -> float:
    """The value that an operand needs, for its parent to have the one that is needed."""
    match parent.op, place:
        case "add", _:
            return needed - math.fsum(others)
        case "neg", _:
            return -needed
        case "mul", _:
            return needed / math.prod(others)
        case "div", _:
            return others[0] / needed if place else needed * others[0]
        case "pow", _:
            return math.log(needed, others[0]) if place else math.pow(needed, 1 / others[0])
    return _INVERSES[parent.name](needed)


def _times(factor: Term, term: Term) -> Term:
    if factor.op == "neg":
        return -_times(factor.args[0], term)
    if factor == term:
        return term**2
    factors = term.args if term.op == "mul" else (term,)
    at = int(factors[0].op in ("num", "div") and factor.op != "num")  # after the coefficient
    return term if factor == ONE else product((*factors[:at], factor, *factors[at:]))


def _size(term: Term) -> int:
    return 1 + sum(part.op != "neg" for part in term.inner_parts) * (term.op != "index")


def _key(value: float) -> str:
    return f"{abs(value):.8e}"


def _counts(claim: Term) -> frozenset[str]:
    """The letters that have to be whole numbers."""
    ends = (end for p in subterms(claim) if p.op in ("sum", "prod") for end in p.args[2:])
    powers = (p.args[1] for p in subterms(claim) if p.op == "pow" and p.args[0].op == "neg")
    return frozenset().union(*(term.free for term in (*ends, *powers)))


def _generic(name: str, *, is_count: bool = False) -> Term:
    chance = random.Random(name)
    if is_count:
        return as_term(chance.randrange(11, 14) if name in "nNT" else chance.randrange(5, 11))
    return as_term(Fraction(chance.randrange(2000, 9000), 10007))


def _made_explicit(term: Term) -> Term:
    """With some formula for each family and function, and a letter for each mean."""
    if term.op in MOMENTS:
        return sym(repr(term))
    args = [_made_explicit(arg) for arg in term.args]
    if term.op not in ("index", "call"):
        return term.with_args(args) if args else term
    squares = ((arg + _generic(f"{term.name}{at}")) ** 2 for at, arg in enumerate(args))
    return _generic(term.name) / fn("sqrt", total([ONE, *squares]))
