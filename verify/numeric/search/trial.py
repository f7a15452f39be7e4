"""One relation, tried at point after point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice

from flint import fmpq

from verify.numeric.evaluation.compiler import as_body, compile_term
from verify.numeric.evaluation.curve import Curve
from verify.numeric.evaluation.frame import Frame, Key, Point, Work
from verify.numeric.evaluation.shape import domain_conditions, interned, is_costly, shape
from verify.numeric.numbers.values import (
    Exhausted,
    Failure,
    Imprecise,
    Infinite,
    MayDiverge,
    NotReal,
    Undefined,
    Unsure,
)
from verify.numeric.outcomes import TOO_MUCH_WORK
from verify.numeric.search.comparing import Comparison, bits_for, compare, confirm
from verify.numeric.search.facts import Facts
from verify.numeric.search.instantiation import Instance
from verify.numeric.search.margins import Margin
from verify.numeric.search.nowhere import is_real_nowhere
from verify.numeric.search.points import (
    NEGATIVE,
    scattered_points,
    simple_points,
    sweeps,
    varied_point,
    zeros_of_exponents,
)
from verify.numeric.search.showing import both_values, point_terms, value_text
from verify.numeric.search.solving import Solver
from verify.results.judgement import Counterexample
from verify.terms import subterms

_ROUGH_BITS = 50
_FINE_BITS = 420
_MODERATE_BITS = 14  # of a parameter of an integral or a series
_MOST_MISSES = 16  # starts from which equations could not be solved, before any could
_MOST_FAILURES = 12  # points at which the methods found no value, before they found any
_SOLVING_STEPS = 400_000
_SIMPLIFYING_STEPS = 30_000
_CONFIRMING_STEPS = 5_000_000


def _cells(keys: Sequence[Key]) -> list[Key]:
    return [key for key in keys if not isinstance(key, str)]


class Refuted(Exception):
    """Ends a search at once."""

    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class Trial:
    """Its methods raise `Refuted`. With `every_solution`, the facts include a premise."""

    def __init__(self, instance: Instance, frame: Frame, every_solution: bool) -> None:
        self.instance = instance
        self.claim = interned(instance.claim)
        self.ar = frame.ar
        self.facts = Facts([self.claim], instance.facts, frame)
        self.every_solution = every_solution
        self.is_costly = is_costly(self.claim)
        self.reason = "no point was found that satisfies the facts"
        self.cannot_confirm = instance.cannot_confirm  # why agreement would not be enough
        self.confirms = True  # a failure, and makes it simple, before it is raised
        self.steps_left = 0
        self.held: list[Point] = []  # the points at which the claim did
        self.sides_differed = False  # at one of them
        self._overruns = self._misses = self._failures = 0
        self._is_solvable = False
        self.spare = Work(_CONFIRMING_STEPS)
        self._real_somewhere = False
        self._unreal_at: Point | None = None

    @property
    def is_closed(self) -> bool:
        return not (self.facts.symbols or self.facts.families)

    @property
    def is_hopeless(self) -> bool:
        """Whether further points could settle nothing, or are unlikely to have values."""
        is_stuck = self._failures >= _MOST_FAILURES and not self.held
        return is_stuck or bool(self.cannot_confirm and self.instance.cannot_refute)

    @property
    def solved(self) -> list[Point]:
        """The points that held, if they are solutions of an equation among the facts."""
        parts = (part for condition in self.facts.conditions for part in subterms(condition))
        return self.held if any(part.name == "=" for part in parts) else []

    @contextmanager
    def allowing(self, steps: int, point: Point, careful: bool = False) -> Iterator[Frame]:
        """A frame with part of the work that is left, so that no one point can use it all."""
        work = Work(allowed := min(steps, self.steps_left))
        try:
            yield Frame(point, self.ar, work, careful)
        except Exhausted:
            self.reason = TOO_MUCH_WORK
            self._overruns += 1
        except Failure as failure:
            self.reason = str(failure)
            self._failures += isinstance(failure, Unsure) and not isinstance(failure, Imprecise)
        finally:
            self.steps_left -= max(allowed - work.left, 50)

    def solutions(
        self, point: Point, turn: int, most: int, pinned: Key | None = None
    ) -> list[Point]:
        found: list[Point] = []
        if self._misses >= _MOST_MISSES and not self._is_solvable:
            return found
        with self.allowing(_SOLVING_STEPS, point) as frame:
            for each in islice(Solver(self.facts, frame, pinned).solutions(point, turn), most):
                found.append(each)
        self._misses += bool(any(c.name == "=" for c in self.facts.conditions) and not found)
        self._is_solvable |= bool(found)
        return found

    def test(
        self, point: Point, bits: int, digits: int, steps: int, careful: bool = False
    ) -> Comparison | None:
        with self.allowing(steps, point, careful) as frame:
            try:
                found = compare(self.claim, frame, bits, digits)
            except Undefined as error:
                self._note_undefined(error, point)
                raise
            except MayDiverge as error:
                self.cannot_confirm = str(error) if careful else self.cannot_confirm
                raise
            except (Unsure, Exhausted):
                if careful and self.is_costly and self.instance.is_complex:
                    self.cannot_confirm = "it may diverge at some complex values"
                raise
            finally:
                if careful and frame.work.sampled_limits:
                    self.cannot_confirm = "a limit could only be sampled, and not expanded"
            self._real_somewhere = True
            if not Solver(self.facts, frame).covers(point, found.reads):
                raise Unsure("a fact on every index could not be honoured")
            if found.holds is False:
                if not self.confirms:
                    self._refute(point, found)
                simpler, failure = self._simplest(point, found, bits)
                if simpler is not point:
                    self._second_look(simpler, failure, bits)
                found = self._second_look(point, found, bits)
            if found.holds:
                self.held.append(point)
                self.sides_differed |= self.claim.op != "rel" or bool(found.left != found.right)
            return found if found.digits >= digits else None
        return None

    def _second_look(self, point: Point, failure: Comparison, bits: int) -> Comparison:
        """Refutes, or returns what a closer look shows. A failure left open forbids agreement."""
        before = self.cannot_confirm
        self.cannot_confirm = "the sides seem to differ, but that could not be confirmed"
        found = confirm(self.claim, Frame(point, self.ar, self.spare), bits, failure)
        self.cannot_confirm = before
        if found.holds is False:
            self._refute(point, found)
        return found

    def _simplest(self, point: Point, found: Comparison, bits: int) -> tuple[Point, Comparison]:
        """Make one value after another simpler, for as long as the claim still fails."""
        frame = Frame(point, self.ar, Work(_SIMPLIFYING_STEPS))
        keys = [*self.facts.symbols, *_cells(found.reads)[:4]]
        with suppress(Exhausted):
            for key in keys:
                for value in self.facts.domain(key).simple[:3]:
                    if type(point[key]) is fmpq and point[key] == value:
                        break
                    solver = Solver(self.facts, frame, pinned=key)
                    with suppress(Failure, StopIteration):
                        simpler = next(solver.solutions(point.moved(key, value), 0))
                        again = compare(self.claim, frame.at(simpler), bits, 5)
                        fails = again.holds is False and solver.covers(simpler, again.reads)
                        if fails and self._height(simpler) <= self._height(point) + 1:
                            point, found = simpler, again
                            break
        return point, found

    def _height(self, point: Point) -> int:
        values = (point[name] for name in self.facts.symbols)
        return sum(x.height_bits() if type(x) is fmpq else 64 for x in values)

    def _note_undefined(self, error: Undefined, point: Point) -> None:
        if self.every_solution:
            self.cannot_confirm = "the conclusion is undefined at a solution of the premise"
        if isinstance(error, NotReal) and self._unreal_at is None:
            self._unreal_at = point

    def _refute(self, point: Point, found: Comparison) -> None:
        if self.instance.cannot_refute:
            self.cannot_confirm = self.instance.cannot_refute
            raise Unsure(self.cannot_confirm)
        if self.instance.has_functions and Infinite in (type(found.left), type(found.right)):
            raise Unsure("it diverges for the functions that were tried")
        if not self.confirms:
            raise Refuted(Counterexample((), "", ""))
        raise Refuted(
            self.shown(point, found.reads, *both_values(self.ar, found.left, found.right))
        )

    def shown(self, point: Point, reads: Sequence[Key], left: str, right: str) -> Counterexample:
        cells = list(point) if self.facts.conditions else []
        keys = [*self.facts.symbols, *_cells([*reads, *cells])]
        return Counterexample(point_terms(self.ar, point, keys, self.instance.shown), left, right)

    def try_simple(self, count: int, steps: int) -> list[tuple[Point, Comparison]]:
        """Returns the points at which the claim held."""
        simple = simple_points(self.facts)
        first = list(islice(simple, max(1, count // 3)))
        scattered = islice(scattered_points(self.facts), 0 if self.is_closed else count // 3 + 1)
        return self._try(islice(chain(first, scattered, simple), count), steps)

    def try_negative(self, steps: int) -> None:
        self._try([] if self.is_closed else [varied_point(self.facts, NEGATIVE)], steps)

    def _try(
        self, points: Iterable[Point], steps: int, pinned: Key | None = None
    ) -> list[tuple[Point, Comparison]]:
        bits = _ROUGH_BITS if self.is_costly else _FINE_BITS
        if "derivative" in shape(self.claim).kinds:
            bits = min(bits, bits_for(30))
        held = []
        for turn, start in enumerate(points):
            if self.steps_left <= 0 or self.is_hopeless:
                break
            for point in self.solutions(start, turn, 6 if self.every_solution else 1, pinned):
                if found := self.test(point, bits, 5, steps):
                    held.append((point, found))
        return held

    def try_extremes(self, base: Point, reads: Sequence[Key], steps: int) -> None:
        """Change one value at a time."""
        keys = [*self.facts.symbols[:8], *_cells(reads)[:2]]
        frame = Frame(base, self.ar, Work(self.steps_left // 2))
        with suppress(Exhausted):
            for key, value in sweeps(self.claim, self.facts, frame, keys):
                if self.steps_left <= 0 or self.is_hopeless:
                    break
                if not self.is_costly or value.height_bits() <= _MODERATE_BITS:
                    self._try([base.moved(key, value)], steps, key)

    def try_zero_exponents(self, steps: int) -> None:
        """Beside several values of the other symbols, since only some bases show a difference."""
        simple = list(islice(simple_points(self.facts), 12))
        frame = Frame(simple[0], self.ar, Work(steps))
        with suppress(Exhausted):
            for name, value in zeros_of_exponents(self.claim, self.facts, frame):
                self._try([point.moved(name, value) for point in simple], steps, name)

    def try_tightest(self, point: Point) -> None:
        """Walk down an inequality's margin, one symbol after another."""
        names = [name for name in self.facts.symbols[:4] if type(point[name]) is fmpq]
        frame = Frame(point, self.ar, Work(self.steps_left))
        margin = Margin(self.claim, frame)
        with suppress(Exhausted, Failure), frame.precision(_FINE_BITS // 2):
            for name in names * (4 if len(names) > 1 else 1):
                bottoms = margin.dips(point, name, self.facts.domain(name))
                self._try([point.moved(name, x) for x in bottoms], self.steps_left, name)
                point = point.moved(name, bottoms[0]) if bottoms else point

    def try_varied(
        self, wanted: int, digits: int, bits: int, steps: int, careful: bool = False
    ) -> int:
        """Returns the number of different points at which the claim held to so many digits."""
        seen: set[str] = set()
        self._overruns = 0
        varied = (varied_point(self.facts, attempt) for attempt in range(3 * wanted + 8))
        # A simple point, at which a random variable may be constant, is no evidence.
        is_degenerate = careful and self.facts.has_dice
        points = chain(varied, islice(simple_points(self.facts), 0 if is_degenerate else 16))
        for turn, start in enumerate(islice(points, 1 if self.is_closed else None)):
            if len(seen) >= wanted or self.steps_left <= 0 or self._overruns > len(seen) + 1:
                break
            if self._unreal_at is not None:
                with self.allowing(_SIMPLIFYING_STEPS, start) as frame:
                    start = Solver(self.facts, frame).repaired(start, domain_conditions(self.claim))
            for point in self.solutions(start, turn, 4 if careful and self.every_solution else 1):
                found = self.test(point, bits, digits, steps, careful)
                if found and found.holds:
                    values = (point[key] for key in (*self.facts.symbols, *found.reads))
                    seen.add(" ".join(value_text(self.ar, x, 60) for x in values))
                elif found and turn < 3:
                    self.cannot_confirm = "no digit tells the two sides apart"
        return len(seen)

    def scale(self) -> int:
        """The bits in the claim's longest constant."""
        with self.allowing(_SOLVING_STEPS, next(simple_points(self.facts))) as frame:
            return Curve(as_body(self.claim, ""), frame).scale()
        return 0

    def try_nowhere_real(self) -> None:
        point = self._unreal_at
        if point is None or self._real_somewhere or self.claim.op != "rel":
            return
        if self.instance.shown or self.instance.is_complex or self.every_solution:
            return
        with self.allowing(_SOLVING_STEPS, point) as frame:
            if self.scale() > 24:
                return
            texts = []
            for side in self.claim.args:
                try:
                    texts.append(value_text(self.ar, compile_term(side)(frame)))
                except NotReal:
                    closed = not side.free and "index" not in shape(side).kinds
                    if not (closed or is_real_nowhere(side, self.facts)):
                        return
                    texts.append("not real")
            if texts.count("not real") == 1:
                raise Refuted(self.shown(point, frame.reads(), *texts))
