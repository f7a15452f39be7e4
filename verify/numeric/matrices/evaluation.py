"""The value of a term on one instance. Derivatives are central differences."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import reduce

from flint import acb, arb, fmpq, fmpq_mat

from verify.numeric.matrices import moments, values
from verify.numeric.matrices.drawing import has_property
from verify.numeric.matrices.instance import Cell, Instance
from verify.numeric.matrices.values import add, entries, is_complex, like, multiply, subtract
from verify.numeric.numbers import functions
from verify.numeric.numbers.arithmetic import load
from verify.numeric.numbers.values import Exhausted, Undefined, Unsure, Value, is_whole
from verify.terms import FIRST_INTEGER, ZERO, Term, replaced, subterms
from verify.terms.functions import FUNCTIONS
from verify.terms.matrices import bare, leaves, rows_of, shape_of, sides
from verify.terms.text import to_text

LARGEST_SIZE = 30
_MOST_TERMS = 200
_STEP = fmpq(1, 2**90)
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_COMPLEX_FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos")


class Budget:
    def __init__(self, steps: int) -> None:
        self.steps = steps  # one is a node evaluated, some 5 µs

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted


class Evaluator:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance = instance
        self.budget = budget
        self.bound: dict[str, Value] = {}
        self.outcomes: dict[str, int] = {}  # of the random variables that have no stated law
        self.is_approximate = False
        self.read: dict[Term, Value] = {}  # what a counterexample shows
        self._known: dict[Term, Value] = {}
        self._arithmetic = load("arb")

    def forget(self, name: str) -> None:
        self._known = {term: x for term, x in self._known.items() if name not in term.free}

    @contextmanager
    def binding(self, bound: Mapping[str, Value]) -> Iterator[None]:
        outer, self.bound = self.bound, {**self.bound, **bound}
        try:
            yield
        finally:
            self.bound = outer

    def value(self, term: Term) -> Value:
        is_fixed = not self.outcomes and term.free.isdisjoint(self.bound)
        if is_fixed and (known := self._known.get(term)) is not None:
            return known
        self.budget.spend(1)
        if (rule := _RULES.get(term.op)) is None:
            raise Unsure("a part of it cannot be evaluated among matrices")
        result = rule(self, term)
        if is_fixed:
            self._known[term] = result
        return result

    def whole(self, term: Term) -> int:
        if not is_whole(value := self.value(term)):
            raise Undefined("a size or an index is not a whole number")
        return int(value.p)

    def size(self, term: Term) -> int:
        if not 0 < (size := self.whole(term)) <= LARGEST_SIZE:
            raise Unsure(f"a matrix has more than {LARGEST_SIZE} rows or columns, or none")
        return size

    def holds(self, statement: Term) -> bool:
        if statement.op in ("and", "or"):
            return (all if statement.op == "and" else any)(map(self.holds, statement.args))
        if statement.op == "property":
            return has_property(self.value(statement.args[0]), statement.name)
        if statement.op != "rel" or statement.name not in ("=", "!=", "in", *_ORDERS):
            raise Unsure("a fact or relation in it cannot be evaluated among matrices")
        left = self.value(statement.args[0])
        if statement.name == "in":
            return self._is_in(left, statement.args[1])
        right = self.value(statement.args[1])
        if values.agree(left, right, exactly=not self.is_approximate):
            return statement.name in ("=", "<=", ">=")
        if statement.name in _ORDERS:
            return bool(_ORDERS[statement.name](values.real(subtract(left, right)), 0))
        return statement.name == "!="

    def _is_in(self, value: Value, within: Term) -> bool:
        if within.op == "finite_set":
            return any(values.agree(value, self.value(each)) for each in within.args)
        if within.op == "interval":
            low, high = (None if _is_infinite(end) else self.value(end) for end in within.args)
            above = low is None or value > low or (within.name[0] == "[" and value == low)
            return bool(
                above
                and (high is None or value < high or (within.name[1] == "]" and value == high))
            )
        if within.op != "set":
            raise Unsure("a set in it is not known")
        return within.name == "R" or (
            is_whole(value) and bool(value >= FIRST_INTEGER.get(within.name, value))
        )

    # Unknowns

    def cell(self, leaf: Term) -> Cell:
        return leaf.name, tuple(map(self.whole, leaf.args)), self.outcomes.get(leaf.name, 0)

    def _unknown(self, term: Term) -> Value:
        shape = [self.size(side) for side in shape_of(term) or ()]
        value = self._drawn(bare(term), shape, term.name == "C")
        if shape != ([value.nrows(), value.ncols()] if values.is_matrix(value) else []):
            raise Unsure(f"{to_text(bare(term))} stands for things of different shapes")
        return value

    def _drawn(self, leaf: Term, shape: list[int], is_complex: bool) -> Value:
        if leaf.op == "sym" and leaf.name in self.bound:
            return self.bound[leaf.name]
        if leaf.op == "call":
            return self._test_function(leaf, shape)
        cells, cell = self.instance.cells, self.cell(leaf)
        if cell not in cells:
            cells[cell] = (
                self.instance.array(cell, shape[0], shape[1], is_complex)
                if shape
                else self._number(cell)
            )
        if not cell[2]:
            self.read[leaf.with_args(values.to_term(fmpq(i)) for i in cell[1])] = cells[cell]
        return cells[cell]

    def _number(self, cell: Cell) -> Value:
        slot = Term("sym", name="#")
        ranges = [
            replaced(fact, dict.fromkeys(leaves(fact), slot))
            for fact in self.instance.problem.ranges.get(cell[0], ())
        ]
        for candidate in self.instance.candidates(cell):
            with self.binding({slot.name: candidate}):
                if all(map(self.holds, ranges)):
                    return candidate
        raise Undefined("no value was found that meets the facts")

    def _test_function(self, call: Term, shape: list[int]) -> Value:
        """Smooth, neither even nor linear in any argument, and positive on most instances."""
        problem = self.instance.problem
        ranges = problem.ranges.get(call.name, ())
        if call.name in problem.properties or any(
            f.args[1:] != (ZERO,) or ">" not in f.name for f in ranges
        ):
            raise Unsure("facts about an unknown function cannot be met among matrices")
        inputs = [fmpq(3), *(entry for arg in call.args for entry in entries(self.value(arg)))]
        count = shape[0] * shape[1] if shape else 1
        self.budget.steps -= len(inputs) + count
        weights = self.instance.weights(call.name, 2 * count, len(inputs))
        forms = multiply(weights, values.matrix(len(inputs), 1, inputs))
        waves = [values.alike(form, arb(0))[0].sin() for form in entries(forms)]
        heights = [2 * u + u * v + v for u, v in zip(waves[::2], waves[1::2], strict=True)]
        if shape:
            return values.matrix(shape[0], shape[1], heights)
        return heights[0] if self.instance.seed % 3 == 2 and not ranges else (heights[0] / 2).exp()

    def _constant(self, term: Term) -> Value:
        if term.op == "num":
            return fmpq(term.value.numerator, term.value.denominator)
        if term.name == "inf":
            raise Unsure("a part of it is not finite")
        return acb(0, 1) if term.name == "i" else arb.pi() if term.name == "pi" else arb(1).exp()

    def _filled(self, term: Term) -> Value:
        rows, columns = map(self.size, term.args)
        if term.op == "identity":
            return values.identity(rows)
        return fmpq_mat(rows, columns, [int(term.op == "ones")] * (rows * columns))

    # Numbers

    def _quotient(self, term: Term) -> Value:
        above, below = values.alike(*map(self.value, term.args))
        if is_complex(below) and not below.contains(0):
            return above / below
        return functions.divide(values.real(above), values.real(below))

    def _power(self, term: Term) -> Value:
        base, exponent = map(self.value, term.args)
        if is_complex(base) or is_complex(exponent):
            return acb(base) ** (int(exponent.p) if is_whole(exponent) else acb(exponent))
        return functions.power(self._arithmetic, base, exponent)

    def apply(self, name: str, *args: Value) -> Value:
        if any(map(is_complex, args)):
            if name == "abs":
                return abs(args[0])
            if name in _COMPLEX_FUNCTIONS:
                return getattr(args[0], name)()
            raise Unsure(f"{name} of a complex number is not evaluated among matrices")
        if name not in functions.VALUES:
            raise Unsure(f"{name} is not evaluated among matrices")
        return functions.VALUES[name](self._arithmetic, *args)

    def _function(self, term: Term) -> Value:
        definition = FUNCTIONS[term.name].definition
        if term.name not in functions.VALUES and definition:
            return self.value(definition(*term.args))
        return self.apply(term.name, *map(self.value, term.args))

    def _cases(self, term: Term) -> Value:
        for value, condition in zip(term.args[::2], term.args[1::2], strict=True):
            if self.holds(condition):
                return self.value(value)
        raise Undefined("no case applies")

    def _range(self, term: Term) -> tuple[int, int]:
        """An unstated range is that of the entries summed, and else a few indices."""
        if len(term.args) == 4:
            return self.whole(term.args[2]), self.whole(term.args[3])
        body, variable, where = term.args
        parts = list(subterms(body))
        if where.op == "sym":
            first = self.instance.random(where.name).randint(1, 3)
        elif where.op != "range":
            raise Unsure("a sum over this set is not evaluated among matrices")
        for entry in (part for part in parts if part.op == "entry" and variable in part.args[1:]):
            if where.op == "range":
                return 1, self.size(sides(entry.args[0])[entry.args[1:].index(variable)])
        if not any(part.op == "index" and variable in part.args for part in parts):
            raise Unsure("it is not known what this sum runs over")
        return (1, 4) if where.op == "range" else (first, first + 2)

    def _series(self, term: Term) -> Value:
        (body, variable), (low, high) = term.args[:2], self._range(term)
        is_sum = term.op.startswith("sum")
        if high - low > _MOST_TERMS or high < low - 1:
            raise Unsure("a sum in it is too long, or runs backwards")
        shape = [self.size(side) for side in shape_of(body) or ()]
        result = fmpq_mat(*shape) if shape else fmpq(int(not is_sum))
        for index in range(low, high + 1):
            with self.binding({variable.name: fmpq(index)}):
                result = (add if is_sum else multiply)(result, self.value(body))
        return result

    def _derivative(self, term: Term) -> Value:
        body, variable, point = term.args
        name, centre = (
            (variable.args[0] if variable.op == "array" else variable).name,
            self.value(point),
        )
        if is_complex(centre):
            raise Unsure("a derivative by a complex variable is not evaluated")
        self.is_approximate = True
        cells, partials = entries(centre), []
        for at in range(len(cells)):
            ends = []
            for step in (_STEP, -_STEP):
                moved = like(centre, [*cells[:at], cells[at] + step, *cells[at + 1 :]])
                with self.binding({name: moved}):
                    ends.append(self.value(body))
            partials.append(multiply(1 / (2 * _STEP), subtract(*ends)))
        if not values.is_matrix(centre):
            return partials[0]
        if not values.is_matrix(partials[0]):
            return like(centre, partials)
        stacked = [entry for partial in partials for entry in entries(partial)]
        return values.matrix(len(partials), partials[0].nrows(), stacked).transpose()

    # Matrices

    def _matrix_power(self, term: Term) -> Value:
        base, exponent = map(self.value, term.args)
        if type(exponent) is not fmpq or exponent.q > 2 or abs(exponent) > _MOST_TERMS:
            raise Unsure("this power of a matrix is not evaluated")
        if exponent.q == 2:
            base = self._square_root(base)
        return (values.inverse(base) if exponent < 0 else base) ** abs(int(exponent.p))

    def _square_root(self, value: Value) -> Value:
        """By the iteration of Denman and Beavers, on midpoints."""
        if is_complex(value) or not has_property(value, "positive_definite"):
            raise Undefined("it takes the root of a matrix that is not positive definite")
        self.is_approximate = True
        root, other = multiply(arb(1), value), multiply(arb(1), values.identity(value.nrows()))
        for _ in range(60):
            self.budget.spend(value.nrows() ** 2)
            before = root
            root, other = ((root + other.inv()) / 2).mid(), ((other + root.inv()) / 2).mid()
            if values.agree(root, before):
                return root
        raise Unsure("the root of a matrix was not found")

    def _blocks(self, term: Term) -> Value:
        lines: list[list[Value]] = []
        for row in rows_of(term):
            blocks = [self.value(cell) for cell in row]
            tables = [block.tolist() if values.is_matrix(block) else [[block]] for block in blocks]
            lines += [[x for part in parts for x in part] for parts in zip(*tables, strict=True)]
        return values.matrix(len(lines), len(lines[0]), [x for line in lines for x in line])

    def _entry(self, term: Term) -> Value:
        whole, row, column = self.value(term.args[0]), *map(self.whole, term.args[1:])
        if not (0 < row <= whole.nrows() and 0 < column <= whole.ncols()):
            raise Undefined("an index is out of range")
        return whole[row - 1, column - 1]

    def _norm(self, term: Term) -> Value:
        sizes = [self.apply("abs", entry) for entry in entries(self.value(term.args[0]))]
        if term.name == "2":
            return self.apply("sqrt", values.total([size * size for size in sizes]))
        return values.total(sizes) if term.name == "1" else self.apply("max", *sizes, fmpq(0))

    def _entrywise(self, term: Term) -> Value:
        column = self.value(term.args[0])
        result = like(column, [self.apply(term.name or "exp", x) for x in entries(column)])
        return (
            multiply(1 / values.total(entries(result)), result) if term.op == "softmax" else result
        )


def _is_infinite(end: Term) -> bool:
    return any(part.name == "inf" for part in (end, *end.args))


def _of_values(function: Callable[..., Value]) -> Callable[[Evaluator, Term], Value]:
    return lambda evaluator, term: function(*map(evaluator.value, term.args))


def _diagonal_of(square: Value) -> list[Value]:
    return [square[i, i] for i in range(square.nrows())]


def _kronecker(first: Value, second: Value) -> Value:
    cells = [
        multiply(x, y)
        for outer in first.tolist()
        for inner in second.tolist()
        for x in outer
        for y in inner
    ]
    return values.matrix(first.nrows() * second.nrows(), first.ncols() * second.ncols(), cells)


def _cross(first: Value, second: Value) -> Value:
    u, v = map(entries, values.alike(first, second))
    return values.matrix(3, 1, [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)])


def _column(cells: list[Value]) -> Value:
    return values.matrix(len(cells), 1, cells)


def _small_determinant(*cells: Value) -> Value:
    size = round(len(cells) ** 0.5)
    return values.matrix(size, size, cells).det()


_RULES: dict[str, Callable[[Evaluator, Term], Value]] = {
    **dict.fromkeys(("sym", "index", "call", "array"), Evaluator._unknown),
    **dict.fromkeys(("num", "const"), Evaluator._constant),
    **dict.fromkeys(("identity", "zeros", "ones"), Evaluator._filled),
    "add": _of_values(lambda *parts: values.total(parts)),
    "neg": _of_values(operator.neg),
    **dict.fromkeys(("mul", "scale", "matmul"), _of_values(lambda *xs: reduce(multiply, xs))),
    "div": Evaluator._quotient,
    "pow": Evaluator._power,
    "fn": Evaluator._function,
    "cases": Evaluator._cases,
    "det": _of_values(_small_determinant),
    **dict.fromkeys(("sum", "prod", "sum_over", "prod_over"), Evaluator._series),
    **dict.fromkeys(("gradient", "derivative"), Evaluator._derivative),
    **dict.fromkeys(("expect", "var", "cov"), moments.moment),
    "transpose": _of_values(lambda x: x.transpose()),
    "conjugate": _of_values(values.conjugate),
    "inverse": _of_values(values.inverse),
    "power": Evaluator._matrix_power,
    "trace": _of_values(lambda x: values.total(_diagonal_of(x))),
    "determinant": _of_values(lambda x: x.det()),
    "norm": Evaluator._norm,
    "entry": Evaluator._entry,
    "matrix": Evaluator._blocks,
    "diag": _of_values(lambda x: values.diagonal(entries(x))),
    "diagonal": _of_values(lambda x: _column(_diagonal_of(x))),
    "vec": _of_values(lambda x: _column(entries(x.transpose()))),
    "hadamard": _of_values(lambda x, y: like(x, list(map(multiply, entries(x), entries(y))))),
    "kronecker": _of_values(_kronecker),
    "cross": _of_values(_cross),
    **dict.fromkeys(("softmax", "entrywise"), Evaluator._entrywise),
}
