"""What the facts ask of each unknown, and one draw of values for them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random
from zlib import crc32

from flint import acb, fmpq, fmpq_mat

from verify.numeric.matrices.drawing import Drawer
from verify.numeric.numbers.values import Value
from verify.terms import ONE, Term, member, node, subterms, sym
from verify.terms.matrices import (
    SIZED,
    bare,
    has_matrices,
    leaves,
    root_order,
    sides,
    stated_property,
)
from verify.terms.matrix_laws import Laws

Cell = tuple[str, tuple[int, ...], int]  # a name, its indices, and the outcome if it is random

_OF_CHANCE = ("random", "fixed", "independent", "identical")
_SIMPLE, _VARIED = (-1, 0, 1, 1, 2, 3), (-9, -7, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 8)
_SIMPLE_NUMBERS = [fmpq(*x) for x in ((2, 1), (3, 1), (1, 2), (1, 3), (-2, 1), (5, 1), (-1, 2))]
_VARIED_NUMBERS = [fmpq(*x) for x in ((7, 3), (-5, 2), (3, 7), (11, 2), (-2, 9), (5, 6), (13, 5))]
_SCALES = [fmpq(1, x) for x in (1, 4, 30, 1000)]  # an inequality may fail only for small ones
_OF_FIXED_SCALE = ("orthogonal", "orthogonal_rows", "unitary", "idempotent")
_LAST_RESORTS = [fmpq(x) for x in (2, 3, 4, 7, -3, 1, -1, 0, 12, 101)] + [fmpq(1, 50)]


class Problem:
    """A claim and its facts, sorted by how each fact is to be met."""

    def __init__(self, claim: Term, facts: Sequence[Term]) -> None:
        self.claim = claim
        self.properties: dict[str, set[str]] = defaultdict(set)
        self.ranges: dict[str, list[Term]] = defaultdict(list)  # facts about one number
        self.equations: list[Term] = []
        self.checks: list[Term] = []
        self.laws = Laws(facts)
        self.random = self.laws.random
        self.lawful = {leaf.name for leaf in self.laws.stated}
        self.has_independence = any(f.op in ("independent", "identical") for f in facts)
        self.complex: set[str] = set()
        parts = [part for term in (claim, *facts) for part in subterms(term)]
        self._arrays = {bare(part): part for part in parts if part.op == "array"}
        self.largest = max((int(p.value) for p in parts if p.op == "num"), default=0)
        rooted = [p.args[0] for p in parts if p.op == "power" and root_order(p.args[1]) > 1]
        for array in (*rooted, *(self.moments_of(leaf)[1] for leaf in self.laws.stated)):
            if array.op == "array":
                self.properties[bare(array).name].add("positive_definite")
        for fact in facts:
            if fact not in self.laws.spent and fact.op not in _OF_CHANCE:
                self._file(fact)
        self.sizes, self.indices = _whole_numbers([claim, *facts])

    def moments_of(self, leaf: Term) -> tuple[Term, Term]:
        """The mean and covariance of a variable with a law; unknowns, where none is stated."""
        law, (size, _) = self.laws.stated[leaf], sides(self._arrays.get(leaf, leaf))
        mean = node("array", sym(rf"\mathrm{{E}}[{leaf.name}]"), size, ONE, name="R")
        spread = node("array", sym(rf"\mathrm{{Cov}}[{leaf.name}]"), size, size, name="R")
        return law.mean or mean, law.covariance or spread

    def _file(self, fact: Term) -> None:
        if fact.name == "in" and fact.args[1].name == "C":
            self.complex.add(fact.args[0].name)
        elif stated := stated_property(fact):
            self.properties[bare(stated[0]).name].add(stated[1])
            self.checks.append(fact)
        elif fact.op == "rel" and fact.name == "=":
            self.equations.append(fact)
        elif len(names := set(leaves(fact))) == 1 and not has_matrices(fact):
            self.ranges[names.pop().name].append(fact)
            self.checks += [fact] if fact.free and not _has_index(fact) else []
        else:
            self.checks.append(fact)

    def assignments(self, least: int) -> Iterator[dict[str, int]]:
        """Different sizes for different names, in several orders, and then all the same."""
        count = len(self.sizes)
        if count <= 3:
            orders = list(permutations(range(count - 1, -1, -1)))
        else:
            orders = [tuple(Random(turn).choices(range(3), k=count)) for turn in range(8)]
        for order in dict.fromkeys([*orders, (0,) * count, (1,) * count]):
            yield {name: least + step for name, step in zip(self.sizes, order, strict=True)}


def _has_index(term: Term) -> bool:
    return any(part.op == "index" for part in subterms(term))


def _whole_numbers(terms: Sequence[Term]) -> tuple[list[str], set[str]]:
    """The symbols that count rows, columns or terms; and the other indices and powers."""
    sizes: dict[str, None] = {}
    indices: set[str] = set()
    for term in terms:
        for part in subterms(term):
            if part.op in SIZED or part.op in ("sum", "prod"):
                ends = [name for end in part.args[-2:] for name in sorted(end.free & term.free)]
                sizes |= dict.fromkeys(ends)
            elif part.op in ("index", "entry", "power"):
                inside = part.args[part.op != "index" :]
                indices.update(*(arg.free & term.free for arg in inside))
    return list(sizes), indices - sizes.keys()


class Instance:
    """Values are drawn when first read, each from a seed of its own."""

    def __init__(self, problem: Problem, sizes: dict[str, int], seed: int, simple: bool) -> None:
        self.problem = problem
        self.sizes = sizes
        self.seed = seed
        self.simple = simple
        self.is_degenerate = False
        self._weights: dict[tuple[str, int, int], Value] = {}
        self.cells: dict[Cell, Value] = {(n, (), 0): fmpq(size) for n, size in sizes.items()}

    def random(self, *key: object) -> Random:
        return Random(crc32(repr((self.seed, key)).encode()))

    def weights(self, name: str, rows: int, columns: int) -> Value:
        """Of the linear forms that an unknown function is made of."""
        if (key := (name, rows, columns)) not in self._weights:
            drawn = self.random(name, columns).choices(range(1, 41), k=rows * columns)
            self._weights[key] = fmpq_mat(rows, columns, drawn) / 61
        return self._weights[key]

    def array(self, cell: Cell, rows: int, columns: int, is_complex: bool) -> Value:
        pool = _SIMPLE if self.simple else _VARIED
        drawer = Drawer(self.random(cell), pool, is_complex, self.is_degenerate)
        properties = self.problem.properties.get(cell[0], set())
        drawn = drawer.matrix(rows, columns, properties)
        if self.simple or not properties.isdisjoint(_OF_FIXED_SCALE):
            return drawn
        if self.seed % 4 == 2 and self.problem.largest > max(_VARIED):
            return drawn * self.problem.largest  # or else A + 41I would always be definite
        return drawn * drawer.random.choice(_SCALES) if self.seed % 2 else drawn

    def candidates(self, cell: Cell) -> list[Value]:
        """For one number, in the order in which to try them against its range."""
        random = self.random(cell)
        if cell[0] in self.problem.indices and not cell[1]:
            top = min(self.sizes.values(), default=3)
            counts_from_zero = member(sym(cell[0]), "N0") in self.problem.ranges.get(cell[0], ())
            edge = [fmpq(0)] if counts_from_zero and self.is_degenerate else []
            return [*edge, fmpq(random.randint(1, top)), *_LAST_RESORTS]
        pool = _SIMPLE_NUMBERS if self.simple else _VARIED_NUMBERS
        drawn = random.sample(pool, len(pool))
        if not self.simple:
            drawn = [x * fmpq(random.randint(17, 23), 19) for x in drawn]
        if cell[0] in self.problem.complex:
            return [acb(drawn[0], drawn[1])]
        # Two draws in three are positive, so that a claim with logarithms has some value.
        first = sorted(drawn, key=lambda x: x < 0) if self.seed % 3 != 2 else drawn
        return [*first, *random.sample(_LAST_RESORTS[:5], 5), *_LAST_RESORTS[5:]]
